// Copies and memsets. Every stream runs its work at once, so the asynchronous forms are the same calls.
#include "grader/standin/copies.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace warplab::standin {
namespace {

bool unmapped(const void* pointer) {
  const int kept = errno;
  const uint64_t page = address_of(pointer) & -static_cast<uint64_t>(getpagesize());
  const bool missing = msync(pointer_to(page), 1, MS_ASYNC) != 0 && errno == ENOMEM;
  errno = kept;
  return missing;
}

char* origin(const cudaPitchedPtr& array, const cudaPos& corner, size_t slice) {
  return static_cast<char*>(array.ptr) + ((corner.z + slice) * array.ysize + corner.y) * array.pitch + corner.x;
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         int kind) {
  synchronize();
  Exchange exchange(wire::Copy{{},
                               address_of(to),
                               to_pitch,
                               address_of(from),
                               from_pitch,
                               {width, height},
                               static_cast<uint32_t>(kind),
                               unmapped(to),
                               unmapped(from)});
  const auto route = exchange.answer<wire::Route>();
  if (exchange.error() != cudaSuccess || route == wire::Route::done) return remember(exchange.error());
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

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, int kind) {
  return cudaMemcpy2D(to, size, from, size, size, 1, kind);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  if (copy == nullptr) return remember(cudaErrorInvalidValue);
  for (size_t slice = 0; slice < copy->extent.depth; ++slice) {
    const cudaError_t error = cudaMemcpy2D(origin(copy->dstPtr, copy->dstPos, slice), copy->dstPtr.pitch,
                                           origin(copy->srcPtr, copy->srcPos, slice), copy->srcPtr.pitch,
                                           copy->extent.width, copy->extent.height, copy->kind);
    if (error != cudaSuccess) return error;
  }
  return cudaSuccess;
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t size) {
  if (to_device != 0 || from_device != 0) return remember(cudaErrorInvalidDevice);
  return cudaMemcpy(to, from, size, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return ask(wire::Set{{}, address_of(to), pitch, {width, height}, static_cast<unsigned char>(value)});
}

cudaError_t cudaMemset(void* to, int value, size_t size) { return cudaMemset2D(to, size, value, size, 1); }

cudaError_t cudaMemset3D(cudaPitchedPtr array, int value, cudaExtent extent) {
  for (size_t slice = 0; slice < extent.depth; ++slice) {
    const cudaError_t error = cudaMemset2D(origin(array, {}, slice), array.pitch, value, extent.width, extent.height);
    if (error != cudaSuccess) return error;
  }
  return cudaSuccess;
}

WARPLAB_EVERY_FORM(cudaMemcpy);
WARPLAB_EVERY_FORM(cudaMemcpy2D);
WARPLAB_EVERY_FORM(cudaMemcpy3D);
WARPLAB_EVERY_FORM(cudaMemcpyPeer);
WARPLAB_EVERY_FORM(cudaMemset);
WARPLAB_EVERY_FORM(cudaMemset2D);
WARPLAB_EVERY_FORM(cudaMemset3D);

}  // extern "C"
}  // namespace warplab::standin
