// Things that a program does not notice itself, and `profile` remarks on. The argument chooses one.
#include <cstring>

__global__ void spin(float* out, int turns) {
  float x = threadIdx.x;
  for (int i = 0; i < turns; ++i) x = x * 1.0001f + 0.5f;
  if (x == 0) *out = x;
}

int main(int, char** argv) {
  const auto is = [&](const char* name) { return strcmp(argv[1], name) == 0; };
  float *device, *pinned;
  cudaMalloc(&device, 64);
  cudaMallocHost(&pinned, 64);
  if (is("days")) spin<<<1 << 30, 256>>>(device, 10000);
  if (is("twice")) cudaFree(device);
  if (is("middle")) cudaFree(device + 1);
  if (is("pinned")) cudaFree(pinned);
  if (is("device")) cudaFreeHost(device);
  cudaSetDevice(is("second") ? 1 : 0);
  cudaFree(nullptr);
  cudaFree(device);
  cudaFreeHost(pinned);
}
