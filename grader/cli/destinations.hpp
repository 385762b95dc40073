#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "grader/cli/command.hpp"

/// Where --json, --html and their like send a report: a file, or "-" for standard output.
namespace warplab::cli {

/// Whether `--format gcc` was given. Its findings then have standard output to themselves.
bool for_editor(const Arguments& arguments);

/// Throws Error if one of `options` names a folder, source code, the command's `input`, or the same place as another.
/// Call it before any work is done, and before `check LAB --json mine.cu` can overwrite somebody's evening.
void refuse_bad_destinations(const Arguments& arguments, const std::vector<std::string>& options,
                             const std::filesystem::path& input);

/// Whether one of `options` takes standard output, which must then carry nothing else.
bool takes_standard_output(const Arguments& arguments, const std::vector<std::string>& options);

/// Throws Error if it cannot be written. A reader that has closed its pipe, as `head` does, is no failure.
void write_report(const std::string& destination, std::string_view report);

}  // namespace warplab::cli
