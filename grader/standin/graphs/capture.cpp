#include "grader/standin/graphs/capture.hpp"

#include <atomic>
#include <utility>

#include "grader/standin/events.hpp"
#include "grader/standin/graphs/graph.hpp"
#include "grader/standin/streams.hpp"

namespace warplab::standin {
namespace {

using Why = wire::BadCapture::Why;

struct Capture {
  uint64_t number = 0;
  cudaGraph_t graph = nullptr;
  cudaStream_t origin = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  pthread_t thread{};
  bool spoilt = false;
};

/// A stream that is being captured.
struct Member {
  cudaStream_t stream = nullptr;
  Capture* capture = nullptr;
  Nodes last;  ///< What its next work depends on.
};

// Taken before Exchange::mutex.
pthread_mutex_t captures_mutex = PTHREAD_MUTEX_INITIALIZER;
LastingList<Member*> members;
std::atomic<int> under_way{0};
uint64_t captures_begun = 0;
thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

Member* member_for(cudaStream_t stream) {
  for (Member* member : *members) {
    if (member->stream == resolved(stream)) return member;
  }
  return nullptr;
}

Capture* capture_of(cudaEvent_t event) {
  for (const Member* member : *members) {
    if (member->capture->number == event->capture) return member->capture;
  }
  return nullptr;
}

cudaError_t explained(Why why, cudaError_t error) {
  ask(wire::BadCapture{{}, why});
  return remember(error);
}

/// Spoils the captures of the members that `objects`, and is an error if there is one.
template <class Test>
cudaError_t spoil(Why why, cudaError_t error, Test objects) {
  bool any = false;
  for (const Member* member : *members) {
    if (objects(*member)) any = member->capture->spoilt = true;
  }
  return any ? explained(why, error) : cudaSuccess;
}

bool is_blocking(const Member& member) { return on_wire(member.stream).non_blocking == 0; }
cudaError_t use_default_stream() {
  return spoil(Why::used_default_stream, cudaErrorStreamCaptureImplicit, is_blocking);
}

cudaError_t make_unsafe_call() {
  return spoil(Why::unsafe_call, cudaErrorStreamCaptureUnsupported, [](const Member& member) {
    const Capture& capture = *member.capture;
    if (thread_mode == cudaStreamCaptureModeRelaxed || capture.mode == cudaStreamCaptureModeRelaxed) return false;
    return pthread_equal(capture.thread, pthread_self()) != 0 ||
           (thread_mode == cudaStreamCaptureModeGlobal && capture.mode == cudaStreamCaptureModeGlobal);
  });
}

/// Calls `add` with the stream's Member, if the stream can take more.
template <class Add>
cudaError_t extend(cudaStream_t stream, Add add) {
  const Lock lock(captures_mutex);
  Member* member = member_for(stream);
  if (member == nullptr) return use_default_stream();
  return member->capture->spoilt ? remember(cudaErrorStreamCaptureInvalidated) : add(*member);
}

bool all_joined(const Member& origin) {
  const Nodes& nodes = origin.capture->graph->nodes;
  for (const Member* member : *members) {
    for (cudaGraphNode_t node : member->last) {
      bool followed = member->capture != origin.capture || origin.last.contains(node);
      for (size_t i = 0; i < nodes.size() && !followed; ++i) followed = nodes[i]->before.contains(node);
      if (!followed) return false;
    }
  }
  return true;
}

/// Memory that a graph both allocates and frees is simply kept. Any other would have to come and go with its launches.
void require_own_memory(cudaGraph_t graph) {
  List<void*> live;
  for (cudaGraphNode_t node : graph->nodes) {
    if (node->work.type == cudaGraphNodeTypeMemAlloc) live.add(node->work.memory);
    if (node->work.type == cudaGraphNodeTypeMemFree && !live.remove(node->work.memory)) {
      refuse("cudaGraphAddMemFreeNode");
    }
  }
  if (!live.empty()) refuse("cudaGraphAddMemAllocNode");
}

}  // namespace

bool capturing(cudaStream_t stream) {
  if (under_way == 0 || stream == checking_stream()) return false;
  const Lock lock(captures_mutex);
  for (const Member* member : *members) {
    if (resolved(stream) == nullptr ? is_blocking(*member) : member->stream == resolved(stream)) return true;
  }
  return false;
}

cudaError_t capture(cudaStream_t stream, const Work& work) {
  return extend(stream, [&](Member& member) {
    // As on a card, a memset is not checked yet, and only a bad launch spoils the capture.
    const cudaError_t error = work.type == cudaGraphNodeTypeMemset ? cudaSuccess : check(work);
    if (error != cudaSuccess) {
      member.capture->spoilt = work.type == cudaGraphNodeTypeKernel;
      return error;
    }
    cudaGraphNode_t node = add_node(member.capture->graph, member.last, work);
    member.last = {&node, 1};
    return cudaSuccess;
  });
}

cudaError_t capture_record(cudaStream_t stream, cudaEvent_t event) {
  return extend(stream, [&](const Member& member) {
    event->capture = member.capture->number;
    event->nodes = member.last;
    return cudaSuccess;
  });
}

cudaError_t capture_wait(cudaStream_t stream, cudaEvent_t event) {
  const Lock lock(captures_mutex);
  Capture* const theirs = capture_of(event);
  Member* member = member_for(stream);
  if (theirs == nullptr && event->capture != 0) {
    if (member != nullptr) member->capture->spoilt = true;
    return explained(Why::foreign_event, cudaErrorInvalidValue);
  }
  if (resolved(stream) == nullptr) {
    if (theirs != nullptr) theirs->spoilt = true;
    use_default_stream();
    return remember(cudaErrorStreamCaptureImplicit);
  }
  if (member == nullptr) members->add(member = make<Member>({resolved(stream), theirs}));
  if (member->capture->spoilt) return remember(cudaErrorStreamCaptureInvalidated);
  if (theirs == nullptr && !event->recorded) return cudaSuccess;
  if (theirs != member->capture) {
    member->capture->spoilt = true;
    return explained(Why::foreign_event,
                     theirs == nullptr ? cudaErrorStreamCaptureIsolation : cudaErrorStreamCaptureMerge);
  }
  for (cudaGraphNode_t node : event->nodes) {
    if (!member->last.contains(node)) member->last.add(node);
  }
  return cudaSuccess;
}

cudaError_t forbid_in_capture(cudaStream_t stream) {
  return extend(stream, [](const Member& member) {
    member.capture->spoilt = true;
    return explained(Why::uncapturable, cudaErrorStreamCaptureUnsupported);
  });
}

cudaError_t may_wait_for(cudaStream_t stream) {
  if (under_way == 0) return cudaSuccess;
  const Lock lock(captures_mutex);
  cudaError_t error = spoil(Why::waited, cudaErrorStreamCaptureUnsupported,
                            [&](const Member& member) { return member.stream == resolved(stream); });
  if (error == cudaSuccess && resolved(stream) == nullptr) error = use_default_stream();
  return error != cudaSuccess ? error : make_unsafe_call();
}

cudaError_t may_wait_for(cudaEvent_t event) {
  if (event->capture == 0) return may_make_unsafe_call();
  const Lock lock(captures_mutex);
  const cudaError_t error = spoil(Why::waited, cudaErrorCapturedEvent,
                                  [&](const Member& member) { return member.capture->number == event->capture; });
  return error != cudaSuccess ? error : explained(Why::foreign_event, cudaErrorInvalidValue);
}

cudaError_t may_wait_for_all() {
  if (under_way == 0) return cudaSuccess;
  const Lock lock(captures_mutex);
  return spoil(Why::waited, cudaErrorStreamCaptureUnsupported, [](const Member&) { return true; });
}

cudaError_t may_make_unsafe_call() {
  if (under_way == 0) return cudaSuccess;
  const Lock lock(captures_mutex);
  return make_unsafe_call();
}

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  const Lock lock(captures_mutex);
  stream = resolved(stream);
  if (stream == nullptr) return explained(Why::of_default_stream, cudaErrorStreamCaptureUnsupported);
  if (member_for(stream) != nullptr) return remember(cudaErrorIllegalState);
  auto* const begun = make<Capture>({++captures_begun, make<CUgraph_st>(), stream, mode, pthread_self()});
  members->add(make<Member>({stream, begun}));
  ++under_way;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const Lock lock(captures_mutex);
  const Member* origin = member_for(stream);
  if (graph != nullptr) *graph = nullptr;
  if (origin == nullptr) return remember(cudaErrorIllegalState);
  Capture* const ended = origin->capture;
  if (ended->origin != origin->stream) {
    ended->spoilt = true;
    return remember(cudaErrorStreamCaptureUnmatched);
  }
  const cudaError_t error = ended->spoilt         ? remember(cudaErrorStreamCaptureInvalidated)
                            : all_joined(*origin) ? cudaSuccess
                                                  : explained(Why::unjoined, cudaErrorStreamCaptureUnjoined);
  for (Member* member : List(*members)) {
    if (member->capture == ended && members->remove(member)) destroy(member);
  }
  if (error == cudaSuccess && graph != nullptr) {
    require_own_memory(*graph = ended->graph);
  } else {
    destroy_graph(ended->graph);
  }
  destroy(ended);
  --under_way;
  return error;
}

