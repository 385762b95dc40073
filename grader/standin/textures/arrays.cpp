// Making, describing and freeing CUDA arrays.
#include "grader/standin/textures/arrays.hpp"

#include "grader/standin/graphs/capture.hpp"
#include "grader/standin/list.hpp"
#include "grader/standin/streams.hpp"

extern "C" cudaError_t cudaFree(void* pointer);

namespace warplab::standin {
namespace {

pthread_mutex_t arrays_mutex = PTHREAD_MUTEX_INITIALIZER;
/// A handle is an index here, plus one. None is given out twice.
LastingList<Array> arrays;

}  // namespace

size_t Array::texel_bytes() const {
  const int32_t* bits = shape.channels.bits;
  return (bits[0] + bits[1] + bits[2] + bits[3]) / 8;
}

Array find_array(cudaArray_const_t handle) {
  const Lock lock(arrays_mutex);
  const uint64_t index = address_of(handle) - 1;
  return index < arrays->size() ? (*arrays)[index] : Array{};
}

void forget_arrays() {
  const Lock lock(arrays_mutex);
  for (Array& array : *arrays) array = {};
}

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* handle, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
  if (handle == nullptr || format == nullptr) return remember(cudaErrorInvalidValue);
  *handle = nullptr;
  if (const cudaError_t error = may_make_unsafe_call()) return error;
  finish_all_streams();
  const wire::ArrayShape shape{channels_of(*format), flags, extent.width, extent.height, extent.depth};
  wire::Number address{};
  if (const cudaError_t error = ask(wire::AllocateArray{{}, shape}, &address)) return error;
  const Lock lock(arrays_mutex);
  arrays->add({address.value, shape});
  *handle = static_cast<cudaArray_t>(pointer_to(arrays->size()));
  return cudaSuccess;
}

cudaError_t cudaMallocArray(cudaArray_t* handle, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
  return cudaMalloc3DArray(handle, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t handle) {
  const Array array = find_array(handle);
  if (handle != nullptr && array.address == 0) return remember(cudaErrorInvalidResourceHandle);
  const cudaError_t error = cudaFree(pointer_to(array.address));
  const Lock lock(arrays_mutex);
  if (handle != nullptr && error == cudaSuccess) (*arrays)[address_of(handle) - 1] = {};
  return error;
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_const_t handle) {
  const auto [address, shape] = find_array(handle);
  if (address == 0) return remember(cudaErrorInvalidResourceHandle);
  const auto [bits, kind] = shape.channels;
  if (format != nullptr) *format = {bits[0], bits[1], bits[2], bits[3], static_cast<cudaChannelFormatKind>(kind)};
  if (extent != nullptr) *extent = {shape.width, shape.height, shape.depth};
  if (flags != nullptr) *flags = shape.flags;
  return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t handle) {
  return format == nullptr ? remember(cudaErrorInvalidValue) : cudaArrayGetInfo(format, nullptr, nullptr, handle);
}

}  // extern "C"
}  // namespace warplab::standin
