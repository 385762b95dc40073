#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/files.hpp"

namespace warplab::toolchain {

/// The most that a source file and its helper headers may hold together.
inline constexpr size_t max_source_bytes = 1 << 20;

struct SourceFile {
  /// What the compiler calls it, and so its name in the PTX's `.file` lines: "transpose.cu", "util/tile.cuh".
  std::string name;
  /// The path to show: as the user gave it, made printable.
  std::string path;
  /// UTF-8 with "\n" line ends, however it was saved. Not made printable.
  std::string text;
};

/// A cause, in a student's words, and what to do about it.
struct Problem {
  std::string message;
  /// In the main file; 0 if there is none.
  int line = 0;
  /// All that is wrong is a feature that warplab leaves out, so there is no grade.
  bool unsupported = false;
};

struct Source {
  SourceFile main;
  /// The headers in or below the file's folder that it includes, directly or not.
  std::vector<SourceFile> helpers;
  /// The folder that holds the file.
  fs::path directory;
  /// SHA-256 of the texts: the same however the files were saved, and whatever the main file is called.
  std::string hash;
  /// Why this is not worth compiling: it is empty, too large, a PDF. The student's mistake, so not an exception.
  std::optional<Problem> problem;
};

/// Throws an Error if there is no such file or it cannot be read.
Source read_source(const fs::path& file);

/// Whether a file with this name may come with a submission, to be included by it.
bool is_header(const fs::path& name);

}  // namespace warplab::toolchain
