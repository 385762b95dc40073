#include "grader/gpu/library.hpp"

#include <dlfcn.h>

#include "common/format.hpp"

namespace warplab::gpu {

Library::Library(const std::string& file, device::Obstacle if_unusable)
    : file_(file), if_unusable_(if_unusable), handle_(dlopen(file.c_str(), RTLD_NOW | RTLD_NODELETE)) {}

void* Library::symbol(const char* name) const {
  void* const address = dlsym(handle_, name);
  if (address == nullptr) {
    throw Unavailable(if_unusable_, warplab::format("{} is too old: it lacks {}", file_, name),
                      "warplab needs the driver and the CUPTI of CUDA 12.6 Update 2 or later.");
  }
  return address;
}

}  // namespace warplab::gpu
