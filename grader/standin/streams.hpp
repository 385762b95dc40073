#pragma once

#include "grader/standin/channel.hpp"

namespace warplab::standin {

/// A stream as the supervisor knows it. Any handle will do, since none is ever dereferenced.
wire::Stream on_wire(cudaStream_t stream);

/// Each tells the supervisor what orders the program's work, once there is a second stream or memory
/// that the host shares with the device.
/// Work that touches no memory still takes its turn in a stream.
void pass_through(cudaStream_t stream);
void finish_stream(cudaStream_t stream);
void finish_all_streams();

}  // namespace warplab::standin
