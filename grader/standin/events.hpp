#pragma once

#include "grader/standin/list.hpp"

// CUDA's headers declare this, and leave it to the runtime.
struct CUevent_st {
  uint32_t number = 0;
  unsigned flags = 0;
  bool recorded = false;
  uint64_t nanoseconds = 0;
  /// If it was last recorded in a capture: that capture's number, and the nodes that the event stands for there.
  uint64_t capture = 0;
  warplab::standin::List<cudaGraphNode_t> nodes;
};

namespace warplab::standin {

/// For wire::Order.
uint32_t new_event_number();

/// In a stream that is not being captured.
cudaError_t record_event(cudaEvent_t event, cudaStream_t stream);

}  // namespace warplab::standin
