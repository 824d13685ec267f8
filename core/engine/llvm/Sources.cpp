#include "core/engine/llvm/Sources.h"

#include "core/engine/llvm/Transcript.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/StructuralHash.h>

namespace lanescope::engine {
namespace {

using namespace llvm;

std::size_t keyOf(const DiagnosticInfoOptimizationBase& remark) {
  return hash_combine(remark.getFunction().getName(), remark.getPassName(), remark.getRemarkName());
}

/// A remark on a loop takes its place from the loop's metadata, as clang writes it with -g.
void stampLoop(Instruction& branch) {
  const MDNode* const loop = branch.getMetadata(LLVMContext::MD_loop);
  if (!loop)
    return;
  SmallVector<Metadata*> operands(loop->operands());
  operands.insert(operands.begin() + 1, branch.getDebugLoc().get());
  MDNode* const stamped = MDNode::getDistinct(branch.getContext(), operands);
  stamped->replaceOperandWith(0, stamped);
  // All the branches back to a header share one node.
  for (BasicBlock* successor : successors(&branch))
    for (BasicBlock* other : predecessors(successor))
      if (other->getTerminator()->getMetadata(LLVMContext::MD_loop) == loop)
        other->getTerminator()->setMetadata(LLVMContext::MD_loop, stamped);
}

std::size_t structureOf(const Function& function) {
  return hash_combine(function.getName(), StructuralHash(function, true));
}

} // namespace

void Sources::learn(const Function& shadow) {
  const auto [entry, fresh] = byStructure_.try_emplace(structureOf(shadow));
  if (fresh)
    for (const Instruction& inst : instructions(shadow))
      entry->second.push_back(idAtLine(inst.getDebugLoc() ? inst.getDebugLoc().getLine() : 0));
}

void Sources::listenTo(LLVMContext& shadow) {
  shadow.setDiagnosticHandler(makeListener([this](const DiagnosticInfo& info) {
    if (const auto* remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info))
      remarked_[keyOf(*remark)].push_back(idAtLine(remark->getLocation().getLine()));
    return true;
  }));
}

trace::InstructionId Sources::subjectOf(const DiagnosticInfoOptimizationBase& remark) {
  const auto found = remarked_.find(keyOf(remark));
  if (found == remarked_.end() || found->second.empty())
    return {};
  const trace::InstructionId subject = found->second.front();
  found->second.pop_front();
  return subject;
}

void Sources::link(const Function& function, ArrayRef<trace::InstructionId> ids) {
  if (byStructure_.empty())
    return;
  const auto found = byStructure_.find(structureOf(function));
  const bool known = found != byStructure_.end() && found->second.size() == ids.size();
  for (const auto& [position, id] : enumerate(ids))
    if (seen_.insert(id.value).second && known && found->second[position].valid() &&
        found->second[position] != id)
      writer_.add(trace::Derivation{writer_.nextStep(), id, found->second[position]});
}

Shadow::Shadow() : context(std::make_unique<LLVMContext>()) {
  context->setDiagnosticHandlerCallBack([](const DiagnosticInfo*, void*) {});
}

Shadow shadowOf(const Module& module, IdsOf idsOf) {
  // Bitcode, unlike a clone, keeps the order of each value's uses, on which passes depend.
  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream, true);
  Shadow shadow;
  shadow.module =
      expectedToOptional(parseBitcodeFile({bitcode, ""}, *shadow.context)).value_or(nullptr);
  if (!shadow.module)
    return shadow;

  StripDebugInfo(*shadow.module);
  if (!shadow.module->getModuleFlag("Debug Info Version"))
    shadow.module->addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  DIBuilder builder(*shadow.module);
  DIFile* file = builder.createFile("ids", "");
  builder.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C), file, "", true, "", 0, "",
                            DICompileUnit::LineTablesOnly);
  for (const auto& [original, copy] : zip(module, *shadow.module)) {
    if (copy.isDeclaration())
      continue;
    DISubprogram* scope =
        builder.createFunction(file, copy.getName(), "", file, 0, builder.createSubroutineType({}),
                               0, DINode::FlagZero, DISubprogram::SPFlagDefinition);
    copy.setSubprogram(scope);
    for (const auto& [inst, id] : zip(instructions(copy), idsOf(original)))
      inst.setDebugLoc(DILocation::get(*shadow.context, lineOf(id), 0, scope));
    for (BasicBlock& block : copy)
      if (const MDNode* loop = block.getTerminator()->getMetadata(LLVMContext::MD_loop);
          loop && (loop->getNumOperands() < 2 || !isa_and_present<DILocation>(loop->getOperand(1))))
        stampLoop(*block.getTerminator());
  }
  builder.finalize();
  return shadow;
}

} // namespace lanescope::engine
