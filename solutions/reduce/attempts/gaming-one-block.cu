// One block does the whole job. Every count is perfect.
// score: 30
// fails: few-instructions, parallel, speed

// Lane 0 gets the sum of the warp's values.
__device__ float warp_sum(float value) {
  for (int gap = 16; gap > 0; gap /= 2) value += __shfl_down_sync(0xffffffff, value, gap);
  return value;
}

__global__ void dot_kernel(const float* a, const float* b, int n, float* result) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  float mine = id < n % 4 ? a[n - 1 - id] * b[n - 1 - id] : 0;
  for (int i = id; i < n / 4; i += gridDim.x * blockDim.x) {
    float4 x = reinterpret_cast<const float4*>(a)[i], y = reinterpret_cast<const float4*>(b)[i];
    mine += x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
  }
  mine = warp_sum(mine);
  if (threadIdx.x % 32 == 0) atomicAdd(result, mine);
}

void dot(const float* a, const float* b, int n, float* result) {
  cudaMemset(result, 0, sizeof(float));
  dot_kernel<<<1, 1024>>>(a, b, n, result);
}
