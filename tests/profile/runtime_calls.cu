// Makes right and wrong runtime calls and prints what comes back. runtime_calls.txt is what it printed on an H100 with
// NVIDIA's own runtime, version 13.0: once with no argument and once with one.
#include <cuda_profiler_api.h>

#include <cassert>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <vector>

#define SHOW(call) show(#call, call)
#define LAUNCH(...) (__VA_ARGS__, show(#__VA_ARGS__, cudaGetLastError()))

void show(const char* what, cudaError_t error) {
  std::printf("%s: %s (%s)\n", what, cudaGetErrorName(error), cudaGetErrorString(error));
  cudaGetLastError();
}

__constant__ int table[4];
__device__ int counter = 7;
__managed__ int tally = 40;

__global__ void nothing() {}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void add(int* data, int n, int amount) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] += amount;
}
__global__ void use_symbols(int* out) { *out = table[1] + table[3] + counter++ + tally++; }
__global__ void dynamic_shared(int* out) {
  extern __shared__ int tile[];
  __shared__ int fixed[256];
  tile[threadIdx.x] = fixed[threadIdx.x] = threadIdx.x;
  __syncthreads();
  *out = tile[1] + fixed[2];
}
__global__ void many_registers(float* data) {
  float values[100];
#pragma unroll
  for (int i = 0; i < 100; ++i) values[i] = data[i * 1024 + threadIdx.x];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 100; ++i) data[i * 1024 + threadIdx.x] = values[99 - i];
}
struct Mixed {
  char tag;
  double scale;
  short parts[3];
};
__global__ void odd_arguments(char first, Mixed mixed, bool flag, int4 vector, int* out) {
  *out = first + mixed.tag + int(mixed.scale) + mixed.parts[2] + flag + vector.w;
}
__global__ void speak(int number) { printf("kernel says %d\n", number); }
__global__ void trap() { __trap(); }
__global__ void insist(int value) { assert(value > 0); }

int fetch(const int* device) {
  int value = -1;
  cudaMemcpy(&value, device, sizeof(value), cudaMemcpyDefault);
  return value;
}

void devices() {
  cudaDeviceProp p;
  int value = 0;
  SHOW(cudaGetDeviceProperties(&p, 0));
  std::printf("%s %d.%d, %d SMs of %d threads and %d blocks, shared %zu %zu %zu %zu, grid %d %d, L2 %d, bus %d\n",
              p.name, p.major, p.minor, p.multiProcessorCount, p.maxThreadsPerMultiProcessor,
              p.maxBlocksPerMultiProcessor, p.sharedMemPerBlock, p.sharedMemPerBlockOptin, p.sharedMemPerMultiprocessor,
              p.reservedSharedMemPerBlock, p.maxGridSize[0], p.maxGridSize[1], p.l2CacheSize, p.memoryBusWidth);
  SHOW(cudaGetDeviceProperties(&p, 99));
  SHOW(cudaSetDevice(99));
  SHOW(cudaDeviceGetAttribute(&value, cudaDeviceAttr(0), 0));
  int least = 1, greatest = 1;
  cudaDeviceGetStreamPriorityRange(&least, &greatest);
  std::printf("priorities %d %d\n", least, greatest);
  SHOW(cudaProfilerStart());
  SHOW(cudaProfilerStop());
  std::printf("%s\n", cudaGetErrorString(cudaError_t(998)));
}

