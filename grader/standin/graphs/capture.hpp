#pragma once

#include "grader/standin/graphs/work.hpp"

/// Stream capture. Each error that these return has been remembered.
namespace warplab::standin {

/// Whether work for this stream must go to `capture`. That is so for the legacy default stream too while a stream that
/// it would wait for is being captured, and `capture` then fails.
bool capturing(cudaStream_t stream);
cudaError_t capture(cudaStream_t stream, const Work& work);
/// For work that no graph can hold. It spoils the capture.
cudaError_t forbid_in_capture(cudaStream_t stream);

/// In a capture an event is not work, but stands for edges. Waiting for such an event brings a stream into its capture.
cudaError_t capture_record(cudaStream_t stream, cudaEvent_t event);
cudaError_t capture_wait(cudaStream_t stream, cudaEvent_t event);

/// Each is an error if the call may not be made now, and spoils the captures that forbid it.
cudaError_t may_wait_for(cudaStream_t stream);
cudaError_t may_wait_for(cudaEvent_t event);
cudaError_t may_wait_for_all();
/// Allocating and freeing, which the capture's mode may forbid.
cudaError_t may_make_unsafe_call();

}  // namespace warplab::standin
