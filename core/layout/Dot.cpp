#include "core/layout/Dot.h"

#include "core/layout/Graphviz.h"

#include <cstdio>
#include <memory>

namespace lanescope::layout {
namespace {

/// The writer escapes quotes. Backslashes and entities mean something only later, in a label.
std::string label(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) {
    text += text.empty() ? "" : "\\n";
    for (const char c : line)
      text += c == '\\' ? "\\\\" : c == '&' ? "&amp;" : std::string(1, c);
  }
  return text;
}

void setAll(void* object, const DotAttributes& attributes) {
  for (const auto& [name, value] : attributes)
    Graphviz::set(object, name, value);
}

} // namespace

std::string toDot(const std::vector<DotNode>& nodes, const std::vector<DotEdge>& edges) {
  Graphviz dot;
  std::vector<Agnode_t*> added;
  for (const DotNode& node : nodes) {
    setAll(added.emplace_back(dot.addNode(added.size())), node.attributes);
    Graphviz::set(added.back(), "label", label(node.labelLines));
  }
  for (const DotEdge& edge : edges)
    setAll(dot.addEdge(added.at(edge.from), added.at(edge.to)), edge.attributes);

  char* bytes = nullptr;
  std::size_t size = 0;
  FILE* stream = open_memstream(&bytes, &size);
  if (!stream)
    throw std::bad_alloc();
  agwrite(dot.graph(), stream);
  std::fclose(stream);
  const std::unique_ptr<char, decltype(&std::free)> owner(bytes, std::free);
  return {bytes, size};
}

} // namespace lanescope::layout
