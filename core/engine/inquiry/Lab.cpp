#include "core/engine/inquiry/Lab.h"

#include "core/engine/llvm/Transcript.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

/// Leaves the bodies of the function, of what it calls, and of the callers of either, whose number
/// the inliner counts.
void dropStrangers(Function& function) {
  SmallPtrSet<const Function*, 16> near{&function};
  for (const Instruction& inst : instructions(function))
    if (const auto* call = dyn_cast<CallBase>(&inst);
        call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration())
      near.insert(call->getCalledFunction());
  constexpr unsigned enoughCallers = 8;
  for (const Function* known : to_vector(near))
    for (unsigned count = 0; const User* user : known->users())
      if (const auto* site = dyn_cast<Instruction>(user); site && count++ < enoughCallers)
        near.insert(site->getFunction());
  for (Function& each : *function.getParent())
    if (!near.contains(&each) && !each.isDeclaration()) {
      each.deleteBody();
      each.setComdat(nullptr);
    }
}

} // namespace

Lab::Lab(Module& module, const protocol::Inquiry& inquiry) : inquiry_(inquiry) {
  if (inquiry.function >= module.size())
    throw std::runtime_error("the module reads back with other functions");
  dropStrangers(*std::next(module.begin(), inquiry.function));
  std::size_t count = 0;
  shadow_ = shadowOf(module, [&](const Function& each) {
    std::vector<trace::InstructionId> ids;
    for ([[maybe_unused]] const Instruction& inst : instructions(each))
      ids.emplace_back(count++);
    return ids;
  });
  if (!shadow_.module)
    throw std::runtime_error("LLVM cannot copy the module");
  for (const auto& [index, each] : enumerate(*shadow_.module)) {
    const auto function = static_cast<std::uint32_t>(index);
    function_ = function == inquiry.function ? &each : function_;
    mentions_[&each] = {function};
    trace::ValueIndex value = 0;
    for (const Argument& argument : each.args())
      mentions_[&argument] = {function, value++};
    for (const Instruction& inst : instructions(each))
      mentions_[originals_.emplace_back(&inst)] = {function, value++};
  }
  machine_ = machineFor(inquiry.cpu, inquiry.features);
  managers_ = std::make_unique<Managers>(machine_.get());
}

std::unique_ptr<TargetMachine> Lab::machineFor(StringRef cpu, StringRef features) const {
  const Triple& triple = shadow_.module->getTargetTriple();
  std::string unknown;
  const Target* target = TargetRegistry::lookupTarget(triple, unknown);
  return std::unique_ptr<TargetMachine>(
      target ? target->createTargetMachine(triple, cpu, features, {}, {}) : nullptr);
}

Value* Lab::valueAt(trace::ValueIndex index) const {
  if (index < function_->arg_size())
    return function_->getArg(index);
  for (std::size_t at = function_->arg_size(); Instruction& inst : instructions(*function_))
    if (at++ == index)
      return &inst;
  return nullptr;
}

std::optional<protocol::Mention> Lab::mentionOf(const Value& value) const {
  const auto found = mentions_.find(&value);
  return found == mentions_.end() ? std::nullopt : std::optional(found->second);
}

const Instruction* Lab::originalAt(unsigned line) const {
  const std::size_t index = idAtLine(line).value;
  return index < originals_.size() ? originals_[index] : nullptr;
}

const Instruction* Lab::originalOf(const Instruction& copy) const {
  return copy.getDebugLoc() ? originalAt(copy.getDebugLoc().getLine()) : nullptr;
}

Trial::Trial(const Lab& lab)
    : lab_(lab), module_(CloneModule(*lab.function().getParent(), copies_)) {}

std::vector<Heard> Trial::run(ArrayRef<std::string> passes, Function* other) {
  // A block that a pass deletes leaves this map.
  ValueMap<const BasicBlock*, const BasicBlock*> blocks;
  for (const BasicBlock& block : lab_.function())
    if (const BasicBlock* copy = copyOf(&block))
      blocks[copy] = &block;

  std::vector<Heard> heard;
  LLVMContext& context = module_->getContext();
  context.setDiagnosticHandler(makeListener([&](const DiagnosticInfo& info) {
    if (const auto* remark = dyn_cast<DiagnosticInfoIROptimization>(&info))
      heard.push_back({remark->isPassed(), remark->getRemarkName().str(), remark->getMsg(),
                       blocks.lookup(remark->getCodeRegion()),
                       lab_.originalAt(remark->getLocation().getLine())});
    return true;
  }));
  Managers managers(lab_.machine());
  FunctionPassManager pipeline;
  for (const std::string& pass : passes)
    consumeError(managers.builder.parsePassPipeline(pipeline, pass));
  pipeline.run(other ? *other : function(), managers.functions);
  context.setDiagnosticHandler(makeListener([](const DiagnosticInfo&) { return true; }));
  return heard;
}

} // namespace lanescope::engine
