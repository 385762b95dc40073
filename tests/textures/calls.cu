// Makes right and wrong calls about arrays, textures and surfaces, and prints what comes back. calls.txt is what it
// printed on an H100 with NVIDIA's own runtime, version 13.0.
#include <cstdio>
#include <numeric>
#include <vector>

#define SHOW(...) show(#__VA_ARGS__, (__VA_ARGS__))

void show(const char* what, cudaError_t error) {
  std::printf("%s: %s\n", what, cudaGetErrorName(error));
  cudaGetLastError();
}

constexpr auto kFloat = cudaChannelFormatKindFloat;
constexpr auto kUnsigned = cudaChannelFormatKindUnsigned;
constexpr auto kSigned = cudaChannelFormatKindSigned;
constexpr cudaChannelFormatDesc kFloats{32, 0, 0, 0, kFloat}, kInts{32, 0, 0, 0, kSigned},
    kBytes{8, 0, 0, 0, kUnsigned};
constexpr auto kUp = cudaMemcpyHostToDevice, kDown = cudaMemcpyDeviceToHost, kWithin = cudaMemcpyDeviceToDevice;
constexpr unsigned kLayered = cudaArrayLayered, kSurface = cudaArraySurfaceLoadStore, kGather = cudaArrayTextureGather;

cudaArray_t array_of(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
  cudaArray_t array = nullptr;
  cudaMalloc3DArray(&array, &format, extent, flags);
  return array;
}

cudaError_t try_array(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
  cudaArray_t array = array_of(format, extent, flags);
  if (array == nullptr) return cudaGetLastError();
  cudaArrayGetInfo(&format, &extent, &flags, array);
  std::printf("  %d %d %d %d kind %d, %zu by %zu by %zu, flags %u\n", format.x, format.y, format.z, format.w, format.f,
              extent.width, extent.height, extent.depth, flags);
  return cudaFreeArray(array);
}

void allocations() {
  SHOW(try_array(kFloats, {5, 0, 0}));
  SHOW(try_array(kFloats, {5, 1, 0}));
  SHOW(try_array(kFloats, {5, 3, 2}, kSurface));
  SHOW(try_array(kFloats, {5, 0, 2}, kLayered));
  SHOW(try_array(kFloats, {5, 3, 0}, kGather));
  SHOW(try_array(cudaCreateChannelDesc<short2>(), {5, 3, 0}));
  SHOW(try_array(cudaCreateChannelDescHalf4(), {5, 3, 0}));
  SHOW(try_array(kFloats, {0, 0, 0}));
  SHOW(try_array(kFloats, {0, 3, 0}));
  SHOW(try_array(kFloats, {5, 0, 2}));
  SHOW(try_array(kFloats, {5, 3, 0}, kLayered));
  SHOW(try_array(kFloats, {5, 0, 0}, kGather));
  SHOW(try_array(kFloats, {5, 3, 2}, kGather));
  SHOW(try_array(kFloats, {5, 3, 2}, kGather | kLayered));
  SHOW(try_array(kFloats, {5, 3, 0}, 1 << 20));
  SHOW(try_array(kBytes, {131072, 0, 0}));
  SHOW(try_array(kBytes, {131073, 0, 0}));
  SHOW(try_array(kBytes, {131072, 1, 0}));
  SHOW(try_array(kBytes, {1, 65536, 0}));
  SHOW(try_array(kBytes, {1, 65537, 0}));
  SHOW(try_array(kBytes, {16384, 1, 1}));
  SHOW(try_array(kBytes, {16385, 1, 1}));
  SHOW(try_array(kBytes, {1, 1, 32768}));
  SHOW(try_array(kBytes, {1, 1, 32769}));
  SHOW(try_array(kBytes, {1, 1, 16385}, kSurface));
  SHOW(try_array(kBytes, {1, 1, 2048}, kLayered));
  SHOW(try_array(kBytes, {1, 1, 2049}, kLayered));
  SHOW(try_array(kBytes, {32769, 1, 1}, kLayered));
  SHOW(try_array(kBytes, {32769, 0, 0}, kSurface));
  SHOW(try_array(kBytes, {32769, 1, 0}, kGather));
  SHOW(try_array({32, 32, 32, 0, kFloat}, {5, 3, 0}));
  SHOW(try_array({8, 0, 0, 0, kFloat}, {5, 3, 0}));
  SHOW(try_array({64, 0, 0, 0, kFloat}, {5, 3, 0}));
  SHOW(try_array({8, 16, 0, 0, kSigned}, {5, 3, 0}));
  SHOW(try_array({8, 0, 8, 0, kSigned}, {5, 3, 0}));
  SHOW(try_array(cudaCreateChannelDesc<double>(), {5, 3, 0}));
  cudaArray_t array = nullptr;
  cudaChannelFormatDesc format;
  SHOW(cudaMallocArray(nullptr, &kFloats, 4));
  SHOW(cudaMallocArray(&array, nullptr, 4));
  SHOW(cudaMallocArray(&array, &kFloats, 0));
  SHOW(cudaMallocArray(&array, &kFloats, 4, 4, kLayered));
  SHOW(cudaFreeArray(nullptr));
  SHOW(cudaGetChannelDesc(&format, nullptr));
  SHOW(cudaArrayGetInfo(&format, nullptr, nullptr, nullptr));
}

