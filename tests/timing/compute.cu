// The classic ladders: matrix product, reduction, histogram, convolution, softmax, and plain arithmetic.
#include "timing.cuh"

template <bool Coalesced>
__global__ void product_direct(const float* a, const float* b, float* c, int n) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  const int row = Coalesced ? y : x, col = Coalesced ? x : y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

// Each of 16 x 16 threads keeps Each x Each results in registers.
template <int Each>
__global__ void product_tiled(const float* a, const float* b, float* c, int n) {
  constexpr int kSide = 16 * Each;
  __shared__ float left[kSide][16], right[16][kSide];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * kSide, col = blockIdx.x * kSide;
  float sums[Each][Each] = {};
  for (int base = 0; base < n; base += 16) {
    for (int i = 0; i < Each; ++i) {
      left[y + 16 * i][x] = a[(row + y + 16 * i) * n + base + x];
      right[y][x + 16 * i] = b[(base + y) * n + col + x + 16 * i];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k) {
      for (int i = 0; i < Each; ++i) {
        for (int j = 0; j < Each; ++j) sums[i][j] += left[y + 16 * i][k] * right[k][x + 16 * j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < Each; ++i) {
    for (int j = 0; j < Each; ++j) c[(row + y + 16 * i) * n + col + x + 16 * j] = sums[i][j];
  }
}

__global__ void sum_atomic(const float* in, float* total) { atomicAdd(total, in[thread_index()]); }

enum class Tree { modulo, strided, sequential };
template <Tree Shape>
__global__ void sum_tree(const float* in, float* partial) {
  __shared__ float values[256];
  const unsigned t = threadIdx.x;
  values[t] = in[thread_index()];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    if (Shape == Tree::modulo && t % (2 * step) == 0) values[t] += values[t + step];
    if (Shape == Tree::strided && 2 * step * t < blockDim.x) values[2 * step * t] += values[2 * step * t + step];
    if (Shape == Tree::sequential && t < 128 >> (__ffs(step) - 1)) values[t] += values[t + (128 >> (__ffs(step) - 1))];
    __syncthreads();
  }
  if (t == 0) partial[blockIdx.x] = values[0];
}

__global__ void sum_shuffles(const float* in, float* total, int n) {
  float sum = 0;
  for (int i = thread_index(); i < n; i += thread_count()) sum += in[i];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void histogram_global(const unsigned* in, unsigned* bins, unsigned mask) {
  atomicAdd(&bins[in[thread_index()] & mask], 1);
}

__global__ void histogram_private(const unsigned* in, unsigned* bins, unsigned mask, int n) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = thread_index(); i < n; i += thread_count()) atomicAdd(&own[in[i] & mask], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__constant__ float kMask[49];

template <bool Constant>
__global__ void convolve_direct(const float* in, const float* mask, float* out, int n) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  float sum = 0;
  for (int i = 0; i < 7; ++i) {
    for (int j = 0; j < 7; ++j) {
      const int row = y + i - 3, col = x + j - 3;
      if (row >= 0 && row < n && col >= 0 && col < n) sum += in[row * n + col] * (Constant ? kMask : mask)[i * 7 + j];
    }
  }
  out[y * n + x] = sum;
}

__global__ void convolve_tiled(const float* in, float* out, int n) {
  __shared__ float tile[14][38];
  for (int i = threadIdx.y * 32 + threadIdx.x; i < 14 * 38; i += 256) {
    const int row = blockIdx.y * 8 + i / 38 - 3, col = blockIdx.x * 32 + i % 38 - 3;
    tile[i / 38][i % 38] = row >= 0 && row < n && col >= 0 && col < n ? in[row * n + col] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < 7; ++i) {
    for (int j = 0; j < 7; ++j) sum += tile[threadIdx.y + i][threadIdx.x + j] * kMask[i * 7 + j];
  }
  out[(blockIdx.y * 8 + threadIdx.y) * n + blockIdx.x * 32 + threadIdx.x] = sum;
}

template <int Lanes>
__global__ void softmax(const float* in, float* out, int cols) {
  const int first = thread_index() % Lanes;
  in += thread_index() / Lanes * cols, out += thread_index() / Lanes * cols;
  float most = -1e30f, sum = 0;
  for (int i = first; i < cols; i += Lanes) most = fmaxf(most, in[i]);
  for (int step = Lanes / 2; step > 0; step /= 2) most = fmaxf(most, __shfl_xor_sync(~0u, most, step));
  for (int i = first; i < cols; i += Lanes) sum += expf(in[i] - most);
  if (Lanes > 1) sum = warp_sum(sum);
  for (int i = first; i < cols; i += Lanes) out[i] = expf(in[i] - most) / sum;
}

// Chains independent runs of multiply-adds, with the same number in all.
template <class T, int Chains>
__global__ void multiply_adds(T* out, T factor, int count) {
  T values[Chains];
  for (int c = 0; c < Chains; ++c) values[c] = T(threadIdx.x + c);
  for (int i = 0; i < count / Chains; ++i) {
    for (T& value : values) value = value * factor + T(1);
  }
  T sum = 0;
  for (T value : values) sum += value;
  out[thread_index()] = sum;
}

template <int Kind>
__global__ void function_chain(float* out, int count, int divisor) {
  float x = threadIdx.x * 0.01f;
  unsigned k = thread_index();
  for (int i = 0; i < count; ++i) {
    if (Kind == 0) x = sinf(x + 1);
    if (Kind == 1) x = __sinf(x + 1);
    if (Kind == 2) k = k * 1664525u + k / divisor;
  }
  out[thread_index()] = x + k;
}

__global__ void four_paths(float* out, int lanes_together, int count) {
  float x = threadIdx.x;
  const int path = threadIdx.x / lanes_together % 4;
  if (path == 0)
    for (int i = 0; i < count; ++i) x = x * 0.5f + 1;
  if (path == 1)
    for (int i = 0; i < count; ++i) x = x * 0.25f - 2;
  if (path == 2)
    for (int i = 0; i < count; ++i) x = 3 - x * 0.125f;
  if (path == 3)
    for (int i = 0; i < count; ++i) x = x * 0.75f + 5;
  out[thread_index()] = x;
}

template <bool Shared>
__global__ void own_table(const unsigned* in, unsigned* out, int each) {
  __shared__ unsigned tables[Shared ? 32 * 256 : 1];
  unsigned local[32];
  const auto slot = [&](int i) -> unsigned& { return Shared ? tables[i * 256 + threadIdx.x] : local[i]; };
  for (int i = 0; i < 32; ++i) slot(i) = 0;
  for (int i = 0; i < each; ++i) slot(in[i * thread_count() + thread_index()] % 32) += i;
  out[thread_index()] = slot(in[thread_index()] % 32);
}

int main() {
  constexpr int n = 1 << 23;
  const float *a = device_array<float>(n, 8), *b = device_array<float>(n, 8, 2);
  const unsigned* keys = device_array<unsigned>(n, 1 << 30);
  float* out = zeroed_array<float>(n);

  constexpr int side = 1024;
  const dim3 wide(32, 8), square(16, 16);
  product_direct<false><<<dim3(side / 32, side / 8), wide>>>(a, b, out, side), named("product", "uncoalesced");
  product_direct<true><<<dim3(side / 32, side / 8), wide>>>(a, b, out, side), named("product", "coalesced");
  product_tiled<1><<<dim3(side / 16, side / 16), square>>>(a, b, out, side), named("product", "tiled");
  product_tiled<2><<<dim3(side / 32, side / 32), square>>>(a, b, out, side), named("product", "2x2-in-registers");
  product_tiled<4><<<dim3(side / 64, side / 64), square>>>(a, b, out, side), named("product", "4x4-in-registers");
  product_tiled<8><<<dim3(side / 128, side / 128), square>>>(a, b, out, side), named("product", "8x8-in-registers");

  sum_atomic<<<n / 256, 256>>>(a, out), named("sum", "atomic");
  sum_tree<Tree::modulo><<<n / 256, 256>>>(a, out), named("sum", "modulo");
  sum_tree<Tree::strided><<<n / 256, 256>>>(a, out), named("sum", "strided");
  sum_tree<Tree::sequential><<<n / 256, 256>>>(a, out), named("sum", "sequential");
  sum_shuffles<<<n / 256, 256>>>(a, out, n), named("sum", "shuffles");
  sum_shuffles<<<528, 256>>>(a, out, n), named("sum", "grid-stride");

  unsigned* bins = reinterpret_cast<unsigned*>(out);
  histogram_global<<<n / 256, 256>>>(keys, bins, 255), named("histogram-256", "global");
  histogram_private<<<1056, 256>>>(keys, bins, 255, n), named("histogram-256", "private");
  histogram_global<<<n / 256, 256>>>(keys, bins, 3), named("histogram-4", "global");
  histogram_private<<<1056, 256>>>(keys, bins, 3, n), named("histogram-4", "private");
  histogram_global<<<n / 256, 256>>>(keys, bins, (1 << 20) - 1), named("histogram-1M", "global");

  constexpr int image = 2048;
  convolve_direct<false><<<dim3(image / 32, image / 8), wide>>>(a, b, out, image), named("convolution", "direct");
  convolve_direct<true><<<dim3(image / 32, image / 8), wide>>>(a, b, out, image), named("convolution", "constant");
  convolve_tiled<<<dim3(image / 32, image / 8), wide>>>(a, out, image), named("convolution", "tiled");

  softmax<1><<<8192 / 128, 128>>>(a, out, 1024), named("softmax", "thread-per-row");
  softmax<32><<<8192 / 4, 128>>>(a, out, 1024), named("softmax", "warp-per-row");

  multiply_adds<float, 1><<<132, 128>>>(out, 0.5f, 16384), named("few-warps", "1-chain");
  multiply_adds<float, 4><<<132, 128>>>(out, 0.5f, 16384), named("few-warps", "4-chains");
  multiply_adds<float, 4><<<1056, 256>>>(out, 0.5f, 4096), named("many-warps", "float");
  multiply_adds<double, 4><<<1056, 256>>>((double*)out, 0.5, 4096), named("many-warps", "double");
  function_chain<0><<<1056, 256>>>(out, 128, 7), named("sine", "library");
  function_chain<1><<<1056, 256>>>(out, 128, 7), named("sine", "intrinsic");
  function_chain<2><<<1056, 256>>>(out, 128, 7), named("division", "integer");
  four_paths<<<1056, 256>>>(out, 1, 1024), named("paths", "by-lane");
  four_paths<<<1056, 256>>>(out, 32, 1024), named("paths", "by-warp");
  own_table<false><<<512, 256>>>(keys, bins, 64), named("own-table", "local");
  own_table<true><<<512, 256>>>(keys, bins, 64), named("own-table", "shared");
}
