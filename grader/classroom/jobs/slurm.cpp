#include "grader/classroom/jobs/slurm.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/hash.hpp"
#include "common/text.hpp"
#include "grader/sandbox/process.hpp"

namespace warplab::classroom {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kLongestPause = 30s;
constexpr auto kControllerPatience = 10min;

sandbox::Outcome slurm(const std::string& name, std::vector<std::string> arguments) {
  const auto program = find_on_path(name);
  if (!program) throw Error(warplab::format("--slurm needs Slurm's {} on the PATH; run it on a login node", name));
  arguments.insert(arguments.begin(), *program);
  std::vector<std::string> environment = sandbox::inherited_environment();
  // A user's default filters would hide our job from us.
  std::erase_if(environment, [](const std::string& entry) { return entry.starts_with("SQUEUE_"); });
  return sandbox::run({.arguments = arguments,
                       .environment = environment,
                       .error = sandbox::Stream::capture,
                       .limits = {.wall_time = 5min}});
}

struct Array {
  std::string name;  ///< Tells it from another job that was later given the same number.
  std::string id;
  std::string cluster;
};

/// From our note of it: the name, a space, and "id" or "id;cluster" as sbatch printed it.
Array parse_array(const std::string& note) {
  const std::vector<std::string> words = split(trim(note), ' '), parts = split(words.back(), ';');
  return {.name = words.front(), .id = parts.front(), .cluster = parts.size() > 1 ? parts[1] : ""};
}

/// Nothing if the controller does not answer.
std::optional<bool> in_queue(const Array& array) {
  std::vector<std::string> arguments{"--noheader", "--all", "--format=%j", "--jobs=" + array.id};
  if (!array.cluster.empty()) arguments.push_back("--clusters=" + array.cluster);
  const sandbox::Outcome outcome = slurm("squeue", arguments);
  if (outcome.succeeded()) return contains(outcome.output, array.name);
  if (contains(outcome.error, "Invalid job id")) return false;
  return std::nullopt;
}

size_t count_ended(const std::vector<Job>& jobs) {
  return std::count_if(jobs.begin(), jobs.end(), [](const Job& job) { return job.ended(); });
}

/// Looks at the files often, and asks the controller, which a whole cluster shares, less and less often.
void wait_for(const Array& array, const std::vector<Job>& jobs, report::Progress& progress) {
  progress.set_label("Slurm job " + array.id);
  Clock::duration pause = 1s;
  for (Clock::time_point asked = Clock::now(), answered = asked;; std::this_thread::sleep_for(1s)) {
    const size_t ended = count_ended(jobs);
    progress.set_count(ended, jobs.size());
    if (ended == jobs.size()) return;
    if (Clock::now() - asked < pause) continue;
    asked = Clock::now();
    pause = std::min<Clock::duration>(pause * 5 / 4, kLongestPause);
    const std::optional<bool> queued = in_queue(array);
    if (queued == false) break;
    if (queued) answered = asked;
    if (asked - answered > kControllerPatience) {
      throw Error(
          warplab::format("squeue has stopped answering. Job {} may still be running: run the same command "
                          "later to collect its results.",
                          array.id));
    }
  }
  // A network file system can remember for a while that a file was not there; listing its folder makes it look again.
  std::this_thread::sleep_for(2s);
  for (const Job& job : jobs) {
    for ([[maybe_unused]] const auto& entry : fs::directory_iterator(job.folder)) continue;
  }
}

Array submit(const Batch& batch, const SlurmRequest& request, const fs::path& folder) {
  const std::string json = batch_json(batch);
  const std::string name = "warplab-" + sha256(json).substr(0, 8);
  const fs::path plan = folder / (name + ".json"), script = folder / (name + ".sh");
  write_file(plan, json);
  write_file(script, warplab::format("#!/bin/sh\nexec {} grade-task {} \"$SLURM_ARRAY_TASK_ID\"\n",
                                     shell_quoted(batch.marking.program.string()), shell_quoted(plan.string())));
  std::vector<std::string> arguments = request.options;
  const std::string throttle = request.at_once == 0 ? "" : warplab::format("%{}", request.at_once);
  arguments.insert(arguments.end(),
                   {"--parsable", "--job-name=" + name, "--chdir=" + folder.string(), "--output=%A_%a.log",
                    warplab::format("--array=0-{}{}", batch.tasks - 1, throttle), script.string()});
  const sandbox::Outcome outcome = slurm("sbatch", arguments);
  // A site's wrapper may print a banner first.
  const std::vector<std::string> lines = split_lines(trim(outcome.output));
  if (!outcome.succeeded() || lines.empty()) {
    throw Error(warplab::format("Slurm refused the job:\n{}", printable(trim(outcome.error + outcome.output))));
  }
  const std::string note = name + ' ' + lines.back();
  write_file(folder / "queued", note);
  return parse_array(note);
}

}  // namespace

void run_on_slurm(Batch batch, const SlurmRequest& request, const fs::path& folder, report::Progress& progress) {
  if (const auto note = read_file_if_present(folder / "queued")) {
    const Array earlier = parse_array(*note);
    if (in_queue(earlier) != false) {
      progress.note(warplab::format("Waiting for Slurm job {}, from an earlier run.", earlier.id));
      wait_for(earlier, batch.jobs, progress);
    }
    std::erase_if(batch.jobs, [](const Job& job) { return job.ended(); });
  }
  if (!batch.jobs.empty()) {
    batch.tasks = std::clamp<size_t>(request.most_tasks, 1, batch.jobs.size());
    const Array array = submit(batch, request, folder);
    progress.note(
        warplab::format("Submitted Slurm job {}, an array of {}. If you stop waiting, the same command "
                        "collects its results.",
                        array.id, counted(batch.tasks, "task")));
    wait_for(array, batch.jobs, progress);
    for (size_t i = 0; i < batch.jobs.size(); ++i) {
      if (batch.jobs[i].ended()) continue;
      const std::string task = warplab::format("{}_{}", array.id, batch.task_of(i));
      const fs::path log = folder / (task + ".log");
      write_file(batch.jobs[i].error(),
                 fs::exists(log) ? warplab::format("Slurm task {} ended without a result; see {}", task, log.string())
                                 : warplab::format("Slurm task {} left no result and no log: it was cancelled, or its "
                                                   "node cannot see {}",
                                                   task, folder.string()));
    }
  }
  fs::remove(folder / "queued");
}

}  // namespace warplab::classroom
