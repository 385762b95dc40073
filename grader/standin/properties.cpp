// The calls that depend on the toolkit's version. This file is compiled on the user's machine, against their toolkit.
#include <cuda_runtime_api.h>
#include <string.h>

extern "C" cudaError_t warplab_device_name(char (&name)[256], size_t* total_bytes);

namespace {

int attribute(cudaDeviceAttr which) {
  int value = 0;
  cudaDeviceGetAttribute(&value, which, 0);
  return value;
}

void fill_limits(cudaDeviceProp& p) {
  p.sharedMemPerBlock = attribute(cudaDevAttrMaxSharedMemoryPerBlock);
  p.sharedMemPerBlockOptin = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  p.sharedMemPerMultiprocessor = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  p.reservedSharedMemPerBlock = attribute(cudaDevAttrReservedSharedMemoryPerBlock);
  p.regsPerBlock = attribute(cudaDevAttrMaxRegistersPerBlock);
  p.regsPerMultiprocessor = attribute(cudaDevAttrMaxRegistersPerMultiprocessor);
  p.warpSize = attribute(cudaDevAttrWarpSize);
  p.memPitch = attribute(cudaDevAttrMaxPitch);
  p.maxThreadsPerBlock = attribute(cudaDevAttrMaxThreadsPerBlock);
  p.maxThreadsPerMultiProcessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  p.maxBlocksPerMultiProcessor = attribute(cudaDevAttrMaxBlocksPerMultiprocessor);
  for (int axis = 0; axis < 3; ++axis) {
    p.maxThreadsDim[axis] = attribute(static_cast<cudaDeviceAttr>(cudaDevAttrMaxBlockDimX + axis));
    p.maxGridSize[axis] = attribute(static_cast<cudaDeviceAttr>(cudaDevAttrMaxGridDimX + axis));
  }
  p.totalConstMem = attribute(cudaDevAttrTotalConstantMemory);
}

/// CUDA numbers the attributes of a width, a height and a depth one after another.
template <int kSides>
void fill_sides(int (&sides)[kSides], cudaDeviceAttr first) {
  for (int side = 0; side < kSides; ++side) sides[side] = attribute(static_cast<cudaDeviceAttr>(first + side));
}

void fill_textures(cudaDeviceProp& p) {
  p.textureAlignment = attribute(cudaDevAttrTextureAlignment);
  p.texturePitchAlignment = attribute(cudaDevAttrTexturePitchAlignment);
  p.surfaceAlignment = attribute(cudaDevAttrSurfaceAlignment);
  p.maxTexture1D = attribute(cudaDevAttrMaxTexture1DWidth);
  p.maxSurface1D = attribute(cudaDevAttrMaxSurface1DWidth);
  fill_sides(p.maxTexture2D, cudaDevAttrMaxTexture2DWidth);
  fill_sides(p.maxTexture2DLinear, cudaDevAttrMaxTexture2DLinearWidth);
  fill_sides(p.maxTexture2DGather, cudaDevAttrMaxTexture2DGatherWidth);
  fill_sides(p.maxTexture3D, cudaDevAttrMaxTexture3DWidth);
  fill_sides(p.maxTexture3DAlt, cudaDevAttrMaxTexture3DWidthAlt);
  fill_sides(p.maxTexture1DLayered, cudaDevAttrMaxTexture1DLayeredWidth);
  fill_sides(p.maxTexture2DLayered, cudaDevAttrMaxTexture2DLayeredWidth);
  fill_sides(p.maxSurface2D, cudaDevAttrMaxSurface2DWidth);
  fill_sides(p.maxSurface3D, cudaDevAttrMaxSurface3DWidth);
  fill_sides(p.maxSurface1DLayered, cudaDevAttrMaxSurface1DLayeredWidth);
  fill_sides(p.maxSurface2DLayered, cudaDevAttrMaxSurface2DLayeredWidth);
}

void fill_features(cudaDeviceProp& p) {
  p.canMapHostMemory = attribute(cudaDevAttrCanMapHostMemory);
  p.concurrentKernels = attribute(cudaDevAttrConcurrentKernels);
  p.asyncEngineCount = attribute(cudaDevAttrAsyncEngineCount);
  p.unifiedAddressing = attribute(cudaDevAttrUnifiedAddressing);
  p.streamPrioritiesSupported = attribute(cudaDevAttrStreamPrioritiesSupported);
  p.globalL1CacheSupported = attribute(cudaDevAttrGlobalL1CacheSupported);
  p.localL1CacheSupported = attribute(cudaDevAttrLocalL1CacheSupported);
  p.managedMemory = attribute(cudaDevAttrManagedMemory);
  p.concurrentManagedAccess = attribute(cudaDevAttrConcurrentManagedAccess);
  p.computePreemptionSupported = attribute(cudaDevAttrComputePreemptionSupported);
  p.cooperativeLaunch = attribute(cudaDevAttrCooperativeLaunch);
  p.hostRegisterSupported = attribute(cudaDevAttrHostRegisterSupported);
  p.memoryPoolsSupported = attribute(cudaDevAttrMemoryPoolsSupported);
}

}  // namespace

// Before CUDA 13, the header renames this to cudaGetDeviceProperties_v2.
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  int major = 0;
  const cudaError_t error =
      cudaDeviceGetAttribute(properties ? &major : nullptr, cudaDevAttrComputeCapabilityMajor, device);
  if (error != cudaSuccess || properties == nullptr) return error;
  cudaDeviceProp& p = *properties;
  memset(&p, 0, sizeof(p));
  p.major = major;
  p.minor = attribute(cudaDevAttrComputeCapabilityMinor);
  p.multiProcessorCount = attribute(cudaDevAttrMultiProcessorCount);
  p.memoryBusWidth = attribute(cudaDevAttrGlobalMemoryBusWidth);
  p.l2CacheSize = attribute(cudaDevAttrL2CacheSize);
  p.persistingL2CacheMaxSize = attribute(cudaDevAttrMaxPersistingL2CacheSize);
  p.accessPolicyMaxWindowSize = attribute(cudaDevAttrMaxAccessPolicyWindowSize);
  fill_limits(p);
  fill_textures(p);
  fill_features(p);
#if CUDART_VERSION < 13000
  p.maxTexture1DLinear = attribute(cudaDevAttrMaxTexture1DLinearWidth);
  p.clockRate = attribute(cudaDevAttrClockRate);
  p.memoryClockRate = attribute(cudaDevAttrMemoryClockRate);
  p.deviceOverlap = attribute(cudaDevAttrGpuOverlap);
#endif
  return warplab_device_name(p.name, &p.totalGlobalMem);
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  if (version == nullptr) return cudaErrorInvalidValue;
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }
