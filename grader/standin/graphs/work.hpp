#pragma once

#include "grader/standin/kernels.hpp"

namespace warplab::standin {

/// What one node of a graph does. Only the members that go with its type are set.
struct Work {
  using Replay = cudaError_t (*)(const void* call, cudaStream_t stream);

  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  PackedLaunch launch;
  Replay replay = nullptr;  ///< Set for a library's call, which passes for a kernel. `launch.arguments` hold it.
  cudaMemcpy3DParms copy{};
  cudaMemsetParams set{};
  cudaHostNodeParams host{};
  cudaEvent_t event = nullptr;
  cudaGraph_t child = nullptr;  ///< A node owns its own.
  void* memory = nullptr;       ///< What a capture allocated or freed.
};

Work copy_work(void* to, size_t to_pitch, const void* from, size_t from_pitch, wire::Rows rows, int kind);
Work library_work(Work::Replay replay, const void* call, size_t size);

/// Gives the work to a stream. A child graph is the caller's to run.
cudaError_t perform(const Work& work, cudaStream_t stream);
/// The error that it would meet, as far as CUDA tells that when a node is made.
cudaError_t check(const Work& work);

}  // namespace warplab::standin
