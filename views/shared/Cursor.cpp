#include "views/shared/Cursor.h"

#include "core/diff/History.h"
#include "core/explain/WhyValue.h"
#include "core/text/Names.h"
#include "views/shared/Task.h"
#include "views/shared/Text.h"

namespace lanescope::views {

using namespace trace;

const explain::CallGraph& Cursor::graph() const {
  if (!graph_)
    graph_ = hasStep() ? explain::CallGraph(*trace_, step_) : explain::CallGraph();
  return *graph_;
}

const explain::DerivedFacts& Cursor::derivedFacts() const {
  return derived_ ? *derived_ : derived_.emplace(*trace_, step_);
}

const explain::SourceMap& Cursor::sourceMap() const {
  return sourceMap_ ? *sourceMap_ : sourceMap_.emplace(*trace_);
}

bool Cursor::moduleIsLarge() const {
  constexpr std::size_t fewSymbols = 500;
  return trace_->symbolCount() > fewSymbols;
}

bool Cursor::functionIsLarge() const {
  constexpr std::int64_t fewInstructions = 300;
  const auto large = [&](const Version* version) {
    return version && version->totals.instructions > fewInstructions;
  };
  return large(trace_->versionAt(function_, step_)) ||
         large(trace_->versionBefore(function_, step_)) ||
         (moduleIsLarge() && (!function_.valid() || isMlir()));
}

bool Cursor::isMlir() const {
  return hasStep() && trace_->step(StepIndex(0)).language == Language::Mlir;
}

void Cursor::forgetStep() {
  graph_.reset();
  derived_.reset();
  baselineStep_ = {};
  differences_.clear();
}

diff::Moment Cursor::baselineMoment() const {
  if (!baselineStep_.valid())
    baselineStep_ = diff::partnerOf(moment(), *baseline_);
  return {*baseline_, baselineStep_};
}

const std::vector<diff::Difference>& Cursor::differencesOf(const std::string& function) const {
  const auto [entry, fresh] = differences_.try_emplace(function);
  if (fresh && baseline_ && hasStep())
    entry->second = diff::compareFunction(baselineMoment(), moment(), function);
  return entry->second;
}

void Cursor::setBaseline(std::shared_ptr<const Trace> baseline) {
  const auto old = std::exchange(baseline_, std::move(baseline));
  forgetStep();
  Q_EMIT baselineChanged();
  if (baseline_ || colouring_.kind == Colouring::Kind::Difference)
    setColouring(baseline_ ? Colouring{Colouring::Kind::Difference, {}} : Colouring());
  Q_EMIT moved();
}

void Cursor::learn(bool inSight) {
  if (inSight) {
    forgetStep();
    Q_EMIT moved();
  }
  Q_EMIT learnt();
}

QString Cursor::nameOf(SymbolId symbol) const {
  const Version* version = text::nearestVersion(*trace_, symbol, step_);
  if (version && demangles_ && !version->demangled.empty())
    return oneLine(version->demangled);
  return oneLine(text::Names(*trace_, step_).of(symbol));
}

std::size_t Cursor::indexOfFixed(const explain::ClusterDims& dims) const {
  return static_cast<std::size_t>(std::ranges::find(fixedSizes_, dims) - fixedSizes_.begin());
}

void Cursor::findFixedSizes() {
  const auto add = [this](const explain::ClusterDims& dims) {
    if (dims.kind == explain::ClusterDims::Kind::Fixed && indexOfFixed(dims) == fixedSizes_.size())
      fixedSizes_.push_back(dims);
  };
  for (; setsSeen_ < trace_->attributeSetCount(); ++setsSeen_)
    add(explain::clusterDimsOf(trace_->attributes(AttributeSetId(setsSeen_))));
  for (; versionsSeen_ < trace_->versionCount(); ++versionsSeen_)
    for (const Launch& launch : trace_->version(VersionId(versionsSeen_)).launches)
      add(explain::clusterDimsOf(launch));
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
  const auto best = std::ranges::max_element(graph().functions(), {}, appeal);
  if (best != graph().functions().end() && (!changed || trace_->changedAt(best->symbol, step_)))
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
  forgetStep();
  sourceMap_.reset();
  textEvents_.reset();
  evidence_ = {};
  playback_.reset();
  fixedSizes_.clear();
  setsSeen_ = versionsSeen_ = 0;
  changesSeen_ = trace_->changesAt(step_).size();
  findFixedSizes();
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
  discard(std::move(old));
}

bool Cursor::searchesEverywhere() const {
  constexpr std::size_t longestSearchedRun = 50'000;
  return !filter_.selectedFunctionOnly && trace_->stepCount() <= longestSearchedRun;
}

const std::map<StepIndex, bool>* Cursor::textEvents() const {
  if (filter_.text.isEmpty())
    return nullptr;
  const SymbolId scope = searchesEverywhere() ? SymbolId() : function_;
  if (!textEvents_ || textEvents_->first != scope) {
    textEvents_ = {scope, {}};
    if (searchesEverywhere() || scope.valid())
      for (const diff::TextEvent& event :
           diff::findText(*trace_, scope, filter_.text.toStdString()))
        textEvents_->second[event.step] |= event.appears;
  }
  return &textEvents_->second;
}

void Cursor::refresh() {
  if (trace_->outcome() != Outcome::Running)
    textEvents_.reset();
  findFixedSizes();
  // A pass manager's clean-up may have been added to the step that is on show.
  // And MLIR gets its facts from the steps at the end.
  const bool amended = std::exchange(changesSeen_, trace_->changesAt(step_).size()) !=
                           trace_->changesAt(step_).size() ||
                       (isMlir() && trace_->outcome() != Outcome::Running);
  if (amended)
    forgetStep();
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
  auto graph = std::move(graph_);
  forgetStep();
  if (graph && graph->follow(*trace_, from, step_))
    graph_ = std::move(graph);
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
  textEvents_.reset();
  if (filter.selectedFunctionOnly)
    selectValue(value_);
  Q_EMIT filtered();
}

void Cursor::setDemangles(bool demangles) {
  if (std::exchange(demangles_, demangles) != demangles)
    Q_EMIT replaced();
}

} // namespace lanescope::views
