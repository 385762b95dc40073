#pragma once

#include <vector>

#include "grader/project/plan.hpp"

namespace warplab::project {

/// The C, C++ and CUDA files of a compile_commands.json, each once for each target that has it.
///
/// The format knows nothing of targets, but CMake and Meson keep each one's objects in a folder named after it. In any
/// other database, each file is a target of its own.
std::vector<File> read_database(const fs::path& file);

}  // namespace warplab::project
