#include "views/shared/Cursor.h"

#include "core/text/Names.h"
#include "views/shared/Text.h"

namespace lanescope::views {

using namespace trace;

const explain::CallGraph& Cursor::graph() const {
  if (!graph_)
    graph_ = hasStep() ? explain::CallGraph(*trace_, step_) : explain::CallGraph();
  return *graph_;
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
  for (; setsSeen_ < trace_->attributeSetCount(); ++setsSeen_) {
    const auto dims = explain::clusterDimsOf(trace_->attributes(AttributeSetId(setsSeen_)));
    if (dims.kind == explain::ClusterDims::Kind::Fixed && indexOfFixed(dims) == fixedSizes_.size())
      fixedSizes_.push_back(dims);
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

void Cursor::setTrace(std::shared_ptr<const Trace> trace, StepIndex step) {
  const std::string name =
      hasStep() && function_.valid() ? text::Names(*trace_, step_).of(function_) : "";
  const auto old =
      std::exchange(trace_, std::move(trace)); // Panes hold on to it until they are told.
  step_ = hasStep() ? std::min(step, trace_->lastStep()) : StepIndex(0);
  graph_.reset();
  fixedSizes_.clear();
  setsSeen_ = 0;
  changesSeen_ = trace_->changesAt(step_).size();
  findFixedSizes();
  function_ = hasStep() ? text::Names(*trace_, step_).findFunction(name) : SymbolId();
  pinned_ = pinned_ && function_.valid();
  instruction_ = {};
  function_ = functionToFollow();
  Q_EMIT replaced();
}

void Cursor::refresh() {
  findFixedSizes();
  // A pass manager's clean-up may have been added to the step that is on show.
  const bool amended = std::exchange(changesSeen_, trace_->changesAt(step_).size()) !=
                       trace_->changesAt(step_).size();
  if (amended)
    graph_.reset();
  Q_EMIT grew();
  if (amended)
    Q_EMIT moved();
}

void Cursor::moveTo(StepIndex step) {
  step = std::min(step, trace_->lastStep());
  if (!hasStep() || step == step_)
    return;
  step_ = step;
  changesSeen_ = trace_->changesAt(step_).size();
  graph_.reset();
  const SymbolId before = std::exchange(function_, functionToFollow());
  Q_EMIT moved();
  if (before != function_)
    Q_EMIT selected();
}

void Cursor::select(SymbolId function) {
  if (pinned_ && function == function_)
    return;
  pinned_ = true;
  if (std::exchange(function_, function) != function)
    instruction_ = {};
  Q_EMIT selected();
}

void Cursor::unpin() {
  pinned_ = false;
  function_ = functionToFollow();
  Q_EMIT selected();
}

void Cursor::selectInstruction(InstructionId instruction) {
  instruction_ = instruction;
  select(function_);
}

void Cursor::setFilter(const StepFilter& filter) {
  if (std::exchange(filter_, filter) == filter)
    return;
  if (filter.selectedFunctionOnly)
    select(function_);
  Q_EMIT filtered();
}

void Cursor::setDemangles(bool demangles) {
  if (std::exchange(demangles_, demangles) != demangles)
    Q_EMIT replaced();
}

} // namespace lanescope::views
