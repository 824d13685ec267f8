// Which functions and calls the graph draws. It holds all that exist at any step, so that one
// layout serves the whole life of a module and stepping moves nothing. Of a large module it draws
// a neighbourhood, and folds the rest into groups.
#pragma once

#include "core/trace/Trace.h"

#include <map>
#include <set>
#include <utility>
#include <vector>

namespace lanescope::views {

struct Links {
  std::vector<trace::SymbolId> callees;
  std::vector<trace::SymbolId> callers;
  bool kernel = false;
};

/// The calls of a module at all its steps together.
using AllCalls = std::map<trace::SymbolId, Links>;

AllCalls gatherCalls(const trace::Trace& trace, trace::ModuleId module, bool intrinsics);

struct GraphOptions {
  /// Only this function, what leads to it and what it leads to.
  trace::SymbolId focus;
  /// Where a graph too large to draw whole is drawn from. Otherwise, from its kernels.
  trace::SymbolId centre;
  /// Taken out of their folds by the user.
  std::set<trace::SymbolId> unfolded;
  /// More functions than this are folded, and then about `nodesAround` are drawn.
  std::size_t mostNodes = 150;
  std::size_t nodesAround = 12;
};

/// Functions that are not drawn.
struct Fold {
  enum class Kind : std::uint8_t { Callees, Callers, Others };

  Kind kind = Kind::Others;
  /// Whose callees or callers they are.
  trace::SymbolId anchor;
  /// Kernels first.
  std::vector<trace::SymbolId> members;
};

struct GraphContents {
  /// The position in `nodes`, or their number.
  std::size_t indexOf(trace::SymbolId symbol) const;

  /// Sorted. The id that is not valid stands for the unknown targets of all indirect calls.
  std::vector<trace::SymbolId> nodes;
  /// Caller and callee.
  std::vector<std::pair<trace::SymbolId, trace::SymbolId>> edges;
  std::vector<Fold> folds;
  /// How many functions are in the folds.
  std::size_t leftOut = 0;
};

GraphContents chooseContents(const AllCalls& calls, const GraphOptions& options);

} // namespace lanescope::views
