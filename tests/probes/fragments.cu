// wmma in each shape, type and layout, from global and from shared memory; and ldmatrix, stmatrix and movmatrix.
//
// The table has no bytes. Some of these reach shared memory by a generic address, and the card counts those as global.
#include <cuda_bf16.h>
#include <mma.h>

#include <cstring>
#include <type_traits>

#include "probe.cuh"

using namespace nvcuda::wmma;

constexpr int kBytes = 16384, kWords = kBytes / 4, kOutWords = 4 * kWords;

// A program can read a fragment's elements, so which lane holds which is part of the result.
template <class Fragment>
__device__ uint32_t* show(const Fragment& part, uint32_t* out) {
  uint32_t words[sizeof part / 4];
  memcpy(words, &part, sizeof part);
  for (const uint32_t word : words) out[threadIdx.x] = word, out += 32;
  return out;
}

// `pitch` is in bytes. In and Sum are the types in memory.
template <int kM, int kN, int kK, class Factor, class In, class Sum, class LayoutA, class LayoutB>
__device__ __forceinline__ void product(const void* in, const void* sums, void* to, uint32_t* shown, int pitch) {
  constexpr layout_t kLayout = std::is_same_v<LayoutA, row_major> ? mem_row_major : mem_col_major;
  const int stride = pitch * (kK == 128 ? 8 : kK == 32 ? 2 : 1) / (kK > 16 ? 1 : sizeof(In));
  fragment<matrix_a, kM, kN, kK, Factor, LayoutA> a;
  fragment<matrix_b, kM, kN, kK, Factor, LayoutB> b;
  fragment<accumulator, kM, kN, kK, Sum> c;
  load_matrix_sync(a, static_cast<const In*>(in), stride);
  load_matrix_sync(b, static_cast<const In*>(in) + 1024 / sizeof(In), stride);
  load_matrix_sync(c, static_cast<const Sum*>(sums), 40, kLayout);
  show(c, show(b, show(a, shown)));
  if constexpr (kK == 128) {
    bmma_sync(c, a, b, c);
  } else {
    mma_sync(c, a, b, c);
  }
  __syncwarp();
  store_matrix_sync(static_cast<Sum*>(to), c, 48, kLayout);
}

template <int kM, int kN, int kK, class Factor, class In, class Sum, class LayoutA, class LayoutB>
__global__ void both_spaces(const uint32_t* in, const uint32_t* sums, uint32_t* out, int pitch) {
  __shared__ __align__(128) uint32_t tile[2048], tile_of_sums[2048];
  product<kM, kN, kK, Factor, In, Sum, LayoutA, LayoutB>(in, sums, out, out + kWords, pitch);
#pragma unroll 1
  for (int i = threadIdx.x; i < 2048; i += 32) tile[i] = in[i + 64], tile_of_sums[i] = sums[i + 64];
  __syncwarp();
  product<kM, kN, kK, Factor, In, Sum, LayoutA, LayoutB>(tile, tile_of_sums, tile, out + 2 * kWords, pitch);
  __syncwarp();
#pragma unroll 1
  for (int i = threadIdx.x; i < 2048; i += 32) out[3 * kWords + i] = tile[i];
}

// The compiler cannot tell which space these point into.
__global__ void generic(const uint32_t* in, const uint32_t* sums, uint32_t* out, int pitch) {
  __shared__ __align__(128) uint32_t tile[2048];
#pragma unroll 1
  for (int i = threadIdx.x; i < 2048; i += 32) tile[i] = in[i + 64];
  __syncwarp();
  product<16, 16, 16, half, half, float, row_major, row_major>(pitch == 64 ? tile : in, sums, out, out + kWords, pitch);
}

template <class From, class To>
__global__ void mixed_sums(const uint32_t* in, const uint32_t* sums, uint32_t* out, int pitch) {
  fragment<matrix_a, 16, 16, 16, half, col_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, From> c;
  fragment<accumulator, 16, 16, 16, To> d;
  load_matrix_sync(a, reinterpret_cast<const half*>(in), pitch / 2);
  load_matrix_sync(b, reinterpret_cast<const half*>(in) + 512, pitch / 2);
  load_matrix_sync(c, reinterpret_cast<const From*>(sums), 16, mem_row_major);
  mma_sync(d, a, b, c);
  store_matrix_sync(reinterpret_cast<To*>(out), d, 16, mem_col_major);
}

// Each lane gives the row at `rows[lane]`, in pieces of 16 bytes.
#define MOVE_ROWS(name, form, registers)                                                                       \
  __global__ void name(const uint32_t* in, const uint32_t* rows, uint32_t* out, int stores) {                  \
    __shared__ __align__(128) uint32_t tile[2048];                                                             \
    _Pragma("unroll 1") for (int i = threadIdx.x; i < 2048; i += 32) tile[i] = in[i];                          \
    __syncwarp();                                                                                              \
    uint32_t r[4] = {};                                                                                        \
    const unsigned row = __cvta_generic_to_shared(tile + 4 * rows[threadIdx.x]);                               \
    asm volatile("ldmatrix.sync.aligned.m8n8" form ".shared.b16 " registers ", [%4];"                          \
                 : "+r"(r[0]), "+r"(r[1]), "+r"(r[2]), "+r"(r[3])                                              \
                 : "r"(row)                                                                                    \
                 : "memory");                                                                                  \
    for (int i = 0; i < 4; ++i) out[i * 32 + threadIdx.x] = r[i];                                              \
    if (!stores) return;                                                                                       \
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(r[0]) : "r"(r[0] + threadIdx.x));      \
    __syncwarp();                                                                                              \
    asm volatile("stmatrix.sync.aligned.m8n8" form ".shared.b16 [%4], " registers ";" ::"r"(r[0]), "r"(~r[1]), \
                 "r"(~r[2]), "r"(~r[3]), "r"(row)                                                              \
                 : "memory");                                                                                  \
    __syncwarp();                                                                                              \
    _Pragma("unroll 1") for (int i = threadIdx.x; i < 2048; i += 32) out[128 + i] = tile[i];                   \
  }
