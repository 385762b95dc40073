// Every thread loads its own quad and both neighbours'. Few requests, but each sector is asked for three times.
// score: 50
// fails: reuse, aligned-halos

__device__ float4 load_quad(const float* in, int i, int n) {
  if (i >= 0 && i < n) return *reinterpret_cast<const float4*>(in + i);
  auto at = [&](int k) { return k >= -3 && k <= n + 2 ? in[k] : 0.0f; };
  return make_float4(at(i), at(i + 1), at(i + 2), at(i + 3));
}

__global__ void stencil_wide(const float* in, float* out, int n) {
  int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= n) return;
  float4 left = load_quad(in, i - 4, n), own = load_quad(in, i, n), right = load_quad(in, i + 4, n);
  float window[10] = {left.y, left.z, left.w, own.x, own.y, own.z, own.w, right.x, right.y, right.z};
  float sum[4] = {};
  for (int j = 0; j < 4; ++j)
    for (int k = 0; k < 7; ++k) sum[j] += (k + 1) * window[j + k];
  if (i + 3 < n) {
    *reinterpret_cast<float4*>(out + i) = make_float4(sum[0], sum[1], sum[2], sum[3]);
  } else {
    for (int j = 0; j < 3; ++j)
      if (i + j < n) out[i + j] = sum[j];
  }
}

void stencil(const float* in, float* out, int n) { stencil_wide<<<(n + 1023) / 1024, 256>>>(in, out, n); }
