#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/toolchain/compile.hpp"

namespace warplab::toolchain {

struct LinkOptions {
  /// Objects, then archives, to follow the compiled source: the lab's entry, layout::helper("libstandin.a").
  std::vector<fs::path> inputs;
  /// A submission is linked statically, by a confined linker, with `--wrap=main`: the program starts in an input's
  /// `__wrap_main`, and a left-over `main` is never called. Otherwise the link is an ordinary dynamic one.
  bool submission = true;
  /// For the host compiler, after the inputs: "-lm", "-Wl,--wrap=exit".
  std::vector<std::string> flags;
};

struct Linked {
  /// Set if it did not link.
  std::optional<Problem> problem;
  /// What nothing defines, demangled, each once: "cublasCreate_v2", "transpose(const int*, int*, int, int)", "main".
  std::vector<std::string> undefined;
  /// The linker's own words, made printable.
  std::string messages;
  fs::path executable;
  std::vector<std::string> repeated;  ///< What is defined more than once, as `undefined` is.
};

/// Cached like `compile`. Throws an Error if the fault is the machine's, such as a missing static C library.
Linked link(const Compiled& compiled, const LinkOptions& options);

}  // namespace warplab::toolchain
