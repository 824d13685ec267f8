// A plain layout in ranks, for graphs that would take Graphviz minutes. Its time grows with the
// nodes and edges alone. An edge that passes a rank does not thread between the boxes, but runs in
// a lane at the side, which all edges to one node share.
#pragma once

#include "core/layout/GraphLayout.h"

namespace lanescope::layout {

/// How many gaps between ranks the edges cross, all told. Graphviz makes a node for each, and its
/// time is worse than quadratic in those.
std::size_t gapsCrossed(const Graph& graph);

Placement placeInRanks(Graph graph, bool leftToRight);

} // namespace lanescope::layout
