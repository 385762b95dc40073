#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/backend/backend.hpp"
#include "grader/backend/worker.hpp"
#include "grader/cards/card.hpp"
#include "grader/diagnosis/review.hpp"
#include "grader/project/plan.hpp"

namespace warplab::profiling {

/// What `warplab profile` found. Its launches are those that passed the filter and the launch limit.
struct Profile : record::Run {
  std::string file;  ///< As the user named it; the first, if there are several.
  std::vector<std::string> arguments;
  std::vector<toolchain::SourceFile> sources;  ///< The user's files, by the names that SourceLine::file has.
  backend::BackendChoice backend;
  std::vector<record::KernelInfo> kernels;  ///< All that the file defines, launched or not.
  uint64_t launches_run = 0;                ///< All that ran.
  std::vector<diagnosis::KernelReview> reviews;
  /// Whole sentences to show with the report: event times are not a GPU's, sampling, a crash, a failed copy.
  std::vector<std::string> notes;
  std::string unsupported;  ///< If not empty, what we lack and stopped the program at; the exit status is then 2.
  int exit_status = 0;      ///< The program's, or 128 plus the signal that ended it.
  device::Image image;      ///< Its PTX and machine code.
  /// How often each function of cuBLAS ran, which has no counts and no time.
  std::map<std::string, uint64_t> library_calls;
  std::vector<std::string> files;  ///< All that were compiled and linked, from `file` on.
};

struct ProfileOptions {
  std::vector<std::string> arguments;
  /// Which kernels to report; all if unset. The others still run.
  std::function<bool(const record::KernelInfo&)> wanted;
  uint64_t launch_skip = 0;            ///< Wanted launches to pass over first.
  uint64_t launch_count = UINT64_MAX;  ///< Wanted launches to report.
  bool stop_after_count = false;       ///< End the program once they are reported.
  uint64_t sampled_blocks = 0;         ///< See device::Launch.
  bool quick = false;                  ///< See device::Launch::scales.
  uint32_t threads = 1;
  bool read_counters = true;
  bool output_to_stderr = false;  ///< Keeps standard output free for a report.
  /// For a second run that only gathers detail: no input, no output, no writing of files.
  bool quiet = false;
  uint64_t work_limit = UINT64_MAX;       ///< For the whole run.
  std::chrono::milliseconds host_time{};  ///< Of a quiet run; zero is no limit.
  /// Told of each launch before it runs, with its number from 1.
  std::function<void(const record::KernelInfo& kernel, uint64_t number)> on_launch;
  device::OnProgress on_progress;
};

struct Request {
  project::Plan plan;
  backend::BackendRequest backend = backend::BackendRequest::automatic;
  std::optional<cards::Card> card;   ///< If one was named.
  std::vector<std::string> kernels;  ///< Patterns; all kernels if empty.
  ProfileOptions options;
  /// Told what is starting now, while the program is not running, and an empty text when that is over.
  std::function<void(const std::string&)> on_stage = [](const std::string&) {};
  std::function<void(const std::string&)> on_compiler_output = [](const std::string&) {};
};

/// Chooses the back end, builds the program and runs it. Throws Error if it does not build.
Profile profile(Request request);

}  // namespace warplab::profiling
