#include "grader/device/describe.hpp"

#include <algorithm>

#include "grader/ptx/module.hpp"

namespace warplab::device {

std::vector<Kernel> describe(const ptx::Module& module) {
  std::vector<Kernel> kernels;
  for (const ptx::Function& function : module.functions) {
    if (!function.is_kernel || !function.defined) continue;
    Kernel kernel{.name = function.name};
    if (const auto file = module.files.find(function.where.file); file != module.files.end()) {
      kernel.where = {file->second, function.where.line};
    }
    if (function.max_threads != 0) kernel.max_threads = std::min(kernel.max_threads, function.max_threads);
    const std::vector<uint32_t> offsets = ptx::parameter_offsets(function);
    for (size_t i = 0; i < function.parameters.size(); ++i) {
      kernel.parameters.push_back({offsets[i], static_cast<uint32_t>(function.variables[function.parameters[i]].size)});
    }
    kernels.push_back(std::move(kernel));
  }
  return kernels;
}

}  // namespace warplab::device
