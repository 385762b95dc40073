#pragma once

#include "grader/standin/channel.hpp"

namespace warplab::standin {

/// The stream that a handle stands for on this thread. Null for the legacy default stream.
cudaStream_t resolved(cudaStream_t stream);
/// See wire::Stream::Role.
cudaStream_t new_branch();
cudaStream_t checking_stream();
/// While this is set, every stream that this thread uses is a branch.
void set_in_graph(bool inside);

/// A stream as the supervisor knows it. Any handle will do, since none is ever dereferenced.
wire::Stream on_wire(cudaStream_t stream);

/// Each tells the supervisor what orders the program's work, once there is a second stream or memory
/// that the host shares with the device.
void order(wire::Order::Step step, cudaStream_t stream, uint32_t event = 0);
/// Work that touches no memory still takes its turn in a stream.
void pass_through(cudaStream_t stream);
void finish_stream(cudaStream_t stream);
void finish_all_streams();

/// cudaStreamSynchronize, whatever is being captured.
cudaError_t wait_for(cudaStream_t stream);

}  // namespace warplab::standin
