// A thin, owning wrapper of Graphviz's graphs. The library keeps global state, so a Graphviz object
// holds a lock for as long as it lives.
#pragma once

#include <gvc.h>

#include <mutex>
#include <string>

namespace lanescope::layout {

class Graphviz {
public:
  Graphviz();
  ~Graphviz();
  Graphviz(const Graphviz&) = delete;
  Graphviz& operator=(const Graphviz&) = delete;

  Agraph_t* graph() const { return graph_; }
  Agnode_t* addNode(std::size_t index);
  Agedge_t* addEdge(Agnode_t* from, Agnode_t* to);
  /// `object` is the graph, a node or an edge.
  static void set(void* object, std::string name, std::string value);
  /// Returns whether dot succeeded.
  bool layOut();

private:
  std::unique_lock<std::mutex> lock_;
  Agraph_t* graph_;
  bool laidOut_ = false;
};

} // namespace lanescope::layout