void print(const std::vector<int>& values) {
  for (const int value : values) std::printf(" %d", value);
  std::printf("\n");
}

void print(cudaArray_t array, cudaExtent extent) {
  std::vector<int> values(extent.width * extent.height * extent.depth);
  const cudaPitchedPtr to{values.data(), extent.width * 4, extent.width, extent.height};
  const cudaMemcpy3DParms copy{array, {}, {}, nullptr, {}, to, extent, kDown};
  cudaMemcpy3D(&copy);
  print(values);
}

cudaError_t copy_3d(cudaMemcpy3DParms copy) { return cudaMemcpy3D(&copy); }

void copies() {
  std::vector<int> values(64), back(12, -1);
  std::iota(values.begin(), values.end(), 1);
  int *host = values.data(), *device = nullptr;
  cudaMalloc(&device, 256);
  cudaMemcpy(device, host, 256, kUp);
  cudaArray_t flat = array_of(kInts, {4, 3, 0}), other = array_of(kInts, {3, 4, 0}), row = array_of(kInts, {6, 0, 0});
  SHOW(cudaMemcpy2DToArray(flat, 0, 0, host, 20, 16, 3, kUp));
  SHOW(cudaMemcpy2DToArray(flat, 4, 1, device + 40, 8, 8, 2, kWithin));
  SHOW(cudaMemcpy2DToArrayAsync(flat, 12, 0, host + 60, 4, 4, 1, cudaMemcpyDefault));
  print(flat, {4, 3, 1});
  SHOW(cudaMemcpy2DFromArray(back.data(), 12, flat, 8, 1, 8, 2, kDown));
  print(back);
  SHOW(cudaMemcpy2DToArray(row, 0, 0, host, 24, 24, 1, kUp));
  SHOW(cudaMemcpy2DToArray(row, 0, 0, host + 10, 0, 8, 1, kUp));
  SHOW(cudaMemcpy2DToArray(row, 0, 0, host, 24, 24, 0, kUp));
  print(row, {6, 1, 1});
  SHOW(cudaMemcpyToArray(other, 0, 0, host, 48, kUp));
  SHOW(cudaMemcpyToArray(other, 8, 0, host + 20, 24, kUp));
  print(other, {3, 4, 1});
  SHOW(cudaMemcpyFromArray(back.data(), other, 4, 1, 28, kDown));
  print(back);
  SHOW(cudaMemcpy2DArrayToArray(other, 4, 2, flat, 0, 1, 8, 2));
  print(other, {3, 4, 1});
  SHOW(cudaMemcpyArrayToArray(other, 4, 0, flat, 8, 0, 32));
  print(other, {3, 4, 1});

  SHOW(cudaMemcpy2DToArray(flat, 0, 0, host, 20, 20, 3, kUp));
  SHOW(cudaMemcpy2DToArray(flat, 0, 1, host, 16, 16, 3, kUp));
  SHOW(cudaMemcpy2DToArray(flat, 0, 0, host, 4, 16, 3, kUp));
  SHOW(cudaMemcpy2DToArray(flat, 2, 0, host, 16, 4, 1, kUp));
  SHOW(cudaMemcpy2DToArray(flat, 0, 0, host, 16, 6, 1, kUp));
  SHOW(cudaMemcpy2DToArray(flat, 0, 0, host, 16, 16, 3, kDown));
  SHOW(cudaMemcpy2DToArray(flat, 0, 0, host, 16, 16, 3, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, host, 16, 16, 3, kUp));
  SHOW(cudaMemcpy2DFromArray(back.data(), 16, flat, 0, 0, 16, 3, kUp));
  SHOW(cudaMemcpy2DArrayToArray(other, 0, 0, flat, 0, 0, 4, 1, kUp));
  SHOW(cudaMemcpyToArray(other, 0, 0, host, 52, kUp));

  cudaArray_t cube = array_of(kInts, {3, 2, 2}), layers = array_of(kInts, {3, 0, 2}, kLayered);
  cudaArray_t bytes = array_of(kBytes, {12, 2, 2});
  const cudaPitchedPtr from{host, 16, 4, 3}, from_device{device, 16, 4, 3};
  SHOW(copy_3d({nullptr, {0, 1, 1}, from, cube, {}, {}, {3, 2, 2}, kUp}));
  print(cube, {3, 2, 2});
  SHOW(copy_3d({nullptr, {4, 0, 0}, {host, 64, 16, 2}, cube, {}, {}, {3, 2, 1}, kUp}));
  print(cube, {3, 2, 2});
  SHOW(copy_3d({cube, {}, {}, nullptr, {4, 0, 0}, {back.data(), 48, 12, 1}, {3, 1, 1}, kDown}));
  print(back);
  SHOW(copy_3d({nullptr, {4, 1, 1}, from, cube, {}, {}, {3, 2, 2}, kUp}));
  SHOW(copy_3d({nullptr, {0, 2, 0}, from, cube, {}, {}, {3, 2, 2}, kUp}));
  SHOW(copy_3d({nullptr, {}, {host, 12, 3, 0}, cube, {}, {}, {3, 2, 1}, kUp}));
  SHOW(copy_3d({nullptr, {}, {host, 0, 0, 0}, cube, {}, {}, {3, 1, 1}, kUp}));
  SHOW(copy_3d({nullptr, {}, from, flat, {}, {}, {3, 2, 0}, kUp}));
  print(flat, {4, 3, 1});
  SHOW(copy_3d({nullptr, {}, from_device, cube, {1, 1, 1}, {}, {2, 1, 1}, kWithin}));
  print(cube, {3, 2, 2});
  SHOW(copy_3d({cube, {0, 1, 0}, {}, layers, {}, {}, {3, 1, 2}, kWithin}));
  print(layers, {3, 1, 2});
  SHOW(cudaMemcpy2DToArray(cube, 0, 0, host + 50, 12, 12, 1, kUp));
  print(cube, {3, 2, 2});
  SHOW(copy_3d({nullptr, {}, from, layers, {}, {}, {3, 0, 2}, kUp}));
  SHOW(copy_3d({nullptr, {}, from, cube, {}, {}, {12, 2, 2}, kUp}));
  SHOW(copy_3d({nullptr, {}, from, cube, {}, {}, {3, 2, 3}, kUp}));
  SHOW(copy_3d({nullptr, {}, {host, 4, 1, 2}, cube, {}, {}, {3, 2, 2}, kUp}));
  SHOW(copy_3d({nullptr, {}, {host, 12, 3, 1}, cube, {}, {}, {3, 2, 2}, kUp}));
  SHOW(copy_3d({cube, {}, from, layers, {}, {}, {1, 1, 1}, kWithin}));
  SHOW(copy_3d({nullptr, {}, {}, cube, {}, {}, {1, 1, 1}, kUp}));
  SHOW(copy_3d({nullptr, {}, from, cube, {}, {}, {1, 1, 1}, kDown}));
  SHOW(copy_3d({cube, {}, {}, bytes, {}, {}, {1, 1, 1}, kWithin}));
}

