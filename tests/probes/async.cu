// cp.async of 16 bytes a lane, into tiles whose rows lie in various ways. One that bypasses L1 counts by where it
// lands.
#include "probe.cuh"

constexpr int kPieces = 512;

// Lane i copies piece i % width of row i / width. Distances are in pieces of 16 bytes.
struct Layout {
  int width, from_pitch, from_step, from_shift, to_pitch, to_step, to_shift, swizzle;
};

template <bool kBypasses>
__global__ void copy(const uint4* in, uint4* out, Layout layout) {
  __shared__ __align__(128) uint4 tile[kPieces];
  const int row = threadIdx.x / layout.width, piece = threadIdx.x % layout.width;
  const uint4* from = &in[row * layout.from_pitch + piece * layout.from_step + layout.from_shift];
  const int place = row * layout.to_pitch + (piece ^ (row & layout.swizzle)) * layout.to_step + layout.to_shift;
  const unsigned to = __cvta_generic_to_shared(&tile[place]);
  if (kBypasses) asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
  if (!kBypasses) asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
  asm volatile("cp.async.wait_all;" ::: "memory");
  out[threadIdx.x] = tile[place];
}

int main() {
  const auto* in = reinterpret_cast<const uint4*>(device_array<uint32_t>(4 * 2048, UINT32_MAX));
  auto* out = reinterpret_cast<uint4*>(device_array<uint32_t>(4 * 32, 1));
  const auto run = [&](const char* name, int variant, Layout layout, bool bypasses = true) {
    (bypasses ? copy<true> : copy<false>)<<<1, 32>>>(in, out, layout);
    finish(name, variant, out, 32 * sizeof(uint4));
  };
  for (const int width : {2, 4, 16}) run("padded_by_16", width, {width, 64, 1, 0, width + 1, 1, 0, 0});
  run("padded_by_32", 4, {4, 64, 1, 0, 6, 1, 0, 0});
  run("through_l1", 4, {4, 64, 1, 0, 5, 1, 0, 0}, false);
  run("swizzled", 8, {8, 64, 1, 0, 8, 1, 0, 7});
  run("shifted", 0, {32, 0, 1, 1, 0, 1, 0, 0});
  run("shifted", 1, {32, 0, 1, 1, 0, 1, 1, 0});
  run("transposed", 4, {4, 64, 1, 0, 1, 8, 0, 0});
  run("gathered", 2, {32, 0, 2, 0, 0, 1, 0, 0});
  run("gathered", 3, {32, 0, 3, 0, 0, 1, 1, 0});
  run("one_source", 0, {32, 0, 0, 0, 0, 1, 0, 0});
}
