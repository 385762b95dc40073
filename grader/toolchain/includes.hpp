#pragma once

#include <string>
#include <vector>

#include "grader/toolchain/compile.hpp"

/// Which headers a file really read, from the preprocessor's output: comments, macros and `#if 0` cannot mislead it.
namespace warplab::toolchain {

/// The lines of preprocessed code that mark the start of a header, or the return from one.
std::string line_markers(const std::string& preprocessed);

/// The headers that those markers show `files` to have brought in, each once. What nvcc includes by itself is left out.
std::vector<Include> includes_in(const std::string& markers, const std::vector<SourceFile>& files);

}  // namespace warplab::toolchain
