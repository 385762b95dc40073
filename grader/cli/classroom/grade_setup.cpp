#include "grader/cli/classroom/grade_setup.hpp"

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/cli/classroom/course_options.hpp"
#include "grader/cli/options.hpp"

namespace warplab::cli {
namespace {

void check_grading_options(const Arguments& arguments, const fs::path& out) {
  for (const char* name : {"--partition", "--account", "--gres", "--time", "--tasks", "--sbatch"}) {
    if (arguments.has(name) && !arguments.has("--slurm")) throw Error(warplab::format("{} goes with --slurm.", name));
  }
  if (arguments.has("--column") && !arguments.has("--gradebook")) throw Error("--column goes with --gradebook.");
  for (const char* name : {"grades.csv", "changes.csv"}) {
    std::error_code absent;
    if (!fs::equivalent(arguments.text("--gradebook"), out / name, absent)) continue;
    throw Error(
        warplab::format("The gradebook is where {} will be written. Rename it, or choose another --out.", name));
  }
}

}  // namespace

void GradeSetup::identify(std::vector<classroom::Student>& students) const {
  classroom::apply_identities(decisions, students);
  if (!book) return;
  for (classroom::Student& student : students) book->identify(student);
}

classroom::Gradebook open_gradebook(const std::string& file, const std::string& bytes, const course::Lab& lab,
                                    const std::string& column, const std::vector<std::string>& labs) try {
  return classroom::Gradebook(classroom::read_gradebook(bytes, {lab.name, column, lab.title, labs}));
} catch (const Error& error) {
  throw Error(printable_line(warplab::format("{}: {}.", file, error.what())));
}

GradeSetup read_setup(const Arguments& arguments, const course::Catalog& catalog, const course::Lab& lab,
                      const fs::path& out, const std::string& last_column) {
  check_grading_options(arguments, out);
  GradeSetup setup{.settings = course_settings(arguments, catalog, {lab})};
  setup.lab = setup.settings.apply_to(lab);
  setup.rules = setup.settings.rules_for(lab.name);
  if (arguments.has("--groups")) setup.rules.groups = arguments.text("--groups");
  if (setup.rules.column.empty()) setup.rules.column = last_column;
  if (arguments.has("--column")) setup.rules.column = arguments.text("--column");

  std::vector<std::string> labs = catalog.names();
  labs.push_back(lab.name);
  const fs::path folder = setup.settings.file.parent_path();
  setup.decisions = classroom::read_decisions(folder, setup.lab, labs);
  const std::string gradebook = arguments.text("--gradebook");
  if (arguments.has("--gradebook")) {
    setup.book =
        open_gradebook(gradebook, read_file(gradebook, classroom::kLargestSheet + 1), lab, setup.rules.column, labs);
  }
  // Under Slurm it is the nodes that count, and each check makes sure for itself.
  if (!arguments.has("--slurm")) {
    std::vector<fs::path> secrets{arguments.text("SUBMISSIONS"), out, setup.settings.file, gradebook,
                                  lab.solution().parent_path()};
    for (const std::string& name : setup.decisions.files) secrets.push_back(folder / name);
    require_confinement(arguments, secrets);
  }
  return setup;
}

std::vector<Option> grading_options() {
  return {{.name = "--gradebook",
           .help = "A gradebook of Canvas, Moodle, Brightspace or Blackboard, to fill in a copy of",
           .takes = Takes::file},
          {.name = "--column", .help = "The gradebook's column, by title or by the platform's number for it"},
          course_option(),
          backend_option(),
          device_option(),
          labs_option(),
          {.name = "--jobs", .help = "How many to grade at once; by default one a core", .takes = Takes::count},
          unconfined_option(),
          {.name = "--slurm", .help = "Grade in a Slurm job array, and wait for it", .takes = Takes::nothing},
          {.name = "--partition", .help = "For Slurm"},
          {.name = "--account", .help = "For Slurm"},
          {.name = "--gres", .help = "For Slurm, such as gpu:1"},
          {.name = "--time", .help = "For Slurm: the limit on each task"},
          {.name = "--tasks", .help = "The most tasks in the array", .takes = Takes::count, .fallback = "100"},
          {.name = "--sbatch", .help = "Another option for sbatch, such as mem=2G", .repeats = true}};
}

}  // namespace warplab::cli