cudaResourceDesc over(cudaArray_t array) {
  cudaResourceDesc resource{cudaResourceTypeArray};
  resource.res.array.array = array;
  return resource;
}

cudaResourceDesc over(void* memory, cudaChannelFormatDesc format, size_t bytes) {
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {memory, format, bytes};
  return resource;
}

cudaResourceDesc over(void* memory, size_t width, size_t height, size_t pitch) {
  cudaResourceDesc resource{cudaResourceTypePitch2D};
  resource.res.pitch2D = {memory, kFloats, width, height, pitch};
  return resource;
}

cudaError_t try_texture(cudaResourceDesc resource, int filter = 0, int read = 0, int normalised = 0, int mode = 1) {
  cudaTextureDesc sampling{{cudaTextureAddressMode(mode)}, cudaTextureFilterMode(filter), cudaTextureReadMode(read)};
  sampling.normalizedCoords = normalised;
  cudaTextureObject_t texture = 0;
  if (const cudaError_t error = cudaCreateTextureObject(&texture, &resource, &sampling, nullptr)) return error;
  resource = {}, sampling = {};
  cudaGetTextureObjectResourceDesc(&resource, texture);
  cudaGetTextureObjectTextureDesc(&sampling, texture);
  std::printf("  type %d, filter %d, read %d, normalised %d, mode %d\n", resource.resType, sampling.filterMode,
              sampling.readMode, sampling.normalizedCoords, sampling.addressMode[0]);
  return cudaDestroyTextureObject(texture);
}

