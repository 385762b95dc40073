#pragma once

#include <string>
#include <vector>

#include "grader/project/nvcc_flags.hpp"

namespace warplab::project {

/// One file to compile.
struct File {
  fs::path path;
  NvccFlags flags;     ///< With its language set.
  std::string target;  ///< The program or library that it belongs to in a compile_commands.json.
};

/// What goes into a program.
struct Plan {
  /// Never empty. Reports name the others from the folder of the first.
  std::vector<File> files;
  /// Files of the project's libraries. One is compiled and linked only if the program needs what it defines.
  std::vector<File> spares;
  std::vector<fs::path> objects;    ///< Compiled already.
  std::vector<std::string> link;    ///< For the host compiler, besides what each file's flags ask for.
  std::optional<int> architecture;  ///< The newest that the flags name.
  std::vector<std::string> notes;   ///< For the report.
};

/// `inputs` are source files, or one compile_commands.json or its folder, of which `targets` choose a part. `flags` are
/// the user's own, and apply to every file.
Plan make_plan(const std::vector<std::string>& inputs, const std::vector<std::string>& targets, const NvccFlags& flags);

/// By its ending, as nvcc has it. Empty for a file that is not C, C++ or CUDA.
std::optional<toolchain::Language> language_of(const fs::path& file);

}  // namespace warplab::project
