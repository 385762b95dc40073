// Streams. Work is done when it is submitted, which is one of the orders that CUDA allows.
#include "grader/standin/streams.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "grader/standin/graphs/capture.hpp"
#include "grader/standin/guards.hpp"

namespace warplab::standin {
namespace {

using Step = wire::Order::Step;
using Role = wire::Stream::Role;

/// A cudaStream_t is not a pointer but these bits, so that one that was destroyed or never set cannot crash a launch.
struct Stream {
  int16_t priority;
  uint8_t flags;
  Role role;
  uint32_t number;  ///< From 1.
};

std::atomic<uint32_t> streams_made{0};
thread_local bool in_graph = false;

/// The default stream goes by 0, cudaStreamLegacy and cudaStreamPerThread.
bool is_default(cudaStream_t stream) { return address_of(stream) <= address_of(cudaStreamPerThread); }

cudaStream_t make_stream(unsigned flags, int priority) {
  const auto stream = std::bit_cast<cudaStream_t>(Stream{static_cast<int16_t>(std::clamp(priority, -5, 0)),
                                                         static_cast<uint8_t>(flags), Role::plain, ++streams_made});
  pass_through(stream);
  return stream;
}

}  // namespace

cudaStream_t resolved(cudaStream_t stream) {
  thread_local cudaStream_t this_threads = nullptr;
  if (stream != cudaStreamPerThread) return is_default(stream) ? nullptr : stream;
  if (this_threads == nullptr) this_threads = make_stream(cudaStreamDefault, 0);
  return this_threads;
}

cudaStream_t new_branch() { return make_stream(cudaStreamNonBlocking, 0); }
void set_in_graph(bool inside) { in_graph = inside; }
cudaStream_t checking_stream() { return std::bit_cast<cudaStream_t>(Stream{0, 0, Role::capture, UINT32_MAX}); }

wire::Stream on_wire(cudaStream_t stream) {
  stream = resolved(stream);
  if (stream == nullptr) return {.role = in_graph ? Role::branch : Role::plain};
  const auto own = std::bit_cast<Stream>(stream);
  return {static_cast<uint16_t>(1 + own.number % UINT16_MAX), (own.flags & cudaStreamNonBlocking) != 0,
          in_graph ? Role::branch : own.role};
}

void order(Step step, cudaStream_t stream, uint32_t event) {
  const wire::Stream known = on_wire(stream);  // First, as it may make this thread's default stream.
  if (streams_made > 0 || guarding()) tell({{}, step, known, event});
  if (step >= Step::finish_stream) release_finished_writes();
}

void pass_through(cudaStream_t stream) { order(Step::pass, stream); }
void finish_stream(cudaStream_t stream) { order(Step::finish_stream, stream); }
void finish_all_streams() { order(Step::finish_all, nullptr); }

cudaError_t wait_for(cudaStream_t stream) {
  finish_stream(stream);
  return synchronize();
}

extern "C" {

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  if (stream == nullptr) return remember(cudaErrorInvalidValue);
  *stream = make_stream(flags, priority);
  return remember(sticky());
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}
cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return remember(is_default(stream) ? cudaErrorInvalidResourceHandle : sticky());
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  *priority = is_default(stream) ? 0 : std::bit_cast<Stream>(stream).priority;
  return cudaSuccess;
}
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  *flags = is_default(stream) ? 0 : std::bit_cast<Stream>(stream).flags;
  return cudaSuccess;
}
cudaError_t cudaStreamGetDevice(cudaStream_t /*stream*/, int* device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const cudaError_t error = may_wait_for(stream);
  return error != cudaSuccess ? error : wait_for(stream);
}
cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

cudaError_t cudaStreamAddCallback(cudaStream_t stream, void (*callback)(cudaStream_t, cudaError_t, void*), void* data,
                                  unsigned flags) {
  if (callback == nullptr || flags != 0) return remember(cudaErrorInvalidValue);
  if (capturing(stream)) return forbid_in_capture(stream);
  callback(stream, wait_for(stream), data);
  return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, void (*function)(void*), void* data) {
  if (function == nullptr) return remember(cudaErrorInvalidValue);
  if (capturing(stream)) return capture(stream, {.type = cudaGraphNodeTypeHost, .host = {function, data}});
  const cudaError_t error = wait_for(stream);
  if (error == cudaSuccess) function(data);
  return error;
}

WARPLAB_ALSO(cudaLaunchHostFunc, _ptsz);
WARPLAB_ALSO(cudaStreamAddCallback, _ptsz);
WARPLAB_ALSO(cudaStreamGetDevice, _ptsz);
WARPLAB_ALSO(cudaStreamGetFlags, _ptsz);
WARPLAB_ALSO(cudaStreamGetPriority, _ptsz);
WARPLAB_ALSO(cudaStreamQuery, _ptsz);
WARPLAB_ALSO(cudaStreamSynchronize, _ptsz);

}  // extern "C"
}  // namespace warplab::standin
