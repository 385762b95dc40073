#pragma once

#include <string_view>
#include <vector>

#include "grader/toolchain/source.hpp"

namespace warplab::toolchain {

/// Why nvcc refused a file: its first error, and what to do where nvcc's words would not tell a student. That covers
/// text pasted from a document, headers that are out of reach, and what newer releases of CUDA have removed. `files`
/// are the user's, the main file first.
Problem explain_compile_errors(std::string_view nvcc_output, const std::vector<SourceFile>& files, bool confined);

}  // namespace warplab::toolchain
