#include "grader/cli/classroom/grade_run.hpp"

#include <algorithm>
#include <set>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/jobs/local_pool.hpp"
#include "grader/classroom/jobs/slurm.hpp"
#include "grader/cli/classroom/commands.hpp"
#include "grader/cli/classroom/course_options.hpp"
#include "grader/cli/classroom/intake.hpp"
#include "grader/cli/cores.hpp"

namespace warplab::cli {
namespace {

using classroom::Job;

/// Why this GPU cannot grade the lab's stub, or nothing.
std::optional<std::string> gpu_problem(const course::Lab& lab, const classroom::Marking& marking,
                                       const std::string& gpu) {
  const ScratchDirectory scratch;
  const std::string file = lab.source().filename();
  const Job job = classroom::prepare_job(scratch.path(), marking, file, {{file, classroom::stub_of(lab)}});
  classroom::run_job(job, marking, gpu);
  return read_file_if_present(job.error());
}

struct Backend {
  std::string name = "emulator";
  std::vector<std::string> gpus;
};

/// Settled once, so that a whole class is graded on the same back end.
Backend choose_backend(const course::Lab& lab, const classroom::CourseSettings& settings, const Arguments& arguments,
                       report::Progress& progress) {
  if (settings.backend == "emulator") return {};
  const bool required = settings.backend == "gpu";
  if (arguments.has("--slurm"))
    return {.name = required || contains(arguments.text("--gres"), "gpu") ? "gpu" : "emulator"};
  std::vector<std::string> visible = classroom::visible_gpus();
  if (visible.empty() && !required) return {};
  // Let `check` say what is wrong, or find a GPU that we could not list.
  if (visible.empty()) visible.emplace_back();

  progress.set_label("Trying the GPUs");
  const classroom::Marking marking = marking_for(lab, settings, "gpu", arguments);
  Backend backend{.name = "gpu"};
  std::vector<std::string> problems;
  for (const std::string& gpu : visible) {
    const std::optional<std::string> problem = gpu_problem(lab, marking, gpu);
    if (!problem) backend.gpus.push_back(gpu);
    if (problem) problems.push_back(printable(*problem));
  }
  if (backend.gpus.empty() && required) throw Error(problems.front());
  for (const std::string& problem : problems) progress.note("Not using a GPU: " + problem);
  return backend.gpus.empty() ? Backend{} : backend;
}

classroom::SlurmRequest slurm_request(const Arguments& arguments) {
  classroom::SlurmRequest request{.most_tasks = arguments.number("--tasks").value_or(1),
                                  .at_once = arguments.number("--jobs").value_or(0)};
  for (const char* name : {"--partition", "--account", "--gres", "--time"}) {
    if (arguments.has(name)) request.options.push_back(std::string(name) + '=' + arguments.text(name));
  }
  for (const std::string& option : arguments.all("--sbatch")) {
    request.options.push_back(option.starts_with('-') ? option : "--" + option);
  }
  return request;
}

/// What a Slurm node must agree with.
std::string versions_for(const fs::path& lab_folder) {
  return tool_versions() + " with lab " + course::content_hash(course::load_lab(lab_folder)).substr(0, 12);
}

int grade_task(const Arguments& arguments) {
  const classroom::Batch batch = classroom::read_batch(arguments.text("BATCH"));
  classroom::run_task(batch, arguments.number("TASK").value_or(0), versions_for(batch.marking.lab_folder));
  return kSuccess;
}

}  // namespace

Examiner::Examiner(const Arguments& arguments, const GradeSetup& setup, fs::path work)
    : arguments_(arguments), lab_(setup.lab), work_(std::move(work)) {
  report::Progress progress("Starting");
  const Backend backend = choose_backend(lab_, setup.settings, arguments, progress);
  gpus_ = backend.gpus;
  marking_ = marking_for(lab_, setup.settings, backend.name, arguments);
}

std::vector<classroom::Entry> Examiner::prepare(classroom::Roster roster) const {
  const std::vector<std::string> picks = read_picks(arguments_, roster.students);
  report::Progress progress("Opening submissions");
  classroom::Wanted wanted = classroom::wanted_for(lab_);
  wanted.strays = {roster.unclaimed.begin(), roster.unclaimed.end()};
  wanted.strays.erase(lab_.header().filename());  // The compiler is given that one.
  std::vector<classroom::Entry> entries;
  for (classroom::Student& student : roster.students) {
    wanted.pick = picks[entries.size()];
    entries.push_back(classroom::prepare_entry(std::move(student), wanted, work_ / "jobs", marking_));
    progress.set_count(entries.size(), roster.students.size());
  }
  return entries;
}

void Examiner::prepare_again(classroom::Entry& entry) const {
  classroom::prepare_again(entry, work_ / "jobs", marking_);
}

size_t Examiner::run(std::vector<classroom::Entry>& entries) const {
  size_t reused = 0;
  std::vector<Job> pending;
  std::set<fs::path> queued;
  for (const classroom::Entry& entry : entries) {
    if (!entry.job) continue;
    if (entry.job->ended()) {
      ++reused;
    } else if (queued.insert(entry.job->folder).second) {
      pending.push_back(*entry.job);
    }
  }

  report::Progress progress("Grading");
  if (!pending.empty() && arguments_.has("--slurm")) {
    classroom::run_on_slurm({.marking = marking_, .jobs = pending, .versions = versions_for(marking_.lab_folder)},
                            slurm_request(arguments_), work_ / "slurm", progress);
  } else if (!pending.empty()) {
    const uint64_t workers =
        arguments_.number("--jobs").value_or(std::min(usable_cores(), classroom::checks_that_fit_in_memory()));
    classroom::run_locally(pending, marking_, std::min<uint64_t>(workers, 1024), gpus_, progress);
  }
  for (classroom::Entry& entry : entries) classroom::collect(entry);
  return reused;
}

Command grade_task_command() {
  return {.name = "grade-task",
          .summary = "Run one task of a Slurm job array",
          .options = {{.name = "BATCH", .help = "The jobs", .takes = Takes::file, .required = true},
                      {.name = "TASK", .help = "The task's index", .takes = Takes::number, .required = true}},
          .run = grade_task,
          .hidden = true};
}

}  // namespace warplab::cli
