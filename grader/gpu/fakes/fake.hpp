#pragma once

#include <cstdlib>

/// Stand-ins for NVIDIA's libraries, which tests make misbehave: `FAKE_cuInit=100` in the environment is what cuInit
/// then returns. They are read at each call.
namespace warplab::gpu::fakes {

inline int setting(const char* variable, int otherwise = 0) {
  const char* const value = std::getenv(variable);
  return value == nullptr ? otherwise : std::atoi(value);
}

}  // namespace warplab::gpu::fakes
