#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/sandbox/process.hpp"
#include "grader/toolchain/compile.hpp"

namespace warplab::toolchain {

/// Runs a compiler or linker in `folder`, with a fixed environment. Given `limits` it is working on a submission, and
/// is confined to that folder. Throws an Error if it failed for want of disk space.
sandbox::Outcome run_tool(std::vector<std::string> arguments, const fs::path& folder,
                          const std::optional<CompileLimits>& limits);

/// The limit that made a run fail, if one did. Throws an Error if it was a lower limit of the machine's.
std::optional<Problem> limit_reached(const sandbox::Outcome& outcome, const CompileLimits& limits);

/// Whether a tool's message says that one of its steps was killed.
bool tells_of_a_signal(std::string_view message);

/// For a run that failed through no fault of its input. `tool` is "compiler" or "linker".
[[noreturn]] void throw_cut_short(std::string_view tool, const sandbox::Outcome& outcome);

/// The prerequisites in a Makefile rule that `-MD` wrote, but for the system's and the toolkit's own headers.
std::vector<fs::path> own_headers(const fs::path& rule_file, const fs::path& working_directory);

}  // namespace warplab::toolchain
