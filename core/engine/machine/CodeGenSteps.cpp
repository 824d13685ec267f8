#include "core/engine/machine/CodeGenSteps.h"

namespace lanescope::engine {

using namespace llvm;
using trace::Language;

CodeGenSteps::CodeGenSteps(Module& module, Timeline& timeline, Recording& recording)
    : module_(module), recording_(recording), blank_(timeline.stepFor("input", "", 0)),
      shared_{recording.writer, timeline.watcher(), ModuleSlotTracker(&module, false)} {
  blank_.backEnd = true;
  at_.unit = blank_.unit;
}

CodeGenPass CodeGenSteps::describe(StringRef name, StringRef title, bool isStep) const {
  return {name.str(), title.str(), recording_.writer.intern(name), recording_.writer.intern(title),
          isStep};
}

FunctionWatcher* CodeGenSteps::watcherOf(trace::SymbolId function) {
  const auto found = watchers_.find(function);
  return found == watchers_.end() ? nullptr : &found->second;
}

void CodeGenSteps::open(bool isInput, MachineCodeOf machineCodeOf, bool hasMachineCode) {
  machineCodeOf_ = std::move(machineCodeOf);
  trace::Step step = blank_;
  step.backEnd = !isInput;
  if (!isInput) {
    step.pass = recording_.writer.intern("start-codegen");
    step.passClass = recording_.writer.intern("CodeGen");
  }
  step.changed = checkModule("") && !isInput;
  step.language = watchers_.empty() ? Language::Llvm : Language::Mir;
  recording_.transcript.collect(recording_.writer.nextStep());
  recording_.writer.add(step);
  if (!hasMachineCode)
    shared_.stamps = &shared_.module.startStamping();
}

void CodeGenSteps::moveTo(Function* function) {
  if (function == at_.function)
    return;
  at_ = {.function = function, .unit = blank_.unit};
  if (!function)
    return;
  at_.unit = {trace::UnitKind::Function, recording_.writer.intern(function->getName()),
              shared_.module.symbolOf(*function)};
  at_.watcher = watcherOf(at_.unit.function);
}

void CodeGenSteps::begin(const CodeGenPass& pass, Function* function) {
  moveTo(function);
  running_ = &pass;
  recording_.writer.setRunning({pass.pass, at_.unit.name});
  if (!recording_.skips.empty() && pass.isStep &&
      recording_.skips.takes(pass.name, function ? function->getName() : "module"))
    unwanted_ = &pass;
  clock_ = {};
}

bool CodeGenSteps::shouldRunPass(StringRef pass, StringRef /*unit*/) const {
  const bool refuses = unwanted_ && (pass == unwanted_->name || pass == unwanted_->title);
  refused_ = refused_ || refuses;
  return !refuses;
}

bool CodeGenSteps::checkMachineCode(Function& function, FunctionWatcher*& watcher, StringRef pass) {
  MachineFunction* code = machineCodeOf_(function);
  if (!code || (!watcher && code->empty()))
    return false;
  if (!watcher) {
    if (shared_.stamps)
      shared_.stamps->lift(function);
    watcher =
        &watchers_.try_emplace(shared_.module.symbolOf(function), function, shared_).first->second;
    // A file may come allocated.
    if (!shared_.stamps && code->getProperties().hasNoVRegs())
      watcher->setAllocated();
  } else if (code->empty() && shared_.stamps) {
    // GlobalISel has given up, and the function is selected again.
    shared_.stamps->put(function, shared_.module.idsOf(function));
  }
  if (pass == "virtregrewriter" || pass == "virt-reg-rewriter" || pass == "regallocfast")
    watcher->setAllocated();
  return watcher->check(*code, recording_.writer.nextStep());
}

bool CodeGenSteps::checkModule(StringRef pass) {
  bool changed = shared_.module.checkAll(recording_.writer.nextStep());
  for (Function& function : module_) {
    FunctionWatcher* watcher = watcherOf(shared_.module.symbolOf(function));
    changed = checkMachineCode(function, watcher, pass) || changed;
  }
  return changed;
}

void CodeGenSteps::end(const CodeGenPass& pass, Function* function,
                       ArrayRef<const CodeGenPass*> together) {
  if (!pass.isStep)
    return;
  trace::Writer& writer = recording_.writer;
  const float seconds = clock_.seconds();
  moveTo(function);
  if (function && !at_.group.valid())
    at_.group = writer.add(trace::Group{at_.unit, blank_.parent});
  trace::Step step = blank_;
  step.unit = at_.unit;
  step.parent = function ? at_.group : blank_.parent;
  for (const CodeGenPass* other : together) {
    std::tie(step.pass, step.passClass) = std::pair(other->pass, other->passClass);
    writer.add(step);
  }

  const trace::StepIndex index = writer.nextStep();
  std::tie(step.pass, step.passClass, step.seconds) =
      std::tuple(pass.pass, pass.passClass, seconds);
  step.changed =
      function ? checkMachineCode(*function, at_.watcher, pass.name) : checkModule(pass.name);
  if (function && !at_.watcher)
    step.changed = shared_.module.checkAround(at_.unit.function, index);
  step.language =
      (function ? at_.watcher != nullptr : !watchers_.empty()) ? Language::Mir : Language::Llvm;
  step.skipped = refused_ && !step.changed;
  if (std::exchange(unwanted_, nullptr) && !std::exchange(refused_, false))
    recording_.transcript.warn(pass.name + " was not switched off: LLVM requires it");
  if (step.changed && !together.empty())
    writer.add(trace::Note{.step = index,
                           .kind = trace::NoteKind::Analysis,
                           .name = "Merged",
                           .text = "This step includes what " + together.front()->name +
                                   " did, since the two take turns on each loop."});
  recording_.transcript.collect(index);
  writer.add(step);
}

void CodeGenSteps::liftStamps(Function& function) {
  if (!shared_.stamps || !shared_.stamps->areOurs())
    return;
  shared_.stamps->lift(function);
  if (MachineFunction* code = machineCodeOf_(function))
    for (MachineBasicBlock& block : *code)
      for (MachineInstr& instruction : block.instrs())
        instruction.setDebugLoc({});
}

} // namespace lanescope::engine
