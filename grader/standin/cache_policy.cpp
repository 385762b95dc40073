// The part of L2 that is set aside for data that persists, and the attributes of streams. They are checked and kept,
// and change no result, count or estimate.
#include "grader/standin/cache_policy.hpp"

#include <atomic>

#include "grader/standin/streams.hpp"

namespace warplab::standin {
namespace {

/// L2 is set aside in sixteenths.
constexpr size_t kPartsOfL2 = 16;
std::atomic<size_t> parts_set_aside{3};

size_t of_card(cudaDeviceAttr attribute) {
  wire::Number answer{};
  ask(wire::DeviceAttribute{{}, static_cast<uint64_t>(attribute)}, &answer);
  return answer.value;
}

struct StreamAttributes {
  StreamAttributes* next;
  uint16_t stream;
  cudaAccessPolicyWindow window;
  int synchronisation;
};

pthread_mutex_t attributes_mutex = PTHREAD_MUTEX_INITIALIZER;
StreamAttributes* all_attributes = nullptr;

/// The caller holds the mutex.
StreamAttributes& attributes_of(cudaStream_t stream) {
  const uint16_t number = on_wire(stream).number;
  for (StreamAttributes* each = all_attributes; each != nullptr; each = each->next) {
    if (each->stream == number) return *each;
  }
  auto* const made = static_cast<StreamAttributes*>(grown(nullptr, sizeof(StreamAttributes)));
  *made = {all_attributes, number, {}, -1};
  return *(all_attributes = made);
}

bool is_valid(const cudaAccessPolicyWindow& window) {
  return window.num_bytes <= of_card(cudaDevAttrMaxAccessPolicyWindowSize) && window.hitRatio >= 0 &&
         window.hitRatio <= 1 && window.missProp != cudaAccessPropertyPersisting;
}

}  // namespace

cudaError_t set_l2_aside(size_t bytes) {
  const size_t most = of_card(cudaDevAttrMaxPersistingL2CacheSize), part = of_card(cudaDevAttrL2CacheSize) / kPartsOfL2;
  if (most == 0) return remember(cudaErrorUnsupportedLimit);
  if (bytes > most) return remember(cudaErrorInvalidValue);
  parts_set_aside = (bytes + part - 1) / part;
  return cudaSuccess;
}

size_t l2_set_aside() {
  if (of_card(cudaDevAttrMaxPersistingL2CacheSize) == 0) return 0;
  return of_card(cudaDevAttrL2CacheSize) / kPartsOfL2 * parts_set_aside;
}

extern "C" {

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority);

cudaError_t cudaCtxResetPersistingL2Cache() { return remember(sticky()); }

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID which, const cudaStreamAttrValue* value) {
  if (value == nullptr) return remember(cudaErrorInvalidValue);
  const Lock lock(attributes_mutex);
  if (which == cudaStreamAttributeAccessPolicyWindow && is_valid(value->accessPolicyWindow)) {
    attributes_of(stream).window = value->accessPolicyWindow;
  } else if (which == cudaStreamAttributeSynchronizationPolicy) {
    attributes_of(stream).synchronisation = value->syncPolicy;
  } else if (which == cudaStreamAttributePriority || which == cudaStreamAttributeMemSyncDomain ||
             which == cudaStreamAttributeMemSyncDomainMap) {
    refuse("cudaStreamSetAttribute");
  } else {
    return remember(cudaErrorInvalidValue);
  }
  return cudaSuccess;
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID which, cudaStreamAttrValue* value) {
  if (value == nullptr) return remember(cudaErrorInvalidValue);
  const Lock lock(attributes_mutex);
  if (which == cudaStreamAttributeAccessPolicyWindow) {
    value->accessPolicyWindow = attributes_of(stream).window;
  } else if (which == cudaStreamAttributeSynchronizationPolicy) {
    // Until it is set, it holds a value that the enumeration does not have.
    __builtin_memcpy(&value->syncPolicy, &attributes_of(stream).synchronisation, sizeof value->syncPolicy);
  } else if (which == cudaStreamAttributePriority) {
    return cudaStreamGetPriority(stream, &value->priority);
  } else if (which == cudaStreamAttributeMemSyncDomain || which == cudaStreamAttributeMemSyncDomainMap) {
    refuse("cudaStreamGetAttribute");
  } else {
    return remember(cudaErrorInvalidValue);
  }
  return cudaSuccess;
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  const Lock lock(attributes_mutex);
  const StreamAttributes& source = attributes_of(from);
  attributes_of(to).window = source.window;
  attributes_of(to).synchronisation = source.synchronisation;
  return cudaSuccess;
}

WARPLAB_ALSO(cudaStreamCopyAttributes, _ptsz);
WARPLAB_ALSO(cudaStreamGetAttribute, _ptsz);
WARPLAB_ALSO(cudaStreamSetAttribute, _ptsz);

}  // extern "C"
}  // namespace warplab::standin
