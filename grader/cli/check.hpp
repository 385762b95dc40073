#pragma once

#include <filesystem>

#include "grader/cli/command.hpp"
#include "grader/course/catalog.hpp"
#include "grader/grading/result.hpp"

namespace warplab::cli {

/// The labs that --labs, the environment or the current folder point to.
course::Catalog catalog_for(const Arguments& arguments);

/// Relative to the current folder, if it is in or near it: a path to show.
std::filesystem::path from_here(const std::filesystem::path& path);

/// FILE, or else the student's file for the lab.
std::filesystem::path chosen_file(const course::Catalog& catalog, const course::Lab& lab, const Arguments& arguments);

/// How the commands that a report suggests must name this lab, file and run.
grading::Words words_for(const course::Lab& lab, const std::filesystem::path& file, const Arguments& arguments);

/// Grades a file, showing progress on standard error. Throws Error if there is no grade.
/// The command must have --backend and --device, and may have --seed, --case and --require-confinement.
grading::Result check_file(const course::Lab& lab, const std::filesystem::path& file, const Arguments& arguments);

}  // namespace warplab::cli
