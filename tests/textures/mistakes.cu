// Each kernel makes the mistake that it is named for, but for the last two.
constexpr int kWidth = 64, kHeight = 4;

__global__ void fetch_from_array(cudaTextureObject_t image, float* out) { *out = tex1Dfetch<float>(image, 3); }
__global__ void sample_linear(cudaTextureObject_t row, float* out) { *out = tex1D<float>(row, 3.5f); }
__global__ void never_made(cudaTextureObject_t image, float* out) { *out = tex2D<float>(image, 0, 0); }
__global__ void destroyed(cudaTextureObject_t image, float* out) { *out = tex2D<float>(image, 0, 0); }
__global__ void freed_array(cudaTextureObject_t image, float* out) { *out = tex2D<float>(image, 0, 0); }
__global__ void never_filled(cudaTextureObject_t image, float* out) { *out = tex2D<float>(image, 0, 0); }
__global__ void past_allocation(cudaTextureObject_t row, float* out) { *out = tex1Dfetch<float>(row, kWidth); }
__global__ void column_for_bytes(cudaSurfaceObject_t canvas) { surf2Dwrite(1.0f, canvas, threadIdx.x, 0); }
__global__ void below_last_row(cudaSurfaceObject_t canvas, float* out) { *out = surf2Dread<float>(canvas, 0, kHeight); }
__global__ void one_texel(cudaSurfaceObject_t canvas) { surf2Dwrite<float>(blockIdx.x, canvas, 0, 0); }

__global__ void stale(cudaTextureObject_t row, float* values, float* out) {
  values[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = tex1Dfetch<float>(row, kWidth - 1 - threadIdx.x);
}

__global__ void paint(cudaSurfaceObject_t canvas) { surf2Dwrite(2.0f, canvas, 4 * threadIdx.x, 1); }
__global__ void other_stream(cudaTextureObject_t image, float* out) {
  out[threadIdx.x] = tex2D<float>(image, threadIdx.x, 1);
}

__global__ void in_place(cudaTextureObject_t row, float* values) {
  values[threadIdx.x] = 2 * tex1Dfetch<float>(row, threadIdx.x);
}
__global__ void off_the_edges(cudaTextureObject_t image, cudaSurfaceObject_t canvas, float* out) {
  *out = tex2D<float>(image, -7, 1e9f) + surf2Dread<float>(canvas, -4, 9, cudaBoundaryModeZero);
}

cudaResourceDesc new_array(const float* from) {
  cudaResourceDesc resource{cudaResourceTypeArray};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMallocArray(&resource.res.array.array, &format, kWidth, kHeight, cudaArraySurfaceLoadStore);
  for (int y = 0; from && y < kHeight; ++y) {
    cudaMemcpy2DToArray(resource.res.array.array, 0, y, from, 4 * kWidth, 4 * kWidth, 1, cudaMemcpyDeviceToDevice);
  }
  return resource;
}

cudaTextureObject_t texture_of(const cudaResourceDesc& resource) {
  const cudaTextureDesc plain{};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &plain, nullptr);
  return texture;
}

int main() {
  float *values, *out;
  cudaMalloc(&values, 4 * kWidth);
  cudaMalloc(&out, 4 * kWidth);
  cudaMemset(values, 0, 4 * kWidth);
  cudaResourceDesc too_long{cudaResourceTypeLinear};
  too_long.res.linear = {values, cudaCreateChannelDesc<float>(), 8 * kWidth};
  const cudaResourceDesc array = new_array(values), brief = new_array(values);
  const cudaTextureObject_t image = texture_of(array), row = texture_of(too_long);
  const cudaTextureObject_t gone = texture_of(array), orphan = texture_of(brief);
  cudaSurfaceObject_t canvas = 0;
  cudaCreateSurfaceObject(&canvas, &array);
  cudaDestroyTextureObject(gone);
  cudaFreeArray(brief.res.array.array);

  fetch_from_array<<<1, 1>>>(image, out);
  sample_linear<<<1, 1>>>(row, out);
  never_made<<<1, 1>>>(0, out);
  destroyed<<<1, 1>>>(gone, out);
  freed_array<<<1, 1>>>(orphan, out);
  never_filled<<<1, 1>>>(texture_of(new_array(nullptr)), out);
  past_allocation<<<1, 1>>>(row, out);
  column_for_bytes<<<1, 2>>>(canvas);
  below_last_row<<<1, 1>>>(canvas, out);
  one_texel<<<2, 1>>>(canvas);
  stale<<<1, kWidth>>>(row, values, out);
  in_place<<<1, kWidth>>>(row, values);
  off_the_edges<<<1, 1>>>(image, canvas, out);

  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  paint<<<1, 32, 0, first>>>(canvas);
  other_stream<<<1, 32, 0, second>>>(image, out);
  cudaDeviceSynchronize();
}
