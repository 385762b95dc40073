// The calls that make and destroy graphs, and that ask about or change their edges.
#include "grader/standin/graphs/graph.hpp"

namespace warplab::standin {
namespace {

/// With no array it gives the count. The rest of a longer array is cleared.
cudaError_t give(const Nodes& nodes, cudaGraphNode_t* array, size_t* count) {
  if (count == nullptr) return remember(cudaErrorInvalidValue);
  for (size_t i = 0; array != nullptr && i < *count; ++i) array[i] = i < nodes.size() ? nodes[i] : nullptr;
  if (array == nullptr || nodes.size() < *count) *count = nodes.size();
  return cudaSuccess;
}

size_t* count_among(void* edge_data, size_t* count) {
  if (!has_edge_data()) return static_cast<size_t*>(edge_data);
  constexpr size_t kEdgeDataBytes = 8;
  if (edge_data != nullptr && count != nullptr) std::memset(edge_data, 0, *count * kEdgeDataBytes);
  return count;
}

cudaError_t change_edges(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count,
                         bool add) {
  if (graph == nullptr || (count > 0 && (from == nullptr || to == nullptr))) return remember(cudaErrorInvalidValue);
  for (size_t i = 0; i < count; ++i) {
    const bool ours = from[i] != nullptr && to[i] != nullptr && from[i]->graph == graph && to[i]->graph == graph;
    if (!ours || from[i] == to[i] || to[i]->before.contains(from[i]) == add) return remember(cudaErrorInvalidValue);
    add ? to[i]->before.add(from[i]) : void(to[i]->before.remove(from[i]));
  }
  return cudaSuccess;
}

}  // namespace

extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  if (graph == nullptr || flags != 0) return remember(cudaErrorInvalidValue);
  *graph = make<CUgraph_st>();
  return cudaSuccess;
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  if (clone == nullptr || graph == nullptr) return remember(cudaErrorInvalidValue);
  *clone = copy_of(graph);
  return cudaSuccess;
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* node, cudaGraphNode_t original, cudaGraph_t clone) {
  cudaGraphNode_t found = find_copy(clone, original);
  if (node == nullptr || found == nullptr) return remember(cudaErrorInvalidValue);
  *node = found;
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  if (graph == nullptr) return remember(cudaErrorInvalidValue);
  destroy_graph(graph);
  return cudaSuccess;
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  if (node == nullptr) return remember(cudaErrorInvalidValue);
  node->graph->nodes.remove(node);
  for (cudaGraphNode_t other : node->graph->nodes) other->before.remove(node);
  destroy_node(node);
  return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return graph == nullptr ? remember(cudaErrorInvalidValue) : give(graph->nodes, nodes, count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  if (graph == nullptr) return remember(cudaErrorInvalidValue);
  Nodes roots;
  for (cudaGraphNode_t node : graph->nodes) {
    if (node->before.empty()) roots.add(node);
  }
  return give(roots, nodes, count);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, void* data,
                              size_t* count) {
  if (graph == nullptr || (from == nullptr) != (to == nullptr)) return remember(cudaErrorInvalidValue);
  Nodes starts, ends;
  for (cudaGraphNode_t node : graph->nodes) {
    for (cudaGraphNode_t earlier : node->before) starts.add(earlier), ends.add(node);
  }
  count = count_among(data, count);
  give(starts, from, count);
  return give(ends, to, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, void* data, size_t* count) {
  return node == nullptr ? remember(cudaErrorInvalidValue) : give(node->before, nodes, count_among(data, count));
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes, void* data, size_t* count) {
  if (node == nullptr) return remember(cudaErrorInvalidValue);
  Nodes after;
  for (cudaGraphNode_t other : node->graph->nodes) {
    if (other->before.contains(node)) after.add(other);
  }
  return give(after, nodes, count_among(data, count));
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     const void* data, size_t count) {
  return change_edges(graph, from, to, has_edge_data() ? count : address_of(data), true);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        const void* data, size_t count) {
  return change_edges(graph, from, to, has_edge_data() ? count : address_of(data), false);
}

}  // extern "C"

}  // namespace warplab::standin
