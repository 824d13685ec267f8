#include "core/engine/llvm/Timeline.h"

#include <llvm/Analysis/LazyCallGraph.h>
#include <llvm/Analysis/LoopInfo.h>

namespace lanescope::engine {
namespace {

using namespace llvm;
using trace::UnitKind;

template <typename T>
const T* as(const Any& unit) {
  const auto* pointer = any_cast<const T*>(&unit);
  return pointer ? *pointer : nullptr;
}

/// LLVM's registry has the wrong class for a few passes, structurizecfg among them. Those are found
/// among the words of the pipeline. A pass that no pipeline can name goes by its class.
StringRef passName(PassBuilder& builder, StringRef pipeline, StringRef passClass) {
  if (const StringRef name =
          builder.getPassInstrumentationCallbacks()->getPassNameForClassName(passClass);
      !name.empty())
    return name;
  // "RequireAnalysisPass<llvm::GlobalsAA, ..." is what a pipeline calls require<globals-aa>.
  static StringSet<> spellings;
  if (const auto [kind, rest] = passClass.split("AnalysisPass<llvm::"); !rest.empty())
    if (const StringRef analysis =
            builder.getPassInstrumentationCallbacks()->getPassNameForClassName(
                rest.take_front(rest.find_first_of(",>")));
        !analysis.empty())
      return spellings.insert(kind.lower() + '<' + analysis.str() + '>').first->first();
  SmallVector<StringRef> words;
  SplitString(pipeline, words, ",()");
  for (const StringRef word : words) {
    ModulePassManager passes;
    SmallVector<StringRef> classes;
    if (!errorToBool(builder.parsePassPipeline(passes, word)))
      passes.printPipeline(nulls(), [&](StringRef each) { return classes.emplace_back(each); });
    if (classes.size() == 1 && classes.front() == passClass)
      return word.starts_with("print<") ? word : word.split('<').first;
  }
  return passClass;
}

/// Whether looking at a loop twice is much quicker than looking at its function once.
bool isSmallPart(const Loop& loop) {
  constexpr unsigned fewBlocks = 64;
  const unsigned blocks = loop.getHeader()->getParent()->getMaxBlockNumber();
  return blocks > fewBlocks && blocks > 8 * loop.getNumBlocks();
}

std::vector<std::string> backEndFlagsOf(const Task& task) {
  if (task.lowering == plan::Lowering::None)
    return {};
  std::vector<std::string> flags =
      plan::Invocation{.cpu = task.cpu, .features = task.features}.arguments();
  std::ranges::copy_if(task.flags, std::back_inserter(flags), plan::steersBackEnd);
  flags.push_back("-O" + std::to_string(task.level));
  return flags;
}

std::vector<Function*> functionsIn(const Any& unit) {
  std::vector<Function*> functions;
  if (const auto* scc = as<LazyCallGraph::SCC>(unit))
    for (const LazyCallGraph::Node& node : *scc)
      functions.push_back(&node.getFunction());
  else if (const auto* module = as<Module>(unit))
    append_range(functions, make_pointer_range(const_cast<Module&>(*module)));
  return functions;
}

/// Without a shadow, only a remark on a loop says where it is: it names the loop's header.
trace::InstructionId subjectOf(const DiagnosticInfoOptimizationBase& remark,
                               ModuleWatcher& watcher) {
  if (const trace::InstructionId known = watcher.sources().subjectOf(remark); known.valid())
    return known;
  const auto* onIr = dyn_cast<DiagnosticInfoIROptimization>(&remark);
  const BasicBlock* const block = onIr ? onIr->getCodeRegion() : nullptr;
  return block && !block->empty() && remark.getPassName().starts_with("loop-")
             ? watcher.idOf(block->front())
             : trace::InstructionId();
}

unsigned codeObjectVersion(const Module& module) {
  constexpr unsigned llvmDefault = 6;
  const auto* flag =
      mdconst::dyn_extract_or_null<ConstantInt>(module.getModuleFlag("amdhsa_code_object_version"));
  return flag ? static_cast<unsigned>(flag->getZExtValue() / 100) : llvmDefault;
}

} // namespace

bool isManager(StringRef passClass) {
  return isSpecialPass(passClass,
                       {"PassManager", "PassAdaptor", "RepeatedPass", "ModuleInlinerWrapperPass"});
}

void Timeline::attach(PassBuilder& builder, std::string pipeline, std::size_t closingSteps) {
  builder_ = &builder;
  pipeline_ = std::move(pipeline);
  closingSteps_ = closingSteps;
  PassInstrumentationCallbacks& callbacks = *builder.getPassInstrumentationCallbacks();
  if (!skips_.empty())
    callbacks.registerShouldRunOptionalPassCallback(
        [this](StringRef passClass, const Any& unit) { return shouldRun(passClass, unit); });
  callbacks.registerBeforeNonSkippedPassCallback(
      [this](StringRef passClass, const Any& unit) { begin(passClass, unit); });
  // In front of opt's own, so that a step is recorded before -verify-each rejects it.
  callbacks.registerAfterPassCallback(
      [this](StringRef, const Any& unit, const PreservedAnalyses& preserved) {
        end(&unit, preserved);
      },
      true);
  callbacks.registerAfterPassInvalidatedCallback(
      [this](StringRef, const PreservedAnalyses& preserved) { end(nullptr, preserved); }, true);
}

void Timeline::watch(Module& module, trace::Module described, trace::GroupId group) {
  transcript_.listenTo(module.getContext());
  transcript_.subjectOf = [this](const DiagnosticInfoOptimizationBase& remark) {
    return subjectOf(remark, *watcher_);
  };
  if (described.triple.empty())
    described.triple = module.getTargetTriple().str();
  const bool hasTarget = Triple(described.triple).getArch() != Triple::UnknownArch;
  described.codeObjectVersion = codeObjectVersion(module);
  module_ = writer_.add(std::move(described));
  group_ = group;
  watcher_ = std::make_unique<ModuleWatcher>(module, module_, writer_, transcript_,
                                             hasTarget ? makeMachine_(module) : nullptr);
  probes_ = std::make_unique<Probes>(module, *watcher_, writer_, transcript_, pipeline_);
}

void Timeline::moveTo(Module& copy, ArrayRef<Legacy> legacies, const MakeMachine& makeMachine) {
  // They hold handles on a module whose context is gone.
  std::ignore = std::pair(watcher_.release(), probes_.release());
  transcript_.listenTo(copy.getContext());
  watcher_ = std::make_unique<ModuleWatcher>(copy, module_, writer_, transcript_, makeMachine(copy),
                                             legacies);
}

trace::Step Timeline::stepFor(StringRef pass, StringRef passClass, float seconds) {
  return {.pass = writer_.intern(pass),
          .passClass = writer_.intern(passClass),
          .unit = {.name = writer_.intern("module")},
          .parent = group_,
          .module = module_,
          .seconds = seconds};
}

void Timeline::record(trace::Step step) {
  const trace::StepIndex index = writer_.nextStep();
  if (watcher_->checkAll(index)) {
    lastChanged_ = index;
    step.changed = index.value > 0;
  }
  transcript_.collect(index);
  probe();
  writer_.add(step);
}

void Timeline::recordInput(Module& module) {
  if (module.getSourceFileName() == module.getModuleIdentifier() || !task_.written.empty())
    module.setSourceFileName(task_.inputName);
  module.setModuleIdentifier(task_.inputName);
  watch(module, {.name = task_.inputName, .backEndFlags = backEndFlagsOf(task_)});
  record(stepFor("input", "", 0));
  if (afterInput)
    afterInput(module);
}

Timeline::PassNames Timeline::namesOf(StringRef passClass) {
  const auto [entry, fresh] = names_.try_emplace(passClass);
  if (fresh) {
    const StringRef name =
        strings_
            .insert(isManager(passClass) ? passClass : passName(*builder_, pipeline_, passClass))
            .first->first();
    entry->second = {.name = name,
                     .pass = writer_.intern(name),
                     .passClass = writer_.intern(passClass),
                     .manager = isManager(passClass),
                     .inert = passClass.starts_with("RequireAnalysisPass<") ||
                              passClass.starts_with("InvalidateAnalysisPass<") ||
                              passClass == "VerifierPass",
                     .closing = closingSteps_ > 0 &&
                                (passClass == "VerifierPass" || passClass == "PrintModulePass")};
  }
  return entry->second;
}

void Timeline::describe(const Any& unit, Frame& frame) {
  const auto describeAs = [&](UnitKind kind, StringRef name) {
    frame.unit = {.kind = kind, .name = writer_.intern(name)};
    if (!skips_.empty() || kind == UnitKind::Scc)
      frame.unitName = name;
    if (frame.functions.size() == 1)
      frame.unit.function = frame.functions.front();
  };
  if (const auto* function = as<Function>(unit)) {
    frame.functions = {watcher_->symbolOf(*function)};
    describeAs(UnitKind::Function, function->getName());
  } else if (const auto* loop = as<Loop>(unit)) {
    const Function& holder = *loop->getHeader()->getParent();
    frame.functions = {watcher_->symbolOf(holder)};
    describeAs(UnitKind::Loop,
               ("loop %" + loop->getName() + " in function " + holder.getName()).str());
  } else if (const auto* scc = as<LazyCallGraph::SCC>(unit)) {
    for (const LazyCallGraph::Node& node : *scc)
      frame.functions.push_back(watcher_->symbolOf(node.getFunction()));
    describeAs(UnitKind::Scc, scc->getName());
  } else {
    describeAs(UnitKind::Module, "module");
  }
}

Timeline::Frame Timeline::frameFor(StringRef passClass, const Any& unit) {
  if (!watcher_) // The outermost pass is always a module pass. The recorder changes only its name.
    recordInput(*const_cast<Module*>(as<Module>(unit)));

  Frame frame{.names = namesOf(passClass)};
  if (!frames_.empty() || !frame.names.closing)
    addHeldSteps();
  describe(unit, frame);
  return frame;
}

bool Timeline::shouldRun(StringRef passClass, const Any& unit) {
  const Frame frame = frameFor(passClass, unit);
  const bool skipped = skips_.takes(frame.names.name, frame.unitName);
  if (skipped)
    writer_.add(trace::Step{.pass = frame.names.pass,
                            .passClass = frame.names.passClass,
                            .unit = frame.unit,
                            .parent = currentGroup(),
                            .module = module_,
                            .skipped = true});
  return !skipped;
}

void Timeline::begin(StringRef passClass, const Any& unit) {
  Frame frame = frameFor(passClass, unit);
  frame.firstStep = writer_.nextStep();
  // A replay reads the module as the pass finds it, or else as the run leaves it.
  if (frame.names.name == "amdgpu-attributor" || (frames_.empty() && frame.names.closing))
    probe();
  if (beforeClosing && frames_.empty() && passClass == "PrintModulePass")
    beforeClosing(*as<Module>(unit));
  if (frame.unit.kind == UnitKind::Module || frame.unit.kind == UnitKind::Scc)
    probes_->recordStates(frame.names.name, frame.unitName, frame.firstStep);
  if (!frame.names.manager)
    writer_.setRunning({frame.names.pass, frame.unit.name});
  if (const auto* loop = as<Loop>(unit); loop && !frame.names.manager && isSmallPart(*loop))
    frame.loop = fingerprint(*loop);
  // A draft is analysed later without the run's flags.
  if (frame.unit.kind == UnitKind::Loop && none_of(task_.flags, plan::affectsFacts))
    watcher_->beginLoop(frame.unit.function);
  if (Inlining::isInliner(passClass) && watcher_->sources().empty())
    frame.inlining = std::make_unique<Inlining>(functionsIn(unit), *watcher_);
  frame.clock = {};
  frames_.push_back(std::move(frame));
}

void Timeline::end(const Any* unit, const PreservedAnalyses& preserved) {
  const float seconds = frames_.back().clock.seconds();
  Frame frame = std::move(frames_.back());
  frames_.pop_back();
  if (frame.inlining)
    frame.inlining->takeTags();
  const trace::InstructionId firstNew = writer_.nextInstruction();
  if (frame.unit.kind != UnitKind::Loop)
    watcher_->endLoops();
  if (frame.names.manager)
    return endManager(frame);

  const bool hold = frames_.empty() && frame.names.closing;
  const trace::StepIndex index(writer_.nextStep().value + held_.size());
  trace::Step step{.pass = frame.names.pass,
                   .passClass = frame.names.passClass,
                   .unit = frame.unit,
                   .parent = currentGroup(),
                   .module = module_,
                   .seconds = seconds};
  const auto* loop = unit && frame.loop ? as<Loop>(*unit) : nullptr;
  if (frame.names.inert ||
      (loop && preserved.areAllPreserved() && frame.loop == fingerprint(*loop))) {
    step.changed = false;
  } else if (frame.unit.kind == UnitKind::Module ||
             (!preserved.areAllPreserved() && watcher_->moduleIsSmall())) {
    step.changed = !hold && watcher_->checkAll(index);
  } else {
    if (const auto* scc = unit ? as<LazyCallGraph::SCC>(*unit) : nullptr)
      for (const LazyCallGraph::Node& node : *scc)
        frame.functions.push_back(watcher_->symbolOf(node.getFunction()));
    step.changed = watcher_->checkAround(frame.functions, index);
  }
  if (step.changed)
    lastChanged_ = index;
  if (frame.inlining)
    frame.inlining->link(*watcher_, writer_, firstNew);
  if (hold) {
    transcript_.collectErrors(index);
    held_.push_back(step);
  } else {
    transcript_.collect(index);
    writer_.add(step);
  }
}

void Timeline::endManager(const Frame& frame) {
  // The call graph walk erases the functions that its passes emptied only when it ends. A manager
  // is no step, so that goes to the last step of the walk that changed anything.
  if (frame.unit.kind != UnitKind::Module || writer_.nextStep() == frame.firstStep)
    return;
  const trace::StepIndex step = lastChanged_ >= frame.firstStep
                                    ? lastChanged_
                                    : trace::StepIndex(writer_.nextStep().value - 1);
  if (watcher_->checkAll(step))
    writer_.add(trace::Note{.step = step,
                            .kind = trace::NoteKind::Analysis,
                            .name = "CleanUp",
                            .text = "This step includes the pass manager's clean-up, such as "
                                    "erasing functions that earlier passes left dead."});
}

trace::GroupId Timeline::currentGroup() {
  trace::GroupId group = group_;
  trace::Unit grouped;
  for (Frame& frame : frames_) {
    const trace::Unit& unit = frame.unit;
    const bool sameUnit = unit.kind == grouped.kind && unit.name == grouped.name;
    const bool onlyFunctionOfScc =
        unit.kind == UnitKind::Function && unit.function == grouped.function;
    if (unit.kind == UnitKind::Module || sameUnit || onlyFunctionOfScc)
      continue;
    if (!frame.group.valid())
      frame.group = writer_.add(trace::Group{unit, group});
    group = frame.group;
    grouped = unit;
  }
  return group;
}

void Timeline::addHeldSteps() {
  for (const trace::Step& step : held_)
    writer_.add(step);
  held_.clear();
}

std::string Timeline::finish() {
  held_.resize(held_.size() - std::min(held_.size(), closingSteps_));
  addHeldSteps();
  if (!watcher_)
    return "";
  std::string result = transcript_.takeOutput();
  writer_.setResult(result);
  transcript_.collectErrors(trace::StepIndex(writer_.nextStep().value - 1), true);

  return result;
}

} // namespace lanescope::engine
