// Writes a graph for Graphviz. The labels are plainer than those of NVIDIA's runtime, whatever the flags.
#include <cstdio>

#include "grader/standin/graphs/graph.hpp"

namespace warplab::standin {
namespace {

const char* label_of(const Work& work) {
  switch (work.type) {
    case cudaGraphNodeTypeKernel: return work.replay != nullptr ? "cuBLAS" : name_of_kernel(work.launch.function);
    case cudaGraphNodeTypeMemcpy: return "MEMCPY";
    case cudaGraphNodeTypeMemset: return "MEMSET";
    case cudaGraphNodeTypeHost: return "HOST";
    case cudaGraphNodeTypeGraph: return "GRAPH";
    case cudaGraphNodeTypeWaitEvent: return "EVENT_WAIT";
    case cudaGraphNodeTypeEventRecord: return "EVENT_RECORD";
    case cudaGraphNodeTypeMemAlloc: return "MEM_ALLOC";
    case cudaGraphNodeTypeMemFree: return "MEM_FREE";
    default: return "EMPTY";
  }
}

}  // namespace

extern "C" cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  if (graph == nullptr || path == nullptr) return remember(cudaErrorInvalidValue);
  std::FILE* const file = std::fopen(path, "w");
  if (file == nullptr) return remember(cudaErrorOperatingSystem);
  std::fputs("digraph dot {\n", file);
  for (size_t i = 0; i < graph->nodes.size(); ++i) {
    std::fprintf(file, "  %zu [label=\"%s\"];\n", i, label_of(graph->nodes[i]->work));
    for (cudaGraphNode_t earlier : graph->nodes[i]->before) {
      std::fprintf(file, "  %zu -> %zu;\n", graph->nodes.index_of(earlier), i);
    }
  }
  std::fputs("}\n", file);
  return remember(std::fclose(file) == 0 ? cudaSuccess : cudaErrorOperatingSystem);
}

}  // namespace warplab::standin
