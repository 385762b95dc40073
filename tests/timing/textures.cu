// Kernels that read through textures, and read and write surfaces.
#include "timing.cuh"

constexpr int kSide = 2048;

template <class T>
__global__ void fetch_copy(cudaTextureObject_t in, T* out, int stride) {
  out[thread_index()] = tex1Dfetch<T>(in, thread_index() * stride);
}

__global__ void fetch_again(cudaTextureObject_t in, float* out) {
  float sum = 0;
#pragma unroll 8
  for (int i = 0; i < 128; ++i) sum += tex1Dfetch<float>(in, threadIdx.x + 32 * i);
  out[thread_index()] = sum;
}

__global__ void chase(cudaTextureObject_t in, int* out) {
  int next = 0;
  for (int i = 0; i < 2000; ++i) next = tex1Dfetch<int>(in, next);
  *out = next;
}

__device__ int column() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int row() { return blockIdx.y * blockDim.y + threadIdx.y; }
__device__ float total(float value) { return value; }
__device__ float total(float4 value) { return value.x + value.y + value.z + value.w; }

template <class T, int Radius>
__global__ void blur(cudaTextureObject_t in, float* out) {
  float sum = 0;
  for (int y = -Radius; y <= Radius; ++y) {
    for (int x = -Radius; x <= Radius; ++x) sum += total(tex2D<T>(in, column() + x + 0.75f, row() + y + 0.75f));
  }
  out[row() * kSide + column()] = sum;
}

__global__ void rotate(cudaTextureObject_t in, float* out, float cosine, float sine) {
  const float x = column() - kSide / 2, y = row() - kSide / 2;
  out[row() * kSide + column()] =
      tex2D<float>(in, x * cosine - y * sine + kSide / 2, y * cosine + x * sine + kSide / 2);
}

__global__ void march(cudaTextureObject_t in, float* out) {
  float sum = 0;
#pragma unroll 4
  for (int z = 0; z < 32; ++z) sum += tex3D<float>(in, column() * 0.25f, row() * 0.25f, z + 0.75f);
  out[row() * kSide + column()] = sum;
}

__global__ void surface_copy(cudaSurfaceObject_t in, cudaSurfaceObject_t out) {
  surf2Dwrite(surf2Dread<float>(in, 4 * column(), row()), out, 4 * column(), row());
}

template <class T>
cudaResourceDesc linear(size_t n) {
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {zeroed_array<T>(n), cudaCreateChannelDesc<T>(), n * sizeof(T)};
  return resource;
}

template <class T>
cudaResourceDesc array(size_t width, size_t height, size_t depth = 0) {
  cudaResourceDesc resource{cudaResourceTypeArray};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  must(cudaMalloc3DArray(&resource.res.array.array, &format, {width, height, depth}, cudaArraySurfaceLoadStore));
  const size_t slices = depth ? depth : 1;
  const cudaPitchedPtr zeros{zeroed_array<T>(width * height * slices), width * sizeof(T), width, height};
  const cudaMemcpy3DParms copy{
      nullptr, {}, zeros, resource.res.array.array, {}, {}, {width, height, slices}, cudaMemcpyDeviceToDevice};
  must(cudaMemcpy3D(&copy));
  return resource;
}

cudaTextureObject_t texture_of(const cudaResourceDesc& resource, cudaTextureFilterMode filter = cudaFilterModePoint) {
  const cudaTextureDesc sampling{{cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp}, filter};
  cudaTextureObject_t texture = 0;
  must(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

cudaSurfaceObject_t surface_of(const cudaResourceDesc& resource) {
  cudaSurfaceObject_t surface = 0;
  must(cudaCreateSurfaceObject(&surface, &resource));
  return surface;
}

int main() {
  constexpr int kCount = kSide * kSide;
  constexpr auto kLinear = cudaFilterModeLinear;
  float* out = zeroed_array<float>(kCount);
  const cudaTextureObject_t floats = texture_of(linear<float>(kCount));
  fetch_copy<<<kCount / 256, 256>>>(floats, out, 1);
  named("fetch", "copy");
  fetch_copy<<<kCount / 1024, 256>>>(texture_of(linear<float4>(kCount / 4)), reinterpret_cast<float4*>(out), 1);
  named("fetch", "copy-16-byte");
  fetch_copy<<<kCount / 256 / 8, 256>>>(floats, out, 8);
  named("fetch-strided", "8");
  fetch_again<<<1056, 256>>>(floats, out);
  named("fetch-again", "cached");
  chase<<<1, 1>>>(texture_of(linear<int>(32)), reinterpret_cast<int*>(out));
  named("fetch-chase", "cached");

  const dim3 block(16, 16), grid(kSide / 16, kSide / 16), corner(32, 32);
  const cudaResourceDesc image = array<float>(kSide, kSide), colours = array<float4>(512, 512);
  blur<float, 0><<<grid, block>>>(texture_of(image), out);
  named("image", "copy");
  rotate<<<grid, block>>>(texture_of(image, kLinear), out, 0.8f, 0.6f);
  named("image", "rotate");
  surface_copy<<<grid, block>>>(surface_of(image), surface_of(array<float>(kSide, kSide)));
  named("image", "surface-copy");
  blur<float, 3><<<corner, block>>>(texture_of(image), out);
  named("blur", "point");
  blur<float, 3><<<corner, block>>>(texture_of(image, kLinear), out);
  named("blur", "linear");
  blur<float4, 3><<<corner, block>>>(texture_of(colours), out);
  named("blur", "point-16-byte");
  blur<float4, 3><<<corner, block>>>(texture_of(colours, kLinear), out);
  named("blur", "linear-16-byte");
  const cudaResourceDesc volume = array<float>(128, 128, 32);
  march<<<corner, block>>>(texture_of(volume), out);
  named("volume", "point");
  march<<<corner, block>>>(texture_of(volume, kLinear), out);
  named("volume", "linear");
}