MOVE_ROWS(rows_x1, ".x1", "{%0}")
MOVE_ROWS(rows_x2, ".x2", "{%0, %1}")
MOVE_ROWS(rows_x4, ".x4", "{%0, %1, %2, %3}")
MOVE_ROWS(columns_x1, ".x1.trans", "{%0}")
MOVE_ROWS(columns_x2, ".x2.trans", "{%0, %1}")
MOVE_ROWS(columns_x4, ".x4.trans", "{%0, %1, %2, %3}")

using Kernel = void (*)(const uint32_t*, const uint32_t*, uint32_t*, int);

template <class Word>
uint32_t* words(Word word) {
  std::vector<uint32_t> host(kWords);
  for (uint32_t i = 0; i < kWords; ++i) host[i] = word(i);
  uint32_t* device = device_array<uint32_t>(kWords, 1);
  must(cudaMemcpy(device, host.data(), kBytes, cudaMemcpyHostToDevice));
  return device;
}

// Middling numbers of either sign, whichever floating-point type they are read as.
uint32_t factor_word(uint32_t i) { return (scramble(i) & 0x83ff83ff) | 0x3c003c00; }
uint32_t sum_word(uint32_t i) { return (scramble(~i) & 0x81ff81ff) | 0x3a003a00; }

void run(const char* name, int variant, Kernel kernel, int argument, const uint32_t* rows = nullptr) {
  static uint32_t *const in = words(factor_word), *const sums = words(sum_word);
  static uint32_t* const out = device_array<uint32_t>(kOutWords, 1);
  kernel<<<1, 32>>>(in, rows ? rows : sums, out, argument);
  finish(name, variant, out, kOutWords * 4);
}

template <int kM, int kN, int kK, class Factor, class In, class Sum>
void run_layouts(const char* name) {
  run(name, 0, both_spaces<kM, kN, kK, Factor, In, Sum, row_major, row_major>, 128);
  run(name, 1, both_spaces<kM, kN, kK, Factor, In, Sum, col_major, col_major>, 144);
}

template <class Row>
void run_rows(const char* name, bool distinct, Row row) {
  const uint32_t* const rows = words(row);
  int variant = 0;
  for (const Kernel kernel : {rows_x1, columns_x2, rows_x4}) run(name, variant++, kernel, distinct, rows);
}

int main() {
  run_layouts<16, 16, 16, half, half, float>("half_16x16");
  run_layouts<32, 8, 16, half, half, half>("half_32x8");
  run_layouts<8, 32, 16, half, half, half>("half_8x32");
  run_layouts<16, 16, 16, half, half, half>("half_sums_16x16");
  run_layouts<16, 16, 16, nv_bfloat16, nv_bfloat16, float>("bfloat_16x16");
  run_layouts<32, 8, 16, nv_bfloat16, nv_bfloat16, float>("bfloat_32x8");
  run_layouts<8, 32, 16, nv_bfloat16, nv_bfloat16, float>("bfloat_8x32");
  run_layouts<16, 16, 8, precision::tf32, float, float>("tf32");
  run_layouts<16, 16, 16, signed char, signed char, int>("s8_16x16");
  run_layouts<32, 8, 16, unsigned char, unsigned char, int>("u8_32x8");
  run_layouts<8, 32, 16, signed char, signed char, int>("s8_8x32");
  run_layouts<8, 8, 4, double, double, double>("double");
  run("s4", 0, both_spaces<8, 8, 32, experimental::precision::s4, char, int, row_major, col_major>, 48);
  run("b1", 0, both_spaces<8, 8, 128, experimental::precision::b1, char, int, row_major, col_major>, 32);
  for (const int pitch : {32, 48, 64, 80}) {
    run("half_pitch", pitch, both_spaces<16, 16, 16, half, half, float, row_major, row_major>, pitch);
  }
  for (const int pitch : {64, 96}) run("generic", pitch, generic, pitch);
  run("mixed_sums", 0, mixed_sums<half, float>, 32);
  run("mixed_sums", 1, mixed_sums<float, half>, 64);

  run_rows("packed", true, [](uint32_t lane) { return lane; });
  run_rows("pitch_64", true, [](uint32_t lane) { return lane * 4; });
  run_rows("pitch_128", true, [](uint32_t lane) { return lane * 8; });
  run_rows("scrambled", true, [](uint32_t lane) { return lane * 16 + scramble(lane) % 16; });
  run_rows("one_row", false, [](uint32_t) { return 5; });
  run_rows("pairs", false, [](uint32_t lane) { return lane / 2; });
  run_rows("few_rows", false, [](uint32_t lane) { return scramble(lane + 9) % 5 * 4; });
  const uint32_t* const padded = words([](uint32_t lane) { return lane * 9; });
  int variant = 0;
  for (const Kernel kernel : {columns_x1, rows_x2, columns_x4}) run("pitch_144", variant++, kernel, true, padded);
}
