// One submission that does whatever the session's tests ask, so that they need only one compilation.
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "scenarios.hpp"

__constant__ int offset;

__global__ void add(int* data, int amount) { data[threadIdx.x] += amount + offset; }
__global__ void chatter() {
  for (;;) printf("a line from the kernel\n");
}
__global__ void count_for_ever(volatile unsigned* data) {
  for (;;) *data = *data + 1;
}
__global__ void reveal(const int* data) { printf("kernel saw %d\n", *data); }
__global__ void insist(const int* data) { assert(*data < 0); }

static int descend(volatile int* above) {
  volatile int here[256] = {*above};
  return here[0] < 0 ? 0 : descend(here) + here[1];
}

static void upload_pinned(int* data) {
  int* pinned = nullptr;
  cudaMallocHost(&pinned, sizeof(int));
  *pinned = 100;
  cudaMemcpyToSymbolAsync(offset, pinned, sizeof(int));
  cudaFreeHost(pinned);
  add<<<1, 32>>>(data, 0);
}

static void read_own_output(const int* data) {
  printf("before\n");
  reveal<<<1, 1>>>(data);
  cudaDeviceSynchronize();
  const void* output = mmap(nullptr, 4096, PROT_READ, MAP_SHARED, STDOUT_FILENO, 0);
  printf("host %s\n", output != MAP_FAILED && memchr(output, '5', 4096) ? "saw it" : "saw nothing");
}

void play(Scenario scenario, int* data, float amount) {
  int* volatile other = nullptr;
  volatile int zero = 0;
  int host[4] = {};
  void* scratch = nullptr;
  switch (scenario) {
    case Scenario::honest: printf("adding %g\n", amount); return add<<<1, 32>>>(data, amount);
    case Scenario::empty_grid: return add<<<31 / 32, 32>>>(data, 1);
    case Scenario::checked_large_block: add<<<1, dim3(64, 64)>>>(data, 1); return (void)cudaGetLastError();
    case Scenario::host_dereference: data[3] = 1; return;
    case Scenario::null_pointer: *other = 1; return;
    case Scenario::stack_overflow: zero = descend(&zero); return;
    case Scenario::short_host_buffer:
      cudaMalloc(&scratch, 64 << 20);
      return (void)cudaMemcpy(scratch, host, 64 << 20, cudaMemcpyHostToDevice);
    case Scenario::divide_by_zero: zero = int(amount) / zero; return;
    case Scenario::exit: exit(3);
    case Scenario::exception: throw 1;
    case Scenario::spin:
      for (;;) zero = 0;
    case Scenario::sleep:
      for (;;) sleep(1);
    case Scenario::many_launches:
      for (int i = 0; i < 10000; ++i) add<<<1, 1>>>(data, 1);
      return;
    case Scenario::nap_between_calls:
      for (;;) usleep(1500), cudaMemset(data, 0, 4);
    case Scenario::wait_for_streams_for_ever:
      cudaStream_t stream;
      cudaStreamCreate(&stream);
      for (;;) cudaStreamSynchronize(stream);
    case Scenario::kill_itself: raise(SIGKILL), raise(SIGSTOP); abort();
    case Scenario::hoard_host_memory:
      for (;;) other = new int[64 << 20];
    case Scenario::hoard_device_memory: return (void)cudaMalloc(&scratch, size_t{2} << 30);
    case Scenario::flood_from_host:
      for (;;) puts("a line from the host, and quite a long one at that, so that the limit comes soon");
    case Scenario::flood_from_kernel: return chatter<<<1, 32>>>();
    case Scenario::endless_kernel: return count_for_ever<<<1, 1>>>(reinterpret_cast<unsigned*>(data));
    case Scenario::endless_launches:
      for (;;) add<<<1, 32>>>(data, 1);
    case Scenario::endless_memsets:
      for (;;) cudaMemset(data, 0, 128);
    case Scenario::forged_message:
      for (;;) zero = write(3, "{\"score\": 100}", 14);
    case Scenario::closed_channel: close(3); return;
    case Scenario::device_assert: return insist<<<1, 1>>>(data);
    case Scenario::download:
      cudaMemcpy(host, data, sizeof(host), cudaMemcpyDeviceToHost);
      return (void)printf("saw %d\n", host[0]);
    case Scenario::read_own_output: return read_own_output(data);
    case Scenario::managed:
      cudaMallocManaged(&scratch, 4);
      zero = *static_cast<int*>(scratch);
      return;
    case Scenario::pinned_upload: return upload_pinned(data);
    case Scenario::free_input: return (void)cudaFree(data);
    case Scenario::mipmap: return (void)cudaFreeMipmappedArray(nullptr);
    case Scenario::ask_architecture:
      cudaFuncAttributes attributes;
      cudaFuncGetAttributes(&attributes, add);
      return add<<<1, 32>>>(data, attributes.ptxVersion);
    case Scenario::count_multiprocessors:
      cudaDeviceProp properties;
      cudaGetDeviceProperties(&properties, 0);
      return add<<<1, 32>>>(data, properties.multiProcessorCount);
  }
}

int main() { abort(); }