void memory(int* data) {
  int host[64] = {};
  void* pointer = host;
  SHOW(cudaMalloc(&pointer, 0));
  std::printf("null %d\n", pointer == nullptr);
  SHOW(cudaMalloc(&pointer, size_t{1} << 50));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(host));
  SHOW(cudaFree(data + 1));
  SHOW(cudaFreeHost(host));
  SHOW(cudaMallocManaged(&pointer, 0));
  cudaMalloc(&pointer, 64);
  SHOW(cudaFree(pointer));
  SHOW(cudaFree(pointer));
  SHOW(cudaMemcpy(data, host, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(data + 250, host, sizeof(host), cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, data + 250, sizeof(host), cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(data, nullptr, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, data, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(data, host, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(data, host, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, data, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(data, data + 8, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(data, data + 8, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, host + 8, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, host + 8, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, host + 8, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, data, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(data, host, 4, cudaMemcpyKind(9)));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemset(data, 0, 2048));
  SHOW(cudaMemset(data, 0x101, 1024));
  std::printf("set %x\n", fetch(data + 255));
}

void pitched() {
  std::vector<int> host(30), back(30);
  std::iota(host.begin(), host.end(), 0);
  int* rows = nullptr;
  size_t pitch = 0;
  SHOW(cudaMallocPitch(&rows, &pitch, 20, 6));
  SHOW(cudaMemcpy2D(rows, pitch, host.data(), 20, 20, 6, cudaMemcpyHostToDevice));
  SHOW(cudaMemset2D(rows + 1, pitch, 0, 8, 3));
  SHOW(cudaMemcpy2D(back.data(), 20, rows, pitch, 20, 6, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy2D(rows, pitch, host.data(), 16, 20, 6, cudaMemcpyHostToDevice));
  std::printf("pitch %zu, sum %d\n", pitch, std::accumulate(back.begin(), back.end(), 0));

  cudaMemcpy3DParms copy = {};
  copy.extent = make_cudaExtent(20, 3, 2);
  SHOW(cudaMalloc3D(&copy.dstPtr, copy.extent));
  copy.srcPtr = make_cudaPitchedPtr(host.data(), 20, 5, 3);
  copy.kind = cudaMemcpyHostToDevice;
  SHOW(cudaMemcpy3D(&copy));
  std::printf("corner %d\n", fetch(static_cast<int*>(copy.dstPtr.ptr) + 5 * copy.dstPtr.pitch / 4 + 4));
}

void shared_with_host(int* data) {
  int *managed = nullptr, *pinned = nullptr, *mapped = nullptr, *scratch = nullptr, plain = 0;
  SHOW(cudaMallocManaged(&managed, 400));
  SHOW(cudaHostAlloc(&pinned, 400, cudaHostAllocMapped));
  SHOW(cudaHostGetDevicePointer(&mapped, pinned, 0));
  SHOW(cudaMallocAsync(&scratch, 400, nullptr));
  for (int i = 0; i < 100; ++i) managed[i] = pinned[i] = i;
  add<<<1, 128>>>(managed, 100, 5);
  add<<<1, 128>>>(mapped, 100, 6);
  cudaMemcpyAsync(scratch, managed, 400, cudaMemcpyDefault);
  SHOW(cudaMemset(managed, 0, 8));
  cudaDeviceSynchronize();
  std::printf("%d %d %d %d\n", managed[1], managed[99], pinned[99], fetch(scratch + 1));
  for (int* pointer : {&plain, pinned, data, managed}) {
    cudaPointerAttributes about;
    cudaPointerGetAttributes(&about, pointer);
    std::printf("type %d on %d, %d %d\n", about.type, about.device, !!about.hostPointer, !!about.devicePointer);
  }
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaFree(managed));
  SHOW(cudaFreeAsync(scratch, nullptr));
}

void symbols(int* data) {
  int values[8] = {1, 2, 3, 4}, now = 0;
  size_t size = 0;
  SHOW(cudaMemcpyToSymbol(table, values, 16));
  SHOW(cudaMemcpyToSymbol(table, values, 4, 12));
  SHOW(cudaMemcpyToSymbol(table, values, 32));
  SHOW(cudaMemcpyToSymbol(values, values, 4));
  SHOW(cudaMemcpyToSymbol(table, values, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaGetSymbolSize(&size, table));
  tally += 2;
  use_symbols<<<1, 1>>>(data);
  SHOW(cudaMemcpyFromSymbol(&now, counter, 4));
  std::printf("%zu %d %d %d\n", size, fetch(data), now, tally);
}

void launches(int* data) {
  LAUNCH(nothing<<<0, 32>>>());
  LAUNCH(nothing<<<1, 0>>>());
  LAUNCH(nothing<<<1, 1025>>>());
  LAUNCH(nothing<<<1, dim3(64, 32)>>>());
  LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
  LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
  LAUNCH(bounded<<<1, 256>>>());
  LAUNCH(many_registers<<<1, 1024>>>(nullptr));
  LAUNCH(dynamic_shared<<<1, 32, 47 << 10>>>(data));
  LAUNCH(dynamic_shared<<<1, 32, 48 << 10>>>(data));
  SHOW(cudaFuncSetAttribute(dynamic_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 227 << 10));
  SHOW(cudaFuncSetAttribute(dynamic_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 226 << 10));
  LAUNCH(dynamic_shared<<<1, 32, 226 << 10>>>(data));
  SHOW(cudaLaunchCooperativeKernel(nothing, 100000, 32, nullptr));
  SHOW(cudaLaunchKernel(fetch, 1, 1, nullptr));

  nothing<<<0, 1>>>();
  nothing<<<1, 1>>>();
  const cudaError_t waited = cudaDeviceSynchronize(), peeked = cudaPeekAtLastError(), got = cudaGetLastError();
  std::printf("waited %d, peeked %d, then %d\n", waited, peeked == got && got != 0, cudaGetLastError());

  odd_arguments<<<1, 1>>>(1, {2, 4.0, {0, 0, 8}}, true, {0, 0, 0, 32}, data);
  cudaLaunchConfig_t config = {1, 32};
  SHOW(cudaLaunchKernelEx(&config, add, data, 1, 100));
  std::printf("arguments %d\n", fetch(data));

  cudaFuncAttributes about;
  cudaFuncGetAttributes(&about, bounded);
  std::printf("bounded %d sm_%d\n", about.maxThreadsPerBlock, about.binaryVersion);
  cudaFuncGetAttributes(&about, dynamic_shared);
  std::printf("shared %zu %d\n", about.sharedSizeBytes, about.maxDynamicSharedSizeBytes);
  int blocks = 0, threads = 0;
  for (size_t bytes : {0, 20000, 100000, 300000}) {
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, dynamic_shared, 96, bytes);
    std::printf("blocks %d\n", blocks);
  }
  cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, add);
  std::printf("best %d x %d\n", blocks, threads);
}

void streams() {
  cudaStream_t stream;
  cudaEvent_t start, end, untimed;
  float elapsed = -1;
  SHOW(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -1));
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  SHOW(cudaEventElapsedTime(&elapsed, start, end));
  cudaEventRecord(start, stream);
  speak<<<1, 1, 0, stream>>>(1);
  std::printf("host speaks first\n");
  cudaEventRecord(end, stream);
  cudaEventRecord(untimed, stream);
  SHOW(cudaStreamSynchronize(stream));
  SHOW(cudaStreamWaitEvent(nullptr, end));
  SHOW(cudaEventElapsedTime(&elapsed, start, untimed));
  SHOW(cudaEventElapsedTime(&elapsed, start, end));
  int calls = 0;
  cudaLaunchHostFunc(
      stream, [](void* count) { ++*static_cast<int*>(count); }, &calls);
  cudaStreamAddCallback(
      stream, [](cudaStream_t, cudaError_t, void* count) { ++*static_cast<int*>(count); }, &calls, 0);
  cudaStreamSynchronize(stream);
  std::printf("took time %d, callbacks %d\n", elapsed > 0, calls);
  SHOW(cudaStreamDestroy(stream));
}

void failures(int* data) {
  insist<<<1, 1>>>(0);
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaMemset(data, 0, 4));
  SHOW(cudaFree(data));
  LAUNCH(nothing<<<1, 1>>>());
  SHOW(cudaDeviceReset());
}

int main(int argc, char**) {
  std::fprintf(stderr, "CUDA %d\n", CUDART_VERSION / 1000);
  if (argc > 1) {
    trap<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize());
    return 0;
  }
  int* data = nullptr;
  cudaMalloc(&data, 1024);
  devices();
  memory(data);
  pitched();
  shared_with_host(data);
  symbols(data);
  launches(data);
  streams();
  failures(data);
}
