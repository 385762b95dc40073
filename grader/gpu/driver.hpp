#pragma once

#include <cuda.h>

#include <string>
#include <string_view>

#include "grader/device/launch.hpp"
#include "grader/gpu/library.hpp"

namespace warplab::gpu {

/// The CUDA driver's API. Constructing it throws Unavailable if there is no driver.
struct Driver {
  Library library = open();

  WARPLAB_IMPORT(cuInit);
  WARPLAB_IMPORT(cuDriverGetVersion);
  WARPLAB_IMPORT(cuGetErrorString);
  WARPLAB_IMPORT(cuDeviceGetCount);
  WARPLAB_IMPORT(cuDeviceGet);
  WARPLAB_IMPORT(cuDeviceGetName);
  WARPLAB_IMPORT(cuDeviceGetUuid);
  WARPLAB_IMPORT(cuDeviceGetAttribute);
  WARPLAB_IMPORT(cuDeviceTotalMem);
  WARPLAB_IMPORT(cuDevicePrimaryCtxRetain);
  WARPLAB_IMPORT(cuCtxSetCurrent);
  WARPLAB_IMPORT(cuCtxSynchronize);
  WARPLAB_IMPORT(cuModuleLoadData);
  WARPLAB_IMPORT(cuModuleUnload);
  WARPLAB_IMPORT(cuModuleGetFunction);
  WARPLAB_IMPORT(cuModuleGetGlobal);
  WARPLAB_IMPORT(cuFuncSetAttribute);
  WARPLAB_IMPORT(cuLaunchKernel);
  WARPLAB_IMPORT(cuLaunchCooperativeKernel);
  WARPLAB_IMPORT(cuMemAlloc);
  WARPLAB_IMPORT(cuMemFree);
  WARPLAB_IMPORT(cuMemHostRegister);
  WARPLAB_IMPORT(cuMemHostUnregister);
  WARPLAB_IMPORT(cuMemcpy);
  WARPLAB_IMPORT(cuMemcpyAsync);
  WARPLAB_IMPORT(cuMemsetD8);
  WARPLAB_IMPORT(cuEventCreate);
  WARPLAB_IMPORT(cuEventDestroy);
  WARPLAB_IMPORT(cuEventRecord);
  /// By its first name, which drivers before 12.8 have too.
  decltype(::cuEventElapsedTime)* elapsed_time = library.find<decltype(::cuEventElapsedTime)>("cuEventElapsedTime");

  /// "an illegal memory access was encountered (CUDA error 700)"
  std::string explain(CUresult result) const;
  /// Throws Error unless the call succeeded. `doing` follows "could not".
  void check(CUresult result, std::string_view doing) const;

 private:
  static Library open();
};

/// Code on the GPU.
class LoadedModule {
 public:
  /// `image` is a cubin, or PTX that ends with a zero.
  LoadedModule(const Driver& driver, const void* image);
  LoadedModule(const LoadedModule&) = delete;
  LoadedModule& operator=(const LoadedModule&) = delete;
  ~LoadedModule() { driver_.cuModuleUnload(module_); }

  CUmodule get() const { return module_; }
  CUfunction kernel(const std::string& name) const;

 private:
  Driver driver_;
  CUmodule module_ = nullptr;
};

/// Memory on the GPU, 256-byte aligned.
class DeviceBuffer {
 public:
  /// The address is 0 if the card is full.
  DeviceBuffer(const Driver& driver, uint64_t size);
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;
  ~DeviceBuffer();

  device::Address address() const { return address_; }

 private:
  const Driver& driver_;
  CUdeviceptr address_ = 0;
};

}  // namespace warplab::gpu
