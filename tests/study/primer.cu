// Each launch is one warp making one load. The kernels are in the order of the rows of the primer's tables, and
// handouts_test.py finds each row's expression in this file.

#define GLOBAL(name, load)                                                                             \
  __global__ void name(const float* floats, const double* doubles, const float4* float4s, void* out) { \
    int i = threadIdx.x;                                                                               \
    auto value = load;                                                                                 \
    static_cast<decltype(value)*>(out)[i] = value;                                                     \
  }

#define SHARED(name, load)                                                      \
  __global__ void name(const float*, const double*, const float4*, void* out) { \
    __shared__ int words[33 * 32];                                              \
    int i = threadIdx.x;                                                        \
    for (int k = i; k < 33 * 32; k += 32) words[k] = k;                         \
    __syncthreads();                                                            \
    static_cast<int*>(out)[i] = load;                                           \
  }

GLOBAL(in_order, floats[i])
GLOBAL(reversed, floats[31 - i])
GLOBAL(shifted, floats[i + 1])
GLOBAL(every_second, floats[2 * i])
GLOBAL(a_line_apart, floats[32 * i])
GLOBAL(eight_bytes, doubles[i])
GLOBAL(sixteen_bytes, float4s[i])
SHARED(one_each, words[i])
SHARED(broadcast, words[0])
SHARED(two_way, words[2 * i])
SHARED(one_bank, words[32 * i])
SHARED(padded, words[33 * i])

int main() {
  void *in, *out;
  cudaMalloc(&in, 4096);
  cudaMalloc(&out, 4096);
  for (auto kernel : {in_order, reversed, shifted, every_second, a_line_apart, eight_bytes, sixteen_bytes, one_each,
                      broadcast, two_way, one_bank, padded}) {
    kernel<<<1, 32>>>(static_cast<float*>(in), static_cast<double*>(in), static_cast<float4*>(in), out);
  }
  return cudaDeviceSynchronize() != cudaSuccess;
}
