#include "views/common/Cursor.h"

#include "core/explain/WhyValue.h"
#include "core/job/Job.h"
#include "core/job/Slots.h"
#include "core/text/Names.h"
#include "views/common/Text.h"

namespace lanescope::views {

using namespace trace;

Cursor::Cursor() {
  for (const auto signal : {&Cursor::replaced, &Cursor::grew})
    job::listen(this, signal, this, [this] { remarks_.follow(trace_); });
  job::listen(&runs_, &Runs::stepped, this, [this] {
    const runs::WaveHistory& history = *runs_->history;
    if (const runs::Site& site = history.site(history.siteAt(runs_->row));
        trace_->versionAt(site.function, step_))
      follow({.function = site.function, .value = site.value});
  });
}

bool Cursor::isMlir() const {
  return hasStep() && trace_->step(StepIndex(0)).language == Language::Mlir;
}

bool Cursor::reachesAssembly() const {
  for (ModuleId module(0); module.value < trace_->moduleCount(); ++module.value)
    if (trace_->step(trace_->stepsOf(module).last).language == Language::Asm)
      return true;
  return false;
}

void Cursor::setBaseline(std::shared_ptr<const Trace> baseline) {
  const auto old = std::exchange(baseline_, std::move(baseline));
  computed_.forgetStep();
  Q_EMIT baselineChanged();
  if (baseline_ || colouring_.kind == Colouring::Kind::Difference)
    setColouring(baseline_ ? Colouring{Colouring::Kind::Difference, {}} : Colouring());
  Q_EMIT moved();
}

void Cursor::addedFacts(bool inSight) {
  if (inSight) {
    computed_.forgetStep();
    Q_EMIT moved();
  }
  Q_EMIT factsAdded();
}

std::function<std::unique_ptr<Cursor>()> Cursor::twin() const {
  const auto lend = [](const std::shared_ptr<const Trace>& trace) {
    return trace ? std::make_shared<Loan>(trace) : nullptr;
  };
  return [trace = lend(trace_), baseline = lend(baseline_), runs = runs_.state(),
          place = std::tuple(step_, function_, value_, pinned_, colouring_, evidence_, playback_,
                             demangles_)] {
    auto twin = std::make_unique<Cursor>();
    twin->trace_ = {trace, &trace->trace()};
    if (baseline)
      twin->baseline_ = {baseline, &baseline->trace()};
    std::tie(twin->step_, twin->function_, twin->value_, twin->pinned_, twin->colouring_,
             twin->evidence_, twin->playback_, twin->demangles_) = place;
    twin->computed_.forgetRun();
    twin->runs_.change([&](RunsState& state) { state = runs; }, {});
    return twin;
  };
}

QString Cursor::nameOf(SymbolId symbol) const {
  const Version* version = text::nearestVersion(*trace_, symbol, step_);
  if (version && demangles_ && !version->demangled.empty())
    return oneLine(version->demangled);
  return oneLine(text::Names(*trace_, step_).of(symbol));
}

void Cursor::carrySelection(StepIndex from) {
  const Step& old = trace_->step(from);
  if (old.module == module() && old.language == trace_->step(step_).language)
    return;
  function_ = explain::counterpartOf(*trace_, function_, module());
  pinned_ = pinned_ && function_.valid();
  if (!pinned_ || !value_.instruction.valid()) {
    value_ = {};
    return;
  }
  // What this step deleted is still shown, on the side before.
  for (const StepIndex at : {step_, stepBefore(step_)})
    if (const auto relatives =
            explain::relativesOf(*trace_, value_.instruction, from, {at, function_});
        !relatives.empty()) {
      value_ = {trace_->identities(*trace_->stateAt(function_, at)).at(relatives.back())};
      return;
    }
}

SymbolId Cursor::functionToFollow() const {
  if (pinned_ || !hasStep() || trace_->changedAt(function_, step_))
    return function_;
  if (const SymbolId unit = trace_->step(step_).unit.function; unit.valid())
    return unit;
  const bool changed = trace_->step(step_).changed;
  if (!changed && trace_->versionAt(function_, step_))
    return function_;

  const auto appeal = [&](const explain::FunctionFacts& function) {
    return std::tuple(trace_->changedAt(function.symbol, step_), !function.version->declaration,
                      function.version->role == Role::Kernel);
  };
  const auto best = std::ranges::max_element(computed_.graph().functions(), {}, appeal);
  if (best != computed_.graph().functions().end() &&
      (!changed || trace_->changedAt(best->symbol, step_)))
    return best->symbol;
  for (const Change& change : trace_->changesAt(step_))
    if (const Version* gone = trace_->versionBefore(change.symbol, step_);
        changed && change.visible && gone && gone->kind == SymbolKind::Function)
      return change.symbol;
  return {};
}

void Cursor::clear() {
  function_ = {};
  value_ = {};
  pinned_ = false;
  const auto old = std::exchange(trace_, std::make_shared<Trace>());
  functionName_ = valueName_ = "";
  wasPinned_ = false;
  if (colouring_.measure)
    colouring_ = {Colouring::Kind::Divergence, {}};
  Q_EMIT cleared();
  setTrace(trace_, StepIndex(0));
}

void Cursor::setTrace(std::shared_ptr<const Trace> trace, StepIndex step) {
  if (hasStep()) { // A run that had no module, as after a typo, leaves the names as they were.
    functionName_ = function_.valid() ? text::Names(*trace_, step_).of(function_) : "";
    valueName_ = explain::nameOfValue(*trace_, step_, function_, value_);
    wasPinned_ = pinned_;
  }
  auto old = std::exchange(trace_, std::move(trace)); // Panes hold on to it until they are told.
  step_ = hasStep() ? std::min(step, trace_->lastStep()) : StepIndex(0);
  computed_.forgetRun();
  evidence_ = {};
  playback_.reset();

  changesSeen_ = trace_->changesAt(step_).size();
  function_ = {};
  for (const StepIndex at : {step_, stepBefore(step_)})
    if (hasStep() && !function_.valid())
      function_ = text::Names(*trace_, at).findFunction(functionName_);
  pinned_ = wasPinned_ && function_.valid();
  value_ = pinned_ && !valueName_.empty()
               ? explain::findValue(*trace_, step_, function_, valueName_)
               : explain::ValueRef();
  function_ = functionToFollow();
  Q_EMIT replaced();
  job::discard(std::move(old));
}

void Cursor::refresh() {
  computed_.followGrowth();
  // A pass manager's clean-up may have been added to the step that is on show.
  // And MLIR gets its facts from the steps at the end.
  const bool amended = std::exchange(changesSeen_, trace_->changesAt(step_).size()) !=
                           trace_->changesAt(step_).size() ||
                       (isMlir() && trace_->outcome() != Outcome::Running);
  if (amended)
    computed_.forgetStep();
  Q_EMIT grew();
  if (amended)
    Q_EMIT moved();
}

void Cursor::moveTo(StepIndex step) {
  step = std::min(step, trace_->lastStep());
  if (!hasStep() || step == step_)
    return;
  const auto before = std::pair(function_, value_);
  const StepIndex from = std::exchange(step_, step);
  carrySelection(from);
  changesSeen_ = trace_->changesAt(step_).size();
  computed_.followMove(from);
  playback_.reset();
  function_ = functionToFollow();
  Q_EMIT moved();
  if (before != std::pair(function_, value_))
    Q_EMIT selected();
}

void Cursor::select(SymbolId function) {
  if (pinned_ && function == function_ && !value_.valid())
    return;
  pinned_ = true;
  function_ = function;
  value_ = {};
  Q_EMIT selected();
}

void Cursor::unpin() {
  pinned_ = false;
  value_ = {};
  function_ = functionToFollow();
  Q_EMIT selected();
}

void Cursor::selectValue(explain::ValueRef value) {
  if (pinned_ && value == value_)
    return;
  pinned_ = true;
  value_ = std::move(value);
  Q_EMIT selected();
}

void Cursor::follow(const explain::Link& link) {
  if (link.step.valid()) {
    pinned_ = true;
    moveTo(link.step);
  }
  if (link.function.valid() && (link.function != function_ || !link.value.valid()))
    select(link.function);
  if (link.value.valid())
    selectValue(link.value);
}

void Cursor::setColouring(const Colouring& colouring) {
  if (std::exchange(colouring_, colouring) == colouring && !value_.valid())
    return;
  playback_.reset();
  if (std::exchange(value_, {}).valid())
    Q_EMIT selected();
  Q_EMIT recoloured();
}

void Cursor::askWhy(SymbolId function, target::Resource resource) {
  select(function);
  setColouring({Colouring::Kind::Resource, {}, resource});
  Q_EMIT explanationRequested();
}

void Cursor::light(explain::Evidence evidence, std::optional<Playback> playback) {
  if (evidence == evidence_ && !playback && !playback_)
    return;
  evidence_ = std::move(evidence);
  playback_ = std::move(playback);
  Q_EMIT lit();
}

void Cursor::setFilter(const StepFilter& filter) {
  if (std::exchange(filter_, filter) == filter)
    return;
  computed_.forgetText();
  if (filter.selectedFunctionOnly)
    selectValue(value_);
  Q_EMIT filtered();
}

void Cursor::setDemangles(bool demangles) {
  if (std::exchange(demangles_, demangles) != demangles)
    Q_EMIT replaced();
}

} // namespace lanescope::views
