// Streams and events. Work is done when it is submitted, which is one of the orders that CUDA allows.
#include "grader/standin/streams.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>

#include "grader/standin/guards.hpp"

// CUDA's headers declare this, and leave it to the runtime.
struct CUevent_st {
  uint32_t number;
  unsigned flags;
  bool recorded;
  uint64_t nanoseconds;
};

namespace warplab::standin {
namespace {

using Step = wire::Order::Step;

/// A cudaStream_t is not a pointer but these bits, so that one that was destroyed or never set cannot crash a launch.
struct Stream {
  int16_t priority;
  uint16_t flags;
  uint32_t number;  ///< From 1.
};

std::atomic<uint32_t> streams_made{0}, events_made{0};

/// The default stream goes by 0, cudaStreamLegacy and cudaStreamPerThread.
bool is_default(cudaStream_t stream) { return address_of(stream) <= address_of(cudaStreamPerThread); }

void order(Step step, cudaStream_t stream, uint32_t event = 0) {
  const wire::Stream known = on_wire(stream);  // First, as it may make this thread's default stream.
  if (streams_made > 0 || guarding()) tell({{}, step, known, event});
  if (step >= Step::finish_stream) release_finished_writes();
}

cudaStream_t make_stream(unsigned flags, int priority) {
  const auto stream = std::bit_cast<cudaStream_t>(
      Stream{static_cast<int16_t>(std::clamp(priority, -5, 0)), static_cast<uint16_t>(flags), ++streams_made});
  pass_through(stream);
  return stream;
}

}  // namespace

wire::Stream on_wire(cudaStream_t stream) {
  thread_local cudaStream_t this_threads = nullptr;
  if (stream == cudaStreamPerThread) {
    if (this_threads == nullptr) this_threads = make_stream(cudaStreamDefault, 0);
    stream = this_threads;
  }
  if (is_default(stream)) return {};
  const auto own = std::bit_cast<Stream>(stream);
  return {static_cast<uint16_t>(1 + own.number % UINT16_MAX), (own.flags & cudaStreamNonBlocking) != 0};
}

void pass_through(cudaStream_t stream) { order(Step::pass, stream); }
void finish_stream(cudaStream_t stream) { order(Step::finish_stream, stream); }
void finish_all_streams() { order(Step::finish_all, nullptr); }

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
cudaError_t cudaStreamIsCapturing(cudaStream_t /*stream*/, cudaStreamCaptureStatus* status) {
  *status = cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  finish_stream(stream);
  return synchronize();
}
cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  if (event == nullptr) return remember(cudaErrorInvalidResourceHandle);
  order(Step::wait, stream, event->number);
  return remember(sticky());
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, void (*callback)(cudaStream_t, cudaError_t, void*), void* data,
                                  unsigned flags) {
  if (callback == nullptr || flags != 0) return remember(cudaErrorInvalidValue);
  callback(stream, cudaStreamSynchronize(stream), data);
  return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, void (*function)(void*), void* data) {
  if (function == nullptr) return remember(cudaErrorInvalidValue);
  const cudaError_t error = cudaStreamSynchronize(stream);
  if (error == cudaSuccess) function(data);
  return error;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  if (event == nullptr) return remember(cudaErrorInvalidValue);
  *event = static_cast<cudaEvent_t>(grown(nullptr, sizeof(CUevent_st)));
  **event = {++events_made, flags};
  return remember(sticky());
}
cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  if (event == nullptr) return remember(cudaErrorInvalidResourceHandle);
  std::free(event);
  return remember(sticky());
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  if (event == nullptr) return remember(cudaErrorInvalidResourceHandle);
  order(Step::record, stream, event->number);
  wire::Number now{};
  const cudaError_t error = ask(wire::Clock{{}, 0}, &now);
  event->recorded = true;
  event->nanoseconds = now.value;
  return error;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  if (event == nullptr) return remember(cudaErrorInvalidResourceHandle);
  order(Step::finish_event, nullptr, event->number);
  return synchronize();
}
cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  if (milliseconds == nullptr) return remember(cudaErrorInvalidValue);
  const auto timed = [](cudaEvent_t event) {
    return event != nullptr && event->recorded && (event->flags & cudaEventDisableTiming) == 0;
  };
  if (!timed(start) || !timed(end)) return remember(cudaErrorInvalidResourceHandle);
  // On a card, success shows that both events have happened.
  order(Step::finish_event, nullptr, start->number);
  order(Step::finish_event, nullptr, end->number);
  *milliseconds = static_cast<float>(static_cast<int64_t>(end->nanoseconds - start->nanoseconds)) * 1e-6F;
  return ask(wire::Clock{{}, 1});
}

WARPLAB_ALSO(cudaEventElapsedTime, _v2);
WARPLAB_ALSO(cudaEventRecord, WithFlags);
WARPLAB_ALSO(cudaEventRecord, WithFlags_ptsz);
WARPLAB_ALSO(cudaEventRecord, _ptsz);
WARPLAB_ALSO(cudaLaunchHostFunc, _ptsz);
WARPLAB_ALSO(cudaStreamAddCallback, _ptsz);
WARPLAB_ALSO(cudaStreamGetDevice, _ptsz);
WARPLAB_ALSO(cudaStreamGetFlags, _ptsz);
WARPLAB_ALSO(cudaStreamGetPriority, _ptsz);
WARPLAB_ALSO(cudaStreamIsCapturing, _ptsz);
WARPLAB_ALSO(cudaStreamQuery, _ptsz);
WARPLAB_ALSO(cudaStreamSynchronize, _ptsz);
WARPLAB_ALSO(cudaStreamWaitEvent, _ptsz);

}  // extern "C"
}  // namespace warplab::standin
