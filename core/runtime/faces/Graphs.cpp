// A graph is its nodes in the order in which they were added, which is one that their edges allow:
// a node can only name those that are already there.
#include "core/runtime/faces/Face.h"

namespace lanescope::runtime {
namespace {

/// A node's handle is the address of its work.
struct ReadyGraph {
  Graph work;
  /// For each piece of the work, the node that it is a copy of.
  std::vector<const Work*> nodes;
};

Error addNode(Work** node, Graph* graph, const std::function<Work(Device&)>& make) {
  return answer([&](Device& device) { out(node) = &out(graph).emplace_back(make(device)); });
}

Work launchOf(const cudaKernelNodeParams* given) {
  require(given && !given->extra);
  return Device::get().launch(
      kernelOf(given->func), limits(),
      {dimsOf(given->gridDim), dimsOf(given->blockDim), {}, given->sharedMemBytes},
      given->kernelParams);
}

} // namespace

API(StreamBeginCapture, Stream* handle) {
  return answer([&](Device& device) {
    Stream& stream = streamOf(handle);
    require(&stream != &device.streams.standard(), Error::CaptureUnsupported);
    require(!stream.capture, Error::IllegalState);
    stream.capture = new Graph;
  });
}

API(StreamEndCapture, Stream* stream, Graph** graph) {
  return answer([&](Device& device) {
    require(streamOf(stream).capture, Error::IllegalState);
    out(graph) = streamOf(stream).capture;
    device.streams.endCapture(**graph);
  });
}

API(GraphCreate, Graph** graph) {
  return answer([&](Device&) { out(graph) = new Graph; });
}

API(GraphClone, Graph** clone, Graph* graph) {
  return answer([&](Device&) { out(clone) = new Graph(out(graph)); });
}

API(GraphDestroy, Graph* graph) {
  return answer([&](Device&) { delete &out(graph); });
}

API(GraphGetNodes, Graph* graph, Work** nodes, std::size_t* count) {
  return answer([&](Device&) {
    out(count) = nodes ? std::min(out(count), out(graph).size()) : out(graph).size();
    auto work = graph->begin();
    for (Work*& node : std::span(nodes, nodes ? *count : 0))
      node = &*work++;
  });
}

// The two parameters without names are the nodes that it waits for.

API(GraphAddEmptyNode, Work** node, Graph* graph) {
  return addNode(node, graph, [](Device&) { return [] { return true; }; });
}

API(GraphAddKernelNode, Work** node, Graph* graph, void*, std::size_t,
    const cudaKernelNodeParams* given) {
  return addNode(node, graph, [&](Device&) { return launchOf(given); });
}

API(GraphAddMemcpyNode, Work** node, Graph* graph, void*, std::size_t,
    const cudaMemcpy3DParms* given) {
  return addNode(node, graph, [&](Device&) { return copyOf(given); });
}

API(GraphAddMemcpyNode1D, Work** node, Graph* graph, void*, std::size_t, void* to, const void* from,
    std::size_t bytes, int kind) {
  return addNode(node, graph, [&](Device&) { return copyAs(kind, {to}, {from}, {bytes, 1, 1}); });
}

API(GraphAddMemsetNode, Work** node, Graph* graph, void*, std::size_t,
    const cudaMemsetParams* given) {
  return addNode(node, graph, [&](Device& device) {
    require(given && std::has_single_bit(given->elementSize) && given->elementSize <= 4);
    return device.fill({given->dst, given->pitch}, given->value, given->elementSize,
                       {given->width * given->elementSize, given->height, 1});
  });
}

API(GraphAddHostNode, Work** node, Graph* graph, void*, std::size_t,
    const cudaHostNodeParams* given) {
  return addNode(node, graph, [&](Device&) { return callOf(out(given).fn, given->userData); });
}

API(GraphInstantiate, ReadyGraph** ready, Graph* graph) {
  return answer([&](Device&) {
    out(ready) = new ReadyGraph{out(graph)};
    for (const Work& node : *graph)
      (*ready)->nodes.push_back(&node);
  });
}
ALSO(cudaGraphInstantiateWithFlags, cudaGraphInstantiate);
ALSO(hipGraphInstantiateWithFlags, cudaGraphInstantiate);

API(GraphExecKernelNodeSetParams, ReadyGraph* ready, const Work* node,
    const cudaKernelNodeParams* given) {
  return answer([&](Device&) {
    const auto found = std::ranges::find(out(ready).nodes, node);
    require(found != ready->nodes.end());
    *std::next(ready->work.begin(), found - ready->nodes.begin()) = launchOf(given);
  });
}

API(GraphLaunch, ReadyGraph* ready, Stream* stream) {
  return answer([&](Device& device) {
    for (const Work& work : out(ready).work)
      device.streams.add(streamOf(stream), work);
  });
}

API(GraphExecDestroy, ReadyGraph* ready) {
  return answer([&](Device&) { delete &out(ready); });
}

} // namespace lanescope::runtime
