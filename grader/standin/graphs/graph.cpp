#include "grader/standin/graphs/graph.hpp"

#include <atomic>

extern "C" cudaError_t cudaRuntimeGetVersion(int* version);

namespace warplab::standin {

bool has_edge_data() {
  int version = 0;
  cudaRuntimeGetVersion(&version);
  return version >= 13000;
}

cudaGraphNode_t add_node(cudaGraph_t graph, const Nodes& before, const Work& work) {
  static std::atomic<uint64_t> made{0};
  cudaGraphNode_t node = make<CUgraphNode_st>({.graph = graph, .before = before, .number = ++made});
  set_work(node, work);
  graph->nodes.add(node);
  return node;
}

void set_work(cudaGraphNode_t node, const Work& work) {
  cudaGraph_t earlier = node->work.child;
  node->work = work;
  if (work.child != nullptr) node->work.child = copy_of(work.child);
  if (earlier != nullptr) destroy_graph(earlier);
}

void destroy_node(cudaGraphNode_t node) {
  if (node->work.child != nullptr) destroy_graph(node->work.child);
  destroy(node);
}

cudaGraph_t copy_of(cudaGraph_t graph) {
  cudaGraph_t copy = make<CUgraph_st>();
  for (cudaGraphNode_t node : graph->nodes) add_node(copy, node->before, node->work)->original = node->number;
  for (cudaGraphNode_t node : copy->nodes) {
    for (cudaGraphNode_t& earlier : node->before) earlier = copy->nodes[graph->nodes.index_of(earlier)];
  }
  return copy;
}

void destroy_graph(cudaGraph_t graph) {
  for (cudaGraphNode_t node : graph->nodes) destroy_node(node);
  destroy(graph);
}

cudaGraphNode_t find_copy(cudaGraph_t graph, cudaGraphNode_t original) {
  if (graph == nullptr || original == nullptr) return nullptr;
  for (cudaGraphNode_t node : graph->nodes) {
    if (node->original == original->number) return node;
  }
  return nullptr;
}

}  // namespace warplab::standin
