// The geometry of an MLIR module's kernel launches, and what is wrong with it.
#pragma once

#include "core/trace/Trace.h"

namespace lanescope::explain {

using Point = std::array<std::int64_t, 3>;

/// "4,4,1", with `?` for a size that is not known.
std::string spell(const trace::Extent& extent);

struct LaunchSite {
  /// One of the ids that a block can ask for.
  struct Reading {
    std::string_view op;
    std::string_view ptxRegister;
    std::string_view meaning;
    trace::Extent value;
  };

  /// The launch's own, or else the kernel's.
  std::optional<trace::Extent> clusterSize() const;
  /// How many clusters the grid has; one that is cut off counts.
  std::optional<trace::Extent> clusters() const;
  /// Those of the warnings that set the launch against what its kernel declares.
  std::vector<std::string> contradictions() const;
  std::vector<std::string> warnings() const;
  /// Whether the function, at any level, is its host or its kernel.
  bool concerns(const trace::Trace& trace, trace::SymbolId function) const;
  /// As far as the grid is known.
  bool hasBlock(const Point& block) const;
  /// Without clusters, each block is a cluster of its own.
  std::array<Reading, 5> readingsAt(const Point& block) const;

  trace::StepIndex step;
  trace::SymbolId host;
  trace::InstructionId instruction;
  trace::Launch launch;
  /// What the kernel declares.
  std::optional<trace::Extent> knownGrid;
  std::optional<trace::Extent> knownBlock;
  std::optional<trace::Extent> knownCluster;
};

std::vector<LaunchSite> findLaunches(const trace::Trace& trace, trace::StepIndex step);

/// Where a module's launches are best read: at its input or, if kernels are outlined, after that.
trace::StepIndex stepOfLaunches(const trace::Trace& trace, trace::ModuleId module);

/// Those of all modules, each at that step.
std::vector<LaunchSite> findLaunches(const trace::Trace& trace);

/// The warnings of all launches, and one for each step that drops a kernel's cluster size.
std::vector<trace::Diagnostic> reviewLaunches(const trace::Trace& trace);

} // namespace lanescope::explain
