// Kernels, copies and memsets on memory of the program's own, after cudaHostRegister.
#include "probe.cuh"

__global__ void add(int* data, int amount) { data[blockIdx.x * blockDim.x + threadIdx.x] += amount; }
struct Pair {
  char tag;
  const int* from;
  int* to;
};
__global__ void reverse(Pair pair) { pair.to[threadIdx.x] = pair.from[blockDim.x - 1 - threadIdx.x]; }

// Not on a page's or a sector's boundary, and with neighbours in the same pages.
alignas(4096) int whole[8192];

void describe(const void* pointer) {
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, pointer);
  std::printf("type %d, host pointer %d, device pointer %d\n", attributes.type, attributes.hostPointer == pointer,
              attributes.devicePointer != nullptr);
}

int main() {
  for (int i = 0; i < 8192; ++i) whole[i] = i % 11;
  int *const own = whole + 1003, *seen = nullptr, *inside = nullptr;
  SHOW(cudaHostGetDevicePointer(&seen, own, 0));
  SHOW(cudaHostUnregister(own));
  SHOW(cudaHostRegister(own, 0, 0));
  SHOW(cudaHostRegister(own, 4, 1 << 20));
  SHOW(cudaHostRegister(own, 4096 * sizeof(int), cudaHostRegisterMapped));
  SHOW(cudaHostRegister(own, 4096 * sizeof(int), cudaHostRegisterMapped));
  SHOW(cudaHostRegister(own + 4000, 200 * sizeof(int), 0));
  SHOW(cudaHostRegister(own + 4100, 64 * sizeof(int), 0));
  SHOW(cudaHostUnregister(own + 1));
  SHOW(cudaHostGetDevicePointer(&seen, own, 1));
  SHOW(cudaHostGetDevicePointer(&seen, own, 0));
  SHOW(cudaHostGetDevicePointer(&inside, own + 100, 0));
  std::printf("%td apart\n", inside - seen);
  describe(own + 7);
  describe(whole + 8000);

  add<<<16, 256>>>(seen, 5);
  digest("after a kernel", whole, 1000);
  digest("after a kernel", own, 4096);
  own[3] = 1000;
  reverse<<<1, 64>>>({'x', own, own + 4100});
  digest("through the host's own pointers", own + 4100, 64);
  SHOW(cudaMemset(inside, 1, 40));
  int* const device = on_device(std::vector<int>(128, 9));
  SHOW(cudaMemcpy(seen + 200, device, 128 * sizeof(int), cudaMemcpyDefault));
  SHOW(cudaMemcpyAsync(own + 400, device, 128 * sizeof(int), cudaMemcpyDeviceToHost));
  add<<<2, 256>>>(inside, 1);
  digest("after copies", own, 4096);
  SHOW(cudaHostRegister(device, 64, 0));
  SHOW(cudaFree(seen));
  SHOW(cudaFreeHost(own));
  SHOW(cudaHostUnregister(own));
  SHOW(cudaHostGetDevicePointer(&seen, own, 0));
  long sum = 0;
  for (const int value : whole) sum += value;
  std::printf("all of it = %ld\n", sum);

  int* pinned = nullptr;
  cudaMallocHost(&pinned, 64);
  SHOW(cudaHostRegister(pinned, 64, 0));
  SHOW(cudaHostUnregister(pinned));
  cudaDeviceReset();
  SHOW(cudaHostUnregister(own + 4100));
}
