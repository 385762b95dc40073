#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warplab::cli {

/// Turns each of nvcc's own options into `--nvcc=WORD`, so that a compile command can be pasted after `profile`.
std::vector<std::string> respell_nvcc_flags(std::vector<std::string> words);

struct NvccFlags {
  std::vector<std::string> compile, link;
  std::optional<int> architecture;  ///< From -arch or -gencode: 80 for sm_80.
  std::vector<std::string> notes;   ///< On those that were left out.
};

NvccFlags sort_nvcc_flags(const std::vector<std::string>& words);

}  // namespace warplab::cli
