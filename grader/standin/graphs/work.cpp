#include "grader/standin/graphs/work.hpp"

#include "grader/standin/copies.hpp"
#include "grader/standin/events.hpp"
#include "grader/standin/streams.hpp"

namespace warplab::standin {
namespace {

/// cudaMemset has only bytes. Wider elements whose bytes differ are uploaded.
cudaError_t set_elements(const cudaMemsetParams& set, cudaStream_t stream) {
  const size_t size = set.elementSize, width = set.width * size, pitch = set.height > 1 ? set.pitch : width;
  if (size != 1 && size != 2 && size != 4) return remember(cudaErrorInvalidValue);
  const auto* const bytes = reinterpret_cast<const char*>(&set.value);
  if (on_wire(stream).only_checks() || std::memcmp(bytes, bytes + 1, size - 1) == 0) {
    return cudaMemset2DAsync(set.dst, pitch, static_cast<int>(set.value), width, set.height, stream);
  }
  List<char> rows;
  rows.resize(width * set.height);
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = bytes[i % size];
  return cudaMemcpy2DAsync(set.dst, pitch, rows.begin(), width, width, set.height, cudaMemcpyHostToDevice, stream);
}

}  // namespace

Work copy_work(void* to, size_t to_pitch, const void* from, size_t from_pitch, wire::Rows rows, int kind) {
  return {.type = cudaGraphNodeTypeMemcpy,
          .copy = {.srcPtr = {const_cast<void*>(from), from_pitch, rows.width, rows.height},
                   .dstPtr = {to, to_pitch, rows.width, rows.height},
                   .extent = {rows.width, rows.height, 1},
                   .kind = static_cast<cudaMemcpyKind>(kind)}};
}

Work library_work(Work::Replay replay, const void* call, size_t size) {
  return {.type = cudaGraphNodeTypeKernel,
          .launch = {.arguments = {static_cast<const char*>(call), size}},
          .replay = replay};
}

cudaError_t perform(const Work& work, cudaStream_t stream) {
  switch (work.type) {
    case cudaGraphNodeTypeKernel:
      return work.replay != nullptr ? work.replay(work.launch.arguments.begin(), stream)
                                    : send_launch(work.launch, stream);
    case cudaGraphNodeTypeMemcpy: return cudaMemcpy3DAsync(&work.copy, stream);
    case cudaGraphNodeTypeMemset: return set_elements(work.set, stream);
    case cudaGraphNodeTypeEventRecord: return record_event(work.event, stream);
    case cudaGraphNodeTypeWaitEvent: order(wire::Order::Step::wait, stream, work.event->number); break;
    case cudaGraphNodeTypeHost:
      if (wait_for(stream) == cudaSuccess) work.host.fn(work.host.userData);
      break;
    default: pass_through(stream);
  }
  return cudaSuccess;
}

cudaError_t check(const Work& work) {
  bool complete = true;
  switch (work.type) {
    case cudaGraphNodeTypeKernel:
    case cudaGraphNodeTypeMemcpy:
    case cudaGraphNodeTypeMemset: return work.replay != nullptr ? cudaSuccess : perform(work, checking_stream());
    case cudaGraphNodeTypeEventRecord:
    case cudaGraphNodeTypeWaitEvent: complete = work.event != nullptr; break;
    case cudaGraphNodeTypeHost: complete = work.host.fn != nullptr; break;
    case cudaGraphNodeTypeGraph: complete = work.child != nullptr; break;
    default: break;
  }
  return remember(complete ? cudaSuccess : cudaErrorInvalidValue);
}

}  // namespace warplab::standin
