// Allocating and freeing.
#include <cstdlib>

#include "grader/standin/graphs/capture.hpp"
#include "grader/standin/registered.hpp"
#include "grader/standin/streams.hpp"

namespace warplab::standin {
namespace {

constexpr size_t kPitchAlignment = 512;

cudaError_t allocate(void** pointer, wire::Memory kind, size_t size) {
  if (pointer == nullptr) return remember(cudaErrorInvalidValue);
  *pointer = nullptr;
  if (size == 0) return remember(sticky());
  wire::Number address{};
  const cudaError_t error = ask(wire::Allocate{{}, kind, size}, &address);
  if (error != cudaSuccess) return error;
  if (address.value == 0) return remember(posix_memalign(pointer, 256, size) ? cudaErrorMemoryAllocation : cudaSuccess);
  if (in_arena(pointer_to(address.value)) && !map_arena()) return remember(cudaErrorMemoryAllocation);
  *pointer = pointer_to(address.value);
  return cudaSuccess;
}

cudaError_t release(void* pointer, wire::Memory kind) {
  const cudaError_t earlier = synchronize();
  if (pointer == nullptr) return earlier;
  wire::Number ours{};
  const cudaError_t error = ask(wire::Release{{}, kind, address_of(pointer)}, &ours);
  if (ours.value != 0) std::free(pointer);
  return error;
}

/// Allocating and freeing may wait for the device, so they are taken to, except in their stream-ordered forms.
cudaError_t wait_for_device() {
  const cudaError_t error = may_make_unsafe_call();
  if (error == cudaSuccess) finish_all_streams();
  return error;
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t size) {
  if (const cudaError_t error = wait_for_device()) return error;
  return allocate(pointer, wire::Memory::device, size);
}
cudaError_t cudaFree(void* pointer) {
  if (const cudaError_t error = wait_for_device()) return error;
  return release(pointer, wire::Memory::device);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  if (pitch == nullptr) return remember(cudaErrorInvalidValue);
  *pitch = (width + kPitchAlignment - 1) / kPitchAlignment * kPitchAlignment;
  size_t size = 0;
  if (*pitch < width || __builtin_mul_overflow(*pitch, height, &size)) return remember(cudaErrorMemoryAllocation);
  return cudaMalloc(pointer, size);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pitched, cudaExtent extent) {
  if (pitched == nullptr) return remember(cudaErrorInvalidValue);
  pitched->xsize = extent.width;
  pitched->ysize = extent.height;
  return cudaMallocPitch(&pitched->ptr, &pitched->pitch, extent.width, extent.height * extent.depth);
}

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  const bool captured = capturing(stream);
  if (!captured) pass_through(stream);
  const cudaError_t error = allocate(pointer, wire::Memory::device, size);
  if (!captured || error != cudaSuccess) return error;
  return capture(stream, {.type = cudaGraphNodeTypeMemAlloc, .memory = *pointer});
}
cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t /*pool*/, cudaStream_t stream) {
  return cudaMallocAsync(pointer, size, stream);
}
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  if (capturing(stream)) return capture(stream, {.type = cudaGraphNodeTypeMemFree, .memory = pointer});
  pass_through(stream);
  return release(pointer, wire::Memory::device);
}
WARPLAB_ALSO(cudaMallocAsync, _ptsz);
WARPLAB_ALSO(cudaMallocFromPoolAsync, _ptsz);
WARPLAB_ALSO(cudaFreeAsync, _ptsz);

// The one pool holds nothing back, so there is nothing to tune or to trim.
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  static char the_pool;
  if (pool == nullptr) return remember(cudaErrorInvalidValue);
  *pool = reinterpret_cast<cudaMemPool_t>(&the_pool);
  return remember(device == 0 ? cudaSuccess : cudaErrorInvalidDevice);
}
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) { return cudaDeviceGetDefaultMemPool(pool, device); }
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, int /*attribute*/, void* /*value*/) { return cudaSuccess; }
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t /*pool*/, size_t /*keep*/) { return cudaSuccess; }

cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned flags) {
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost) return remember(cudaErrorInvalidValue);
  if (const cudaError_t error = may_make_unsafe_call()) return error;
  return allocate(pointer, wire::Memory::managed, size);
}

// Managed memory never moves here. These hints take different parameters in CUDA 12 and 13, so they declare none.
cudaError_t cudaMemPrefetchAsync() { return remember(sticky()); }
cudaError_t cudaMemAdvise() { return remember(sticky()); }
cudaError_t cudaStreamAttachMemAsync() { return remember(sticky()); }
WARPLAB_ALSO(cudaMemPrefetchAsync, _ptsz);
WARPLAB_ALSO(cudaMemPrefetchAsync, _v2);
WARPLAB_ALSO(cudaMemPrefetchAsync, _v2_ptsz);
WARPLAB_ALSO(cudaMemAdvise, _v2);
WARPLAB_ALSO(cudaStreamAttachMemAsync, _ptsz);

cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags) {
  if (const cudaError_t error = wait_for_device()) return error;
  return allocate(pointer, (flags & cudaHostAllocMapped) != 0 ? wire::Memory::mapped : wire::Memory::pinned, size);
}
cudaError_t cudaMallocHost(void** pointer, size_t size) { return cudaHostAlloc(pointer, size, cudaHostAllocDefault); }
cudaError_t cudaFreeHost(void* pointer) {
  if (const cudaError_t error = wait_for_device()) return error;
  return release(pointer, wire::Memory::pinned);
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
  if (device_pointer == nullptr || host_pointer == nullptr || flags != 0) return remember(cudaErrorInvalidValue);
  const uint64_t address =
      is_registered(host_pointer) ? as_device_sees(address_of(host_pointer)) : address_of(host_pointer);
  const cudaError_t error = ask(wire::DescribePointer{{}, address, 1});
  *device_pointer = error == cudaSuccess ? pointer_to(address) : nullptr;
  return error;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  if (attributes == nullptr) return remember(cudaErrorInvalidValue);
  wire::Memory kind{};
  const cudaError_t error = ask(wire::DescribePointer{{}, address_of(pointer), 0}, &kind);
  if (is_registered(pointer)) kind = wire::Memory::registered;
  const bool unregistered = kind == wire::Memory::host, on_device = kind == wire::Memory::device;
  attributes->type = unregistered                    ? cudaMemoryTypeUnregistered
                     : on_device                     ? cudaMemoryTypeDevice
                     : kind == wire::Memory::managed ? cudaMemoryTypeManaged
                                                     : cudaMemoryTypeHost;
  attributes->device = unregistered ? cudaInvalidDeviceId : 0;
  attributes->devicePointer = unregistered ? nullptr : const_cast<void*>(pointer);
  attributes->hostPointer = on_device ? nullptr : const_cast<void*>(pointer);
  return error;
}

}  // extern "C"
}  // namespace warplab::standin
