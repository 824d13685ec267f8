#include "core/layout/Graphviz.h"

namespace lanescope::layout {
namespace {

std::mutex libraryMutex;

GVC_t* context() {
  static GVC_t* const shared = gvContext();
  return shared;
}

// Older versions take every string as char*.
Agraph_t* openGraph() {
  context();
  agseterr(AGMAX);
  std::string name = "calls";
  return agopen(name.data(), Agdirected, nullptr);
}

} // namespace

Graphviz::Graphviz() : lock_(libraryMutex), graph_(openGraph()) {}

Graphviz::~Graphviz() {
  if (laidOut_)
    gvFreeLayout(context(), graph_);
  agclose(graph_);
}

Agnode_t* Graphviz::addNode(std::size_t index) {
  std::string name = 'n' + std::to_string(index);
  return agnode(graph_, name.data(), 1);
}

Agedge_t* Graphviz::addEdge(Agnode_t* from, Agnode_t* to) {
  return agedge(graph_, from, to, nullptr, 1);
}

void Graphviz::set(void* object, std::string name, std::string value) {
  std::string none;
  agsafeset(object, name.data(), value.data(), none.data());
}

bool Graphviz::layOut() {
  laidOut_ = gvLayout(context(), graph_, "dot") == 0;
  return laidOut_;
}

} // namespace lanescope::layout
