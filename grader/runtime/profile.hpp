#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "grader/runtime/backend.hpp"
#include "grader/runtime/card.hpp"
#include "grader/runtime/launch_record.hpp"
#include "grader/runtime/program.hpp"

namespace warplab::runtime {

class Worker;

/// What `warplab profile` found.
struct Profile {
  std::string file;  ///< As the user named it.
  std::vector<std::string> arguments;
  std::vector<toolchain::SourceFile> sources;  ///< The user's files, by the names that SourceLine::file has.
  BackendChoice backend;
  Card card;
  std::vector<KernelInfo> kernels;  ///< All that the file defines, launched or not.
  Launches launches;                ///< Those that passed the filter and the launch limit.
  uint64_t launches_run = 0;        ///< All that ran.
  std::vector<InvalidLaunch> invalid_launches;
  /// Whole sentences to show with the report: event times are not a GPU's, sampling, a crash, a failed copy.
  std::vector<std::string> notes;
  std::string unsupported;  ///< If not empty, what we lack and stopped the program at; the exit status is then 2.
  int exit_status = 0;      ///< The program's, or 128 plus the signal that ended it.
};

struct ProfileOptions {
  std::vector<std::string> arguments;
  /// Which kernels to report; all if unset. The others still run.
  std::function<bool(const KernelInfo&)> wanted;
  uint64_t launch_skip = 0;            ///< Wanted launches to pass over first.
  uint64_t launch_count = UINT64_MAX;  ///< Wanted launches to report.
  bool stop_after_count = false;       ///< End the program once they are reported.
  uint64_t sampled_blocks = 0;         ///< See device::Launch.
  uint32_t threads = 1;
  bool read_counters = true;
  bool output_to_stderr = false;  ///< Keeps standard output free for a report.
  /// For a second run that only gathers detail: no input, no output, no writing of files.
  bool quiet = false;
  uint64_t work_limit = UINT64_MAX;       ///< For the whole run.
  std::chrono::milliseconds host_time{};  ///< Of a quiet run; zero is no limit.
  /// Told of each launch before it runs, with its number from 1.
  std::function<void(const KernelInfo& kernel, uint64_t number)> on_launch;
};

/// Runs the user's own program, unconfined, to its end. Leaves `file` and `backend` for the caller to fill in.
Profile run_profile(const Program& program, Worker& worker, const Card& card, const ProfileOptions& options);

}  // namespace warplab::runtime
