// Seven loads an output, six of them shifted off the sector boundaries.
// score: 30
// fails: reuse, aligned-halos, wide

__global__ void stencil_direct(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int k = -3; k <= 3; ++k) sum += (k + 4) * in[i + k];
  out[i] = sum;
}

void stencil(const float* in, float* out, int n) { stencil_direct<<<(n + 255) / 256, 256>>>(in, out, n); }
