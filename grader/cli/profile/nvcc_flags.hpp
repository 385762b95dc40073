#pragma once

#include <string>
#include <vector>
#include "grader/profiling/profile.hpp"

namespace warplab::cli {

/// Turns each of nvcc's own options into `--nvcc=WORD`, so that a compile command can be pasted after `profile`.
std::vector<std::string> respell_nvcc_flags(std::vector<std::string> words);

profiling::NvccFlags sort_nvcc_flags(const std::vector<std::string>& words);

}  // namespace warplab::cli
