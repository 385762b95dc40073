// The calls that add a node to a graph by hand, and that read or change a node's parameters.
#include "grader/standin/copies.hpp"
#include "grader/standin/graphs/graph.hpp"

namespace warplab::standin {
namespace {

/// Work as a call describes it.
struct Described {
  Work work;
  cudaError_t error = cudaSuccess;
};

const cudaError_t kInvalid = cudaErrorInvalidValue;

template <class Parameters>
Described kernel(const Parameters* given) {
  if (given == nullptr) return {.error = kInvalid};
  if (given->extra != nullptr) refuse("cudaGraphAddKernelNode");
  Work work{cudaGraphNodeTypeKernel, {given->func, given->gridDim, given->blockDim, given->sharedMemBytes}};
  if (!is_kernel(given->func)) return {.error = cudaErrorInvalidResourceHandle};
  return pack_arguments(work.launch, given->kernelParams) ? Described{work} : Described{.error = kInvalid};
}

Described copy(const cudaMemcpy3DParms* given) {
  return given == nullptr ? Described{.error = kInvalid} : Described{{.type = cudaGraphNodeTypeMemcpy, .copy = *given}};
}

Described copy(void* to, const void* from, size_t size, int kind) {
  return {copy_work(to, size, from, size, {size, 1}, kind)};
}

Described copy_to_symbol(const void* symbol, const void* from, size_t size, size_t offset, int kind) {
  void* to = nullptr;
  const cudaError_t error = locate_part(symbol, offset, size, &to);
  return {copy(to, from, size, kind).work, error};
}

Described copy_from_symbol(void* to, const void* symbol, size_t size, size_t offset, int kind) {
  void* from = nullptr;
  const cudaError_t error = locate_part(symbol, offset, size, &from);
  return {copy(to, from, size, kind).work, error};
}

template <class Parameters>
Described set(const Parameters* given) {
  if (given == nullptr) return {.error = kInvalid};
  return {{.type = cudaGraphNodeTypeMemset,
           .set = {given->dst, given->pitch, given->value, given->elementSize, given->width, given->height}}};
}

template <class Parameters>
Described host(const Parameters* given) {
  if (given == nullptr) return {.error = kInvalid};
  return {{.type = cudaGraphNodeTypeHost, .host = {given->fn, given->userData}}};
}

Described child(cudaGraph_t graph) { return {{.type = cudaGraphNodeTypeGraph, .child = graph}}; }
Described record(cudaEvent_t event) { return {{.type = cudaGraphNodeTypeEventRecord, .event = event}}; }
Described wait(cudaEvent_t event) { return {{.type = cudaGraphNodeTypeWaitEvent, .event = event}}; }

Described any(const cudaGraphNodeParams* given) {
  if (given == nullptr) return {.error = kInvalid};
  switch (given->type) {
    case cudaGraphNodeTypeKernel: return kernel(&given->kernel);
    case cudaGraphNodeTypeMemcpy: return copy(&given->memcpy.copyParams);
    case cudaGraphNodeTypeMemset: return set(&given->memset);
    case cudaGraphNodeTypeHost: return host(&given->host);
    case cudaGraphNodeTypeGraph: return child(given->graph.graph);
    case cudaGraphNodeTypeEmpty: return {};
    case cudaGraphNodeTypeWaitEvent: return wait(given->eventWait.event);
    case cudaGraphNodeTypeEventRecord: return record(given->eventRecord.event);
    case cudaGraphNodeTypeMemAlloc:
    case cudaGraphNodeTypeMemFree: refuse("cudaGraphAddMemAllocNode");
    default: refuse("cudaGraphAddNode");
  }
}

cudaError_t error_in(const Described& described) {
  return described.error != cudaSuccess ? remember(described.error) : check(described.work);
}

cudaError_t add(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* before, size_t count,
                const Described& described) {
  if (node == nullptr || graph == nullptr || (before == nullptr && count > 0)) return remember(kInvalid);
  const Nodes earlier(before, count);
  for (size_t i = 0; i < count; ++i) {
    if (before[i] == nullptr || before[i]->graph != graph || earlier.index_of(before[i]) != i)
      return remember(kInvalid);
  }
  if (const cudaError_t error = error_in(described)) return error;
  *node = add_node(graph, earlier, described.work);
  return cudaSuccess;
}

cudaError_t change(cudaGraphNode_t node, Described described) {
  if (node == nullptr || (described.error == cudaSuccess && node->work.type != described.work.type)) {
    return remember(kInvalid);
  }
  described.work.launch.cooperative = node->work.launch.cooperative;
  if (const cudaError_t error = error_in(described)) return error;
  set_work(node, described.work);
  return cudaSuccess;
}

cudaGraphNode_t in(cudaGraphExec_t exec, cudaGraphNode_t node) {
  return exec == nullptr ? nullptr : find_copy(exec->graph, node);
}

template <class T>
cudaError_t give(cudaGraphNode_t node, cudaGraphNodeType type, T Work::*member, T* to) {
  if (node == nullptr || to == nullptr || node->work.type != type) return remember(kInvalid);
  *to = node->work.*member;
  return cudaSuccess;
}

}  // namespace

#define WARPLAB_PLACE cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *before, size_t count

/// The three calls that take the same parameters: to add such a node, to change it, and to change it in an executable.
#define WARPLAB_NODE_CALLS(adding, changing, described, ...)                                                          \
  cudaError_t cudaGraphAdd##adding(WARPLAB_PLACE, __VA_ARGS__) { return add(node, graph, before, count, described); } \
  cudaError_t cudaGraph##changing(cudaGraphNode_t node, __VA_ARGS__) { return change(node, described); }              \
  cudaError_t cudaGraphExec##changing(cudaGraphExec_t exec, cudaGraphNode_t node, __VA_ARGS__) {                      \
    return change(in(exec, node), described);                                                                         \
  }

