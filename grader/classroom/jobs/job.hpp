#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/files.hpp"
#include "grader/classroom/jobs/verdict.hpp"

namespace warplab::classroom {

/// How every submission of a class is checked.
struct Marking {
  fs::path program;  ///< The `warplab` to run.
  fs::path lab_folder;
  std::vector<std::string> options;  ///< For `check`.
  bool on_gpu = false;
  std::string secret;       ///< The course's private seed, if it has one.
  std::string fingerprint;  ///< Of all else that decides a grade: the lab, the back end, warplab and the compiler.
};

/// One `warplab check`, in a folder named for everything that decides its result. So work that is done is never done
/// again, and nothing stale is ever found.
///
///     KEY/source/...   result.json   result.html   result.txt   error.txt
struct Job {
  fs::path folder;
  std::string file;  ///< In source/.
  std::optional<uint64_t> seed;

  fs::path json() const { return folder / "result.json"; }
  fs::path html() const { return folder / "result.html"; }
  fs::path text() const { return folder / "result.txt"; }
  fs::path error() const { return folder / "error.txt"; }

  /// What it was laid out with.
  std::map<std::string, std::string> sources() const;
  /// Nothing unless the job has a whole result.
  std::optional<Verdict> verdict() const;
  /// Whether it has left a result or an error. Cheap enough to poll.
  bool ended() const;
};

/// Lays a job out under `store`, and forgets an earlier error, so that it is tried again. `sources` has `file`.
///
/// Each submission gets its own seed, a one-way function of the secret, so feedback can show it.
Job prepare_job(const fs::path& store, const Marking& marking, const std::string& file,
                const std::map<std::string, std::string>& sources);

/// Runs it in a process of its own, which leaves either a result or an error. `gpu` is as in CUDA_VISIBLE_DEVICES.
void run_job(const Job& job, const Marking& marking, const std::string& gpu = "");

}  // namespace warplab::classroom
