#include "grader/classroom/jobs/local_pool.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <future>
#include <mutex>

#include "common/text.hpp"
#include "grader/sandbox/process.hpp"

namespace warplab::classroom {
namespace {

constexpr uint64_t kBytesPerCheck = 768 << 20;

uint64_t usable_memory() {
  const uint64_t physical = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  const std::string limit = read_file_if_present("/sys/fs/cgroup/memory.max").value_or("");
  const uint64_t allowed = std::strtoull(limit.c_str(), nullptr, 10);
  return allowed == 0 ? physical : std::min(physical, allowed);
}

/// The same job with its results thrown away.
void build_ahead(const Job& job, Marking marking) {
  std::replace(marking.options.begin(), marking.options.end(), std::string("--backend=gpu"),
               std::string("--backend=emulator"));
  const ScratchDirectory scratch;
  fs::copy(job.folder / "source", scratch / "source", fs::copy_options::recursive);
  run_job({.folder = scratch.path(), .file = job.file, .seed = job.seed}, marking);
}

}  // namespace

unsigned checks_that_fit_in_memory() { return std::max<uint64_t>(1, usable_memory() / kBytesPerCheck); }

std::vector<std::string> visible_gpus() {
  const auto program = find_on_path("nvidia-smi");
  std::vector<std::string> gpus;
  if (const char* chosen = std::getenv("CUDA_VISIBLE_DEVICES")) {
    gpus = split(chosen, ',');
  } else if (program) {
    const sandbox::Outcome outcome = sandbox::run({.arguments = {*program, "--query-gpu=uuid", "--format=csv,noheader"},
                                                   .environment = sandbox::inherited_environment(),
                                                   .limits = {.wall_time = std::chrono::seconds(60)}});
    if (outcome.succeeded()) gpus = split_lines(outcome.output);
  } else if (fs::exists("/dev/nvidiactl")) {
    gpus = {"0"};
  }
  std::erase_if(gpus, [](const std::string& gpu) { return gpu.empty() || gpu.starts_with('-'); });
  return gpus;
}

void run_locally(const std::vector<Job>& jobs, const Marking& marking, unsigned workers,
                 const std::vector<std::string>& gpus, report::Progress& progress) {
  std::atomic<size_t> next = 0, next_ahead = 0, done = 0;
  const auto grade = [&](const std::string& gpu) {
    for (size_t i = next++; i < jobs.size(); i = next++) {
      run_job(jobs[i], marking, gpu);
      progress.set_count(++done, jobs.size());
    }
  };
  const auto run_ahead = [&] {
    for (size_t i = next_ahead++; i < jobs.size(); i = next_ahead++) {
      if (i >= std::max(next.load(), gpus.size())) build_ahead(jobs[i], marking);
    }
  };

  progress.set_count(0, jobs.size());
  std::vector<std::future<void>> threads;
  for (size_t i = 0; i < std::min<size_t>(workers, jobs.size()); ++i) {
    if (!marking.on_gpu) {
      threads.push_back(std::async(std::launch::async, grade, ""));
    } else if (i < std::max<size_t>(gpus.size(), 1)) {
      threads.push_back(std::async(std::launch::async, grade, gpus.empty() ? "" : gpus[i]));
    } else {
      threads.push_back(std::async(std::launch::async, run_ahead));
    }
  }
  for (auto& thread : threads) thread.get();
}

}  // namespace warplab::classroom
