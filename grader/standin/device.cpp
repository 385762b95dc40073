// Choosing, describing and configuring the one device.
#include <algorithm>
#include <atomic>

#include "grader/standin/cache_policy.hpp"
#include "grader/standin/graphs/capture.hpp"
#include "grader/standin/registered.hpp"
#include "grader/standin/streams.hpp"
#include "grader/standin/textures/arrays.hpp"

namespace warplab::standin {
namespace {

// By cudaLimit: stack, printf buffer, heap, synchronisation depth, pending launches, L2 fetch.
std::atomic<size_t> limits[] = {1024, 1 << 20, 8 << 20, 2, 2048, 64};
std::atomic<bool> printf_buffer_set{false};
std::atomic<unsigned> device_flags{0};
std::atomic<int> cache_preference{0};

cudaError_t check_device(int device) { return remember(device == 0 ? cudaSuccess : cudaErrorInvalidDevice); }

template <class T>
cudaError_t give(T* to, T value) {
  if (to == nullptr) return remember(cudaErrorInvalidValue);
  *to = value;
  return cudaSuccess;
}

bool known_limit(int limit) { return limit >= 0 && static_cast<size_t>(limit) < sizeof(limits) / sizeof(*limits); }

}  // namespace

uint32_t chosen_printf_buffer() {
  return printf_buffer_set ? std::clamp<size_t>(limits[cudaLimitPrintfFifoSize], 1, UINT32_MAX) : 0;
}

extern "C" {

cudaError_t warplab_device_name(char (&name)[wire::kMaxName], size_t* total_bytes) {
  Exchange exchange(wire::DescribeDevice{});
  exchange.receive(name, exchange.payload());
  *total_bytes = exchange.answer<wire::DeviceFacts>().total_bytes;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  Exchange exchange(wire::DescribeDevice{});
  char name[wire::kMaxName];
  exchange.receive(name, exchange.payload());
  const auto facts = exchange.answer<wire::DeviceFacts>();
  if (free_bytes != nullptr) *free_bytes = facts.free_bytes;
  if (total_bytes != nullptr) *total_bytes = facts.total_bytes;
  return remember(sticky());
}

cudaError_t cudaDeviceGetAttribute(int* value, int attribute, int device) {
  if (device != 0) return check_device(device);
  wire::Number answer{};
  const cudaError_t error = ask(wire::DeviceAttribute{{}, static_cast<uint64_t>(attribute)}, &answer);
  return error != cudaSuccess ? error : give(value, static_cast<int>(answer.value));
}

cudaError_t cudaGetDeviceCount(int* count) { return give(count, 1); }
cudaError_t cudaGetDevice(int* device) { return give(device, 0); }

cudaError_t cudaSetDevice(int device) {
  if (device != 0) ask(wire::NoSuchDevice{{}, device});
  return check_device(device);
}

cudaError_t cudaInitDevice(int device, unsigned /*device_flags*/, unsigned /*flags*/) { return check_device(device); }
cudaError_t cudaChooseDevice(int* device, const void* /*wanted*/) { return give(device, 0); }

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return device != 0 || peer != 0 ? remember(cudaErrorInvalidDevice) : give(can, 0);
}
cudaError_t cudaDeviceEnablePeerAccess(int /*peer*/, unsigned /*flags*/) { return remember(cudaErrorInvalidDevice); }
cudaError_t cudaDeviceDisablePeerAccess(int /*peer*/) { return remember(cudaErrorInvalidDevice); }

cudaError_t cudaDeviceSynchronize() {
  if (const cudaError_t error = may_wait_for_all()) return error;
  finish_all_streams();
  return synchronize();
}
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

cudaError_t cudaDeviceReset() {
  set_sticky(cudaSuccess);
  finish_all_streams();
  synchronize();
  forget_registered();
  forget_arrays();
  return ask(wire::Reset{});
}
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  device_flags = flags;
  return cudaSuccess;
}
cudaError_t cudaGetDeviceFlags(unsigned* flags) { return give(flags, device_flags | cudaDeviceMapHost); }

cudaError_t cudaDeviceSetLimit(int limit, size_t value) {
  if (limit == cudaLimitPersistingL2CacheSize) return set_l2_aside(value);
  if (!known_limit(limit)) return remember(cudaErrorUnsupportedLimit);
  limits[limit] = value;
  if (limit == cudaLimitPrintfFifoSize) printf_buffer_set = true;
  return cudaSuccess;
}
cudaError_t cudaDeviceGetLimit(size_t* value, int limit) {
  if (limit == cudaLimitPersistingL2CacheSize) return give(value, l2_set_aside());
  return known_limit(limit) ? give(value, limits[limit].load()) : remember(cudaErrorUnsupportedLimit);
}

cudaError_t cudaDeviceSetCacheConfig(int preference) {
  cache_preference = preference;
  return cudaSuccess;
}
cudaError_t cudaDeviceGetCacheConfig(int* preference) { return give(preference, cache_preference.load()); }

// Banks have been four bytes wide since Maxwell, whatever is asked for.
cudaError_t cudaDeviceSetSharedMemConfig(int /*bank_size*/) { return cudaSuccess; }
cudaError_t cudaDeviceGetSharedMemConfig(int* bank_size) { return give(bank_size, 1); }

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = -5;
  return cudaSuccess;
}

cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }

}  // extern "C"
}  // namespace warplab::standin
