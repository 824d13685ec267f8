// Graphs and placements as they travel to and from lanescope-layout: a list of doubles.
#pragma once

#include "core/layout/GraphLayout.h"

#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>

namespace lanescope::layout {

struct Question {
  Graph graph;
  /// Zero for a graph that runs downwards in one piece.
  double aspect = 0;
};

struct Sender {
  template <typename T>
  void number(const T& value) {
    const auto wide = static_cast<double>(value);
    bytes.append(reinterpret_cast<const char*>(&wide), sizeof wide);
  }
  template <typename T>
  void length(const std::vector<T>& list) {
    number(list.size());
  }

  std::string bytes;
};

struct Receiver {
  template <typename T>
  void number(T& value) {
    double wide = 0;
    if (bytes.size() < sizeof wide)
      throw std::runtime_error("the layout is cut short");
    std::memcpy(&wide, bytes.data(), sizeof wide);
    bytes.remove_prefix(sizeof wide);
    value = static_cast<T>(wide);
  }
  template <typename T>
  void length(std::vector<T>& list) {
    std::size_t count = 0;
    number(count);
    list.resize(count);
  }

  std::string_view bytes;
};

template <typename Wire, typename Pair>
void carryPair(Wire& wire, Pair& pair) {
  auto& [first, second] = pair;
  wire.number(first);
  wire.number(second);
}

template <typename Wire, typename Pair>
void carryPairs(Wire& wire, std::vector<Pair>& pairs) {
  wire.length(pairs);
  for (Pair& pair : pairs)
    carryPair(wire, pair);
}

template <typename Wire>
void carry(Wire& wire, Question& question) {
  carryPairs(wire, question.graph.nodes);
  carryPairs(wire, question.graph.edges);
  wire.number(question.aspect);
}

template <typename Wire>
void carry(Wire& wire, Placement& placement) {
  carryPairs(wire, placement.centres);
  carryPair(wire, placement.size);
  wire.length(placement.routes);
  for (Route& route : placement.routes) {
    carryPairs(wire, route.curve);
    carryPair(wire, route.tip);
  }
}

} // namespace lanescope::layout
