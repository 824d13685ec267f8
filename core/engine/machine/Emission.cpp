#include "core/engine/machine/Emission.h"

#include "core/dump/Machine.h"
#include "core/engine/llvm/Catalog.h"
#include "core/target/Resources.h"
#include "core/text/Lines.h"

#include <llvm/CodeGen/AsmPrinter.h>
#include <llvm/CodeGen/AsmPrinterHandler.h>
#include <llvm/IR/DiagnosticInfo.h>

namespace lanescope::engine {

using namespace llvm;

class Emission::Handler : public AsmPrinterHandler {
public:
  explicit Handler(Emission& owner) : owner_(owner) {}

  void endModule() override {}

  void beginFunction(const MachineFunction* function) override {
    const trace::SymbolId symbol = owner_.steps_.moduleWatcher().symbolOf(function->getFunction());
    watcher_ = owner_.steps_.watcherOf(symbol);
    emitted_ = &owner_.functions_[symbol];
    next_ = 0;
    clock_ = {};
  }

  void beginInstruction(const MachineInstr* instruction) override {
    instruction_ = instruction;
    begin_ = owner_.output_.size();
  }

  void endInstruction() override {
    const ArrayRef<Tracked> all = watcher_ ? watcher_->instructions() : ArrayRef<Tracked>();
    const auto* found =
        std::ranges::find(all.begin() + next_, all.end(), instruction_, &Tracked::instruction);
    for (const Tracked* each = found;
         each != all.end() && (each == found || each->instruction->isBundledWithPred()); ++each) {
      next_ = each - all.begin() + 1;
      if (!each->instruction->isBundle() && !each->instruction->isMetaInstruction())
        emitted_->pieces.push_back(
            {begin_, owner_.output_.size(), each->id, watcher_->factsOf(next_ - 1)});
    }
  }

  void endFunction(const MachineFunction* function) override {
    owner_.seconds_ += clock_.seconds();
    if (!watcher_)
      return;
    emitted_->pressure = watcher_->pressure();
    emitted_->allocations = owner_.allocations_.of(*function, watcher_->instructions());
    watcher_->finish();
  }

private:
  Emission& owner_;
  FunctionWatcher* watcher_ = nullptr;
  Emitted* emitted_ = nullptr;
  const MachineInstr* instruction_ = nullptr;
  std::size_t next_ = 0;
  std::size_t begin_ = 0;
  Stopwatch clock_;
};

Emission::Emission(AsmPrinter& printer, const SmallVectorImpl<char>& output, const Module& module,
                   CodeGenSteps& steps)
    : output_(output), steps_(steps), allocations_(module, steps.moduleWatcher()) {
  printer.addAsmPrinterHandler(std::make_unique<Handler>(*this));
}

void Emission::hear(const DiagnosticInfo& remark) {
  if (const auto* said = dyn_cast<DiagnosticInfoOptimizationBase>(&remark);
      said && said->getPassName() == "kernel-resource-usage" &&
      said->getRemarkName() == "Occupancy")
    functions_[steps_.moduleWatcher().symbolOf(said->getFunction())].occupancy =
        said->getArgs().back().Val;
}

std::vector<trace::InstructionId> Emission::identify(text::AssemblyFunction& function,
                                                     Emitted emitted, trace::Writer& writer) {
  trace::Body& body = function.body;
  const std::vector<std::string_view> lines = text::splitLines(body.text);
  std::vector<trace::InstructionId> ids;
  ArrayRef<Output> rest = emitted.pieces;
  std::optional<trace::Registers> live;
  for (trace::Instruction& facts : body.instructions) {
    const std::size_t offset = function.offset + (lines[facts.line].data() - body.text.data());
    rest = rest.drop_while([&](const Output& piece) { return piece.end <= offset; });
    ids.push_back(writer.newInstruction());
    if (!rest.empty() && rest.front().begin <= offset) {
      const Output& piece = rest.front();
      writer.add(trace::Derivation{writer.nextStep(), ids.back(), piece.id});
      facts.spill = piece.facts.spill;
      facts.callee = piece.facts.callee;
      live = piece.facts.live;
      rest = rest.drop_front(rest.size() > 1 && rest[1].begin == piece.begin ? 1 : 0);
    }
    facts.live = live;
  }
  body.atVgprPeak = std::move(emitted.pressure.atVgprPeak);
  body.atSgprPeak = std::move(emitted.pressure.atSgprPeak);
  body.allowed = emitted.pressure.allowed;
  body.allocations = std::move(emitted.allocations);
  if (!emitted.occupancy.empty())
    target::setAmount(function.resources, target::Resource::Occupancy, emitted.occupancy);
  return ids;
}

void Emission::addStep(trace::Step step, trace::Writer& writer) {
  ModuleWatcher& module = steps_.moduleWatcher();
  dump::Symbols symbols(writer, step.module);
  std::size_t unnamed = 0;
  for (const Legacy& each : module.legacies()) {
    const bool isFunction = each.kind == trace::SymbolKind::Function;
    const std::string key = each.kind == trace::SymbolKind::Header ? "header"
                            : !isFunction       ? "other " + std::to_string(each.state.symbol.value)
                            : each.name.empty() ? '@' + std::to_string(unnamed++)
                                                : "@\"" + each.name;
    dump::Symbols::Entry& entry = symbols.all()[key];
    const FunctionWatcher* code = steps_.watcherOf(each.state.symbol);
    entry.state = code ? code->state() : each.state;
    entry.state.cleanUp = false;
    entry.version = code         ? code->version()
                    : isFunction ? module.described(each.state.version)
                                 : trace::Version{.kind = each.kind};
  }
  symbols.begin(writer.nextStep());
  dump::readAssembly({output_.data(), output_.size()}, symbols, ownCompiler(),
                     [&](text::AssemblyFunction& function, trace::SymbolId symbol) {
                       return identify(function, std::move(functions_[symbol]), writer);
                     });
  step.language = trace::Language::Asm;
  step.changed = step.backEnd = true;
  step.seconds = seconds_;
  writer.add(step);
}

} // namespace lanescope::engine
