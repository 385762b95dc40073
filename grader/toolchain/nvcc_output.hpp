#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "grader/toolchain/compile.hpp"

namespace warplab::toolchain {

/// The figures of `ptxas -v`, in the order of its report.
std::vector<KernelResources> kernel_resources(std::string_view output);

/// Those of `nvlink -v`.
std::vector<KernelResources> linked_resources(std::string_view output, int architecture);

/// What is meant for people: without those figures, with each file under its own path, printable and of bounded size.
std::string messages_for_user(std::string_view output, const std::vector<SourceFile>& files);

struct Diagnostic {
  /// Empty, and the line 0, if it names no place.
  std::string file;
  int line = 0;
  std::string text;

  bool operator==(const Diagnostic&) const = default;
};

/// The errors among the messages, from any of nvcc's steps.
std::vector<Diagnostic> errors_in(std::string_view output);

}  // namespace warplab::toolchain
