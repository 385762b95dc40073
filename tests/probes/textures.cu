// Textures and surfaces: every geometry, address mode, filter and format, at coordinates on and beside each rounding.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "probe.cuh"

constexpr int kThreads = 512;

enum Shape { kRow, kPlane, kVolume, kRows, kPlanes, kPitched, kGather, kLinear };
const char* const kNames[] = {"1d", "2d", "3d", "1d-layered", "2d-layered", "pitched", "gather", "linear"};
const cudaExtent kExtents[] = {{9001, 0, 0}, {37, 11, 0}, {7, 5, 6},   {13, 0, 3},
                               {7, 5, 3},    {21, 9, 0},  {37, 11, 0}, {300, 0, 0}};

struct Point {
  float x, y, z;
  int layer;
};

__global__ void fetch(cudaTextureObject_t texture, Shape shape, const Point* points, uint4* out) {
  const Point p = points[threadIdx.x];
  switch (shape) {
    case kRow: out[threadIdx.x] = tex1D<uint4>(texture, p.x); break;
    case kVolume: out[threadIdx.x] = tex3D<uint4>(texture, p.x, p.y, p.z); break;
    case kRows: out[threadIdx.x] = tex1DLayered<uint4>(texture, p.x, p.layer); break;
    case kPlanes: out[threadIdx.x] = tex2DLayered<uint4>(texture, p.x, p.y, p.layer); break;
    case kGather: out[threadIdx.x] = tex2Dgather<uint4>(texture, p.x, p.y, 1); break;
    case kLinear: out[threadIdx.x] = tex1Dfetch<uint4>(texture, threadIdx.x - 50); break;
    default: out[threadIdx.x] = tex2D<uint4>(texture, p.x, p.y);
  }
}

// A loop that is unrolled, lanes that part ways, and a handle that comes from memory.
__global__ void blend(const cudaTextureObject_t* textures, float* out, int steps) {
  float sum = 0;
  for (int i = 0; i < steps; ++i) sum += tex2D<float>(textures[0], threadIdx.x * 0.07f, i);
  if (threadIdx.x % 64 < 20) sum += tex2DLod<float>(textures[0], threadIdx.x * 0.03f, 2.25f, 1.5f);
  out[threadIdx.x] = sum;
}

template <class T, cudaSurfaceBoundaryMode kMode>
__device__ void through_surfaces(cudaSurfaceObject_t from, cudaSurfaceObject_t to, Shape shape, int3 source,
                                 int3 target) {
  const int x = source.x * sizeof(T), to_x = target.x * sizeof(T);
  switch (shape) {
    case kRow: return surf1Dwrite(surf1Dread<T>(from, x, kMode), to, to_x, kMode);
    case kPlane: return surf2Dwrite(surf2Dread<T>(from, x, source.y, kMode), to, to_x, target.y, kMode);
    case kVolume:
      return surf3Dwrite(surf3Dread<T>(from, x, source.y, source.z, kMode), to, to_x, target.y, target.z, kMode);
    case kRows: return surf1DLayeredwrite(surf1DLayeredread<T>(from, x, source.z, kMode), to, to_x, target.z, kMode);
    default:
      const T value = surf2DLayeredread<T>(from, x, source.y, source.z, kMode);
      surf2DLayeredwrite(value, to, to_x, target.y, target.z, kMode);
  }
}

// Reads from a cell further on. Only one thread writes past the edge, as clamped writes of several would race.
template <class T, cudaSurfaceBoundaryMode kMode>
__global__ void shift(cudaSurfaceObject_t from, cudaSurfaceObject_t to, Shape shape) {
  int3 target = make_int3(threadIdx.x, threadIdx.y, threadIdx.z), source = target;
  if (kMode != cudaBoundaryModeTrap) {
    source = make_int3(3 * target.x - 2, 2 * target.y - 1, 3 * target.z - 1);
    if (target.x + target.y + target.z == 0) target = make_int3(1000, -3, 0);
  }
  through_surfaces<T, kMode>(from, to, shape, source, target);
}

uint32_t next() {
  static uint32_t count = 0;
  return scramble(++count);
}

