#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/toolchain/compile.hpp"

namespace warplab::project {

/// A compiler's options, sorted by what warplab does with them.
struct NvccFlags {
  std::vector<std::string> compile, link;
  std::optional<int> architecture;              ///< From -arch or -gencode: 80 for sm_80.
  std::optional<toolchain::Language> language;  ///< From -x.
  bool relocatable = false;                     ///< From -rdc or -dc.
  std::vector<std::string> notes;               ///< On those that were left out.
};

/// Turns each of nvcc's own options into `--nvcc=WORD`, so that a compile command can be pasted after `profile`.
std::vector<std::string> respell_nvcc_flags(std::vector<std::string> words);

/// The options that the user typed. Those that we do not know are passed on.
NvccFlags sort_nvcc_flags(const std::vector<std::string>& words);

/// The options of a build system's command for nvcc, gcc or clang, which ran in `directory`. Only those that change
/// what the program means are kept: the rest are about warnings, dependencies and output files.
NvccFlags sort_recorded_flags(const std::vector<std::string>& words, const fs::path& directory);

}  // namespace warplab::project
