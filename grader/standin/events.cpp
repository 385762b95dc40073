#include "grader/standin/events.hpp"

#include <atomic>

#include "grader/standin/graphs/capture.hpp"
#include "grader/standin/streams.hpp"

namespace warplab::standin {

using Step = wire::Order::Step;

uint32_t new_event_number() {
  static std::atomic<uint32_t> made{0};
  return ++made;
}

cudaError_t record_event(cudaEvent_t event, cudaStream_t stream) {
  order(Step::record, stream, event->number);
  wire::Number now{};
  const cudaError_t error = ask(wire::Clock{{}, 0}, &now);
  event->recorded = true;
  event->nanoseconds = now.value;
  event->capture = 0;
  return error;
}

extern "C" {

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  if (event == nullptr) return remember(cudaErrorInvalidValue);
  *event = make<CUevent_st>({new_event_number(), flags});
  return remember(sticky());
}
cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  if (event == nullptr) return remember(cudaErrorInvalidResourceHandle);
  destroy(event);
  return remember(sticky());
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  if (event == nullptr) return remember(cudaErrorInvalidResourceHandle);
  if (!capturing(stream)) return record_event(event, stream);
  if (flags == cudaEventRecordExternal) return capture(stream, {.type = cudaGraphNodeTypeEventRecord, .event = event});
  return capture_record(stream, event);
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  if (event == nullptr) return remember(cudaErrorInvalidResourceHandle);
  if (flags == cudaEventWaitExternal && capturing(stream)) {
    return capture(stream, {.type = cudaGraphNodeTypeWaitEvent, .event = event});
  }
  if (event->capture != 0 || capturing(stream)) return capture_wait(stream, event);
  order(Step::wait, stream, event->number);
  return remember(sticky());
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  if (event == nullptr) return remember(cudaErrorInvalidResourceHandle);
  if (const cudaError_t error = may_wait_for(event)) return error;
  order(Step::finish_event, nullptr, event->number);
  return synchronize();
}
cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  if (milliseconds == nullptr) return remember(cudaErrorInvalidValue);
  if (start != nullptr && end != nullptr && (start->capture != 0 || end->capture != 0)) {
    return may_wait_for(start->capture != 0 ? start : end);
  }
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
WARPLAB_ALSO(cudaEventRecord, _ptsz);
WARPLAB_ALSO(cudaEventRecordWithFlags, _ptsz);
WARPLAB_ALSO(cudaStreamWaitEvent, _ptsz);

}  // extern "C"
}  // namespace warplab::standin