extern "C" {

WARPLAB_NODE_CALLS(KernelNode, KernelNodeSetParams, kernel(given), const cudaKernelNodeParams* given)
WARPLAB_NODE_CALLS(MemcpyNode, MemcpyNodeSetParams, copy(given), const cudaMemcpy3DParms* given)
WARPLAB_NODE_CALLS(MemcpyNode1D, MemcpyNodeSetParams1D, copy(to, from, size, kind), void* to, const void* from,
                   size_t size, int kind)
WARPLAB_NODE_CALLS(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol, copy_to_symbol(symbol, from, size, offset, kind),
                   const void* symbol, const void* from, size_t size, size_t offset, int kind)
WARPLAB_NODE_CALLS(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol,
                   copy_from_symbol(to, symbol, size, offset, kind), void* to, const void* symbol, size_t size,
                   size_t offset, int kind)
WARPLAB_NODE_CALLS(MemsetNode, MemsetNodeSetParams, set(given), const cudaMemsetParams* given)
WARPLAB_NODE_CALLS(HostNode, HostNodeSetParams, host(given), const cudaHostNodeParams* given)
WARPLAB_NODE_CALLS(EventRecordNode, EventRecordNodeSetEvent, record(event), cudaEvent_t event)
WARPLAB_NODE_CALLS(EventWaitNode, EventWaitNodeSetEvent, wait(event), cudaEvent_t event)

cudaError_t cudaGraphAddEmptyNode(WARPLAB_PLACE) { return add(node, graph, before, count, {}); }
cudaError_t cudaGraphAddChildGraphNode(WARPLAB_PLACE, cudaGraph_t inner) {
  return add(node, graph, before, count, child(inner));
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* before, const void* data,
                             size_t count, const cudaGraphNodeParams* given) {
  if (has_edge_data()) return add(node, graph, before, count, any(given));
  return add(node, graph, before, address_of(data), any(static_cast<const cudaGraphNodeParams*>(pointer_to(count))));
}
cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, const cudaGraphNodeParams* given) {
  return change(node, any(given));
}
cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node, const cudaGraphNodeParams* given) {
  if (given != nullptr && given->type == cudaGraphNodeTypeGraph) refuse("cudaGraphExecNodeSetParams");
  return change(in(exec, node), any(given));
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return node == nullptr ? remember(kInvalid) : give(node, node->work.type, &Work::type, type);
}
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* to) {
  return give(node, cudaGraphNodeTypeMemcpy, &Work::copy, to);
}
cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* to) {
  return give(node, cudaGraphNodeTypeMemset, &Work::set, to);
}
cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* to) {
  return give(node, cudaGraphNodeTypeHost, &Work::host, to);
}
cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* to) {
  return give(node, cudaGraphNodeTypeGraph, &Work::child, to);
}
cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* to) {
  return give(node, cudaGraphNodeTypeEventRecord, &Work::event, to);
}
cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* to) {
  return give(node, cudaGraphNodeTypeWaitEvent, &Work::event, to);
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* to) {
  if (node == nullptr || to == nullptr || node->work.type != cudaGraphNodeTypeKernel) return remember(kInvalid);
  // As CUDA answers for a library's kernel.
  if (node->work.replay != nullptr) return remember(cudaErrorInvalidDeviceFunction);
  const PackedLaunch& launch = node->work.launch;
  node->shown_arguments = point_to_arguments(launch);
  *to = {const_cast<void*>(launch.function), launch.grid, launch.block, static_cast<unsigned>(launch.shared_bytes),
         node->shown_arguments.begin()};
  return cudaSuccess;
}

}  // extern "C"
}  // namespace warplab::standin
