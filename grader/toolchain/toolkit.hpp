#pragma once

#include <string>
#include <vector>

#include "common/files.hpp"

namespace warplab::toolchain {

/// An installation of nvcc, and the host compiler to use with it.
struct Toolkit {
  fs::path nvcc;
  /// The folder above nvcc's bin/.
  fs::path root;
  /// Holds cuda_runtime.h.
  fs::path include;
  /// Folders that may hold libcupti, for the GPU worker to try.
  std::vector<fs::path> library_directories;
  fs::path host_compiler;
  int major = 0;
  int minor = 0;
  /// "13.0.88".
  std::string version;
  /// Changes when either compiler does.
  std::string fingerprint;
};

/// $WARPLAB_NVCC if set. Otherwise the first supported nvcc among: the one installed with warplab, $CUDA_HOME,
/// $CUDA_PATH, PATH, /usr/local/cuda. Throws an Error that says what was found and what to install. Looked up once.
const Toolkit& toolkit();

}  // namespace warplab::toolchain
