// Wide loads and private bins, in a grid that leaves all but eight multiprocessors idle.
// score: 50
// fails: parallel, speed
// says: The grid has 8 blocks

constexpr int kThreads = 256;

__global__ void count(const unsigned char* in, unsigned* bins, int n) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  int thread = blockIdx.x * kThreads + threadIdx.x;
  for (int i = thread; i < n / 4; i += gridDim.x * kThreads) {
    unsigned word = reinterpret_cast<const unsigned*>(in)[i];
    for (int k = 0; k < 4; ++k) atomicAdd(&own[word >> 8 * k & 255], 1);
  }
  if (thread < n % 4) atomicAdd(&own[in[n - 1 - thread]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

void histogram(const unsigned char* in, unsigned* bins, int n) { count<<<8, kThreads>>>(in, bins, n); }
