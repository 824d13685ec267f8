// What several panes need to know about the cursor's step or run. Each is worked out when it is
// first asked for, and kept until the cursor makes it void.
#pragma once

#include "core/diff/Comparison.h"
#include "core/explain/CallGraph.h"
#include "core/explain/ClusterDims.h"
#include "core/explain/Lineage.h"
#include "core/explain/SourceMap.h"

#include <map>

namespace lanescope::views {

class Cursor;

class Computed {
public:
  explicit Computed(const Cursor& cursor) : cursor_(cursor) {}

  /// The functions at this step.
  const explain::CallGraph& graph() const;
  const explain::DerivedFacts& derivedFacts() const;
  const explain::SourceMap& sourceMap() const;
  /// Whether reading the selected function, or all of the module, takes longer than a frame.
  bool functionIsLarge() const;
  bool moduleIsLarge() const;

  /// There must be a baseline and a step. The baseline's step is the one that stands where ours
  /// does.
  diff::Moment baselineMoment() const;
  const std::vector<diff::Difference>& differencesOf(const std::string& function) const;

  /// Where the filter's text comes (true) or goes, by step. Null while the filter has no text.
  const std::map<trace::StepIndex, bool>* textEvents() const;
  /// Whether the text is looked for in every function. In a long run that would take too long.
  bool searchesEverywhere() const;

  /// A place for a fixed cluster size among the trace's others, the same at every step.
  std::size_t indexOfFixed(const explain::ClusterDims& dims) const;
  const std::vector<explain::ClusterDims>& fixedSizes() const { return fixedSizes_; }
  /// Whether anything in the run so far says what cluster it is in.
  bool hasClusterDims() const { return hasClusterDims_; }

  // The cursor says what has changed.
  void forgetRun();
  void forgetStep();
  void forgetText() { textEvents_.reset(); }
  void followMove(trace::StepIndex from);
  void followGrowth();

private:
  const Cursor& cursor_;
  mutable std::optional<explain::CallGraph> graph_;
  mutable std::optional<explain::DerivedFacts> derived_;
  mutable std::optional<explain::SourceMap> sourceMap_;
  mutable trace::StepIndex baselineStep_;
  mutable std::optional<diff::Comparer> comparer_;
  mutable std::map<std::string, std::vector<diff::Difference>> differences_;
  mutable std::optional<std::pair<trace::SymbolId, std::map<trace::StepIndex, bool>>> textEvents_;
  std::vector<explain::ClusterDims> fixedSizes_;
  std::size_t setsSeen_ = 0;
  bool hasClusterDims_ = false;
  std::size_t versionsSeen_ = 0;
};

} // namespace lanescope::views
