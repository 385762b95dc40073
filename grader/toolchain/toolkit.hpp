#pragma once

#include <string>
#include <string_view>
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
  fs::path host_compiler;
  /// What the two compilers must be able to read: the `toolkit` of sandbox/confinement.hpp.
  std::vector<fs::path> directories;
  int major = 0;
  int minor = 0;
  /// "13.0.88".
  std::string version;
  /// Changes when either compiler does.
  std::string fingerprint;
};

/// $WARPLAB_NVCC if set. Otherwise the first supported nvcc among: the one installed with warplab, $CUDA_HOME,
/// $CUDA_PATH, PATH, /usr/local/cuda. The host compiler is $WARPLAB_CXX, or a g++ on PATH that this nvcc accepts.
/// Throws an Error that says what was found and what to install. Looked up once.
const Toolkit& toolkit();

/// Whether it can compile for a card, such as 120 for sm_120.
bool compiles_for(const Toolkit& kit, int architecture);

/// Lines of commands, for each kind of machine, that install a host compiler with its static libraries.
std::string ways_to_install_compiler(std::string_view debian_package);

/// The same search, made afresh.
Toolkit find_toolkit();

}  // namespace warplab::toolchain