cudaError_t try_surface(cudaResourceDesc resource) {
  cudaSurfaceObject_t surface = 0;
  if (const cudaError_t error = cudaCreateSurfaceObject(&surface, &resource)) return error;
  if (const cudaError_t error = cudaGetSurfaceObjectResourceDesc(&resource, surface)) return error;
  return cudaDestroySurfaceObject(surface);
}

void objects() {
  char *memory = nullptr, *managed = nullptr;
  cudaMalloc(&memory, 1 << 20);
  cudaMallocManaged(&managed, 4096);
  cudaArray_t floats = array_of(kFloats, {4, 3, 0}), ints = array_of(kInts, {4, 3, 0}, kSurface);
  cudaArray_t bytes = array_of(kBytes, {4, 3, 0});
  SHOW(try_texture(over(floats), 1, 0, 1, 2));
  SHOW(try_texture(over(floats), 0, 0, 0, 0));
  SHOW(try_texture(over(floats), 0, 1));
  SHOW(try_texture(over(ints), 0, 1));
  SHOW(try_texture(over(ints), 1));
  SHOW(try_texture(over(bytes), 1));
  SHOW(try_texture(over(bytes), 1, 1));
  SHOW(try_texture(over(floats), 2));
  SHOW(try_texture(over(floats), 0, 0, 0, 4));
  SHOW(try_texture(over(nullptr)));
  SHOW(try_texture(over(memory, kFloats, 400)));
  SHOW(try_texture(over(memory, kFloats, 402)));
  SHOW(try_texture(over(memory, kFloats, 0)));
  SHOW(try_texture(over(memory, kFloats, 400), 1));
  SHOW(try_texture(over(memory, kInts, 400), 1));
  SHOW(try_texture(over(memory, kFloats, 400), 0, 0, 1));
  SHOW(try_texture(over(memory + 4, kFloats, 400)));
  SHOW(try_texture(over(memory + 32, kFloats, 400)));
  SHOW(try_texture(over(memory + 256, kFloats, 400)));
  SHOW(try_texture(over(memory + 512, kFloats, 400)));
  SHOW(try_texture(over(memory, kFloats, 4 << 20)));
  SHOW(try_texture(over(memory, kFloats, size_t{8} << 30)));
  SHOW(try_texture(over(memory, {32, 32, 32, 0, kFloat}, 480)));
  SHOW(try_texture(over(memory, {}, 400)));
  SHOW(try_texture(over(managed, kFloats, 400)));
  SHOW(try_texture(over(nullptr, kFloats, 400)));
  SHOW(try_texture(over(memory, 5, 3, 32), 1, 0, 1));
  SHOW(try_texture(over(memory, 5, 3, 20)));
  SHOW(try_texture(over(memory, 9, 3, 32)));
  SHOW(try_texture(over(memory, 5, 65001, 32)));
  SHOW(try_texture(over(memory + 32, 5, 3, 32)));
  SHOW(try_texture(over(memory, 5, 4096, 512)));
  SHOW(try_texture({cudaResourceType(7)}));
  SHOW(try_surface(over(ints)));
  SHOW(try_surface(over(floats)));
  SHOW(try_surface(over(nullptr)));
  SHOW(try_surface(over(memory, kFloats, 400)));
  cudaTextureObject_t texture = 0;
  cudaResourceDesc resource = over(floats);
  const cudaTextureDesc plain{};
  SHOW(cudaCreateTextureObject(nullptr, &resource, &plain, nullptr));
  SHOW(cudaCreateTextureObject(&texture, nullptr, &plain, nullptr));
  SHOW(cudaCreateTextureObject(&texture, &resource, nullptr, nullptr));
  SHOW(cudaDestroyTextureObject(0));
  SHOW(cudaDestroySurfaceObject(0));
  SHOW(cudaCreateTextureObject(&texture, &resource, &plain, nullptr));
  SHOW(cudaFreeArray(floats));
  SHOW(cudaDestroyTextureObject(texture));
  SHOW(cudaDestroyTextureObject(texture));
  SHOW(cudaGetTextureObjectResourceDesc(&resource, texture));
}

