#include "views/common/Computed.h"

#include "core/diff/History.h"
#include "views/common/Cursor.h"

#include <algorithm>

namespace lanescope::views {

using namespace trace;

const explain::CallGraph& Computed::graph() const {
  if (!graph_)
    graph_ = cursor_.hasStep() ? explain::CallGraph(cursor_.trace(), cursor_.step())
                               : explain::CallGraph();
  return *graph_;
}

const explain::DerivedFacts& Computed::derivedFacts() const {
  return derived_ ? *derived_ : derived_.emplace(cursor_.trace(), cursor_.step());
}

const explain::SourceMap& Computed::sourceMap() const {
  return sourceMap_ ? *sourceMap_ : sourceMap_.emplace(cursor_.trace());
}

bool Computed::moduleIsLarge() const {
  constexpr std::size_t fewSymbols = 500;
  return cursor_.trace().symbolCount() > fewSymbols;
}

bool Computed::functionIsLarge() const {
  constexpr std::int64_t fewInstructions = 300;
  const auto large = [&](const Version* version) {
    return version && version->totals.instructions > fewInstructions;
  };
  return large(cursor_.trace().versionAt(cursor_.function(), cursor_.step())) ||
         large(cursor_.trace().versionBefore(cursor_.function(), cursor_.step())) ||
         (moduleIsLarge() && (!cursor_.function().valid() || cursor_.isMlir()));
}

void Computed::forgetStep() {
  graph_.reset();
  derived_.reset();
  baselineStep_ = {};
  comparer_.reset();
  differences_.clear();
}

diff::Moment Computed::baselineMoment() const {
  if (!baselineStep_.valid())
    baselineStep_ = diff::partnerOf(cursor_.moment(), *cursor_.baseline());
  return {*cursor_.baseline(), baselineStep_};
}

const std::vector<diff::Difference>& Computed::differencesOf(const std::string& function) const {
  const auto [entry, fresh] = differences_.try_emplace(function);
  if (fresh && cursor_.baseline() && cursor_.hasStep())
    entry->second = (comparer_ ? *comparer_ : comparer_.emplace(baselineMoment(), cursor_.moment()))
                        .differencesOf(function);
  return entry->second;
}

std::size_t Computed::indexOfFixed(const explain::ClusterDims& dims) const {
  return static_cast<std::size_t>(std::ranges::find(fixedSizes_, dims) - fixedSizes_.begin());
}

void Computed::followGrowth() {
  if (cursor_.trace().outcome() != Outcome::Running)
    forgetText();
  const auto add = [this](const explain::ClusterDims& dims) {
    // clang writes "none" on every kernel, which is nothing that its author said.
    hasClusterDims_ |= dims.kind != explain::ClusterDims::Kind::Unknown &&
                       (dims.kind != explain::ClusterDims::Kind::None ||
                        !(cursor_.trace().origin().gpuSource || cursor_.isMlir()));
    if (dims.kind == explain::ClusterDims::Kind::Fixed && indexOfFixed(dims) == fixedSizes_.size())
      fixedSizes_.push_back(dims);
  };
  for (; setsSeen_ < cursor_.trace().attributeSetCount(); ++setsSeen_)
    add(explain::clusterDimsOf(cursor_.trace().attributes(AttributeSetId(setsSeen_))));
  for (; versionsSeen_ < cursor_.trace().versionCount(); ++versionsSeen_)
    for (const Launch& launch : cursor_.trace().version(VersionId(versionsSeen_)).launches)
      add(explain::clusterDimsOf(launch));
}

bool Computed::searchesEverywhere() const {
  constexpr std::size_t longestSearchedRun = 50'000;
  return !cursor_.filter().selectedFunctionOnly &&
         cursor_.trace().stepCount() <= longestSearchedRun;
}

const std::map<StepIndex, bool>* Computed::textEvents() const {
  if (cursor_.filter().text.isEmpty())
    return nullptr;
  const SymbolId scope = searchesEverywhere() ? SymbolId() : cursor_.function();
  if (!textEvents_ || textEvents_->first != scope) {
    textEvents_ = {scope, {}};
    if (searchesEverywhere() || scope.valid())
      for (const diff::TextEvent& event :
           diff::findText(cursor_.trace(), scope, cursor_.filter().text.toStdString()))
        textEvents_->second[event.step] |= event.appears;
  }
  return &textEvents_->second;
}

void Computed::forgetRun() {
  forgetStep();
  forgetText();
  sourceMap_.reset();
  fixedSizes_.clear();
  hasClusterDims_ = false;
  setsSeen_ = versionsSeen_ = 0;
  followGrowth();
}

void Computed::followMove(StepIndex from) {
  auto graph = std::move(graph_);
  forgetStep();
  if (graph && graph->follow(cursor_.trace(), from, cursor_.step()))
    graph_ = std::move(graph);
}

} // namespace lanescope::views
