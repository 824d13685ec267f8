// A graph in Graphviz's DOT language, written by Graphviz itself.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace lanescope::layout {

using DotAttributes = std::map<std::string, std::string>;

struct DotNode {
  /// Plain text: nothing in it is read as an escape or as markup.
  std::vector<std::string> labelLines;
  DotAttributes attributes;
};

struct DotEdge {
  std::size_t from = 0;
  std::size_t to = 0;
  DotAttributes attributes;
};

std::string toDot(const std::vector<DotNode>& nodes, const std::vector<DotEdge>& edges);

} // namespace lanescope::layout
