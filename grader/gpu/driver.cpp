#include "grader/gpu/driver.hpp"

#include "common/format.hpp"

namespace warplab::gpu {

Library Driver::open() {
  Library library("libcuda.so.1", device::Obstacle::driver_failed);
  if (!library) {
    throw Unavailable(device::Obstacle::no_driver, "no NVIDIA driver is installed",
                      "None is needed: the emulator gives the same grade. In a container, pass the GPU in "
                      "(docker run --gpus all); on a cluster, ask for a GPU node.");
  }
  return library;
}

std::string Driver::explain(CUresult result) const {
  const char* text = nullptr;
  if (cuGetErrorString(result, &text) != CUDA_SUCCESS) text = "unknown error";
  return warplab::format("{} (CUDA error {})", text, static_cast<int>(result));
}

void Driver::check(CUresult result, std::string_view doing) const {
  if (result != CUDA_SUCCESS) throw Error(warplab::format("The GPU could not {}: {}.", doing, explain(result)));
}

LoadedModule::LoadedModule(const Driver& driver, const void* image) : driver_(driver) {
  driver.check(driver.cuModuleLoadData(&module_, image), "load the compiled code");
}

CUfunction LoadedModule::kernel(const std::string& name) const {
  CUfunction function = nullptr;
  driver_.check(driver_.cuModuleGetFunction(&function, module_, name.c_str()), "find the kernel " + name);
  return function;
}

DeviceBuffer::DeviceBuffer(const Driver& driver, uint64_t size) : driver_(driver) {
  const CUresult result = driver.cuMemAlloc(&address_, size);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    address_ = 0;
  } else {
    driver.check(result, "allocate memory");
  }
}

DeviceBuffer::~DeviceBuffer() {
  if (address_ != 0) driver_.cuMemFree(address_);
}

}  // namespace warplab::gpu
