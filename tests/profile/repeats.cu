// Loops that make one launch over and over, with something changed each time or nothing. Each asserts its result.
#include <cuda_pipeline.h>

#include <cassert>
#include <cstdio>

constexpr int kTurns = 5;
__constant__ int constant;
__device__ int variable;

// Slow enough to be worth sparing.
__device__ int slowly(int x) {
  for (int i = 0; i < 500; ++i) asm volatile("xor.b32 %0, %0, %1;" : "+r"(x) : "r"(i / 2));
  return x;
}

__global__ void add(const int* in, int* out) { *out = slowly(*in) + constant + variable; }
__global__ void scale(const int* in, int* out, int beta) { *out = slowly(*in) + beta * *out; }
__global__ void count(int* out) { atomicAdd(out, slowly(1)); }
__global__ void set_variable(int value) { variable = value; }
__global__ void print() { printf("again\n"); }

__global__ void stage(const int* in, int* out) {
  __shared__ int staged;
  __pipeline_memcpy_async(&staged, in, sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  *out = slowly(staged);
}

int get(const int* from) {
  int value;
  cudaMemcpy(&value, from, sizeof(int), cudaMemcpyDefault);
  return value;
}

void put(int* to, int value) { cudaMemcpy(to, &value, sizeof(int), cudaMemcpyDefault); }

int main() {
  int *a, *b, *managed;
  cudaMalloc(&a, sizeof(int));
  cudaMalloc(&b, sizeof(int));
  cudaMallocManaged(&managed, sizeof(int));
  // After each change, the launch is made several times.
  const auto expect = [&](auto change, auto launch) {
    for (int turn = 1; turn <= kTurns; ++turn) {
      change(turn);
      for (int i = 0; i < 3; ++i) launch();
      assert(get(b) == turn);
    }
    change(0);
  };
  const auto add_a = [&] { add<<<1, 1>>>(a, b); };
  expect([&](int turn) { put(a, turn); }, add_a);
  expect([&](int turn) { put(a, turn); }, [&] { stage<<<1, 1>>>(a, b); });
  expect([&](int turn) { put(a, turn); }, [&] { scale<<<1, 1>>>(a, b, 0); });
  expect([&](int turn) { cudaMemcpyToSymbol(constant, &turn, sizeof(int)); }, add_a);
  expect([&](int turn) { set_variable<<<1, 1>>>(turn); }, add_a);
  expect([&](int turn) { *managed = turn; }, [&] { add<<<1, 1>>>(managed, b); });

  put(a, 1);
  for (int turn = 0; turn < kTurns; ++turn) {
    put(b, 0);
    add_a();
    assert(get(b) == 1);
  }
  for (int turn = 0; turn < kTurns; ++turn) scale<<<1, 1>>>(a, b, 1);
  for (int turn = 0; turn < kTurns; ++turn) count<<<1, 1>>>(b);
  assert(get(b) == 1 + 2 * kTurns);

  cudaMemcpyToSymbol(constant, &kTurns, sizeof(int));
  for (int turn = 0; turn < kTurns; ++turn) {
    add<<<1, 1>>>(b, a);
    add_a();
  }
  assert(get(b) == 1 + 2 * kTurns + 2 * kTurns * kTurns);

  for (int turn = 0; turn < kTurns; ++turn) print<<<1, 1>>>();
  cudaDeviceSynchronize();
}
