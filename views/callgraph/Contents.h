// Which functions and calls the graph draws. It holds all that exist at any step, so that one
// layout serves the whole life of a module and stepping moves nothing.
#pragma once

#include "core/trace/Trace.h"

namespace lanescope::views {

struct GraphOptions {
  trace::ModuleId module;
  bool intrinsics = true;
  /// Only this function, what leads to it and what it leads to.
  trace::SymbolId focus;
  /// Where a graph too large to draw whole is drawn from. Otherwise, from its kernels.
  trace::SymbolId centre;
  /// Graphviz takes seconds beyond a few hundred nodes, and cannot be interrupted.
  std::size_t mostNodes = 300;
};

struct GraphContents {
  /// The position in `nodes`, or their number.
  std::size_t indexOf(trace::SymbolId symbol) const;

  /// Sorted. The id that is not valid stands for the unknown targets of all indirect calls.
  std::vector<trace::SymbolId> nodes;
  /// Caller and callee.
  std::vector<std::pair<trace::SymbolId, trace::SymbolId>> edges;
  /// Functions that the options ask for but that did not fit.
  std::size_t leftOut = 0;
};

GraphContents chooseContents(const trace::Trace& trace, const GraphOptions& options);

} // namespace lanescope::views