template <class T>
T* uploaded(const std::vector<T>& values) {
  T* device = nullptr;
  must(cudaMalloc(&device, values.size() * sizeof(T)));
  must(cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

float coordinate(size_t size, bool normalised) {
  const float odd[] = {-0.0f, 1e-40f, -1e-40f, -1e-30f, 1, -1, 3e9f, -1e30f, 65536.25f, INFINITY, -INFINITY, NAN};
  if (next() % 16 == 0) return odd[next() % 12];
  const int steps = next() % 4 ? 512 : 1, span = std::max<int>(size, 1) * steps;
  const int step = next() % 4 ? next() % span : static_cast<int>(next() % (5 * span)) - 2 * span;
  float value = static_cast<float>(step) / (normalised ? span : steps);
  for (int nudges = next() % 4, up = next() % 2; nudges > 0; --nudges) value = std::nextafter(value, up ? 1e9f : -1e9f);
  return value;
}

// Floats within a few powers of two of each other or, if `odd`, many that are tiny, huge or no number.
uint32_t channel(cudaChannelFormatDesc format, bool odd) {
  if (format.f != cudaChannelFormatKindFloat) return next() % 8 ? next() : (1u << (format.x - 1)) - next() % 2;
  const int fraction = format.x == 16 ? 10 : 23, bias = format.x == 16 ? 15 : 127;
  const int exponents[] = {0, 0, 0, 1, 1, 2, 3, bias, 2 * bias, 2 * bias + 1};
  const uint32_t exponent = odd ? exponents[next() % 10] : bias - 9 + next() % 18;
  const uint32_t sign = next() % 2 << (format.x - 1);
  return sign | exponent << fraction | (odd && next() % 2 ? 0 : next() % (1u << fraction));
}

struct Image {
  cudaResourceDesc resource{};
  cudaMemcpy3DParms copy{};
  size_t bytes = 0;
};

Image image_of(Shape shape, cudaChannelFormatDesc format, bool odd = false, cudaExtent extent = {}) {
  if (extent.width == 0) extent = kExtents[shape];
  const size_t rows = std::max<size_t>(extent.height, 1), slices = std::max<size_t>(extent.depth, 1);
  const size_t row = extent.width * (format.x + format.y + format.z + format.w) / 8;
  const size_t pitch = shape == kPitched ? (row + 95) / 32 * 32 : row;
  std::vector<char> bytes(pitch * rows * slices);
  for (size_t at = 0; at < bytes.size(); at += format.x / 8) {
    const uint32_t bits = channel(format, odd);
    std::memcpy(&bytes[at], &bits, format.x / 8);
  }
  char* const memory = uploaded(bytes);
  Image image{{}, {}, bytes.size()};
  if (shape == kLinear) {
    image.resource.resType = cudaResourceTypeLinear;
    image.resource.res.linear = {memory, format, row};
  } else if (shape == kPitched) {
    image.resource.resType = cudaResourceTypePitch2D;
    image.resource.res.pitch2D = {memory, format, extent.width, rows, pitch};
  } else {
    cudaArray_t& array = image.resource.res.array.array;
    const unsigned flags = (shape == kGather       ? cudaArrayTextureGather
                            : extent.depth > 16384 ? 0
                                                   : cudaArraySurfaceLoadStore) |
                           (shape == kRows || shape == kPlanes ? cudaArrayLayered : 0);
    must(cudaMalloc3DArray(&array, &format, extent, flags));
    image.copy = {nullptr, {}, {memory, row, extent.width, rows}, array,
                  {},      {}, {extent.width, rows, slices},      cudaMemcpyDefault};
    must(cudaMemcpy3D(&image.copy));
  }
  return image;
}

// The axes take modes one after another, from `mode`.
cudaTextureObject_t texture_of(const Image& image, int mode, bool filtered, bool normalised, bool scaled = false) {
  cudaTextureDesc sampling{};
  for (int axis = 0; axis < 3; ++axis) sampling.addressMode[axis] = cudaTextureAddressMode((mode + axis) % 4);
  sampling.filterMode = filtered ? cudaFilterModeLinear : cudaFilterModePoint;
  sampling.readMode = scaled ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  sampling.normalizedCoords = normalised;
  for (float& part : sampling.borderColor) part = static_cast<int>(next() % 2400 - 1200) / 999.0f;
  cudaTextureObject_t texture = 0;
  must(cudaCreateTextureObject(&texture, &image.resource, &sampling, nullptr));
  return texture;
}

void sample(const char* label, int variant, Shape shape, cudaTextureObject_t texture, bool normalised,
            cudaExtent extent = {}) {
  static uint4* const out = uploaded(std::vector<uint4>(kThreads));
  if (extent.width == 0) extent = kExtents[shape];
  std::vector<Point> points(kThreads);
  for (Point& point : points) {
    point = {coordinate(extent.width, normalised), coordinate(extent.height, normalised),
             coordinate(extent.depth, normalised), static_cast<int>(next() % 6) - 1};
  }
  fetch<<<1, kThreads>>>(texture, shape, uploaded(points), out);
  finish(label, variant, out, kThreads * sizeof(uint4));
  must(cudaDestroyTextureObject(texture));
}

void addressing() {
  for (const Shape shape : {kRow, kPlane, kVolume, kRows, kPlanes, kPitched, kGather}) {
    const Image image = image_of(shape, cudaCreateChannelDesc<float2>());
    for (int variant = 0; variant < 12; ++variant) {
      const bool filtered = variant % 2, normalised = variant < 8;
      const int mode = normalised ? variant / 2 : variant / 2 % 2 * 3;
      sample(kNames[shape], variant, shape, texture_of(image, mode, filtered, normalised), normalised);
    }
  }
}

void formats() {
  const cudaChannelFormatDesc all[] = {
      cudaCreateChannelDesc<uchar4>(), cudaCreateChannelDesc<char4>(),  cudaCreateChannelDesc<ushort2>(),
      cudaCreateChannelDesc<short4>(), cudaCreateChannelDesc<uchar1>(), cudaCreateChannelDesc<int2>(),
      cudaCreateChannelDesc<float4>(), cudaCreateChannelDescHalf4(),
  };
  int variant = 0;
  for (const cudaChannelFormatDesc& format : all) {
    const bool floats = format.f == cudaChannelFormatKindFloat, scales = !floats && format.x < 32;
    sample("format", variant++, kLinear, texture_of(image_of(kLinear, format, true), 0, false, false, scales), false);
    sample("format", variant++, kPlane, texture_of(image_of(kPlane, format, true), 3, false, false), false);
    if (!floats && !scales) continue;
    for (const Shape shape : {kPlane, kVolume}) {
      for (int odd = 0; odd <= floats; ++odd) {
        sample("format", variant++, shape, texture_of(image_of(shape, format, odd), 3, true, true, scales), true);
      }
    }
  }
}

// A larger texture keeps more bits of a normalised coordinate. These lie on both sides of each step.
void sizes() {
  const cudaExtent all[] = {{8191, 3, 0}, {3, 8193, 0}, {65535, 3, 0}, {65537, 3, 0}, {5, 3, 2049},
                            {5, 3, 3001}, {9001, 3, 3}, {5, 3, 16383}, {5, 3, 16385}};
  int variant = 0;
  for (const cudaExtent extent : all) {
    const Shape shape = extent.depth ? kVolume : kPlane;
    const Image image = image_of(shape, cudaCreateChannelDesc<float>(), false, extent);
    sample("size", variant++, shape, texture_of(image, 0, true, true), true, extent);
  }
}

template <class T, cudaSurfaceBoundaryMode kMode>
void shifted(const char* label, Shape shape) {
  const Image from = image_of(shape, cudaCreateChannelDesc<int>()), to = image_of(shape, cudaCreateChannelDesc<int>());
  cudaSurfaceObject_t source = 0, target = 0;
  must(cudaCreateSurfaceObject(&source, &from.resource));
  must(cudaCreateSurfaceObject(&target, &to.resource));
  const cudaExtent extent = to.copy.extent;
  const dim3 block(std::min<size_t>(extent.width * 4 / sizeof(T) - 1, 40), extent.height, extent.depth);
  shift<T, kMode><<<1, block>>>(source, target, shape);
  cudaMemcpy3DParms back = to.copy;
  std::swap(back.srcArray, back.dstArray);
  std::swap(back.srcPtr, back.dstPtr);
  must(cudaMemcpy3D(&back));
  finish(label, shape, back.dstPtr.ptr, to.bytes);
}

int main() {
  addressing();
  formats();
  const std::vector<cudaTextureObject_t> one{
      texture_of(image_of(kPlane, cudaCreateChannelDesc<float>()), 1, true, false)};
  float* const out = uploaded(std::vector<float>(kThreads));
  for (const int steps : {3, 23}) {
    blend<<<1, kThreads>>>(uploaded(one), out, steps);
    finish("blend", steps, out, kThreads * sizeof(float));
  }
  for (const Shape shape : {kRow, kPlane, kVolume, kRows, kPlanes}) {
    shifted<int, cudaBoundaryModeTrap>("surface-trap", shape);
    shifted<short, cudaBoundaryModeZero>("surface-zero", shape);
    shifted<int2, cudaBoundaryModeClamp>("surface-clamp", shape);
  }
  shifted<uchar4, cudaBoundaryModeZero>("surface-bytes", kPlane);
  shifted<char, cudaBoundaryModeClamp>("surface-byte", kPlane);
  shifted<float4, cudaBoundaryModeClamp>("surface-wide", kPlane);
  sizes();
}
