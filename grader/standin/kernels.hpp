#pragma once

#include "grader/standin/list.hpp"

namespace warplab::standin {

/// A launch that holds its own arguments, so that it can be made again.
struct PackedLaunch {
  const void* function = nullptr;
  dim3 grid, block;
  size_t shared_bytes = 0;
  bool cooperative = false;
  List<char> arguments;
};

/// Copies what `arguments` point to. False if the launch's function is no kernel, or needs some and there are none.
bool pack_arguments(PackedLaunch& launch, void** arguments);
/// The reverse.
List<void*> point_to_arguments(const PackedLaunch& launch);

bool is_kernel(const void* function);
/// Mangled. The function must be a kernel.
const char* name_of_kernel(const void* function);
cudaError_t send_launch(const PackedLaunch& launch, cudaStream_t stream);

}  // namespace warplab::standin
