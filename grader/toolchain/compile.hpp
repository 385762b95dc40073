#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grader/toolchain/source.hpp"
#include "grader/toolchain/toolkit.hpp"

// Everything here is cached by content, and may be called from several threads and processes at once. A path that is
// returned lies in the cache, and stays valid for at least an hour.
namespace warplab::toolchain {

struct CompileLimits {
  /// Processor time of each of nvcc's steps. A machine too busy to give that in ten times as long is an Error.
  std::chrono::seconds time{30};
  uint64_t memory_bytes = 4ULL << 30;
};

enum class Language : uint8_t { cuda, cpp, c };

struct CompileOptions {
  /// 90 for sm_90.
  int architecture = 90;
  /// A submission sees only its helpers, `headers` and the system's, and is compiled within `limits`. Otherwise the
  /// file is the user's own: it may include anything, and has no limits.
  bool confined = true;
  /// Further headers that it may include by name, such as the lab's. They win over a helper of the same name.
  std::vector<SourceFile> headers;
  /// For nvcc, one word each: "-DN=4", "-I../common". Relative include paths start from our working directory.
  std::vector<std::string> flags;
  CompileLimits limits;
  /// Whether to fill Compiled::includes.
  bool list_includes = false;
  /// Only CUDA gives a cubin and PTX.
  Language language = Language::cuda;
  /// As under nvcc's -rdc: the cubin is then for link_on_device.
  bool relocatable = false;
};

/// A header of the system's or the toolkit's that the preprocessor read.
struct Include {
  std::string header;  ///< As `#include <...>` names it: "thrust/scan.h".
  std::string file;    ///< The user's own file whose #include led to it, perhaps through other headers.
  int line = 0;
};

/// What `ptxas -v` reports.
struct KernelResources {
  /// Mangled, as in the PTX.
  std::string name;
  int registers = 0;
  /// Static shared memory.
  int shared_bytes = 0;
  int stack_bytes = 0;
  int spill_store_bytes = 0;
  int spill_load_bytes = 0;
  int barriers = 0;
};

struct Compiled {
  /// Set if it did not compile: the cause where we know it (pasted quotes, a limit), or else nvcc's first error.
  std::optional<Problem> problem;
  /// Errors and warnings as nvcc gave them, with the user's own paths, made printable.
  std::string messages;
  fs::path object;
  fs::path cubin;
  std::string ptx;
  std::vector<KernelResources> kernels;
  /// The user's own files that went in, the main file first. In the PTX these, and only these, have relative names.
  std::vector<SourceFile> files;
  /// The host functions that the object defines, demangled, for explaining a changed signature.
  std::vector<std::string> functions;
  bool from_cache = false;
  std::vector<Include> includes;
  /// All that the object defines for others, demangled.
  std::vector<std::string> symbols;
};

/// Compiles C++20 or C++17, with extended lambdas and relaxed constexpr. A source that has a `problem` comes straight
/// back with it. Throws an Error if the fault is not the source's: no compiler, a host compiler that nvcc refuses, an
/// architecture that it lacks, a full disk.
Compiled compile(const Source& source, const CompileOptions& options = {});

}  // namespace warplab::toolchain
