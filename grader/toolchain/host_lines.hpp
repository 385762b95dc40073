#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "grader/toolchain/source.hpp"

namespace warplab::toolchain {

struct HostLine {
  std::string file;  ///< A SourceFile::name.
  int line = 0;
};

/// The first of these addresses in a program's host code that comes from one of the user's `files`. Only a program of
/// the user's own is compiled with the line table that this needs. The files' names start from `directory`.
std::optional<HostLine> first_own_line(const fs::path& program, std::span<const uint64_t> addresses,
                                       const std::vector<SourceFile>& files, const fs::path& directory = {});

}  // namespace warplab::toolchain