void in_a_graph() {
  int* values = nullptr;
  cudaMallocHost(&values, 48);
  cudaArray_t flat = array_of(kInts, {3, 2, 0}), cube = array_of(kInts, {3, 2, 2});
  const cudaMemcpy3DParms fill{nullptr, {}, {values, 12, 3, 2}, cube, {}, {}, {3, 2, 2}, kUp};
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  SHOW(cudaMemcpy2DToArrayAsync(flat, 0, 0, values, 16, 12, 2, kUp, stream));
  SHOW(cudaMemcpy3DAsync(&fill, stream));
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&ready, graph, 0);
  std::iota(values, values + 12, 100);
  SHOW(cudaGraphLaunch(ready, stream));
  cudaStreamSynchronize(stream);
  print(flat, {3, 2, 1});
  print(cube, {3, 2, 2});
}

void limits() {
  cudaDeviceProp card;
  cudaGetDeviceProperties(&card, 0);
  print({card.maxTexture1D, card.maxTexture2D[0], card.maxTexture2D[1], card.maxTexture3D[0], card.maxTexture3D[1],
         card.maxTexture3D[2], card.maxTexture3DAlt[0], card.maxTexture3DAlt[1], card.maxTexture3DAlt[2]});
  print({card.maxTexture2DLinear[0], card.maxTexture2DLinear[1], card.maxTexture2DLinear[2], card.maxTexture2DGather[0],
         card.maxTexture2DGather[1], int(card.textureAlignment), int(card.texturePitchAlignment)});
  print({card.maxTexture1DLayered[0], card.maxTexture1DLayered[1], card.maxTexture2DLayered[0],
         card.maxTexture2DLayered[1], card.maxTexture2DLayered[2]});
  print({card.maxSurface1D, card.maxSurface2D[0], card.maxSurface2D[1], card.maxSurface3D[0], card.maxSurface3D[1],
         card.maxSurface3D[2], card.maxSurface1DLayered[0], card.maxSurface1DLayered[1], card.maxSurface2DLayered[0],
         card.maxSurface2DLayered[1], card.maxSurface2DLayered[2], int(card.surfaceAlignment)});
  size_t widest = 0;
  SHOW(cudaDeviceGetTexture1DLinearMaxWidth(&widest, &kFloats, 0));
  print({int(widest)});
}

int main() {
  std::setbuf(stdout, nullptr);
  limits();
  allocations();
  copies();
  objects();
  in_a_graph();
}
