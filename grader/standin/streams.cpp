// Streams and events. Work is done when it is submitted, which is one of the orders that CUDA allows.
#include <cstdlib>

#include "grader/standin/channel.hpp"

// CUDA's headers declare these two, and leave them to the runtime.
struct CUstream_st {
  unsigned flags;
  int priority;
};

struct CUevent_st {
  unsigned flags;
  bool recorded;
  uint64_t nanoseconds;
};

namespace warplab::standin {
namespace {

/// The default stream goes by 0, cudaStreamLegacy and cudaStreamPerThread.
bool is_default(cudaStream_t stream) { return address_of(stream) <= address_of(cudaStreamPerThread); }

template <class T>
cudaError_t create(T** handle, const T& value) {
  if (handle == nullptr) return remember(cudaErrorInvalidValue);
  *handle = static_cast<T*>(grown(nullptr, sizeof(T)));
  **handle = value;
  return remember(sticky());
}

}  // namespace

extern "C" {

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return create(stream, CUstream_st{flags, priority < -5 ? -5 : priority > 0 ? 0 : priority});
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}
cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (is_default(stream)) return remember(cudaErrorInvalidResourceHandle);
  std::free(stream);
  return remember(sticky());
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  *priority = is_default(stream) ? 0 : stream->priority;
  return cudaSuccess;
}
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  *flags = is_default(stream) ? 0 : stream->flags;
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

cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return synchronize(); }
cudaError_t cudaStreamQuery(cudaStream_t /*stream*/) { return synchronize(); }
cudaError_t cudaStreamWaitEvent(cudaStream_t /*stream*/, cudaEvent_t event, unsigned /*flags*/) {
  return remember(event == nullptr ? cudaErrorInvalidResourceHandle : sticky());
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, void (*callback)(cudaStream_t, cudaError_t, void*), void* data,
                                  unsigned flags) {
  if (callback == nullptr || flags != 0) return remember(cudaErrorInvalidValue);
  callback(stream, synchronize(), data);
  return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t /*stream*/, void (*function)(void*), void* data) {
  if (function == nullptr) return remember(cudaErrorInvalidValue);
  const cudaError_t error = synchronize();
  if (error == cudaSuccess) function(data);
  return error;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) { return create(event, CUevent_st{flags}); }
cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  if (event == nullptr) return remember(cudaErrorInvalidResourceHandle);
  std::free(event);
  return remember(sticky());
}

cudaError_t cudaEventRecord(cudaEvent_t event) {
  if (event == nullptr) return remember(cudaErrorInvalidResourceHandle);
  wire::Number now{};
  const cudaError_t error = ask(wire::Clock{{}, 0}, &now);
  event->recorded = true;
  event->nanoseconds = now.value;
  return error;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return event == nullptr ? remember(cudaErrorInvalidResourceHandle) : synchronize();
}
cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  if (milliseconds == nullptr) return remember(cudaErrorInvalidValue);
  const auto timed = [](cudaEvent_t event) {
    return event != nullptr && event->recorded && (event->flags & cudaEventDisableTiming) == 0;
  };
  if (!timed(start) || !timed(end)) return remember(cudaErrorInvalidResourceHandle);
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
