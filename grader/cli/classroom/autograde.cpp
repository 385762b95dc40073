#include <chrono>
#include <fstream>
#include <iostream>
#include <random>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/downloads/archive.hpp"
#include "grader/classroom/exports/autograders.hpp"
#include "grader/cli/classroom/commands.hpp"
#include "grader/cli/classroom/course_options.hpp"
#include "grader/cli/destinations.hpp"
#include "grader/cli/options.hpp"

namespace warplab::cli {
namespace {

/// A platform that takes one file gives it the lab's name, even if it is an archive.
std::vector<classroom::Upload> uploads_at(const fs::path& submission) {
  if (fs::is_directory(submission)) return classroom::list_folder(submission);
  if (!fs::exists(submission)) return {};
  const std::string start = read_file(submission, 4);
  const bool packed = start == "PK\3\4" || start.starts_with("\x1f\x8b");
  return {{.path = packed ? "handin.zip" : submission.filename().string(), .content = submission}};
}

classroom::Autograded grade_one(const Arguments& arguments, const fs::path& store) {
  const auto start = std::chrono::steady_clock::now();
  const course::Catalog catalog(arguments.text("--labs"));
  const course::Lab lab = catalog.find(arguments.text("LAB"));
  const classroom::CourseSettings settings = course_settings(arguments, catalog, {lab});
  classroom::Autograded result{.lab = settings.apply_to(lab)};
  try {
    require_confinement(arguments, {settings.file, lab.folder});
    const std::string backend = settings.backend == "gpu" ? "gpu" : "emulator";
    const classroom::Marking marking = marking_for(result.lab, settings, backend, arguments);
    result.entry = classroom::prepare_entry({.files = uploads_at(arguments.text("SUBMISSION"))},
                                            classroom::wanted_for(lab), store, marking);
    if (result.entry.job) classroom::run_job(*result.entry.job, marking);
    classroom::collect(result.entry);
  } catch (const Error& error) {
    result.entry.our_fault = true;
    result.entry.student.notes = {error.what()};
  }
  const std::string notes = result.entry.note();
  if (result.entry.verdict && result.entry.job) {
    result.report = (notes.empty() ? "" : "Note: " + notes + ".\n\n") + read_file(result.entry.job->text());
  } else if (result.entry.our_fault) {
    result.report = "The grader could not grade this. That is not a score of zero: tell your instructor.\n" + notes;
  } else {
    result.report =
        warplab::format("Nothing was graded: {}. Hand in one file named {}.", notes, lab.source().filename().string());
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

void report_to_github(const classroom::Autograded& result, const fs::path& results) {
  std::random_device random;
  write_report("-", classroom::github_log(result, warplab::format("{:08x}{:08x}{:08x}", random(), random(), random())));
  if (const auto summary = environment_value("GITHUB_STEP_SUMMARY")) {
    std::ofstream(*summary, std::ios::app) << classroom::github_summary(result);
  }
  if (!result.entry.our_fault) write_file(results, classroom::classroom50_result(result));
}

int autograde(const Arguments& arguments) {
  const std::string platform = arguments.text("PLATFORM");
  const fs::path results = arguments.has("--results") ? arguments.text("--results")
                           : platform == "github"     ? "result.json"
                                                      : "results.json";
  // One that a student committed must not outlive a run that fails.
  if (platform == "github" && (fs::is_symlink(results) || fs::is_regular_file(results))) fs::remove(results);

  const ScratchDirectory store;
  const classroom::Autograded result = grade_one(arguments, store.path());
  if (platform == "gradescope") write_file(results, classroom::gradescope_results(result));
  if (platform == "prairielearn") write_file(results, classroom::prairielearn_results(result));
  if (platform == "autolab") write_report("-", classroom::autolab_output(result));
  if (platform == "github") report_to_github(result, results);
  if (!result.entry.our_fault) return kSuccess;
  std::cerr << "warplab: " << printable(result.entry.note()) << '\n';
  // PrairieLearn shows `gradable: false`, which costs no attempt, only after a clean exit.
  return platform == "prairielearn" ? kSuccess : kNoGrade;
}

}  // namespace

Command autograde_command() {
  return {.name = "autograde",
          .summary = "Grade one submission, and report it as a platform expects",
          .options = {{.name = "PLATFORM",
                       .help = "Whose format to write",
                       .choices = {"gradescope", "prairielearn", "autolab", "github"},
                       .required = true},
                      lab_argument(),
                      {.name = "SUBMISSION", .help = "A file or a folder", .takes = Takes::file, .required = true},
                      {.name = "--results", .help = "The platform's result file", .takes = Takes::file},
                      course_option(),
                      labs_option(),
                      unconfined_option()},
          .run = autograde,
          .footer = "The bundles of `warplab export` run this. Exits 0 whatever the score.",
          .hidden = true};
}

}  // namespace warplab::cli
