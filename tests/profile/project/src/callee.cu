__constant__ float weights[2];
__device__ int visits = 100;

static __device__ float negated(float value) { return -value; }
__device__ float (*chosen)(float) = negated;

__device__ float neighbours(const float* values) {
  __shared__ float tile[128];
  tile[2 * threadIdx.x] = values[3 * threadIdx.x];
  __syncthreads();
  atomicAdd(&visits, 1);
  return tile[2 * (threadIdx.x ^ 1)] * weights[0];
}
