#pragma once

#include <string>
#include <vector>

#include "grader/course/lab.hpp"

/// The settings that `init` writes for editors, from the models in editor/.
namespace warplab::cli::study {

/// For .vscode/tasks.json: tasks that run this copy of warplab on the open file.
std::string vscode_tasks();

/// For .clangd. Throws Error if there is no CUDA toolkit.
std::string clangd_settings(const std::vector<course::Lab>& labs);

}  // namespace warplab::cli::study
