#pragma once

#include "grader/standin/graphs/work.hpp"

// CUDA's headers declare these, and leave them to the runtime.
struct CUgraphNode_st {
  cudaGraph_t graph = nullptr;
  warplab::standin::Work work;
  warplab::standin::List<cudaGraphNode_t> before;  ///< What it depends on.
  uint64_t number = 0;                             ///< No two nodes have the same.
  uint64_t original = 0;                           ///< That of the node that it is a copy of.
  warplab::standin::List<void*> shown_arguments;   ///< For cudaGraphKernelNodeGetParams.

  // In an executable graph: see executable.cpp.
  bool enabled = true, placed = false, continued = false;
  cudaStream_t branch = nullptr;
  uint32_t event = 0;
};

struct CUgraph_st {
  warplab::standin::List<cudaGraphNode_t> nodes;  ///< In the order in which they were made.

  // In an executable graph.
  warplab::standin::List<cudaGraphNode_t> schedule;
  uint32_t start_event = 0;  ///< 0 if it has only one branch.
};

struct CUgraphExec_st {
  cudaGraph_t graph = nullptr;  ///< Its own copy.
  unsigned long long flags = 0;
  uint32_t end_event = 0;
};

namespace warplab::standin {

using Nodes = List<cudaGraphNode_t>;

/// CUDA 13 gave calls on edges a parameter for their data, before the count. Every edge is of the default kind here.
bool has_edge_data();

/// It checks nothing.
cudaGraphNode_t add_node(cudaGraph_t graph, const Nodes& before, const Work& work);
/// It takes a copy of a child graph.
void set_work(cudaGraphNode_t node, const Work& work);
void destroy_node(cudaGraphNode_t node);

cudaGraph_t copy_of(cudaGraph_t graph);
void destroy_graph(cudaGraph_t graph);
/// Null if the graph has no copy of that node.
cudaGraphNode_t find_copy(cudaGraph_t graph, cudaGraphNode_t original);

}  // namespace warplab::standin
