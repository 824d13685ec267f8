// Graphs of launches and copies, captured from a stream or built node by node.

// clang-format off
typedef struct __MAKER(CUgraph_st, ihipGraph)* __API(Graph_t);
typedef struct __MAKER(CUgraphNode_st, hipGraphNode)* __API(GraphNode_t);
typedef struct __MAKER(CUgraphExec_st, hipGraphExec)* __API(GraphExec_t);
enum __API(StreamCaptureMode) {
  __API(StreamCaptureModeGlobal), __API(StreamCaptureModeThreadLocal), __API(StreamCaptureModeRelaxed),
};
struct __API(KernelNodeParams) {
  void* func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
};
struct __API(MemsetParams) {
  void* dst;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
};
struct __API(HostNodeParams) {
  __API(HostFn_t) fn;
  void* userData;
};

// A new node, its graph, and the nodes that it waits for.
#define __NODE __API(GraphNode_t)*, __API(Graph_t), const __API(GraphNode_t)*, size_t
extern "C" {
__API(Error_t) __API(StreamBeginCapture)(__API(Stream_t), __API(StreamCaptureMode));
__API(Error_t) __API(StreamEndCapture)(__API(Stream_t), __API(Graph_t)*);
__API(Error_t) __API(GraphCreate)(__API(Graph_t)*, unsigned);
__API(Error_t) __API(GraphClone)(__API(Graph_t)*, __API(Graph_t));
__API(Error_t) __API(GraphDestroy)(__API(Graph_t));
__API(Error_t) __API(GraphGetNodes)(__API(Graph_t), __API(GraphNode_t)*, size_t*);
__API(Error_t) __API(GraphAddEmptyNode)(__NODE);
__API(Error_t) __API(GraphAddKernelNode)(__NODE, const __API(KernelNodeParams)*);
__API(Error_t) __API(GraphAddMemcpyNode)(__NODE, const __API(Memcpy3DParms)*);
__API(Error_t) __API(GraphAddMemcpyNode1D)(__NODE, void*, const void*, size_t, __API(MemcpyKind));
__API(Error_t) __API(GraphAddMemsetNode)(__NODE, const __API(MemsetParams)*);
__API(Error_t) __API(GraphAddHostNode)(__NODE, const __API(HostNodeParams)*);
__API(Error_t) __API(GraphInstantiateWithFlags)(__API(GraphExec_t)*, __API(Graph_t), unsigned long long = 0);
__API(Error_t) __API(GraphExecKernelNodeSetParams)(__API(GraphExec_t), __API(GraphNode_t),
                                                   const __API(KernelNodeParams)*);
__API(Error_t) __API(GraphLaunch)(__API(GraphExec_t), __API(Stream_t));
__API(Error_t) __API(GraphExecDestroy)(__API(GraphExec_t));
__MAKER(cudaError_t cudaGraphInstantiate(cudaGraphExec_t*, cudaGraph_t, unsigned long long = 0),
        hipError_t hipGraphInstantiate(hipGraphExec_t*, hipGraph_t, hipGraphNode_t*, char*, size_t));
}
#undef __NODE

#if __MAKER(1, 0)
/// The form before CUDA 12.
static inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* to, cudaGraph_t graph, cudaGraphNode_t*, char*, size_t) {
  return cudaGraphInstantiate(to, graph);
}
#endif
// clang-format on
