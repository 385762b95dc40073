#include "grader/cli/verify_runs.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"

namespace warplab::cli {
namespace {

using grading::Specimen;

constexpr uint64_t kSeedsOfSolution = 3;

void add_once(std::vector<std::string>& lines, const std::string& line) {
  if (std::find(lines.begin(), lines.end(), line) == lines.end()) lines.push_back(line);
}

void try_once(const course::Lab& lab, const Specimen& specimen, backend::Backend& backend,
              const grading::GradeOptions& options, Outcome& outcome) {
  const std::string place = backend.choice().gpu ? "On the GPU: " : "";
  grading::Result result;
  try {
    result = grading::grade(lab, specimen.source, backend, options);
  } catch (const Error& error) {
    add_once(outcome.problems, place + error.what());
    return;
  }
  const std::vector<std::string> departures = grading::departures(specimen, result);
  const bool first_to_fail = outcome.problems.empty() && outcome.score && !departures.empty();
  if (first_to_fail && !backend.choice().gpu)
    add_once(outcome.problems, warplab::format("Its grade depends on the seed. With --seed {}:", result.seed));
  for (const std::string& departure : departures) add_once(outcome.problems, place + departure);
  for (const grading::CheckResult& check : result.checks) {
    if (check.status != grading::Status::fail) continue;
    add_once(outcome.failed, check.id);
    if (!departures.empty()) add_once(outcome.problems, check.id + ": " + check.message);
  }
  for (const grading::Difference& d : result.differences) {
    add_once(outcome.remarks, warplab::format("With {}, {} is {} on the GPU and {} on the emulator.", d.case_name,
                                              d.counter, grouped(d.gpu), grouped(d.emulator)));
  }
  outcome.gpu_runs += result.gpu.empty() ? 0 : 1;
  if (!outcome.score) outcome.score = result.score;
  outcome.spread.add(result);
}

}  // namespace

Outcome try_specimen(const course::Lab& lab, const Specimen& specimen, const grading::GradeOptions& options,
                     const Repeats& repeats, Backends& backends) {
  Outcome outcome;
  grading::GradeOptions seeded = options;
  const uint64_t seeds = repeats.seeds.value_or(specimen.role == Specimen::Role::solution ? kSeedsOfSolution : 1);
  for (; outcome.seeds < seeds && outcome.problems.empty(); ++outcome.seeds) {
    try_once(lab, specimen, backends.emulator, seeded, outcome);
    seeded.seed = seeded.seed.value_or(0) + 1;
  }
  for (uint64_t run = 0; run < repeats.on_gpu; ++run) {
    seeded.seed = options.seed.value_or(0) + run;
    try_once(lab, specimen, backends.machine, seeded, outcome);
  }
  return outcome;
}

void VerifyJobs::start(uint64_t threads, backend::Backend& machine) {
  const auto work = [this](backend::Backend companion) {
    Backends backends{.machine = std::move(companion)};
    for (size_t i = next_++; i < tasks_.size(); i = next_++) tasks_[i](backends);
  };
  while (running_.size() < std::clamp<uint64_t>(threads, 1, std::max<size_t>(tasks_.size(), 1)))
    running_.push_back(std::async(std::launch::async, work, machine.companion()));
}

}  // namespace warplab::cli
