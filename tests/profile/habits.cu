// What teaching programs do. The first argument chooses which habit to show.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <thread>

#include "scale.cuh"

namespace demo {
template <int kStride>
__global__ void gather(const int* in, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i * kStride] + kScale;
}
}  // namespace demo

__global__ void count(int* total) { atomicAdd(total, 1); }
__global__ void overrun(int* data, int n) { data[n + threadIdx.x] = 1; }

static int fetch(const int* device) {
  int value = -1;
  cudaMemcpy(&value, device, sizeof(value), cudaMemcpyDeviceToHost);
  return value;
}

int main(int argc, char** argv) {
  const auto wants = [&](const char* habit) { return argc > 1 && strcmp(argv[1], habit) == 0; };
  int *in, *out;
  cudaMalloc(&in, 8192 * sizeof(int));
  cudaMalloc(&out, 1024 * sizeof(int));

  if (wants("sweep")) {
    for (int i = 0; i < 3; ++i) demo::gather<1><<<4, 256>>>(in, out);
    demo::gather<8><<<4, 256>>>(in, out);
    count<<<8, 32>>>(out);
    printf("result %d\n", fetch(out));
  } else if (wants("surroundings")) {
    int number = 0;
    if (scanf("%d", &number) != 1) return 1;
    FILE* file = fopen(argv[2], "w");
    fprintf(file, "%d %s %s", number, getenv("HABIT"), strrchr(argv[0], '/'));
    return number;
  } else if (wants("threads")) {
    const auto work = [&] {
      for (int i = 0; i < 50; ++i) count<<<1, 1>>>(out), fetch(in);
    };
    std::thread first(work), second(work);
    first.join();
    second.join();
    printf("total %d\n", fetch(out));
  } else if (wants("mistakes")) {
    overrun<<<1, 1>>>(out, 1024);
    count<<<1, 2048>>>(out);
    cudaMemset(out, 0, 8192);
    printf("went on: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    fflush(stdout);
    return *out;
  } else if (wants("timed")) {
    cudaEvent_t event;
    float elapsed;
    cudaEventCreate(&event);
    cudaEventRecord(event);
    cudaEventElapsedTime(&elapsed, event, event);
  } else if (wants("refused")) {
    printf("before\n");
    cudaIpcCloseMemHandle(nullptr);
    printf("after\n");
  } else if (wants("reset")) {
    cudaDeviceReset();
    printf("%s\n", cudaGetErrorName(cudaMemset(out, 0, 4)));
  }
}