/// As CUDA 12 has it.
cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                        unsigned long long* number, cudaGraph_t* graph, const cudaGraphNode_t** last,
                                        size_t* count) {
  if (status == nullptr) return remember(cudaErrorInvalidValue);
  *status = cudaStreamCaptureStatusNone;
  if (!capturing(stream)) return cudaSuccess;
  const Lock lock(captures_mutex);
  const Member* member = member_for(stream);
  if (member == nullptr) return remember(cudaErrorStreamCaptureImplicit);
  *status = member->capture->spoilt ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
  if (number != nullptr) *number = member->capture->number;
  if (graph != nullptr) *graph = member->capture->graph;
  if (last != nullptr) *last = member->last.begin();
  if (count != nullptr) *count = member->last.size();
  return cudaSuccess;
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* number,
                                     cudaGraph_t* graph, const cudaGraphNode_t** last, const void** data,
                                     size_t* count) {
  if (data != nullptr) *data = nullptr;
  return cudaStreamGetCaptureInfo_v2(stream, status, number, graph, last, count);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamGetCaptureInfo_v2(stream, status, nullptr, nullptr, nullptr, nullptr);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  if (mode == nullptr) return remember(cudaErrorInvalidValue);
  std::swap(*mode, thread_mode);
  return cudaSuccess;
}

WARPLAB_ALSO(cudaStreamBeginCapture, _ptsz);
WARPLAB_ALSO(cudaStreamEndCapture, _ptsz);
WARPLAB_ALSO(cudaStreamGetCaptureInfo, _ptsz);
WARPLAB_ALSO(cudaStreamIsCapturing, _ptsz);

}  // extern "C"
}  // namespace warplab::standin
