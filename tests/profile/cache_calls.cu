// The runtime calls that set part of L2 aside. cache_calls.txt is what this printed on an H100 with NVIDIA's own
// runtime, version 13.0.
#include <cstdio>

#define SHOW(call) show(#call, call)

void show(const char* what, cudaError_t error) {
  std::printf("%s: %s\n", what, cudaGetErrorName(error));
  cudaGetLastError();
}

__global__ void count(int* data) { data[threadIdx.x] += 1; }

void set_aside(size_t bytes) {
  const cudaError_t error = cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, bytes);
  cudaGetLastError();
  size_t now = 0;
  cudaDeviceGetLimit(&now, cudaLimitPersistingL2CacheSize);
  std::printf("setting %zu aside: %s, and it is now %zu\n", bytes, cudaGetErrorName(error), now);
}

void show_window(const char* name, cudaStream_t stream, const void* data) {
  cudaStreamAttrValue value{};
  const cudaError_t error = cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value);
  const cudaAccessPolicyWindow& window = value.accessPolicyWindow;
  std::printf("%s: %s, at the data %d, %zu bytes, ratio %.2f, hits %d, misses %d\n", name, cudaGetErrorName(error),
              window.base_ptr == data, window.num_bytes, window.hitRatio, window.hitProp, window.missProp);
}

cudaError_t set_window(cudaStream_t stream, cudaAccessPolicyWindow window) {
  cudaStreamAttrValue value{};
  value.accessPolicyWindow = window;
  return cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value);
}

int main() {
  cudaDeviceProp card;
  cudaGetDeviceProperties(&card, 0);
  const size_t most = card.persistingL2CacheMaxSize, widest = card.accessPolicyMaxWindowSize;
  size_t at_first = 0;
  cudaDeviceGetLimit(&at_first, cudaLimitPersistingL2CacheSize);
  std::printf("L2 %d, most set aside %zu, at first %zu, widest window %zu\n", card.l2CacheSize, most, at_first, widest);
  for (const size_t bytes : {size_t{1}, size_t{1} << 20, size_t{4} << 20, most / 2, most, most + 1, size_t{0}}) {
    set_aside(bytes);
  }

  int* data;
  cudaMalloc(&data, 1 << 20);
  cudaMemset(data, 0, 1 << 20);
  cudaStream_t stream, other;
  cudaStreamCreate(&stream);
  cudaStreamCreateWithPriority(&other, 0, -2);
  constexpr auto kKeep = cudaAccessPropertyPersisting, kPass = cudaAccessPropertyStreaming;
  show_window("at first", stream, data);
  SHOW(set_window(stream, {data, 1 << 20, 0.5F, kKeep, kPass}));
  show_window("set", stream, data);
  SHOW(set_window(stream, {data, widest + 1, 0.5F, kKeep, kPass}));
  SHOW(set_window(stream, {data, 4096, 1.5F, kKeep, kPass}));
  SHOW(set_window(stream, {data, 4096, -0.5F, kKeep, kPass}));
  SHOW(set_window(stream, {data, 4096, 0.5F, kKeep, kKeep}));
  SHOW(set_window(stream, {data, 4096, 0.5F, static_cast<cudaAccessProperty>(3), kPass}));
  show_window("after the wrong ones", stream, data);
  SHOW(cudaStreamCopyAttributes(other, stream));
  show_window("copied", other, data);
  SHOW(set_window(nullptr, {data, 1000, 0.6F, kKeep, kPass}));
  show_window("the default stream", nullptr, data);
  SHOW(set_window(other, {data, widest, 1, kPass, kPass}));
  SHOW(set_window(other, {}));
  show_window("cleared", other, data);

  cudaStreamAttrValue value{};
  SHOW(cudaStreamGetAttribute(stream, cudaLaunchAttributeCooperative, &value));
  SHOW(cudaStreamGetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
  std::printf("synchronisation policy %d\n", value.syncPolicy);
  value.syncPolicy = cudaSyncPolicyYield;
  SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
  cudaStreamCreateWithPriority(&other, 0, -2);
  SHOW(cudaStreamGetAttribute(other, cudaStreamAttributePriority, &value));
  std::printf("priority %d\n", value.priority);

  count<<<1, 32, 0, stream>>>(data);
  cudaLaunchAttribute window{cudaLaunchAttributeAccessPolicyWindow};
  window.val.accessPolicyWindow = {data, 4096, 1, kKeep, kPass};
  const cudaLaunchConfig_t launch{1, 32, 0, stream, &window, 1};
  SHOW(cudaLaunchKernelEx(&launch, count, data));
  SHOW(cudaCtxResetPersistingL2Cache());
  int first = 0;
  cudaMemcpy(&first, data, sizeof first, cudaMemcpyDeviceToHost);
  std::printf("counted to %d\n", first);
}
