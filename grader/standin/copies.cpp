// Copies and memsets. Every stream runs its work at once, so the forms differ only in what they order.
#include "grader/standin/copies.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "grader/standin/graphs/capture.hpp"
#include "grader/standin/guards.hpp"
#include "grader/standin/registered.hpp"
#include "grader/standin/streams.hpp"
#include "grader/standin/textures/arrays.hpp"

namespace warplab::standin {
namespace {

char* origin(const cudaPitchedPtr& array, const cudaPos& corner, size_t slice) {
  return static_cast<char*>(array.ptr) + ((corner.z + slice) * array.ysize + corner.y) * array.pitch + corner.x;
}

cudaError_t copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                      int kind, cudaStream_t stream) {
  Exchange exchange(wire::Copy{{},
                               address_of(to),
                               to_pitch,
                               address_of(from),
                               from_pitch,
                               {width, height},
                               static_cast<uint8_t>(std::min<unsigned>(kind, UINT8_MAX)),
                               is_registered(to),
                               unmapped(to),
                               unmapped(from),
                               on_wire(stream)});
  const auto route = exchange.answer<wire::Route>();
  if (exchange.error() != cudaSuccess || route == wire::Route::done) return remember(exchange.error());
  lift_guards();
  for (size_t row = 0; row < height; ++row) {
    char* target = static_cast<char*>(to) + row * to_pitch;
    const char* source = static_cast<const char*>(from) + row * from_pitch;
    switch (route) {
      case wire::Route::upload: exchange.send(source, width); break;
      case wire::Route::download: exchange.receive(target, width); break;
      default: std::memmove(target, source, width);
    }
  }
  return cudaSuccess;
}

/// The host waits for a plain memset only if it is of managed or pinned memory.
cudaError_t awaited_if_shared(const void* to, cudaError_t error) {
  return in_arena(to) || is_registered(to) ? awaited(error) : error;
}

}  // namespace

bool unmapped(const void* pointer) {
  const int kept = errno;
  const uint64_t page = address_of(pointer) & -static_cast<uint64_t>(getpagesize());
  const bool missing = msync(pointer_to(page), 1, MS_ASYNC) != 0 && errno == ENOMEM;
  errno = kept;
  return missing;
}

cudaError_t awaited(cudaError_t error) {
  finish_stream(nullptr);
  return error;
}

extern "C" {

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, int kind, cudaStream_t stream) {
  if (capturing(stream)) return capture(stream, copy_work(to, to_pitch, from, from_pitch, {width, height}, kind));
  synchronize();
  if (kind == cudaMemcpyDeviceToDevice) {
    to = pointer_to(as_device_sees(address_of(to)));
    from = pointer_to(as_device_sees(address_of(from)));
  }
  if (in_arena(to) || in_arena(from)) share_registered();
  const cudaError_t error = copy_rows(to, to_pitch, from, from_pitch, width, height, kind, stream);
  if (in_arena(to)) share_registered();
  guard_new_writes();
  return error;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, int kind, cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, size, from, size, size, 1, kind, stream);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  if (copy == nullptr) return remember(cudaErrorInvalidValue);
  if (capturing(stream)) return capture(stream, {.type = cudaGraphNodeTypeMemcpy, .copy = *copy});
  if (copy->srcArray != nullptr || copy->dstArray != nullptr) return copy_with_arrays(*copy, stream);
  for (size_t slice = 0; slice < copy->extent.depth; ++slice) {
    const cudaError_t error = cudaMemcpy2DAsync(origin(copy->dstPtr, copy->dstPos, slice), copy->dstPtr.pitch,
                                                origin(copy->srcPtr, copy->srcPos, slice), copy->srcPtr.pitch,
                                                copy->extent.width, copy->extent.height, copy->kind, stream);
    if (error != cudaSuccess) return error;
  }
  return cudaSuccess;
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t size,
                                cudaStream_t stream) {
  if (to_device != 0 || from_device != 0) return remember(cudaErrorInvalidDevice);
  return cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToDevice, stream);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  const auto byte = static_cast<unsigned char>(value);
  if (capturing(stream)) {
    return capture(stream, {.type = cudaGraphNodeTypeMemset, .set = {to, pitch, byte, 1, width, height}});
  }
  to = pointer_to(as_device_sees(address_of(to)));
  if (in_arena(to)) share_registered();
  const cudaError_t error = ask(wire::Set{{}, address_of(to), pitch, {width, height}, byte, on_wire(stream)});
  if (in_arena(to)) share_registered();
  guard_new_writes();
  return error;
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t size, cudaStream_t stream) {
  return cudaMemset2DAsync(to, size, value, size, 1, stream);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr array, int value, cudaExtent extent, cudaStream_t stream) {
  for (size_t slice = 0; slice < extent.depth; ++slice) {
    const cudaError_t error =
        cudaMemset2DAsync(origin(array, {}, slice), array.pitch, value, extent.width, extent.height, stream);
    if (error != cudaSuccess) return error;
  }
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, int kind) {
  return awaited(cudaMemcpyAsync(to, from, size, kind, nullptr));
}
cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         int kind) {
  return awaited(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, nullptr));
}
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return awaited(cudaMemcpy3DAsync(copy, nullptr)); }
cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t size) {
  return awaited(cudaMemcpyPeerAsync(to, to_device, from, from_device, size, nullptr));
}

cudaError_t cudaMemset(void* to, int value, size_t size) {
  return awaited_if_shared(to, cudaMemsetAsync(to, value, size, nullptr));
}
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return awaited_if_shared(to, cudaMemset2DAsync(to, pitch, value, width, height, nullptr));
}
cudaError_t cudaMemset3D(cudaPitchedPtr array, int value, cudaExtent extent) {
  return awaited_if_shared(array.ptr, cudaMemset3DAsync(array, value, extent, nullptr));
}

WARPLAB_PER_THREAD_FORMS(cudaMemcpy);
WARPLAB_PER_THREAD_FORMS(cudaMemcpy2D);
WARPLAB_PER_THREAD_FORMS(cudaMemcpy3D);
WARPLAB_PER_THREAD_FORMS(cudaMemcpyPeer);
WARPLAB_PER_THREAD_FORMS(cudaMemset);
WARPLAB_PER_THREAD_FORMS(cudaMemset2D);
WARPLAB_PER_THREAD_FORMS(cudaMemset3D);

}  // extern "C"
}  // namespace warplab::standin
