#include <algorithm>
#include <cctype>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/classroom/exports/exports.hpp"
#include "grader/classroom/exports/similarity.hpp"
#include "grader/classroom/exports/wheel.hpp"
#include "grader/cli/classroom/class_folder.hpp"
#include "grader/cli/classroom/commands.hpp"
#include "grader/cli/classroom/course_options.hpp"
#include "grader/cli/options.hpp"
#include "grader/report/terminal.hpp"
#include "grader/sandbox/process.hpp"

namespace warplab::cli {
namespace {

struct Target {
  const char* name;
  const char* summary;
  classroom::Bundle (*make)(const classroom::ExportRequest&);
  const char* next;
  bool grades = true;
};

constexpr Target kTargets[] = {
    {"starter", "Stubs and handouts for students, with no solutions", classroom::starter_kit,
     "Give it to your students. It has no solutions, hidden cases or private seed.", false},
    {"gradescope", "An autograder for Gradescope", classroom::gradescope_bundle,
     "Upload the zip under Configure Autograder, with an Ubuntu base image. Keep it from students."},
    {"prairielearn", "A question with an external grader for PrairieLearn", classroom::prairielearn_bundle,
     "Build image/ with Docker and push it under the name in info.json, then put the rest in your course's "
     "questions/."},
    {"autolab", "An autograder for Autolab", classroom::autolab_bundle, "Its README.md has the steps."},
    {"github", "A template repository that GitHub Actions grades", classroom::github_bundle,
     "Push it as the assignment's template repository. It has no solutions, hidden cases or private seed."},
    {"classroom50", "An autograder and a template repository for Classroom 50", classroom::classroom50_bundle,
     "Its README.md has the steps. It has no solutions, hidden cases or private seed."},
};

/// The checkout's wheel, unless this program was built since.
std::optional<fs::path> built_wheel() {
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(layout::data() / "dist", absent)) {
    const std::string name = entry.path().filename();
    const bool ours = name.starts_with(warplab::format("warplab-{}-", layout::version())) && name.ends_with(".whl");
    if (ours && entry.last_write_time() >= fs::last_write_time(layout::program())) return entry.path();
  }
  return std::nullopt;
}

/// A copy without solutions of the wheel that was named, or else of this very warplab.
fs::path wheel_for(const Arguments& arguments, const fs::path& scratch) {
  if (arguments.has("--wheel")) return classroom::wheel_without_solutions(arguments.text("--wheel"), scratch);
  if (const auto installed = classroom::repack_installed_wheel(scratch)) return *installed;
  if (!layout::in_checkout()) {
    throw Error(
        "An autograder installs warplab from its wheel. Build one with scripts/wheel, and name it with --wheel.");
  }
  if (!built_wheel()) {
    sandbox::run({.arguments = {layout::data() / "scripts/wheel"},
                  .environment = sandbox::inherited_environment(),
                  .error = sandbox::Stream::inherit});
  }
  const std::optional<fs::path> wheel = built_wheel();
  if (!wheel) throw Error("scripts/wheel could not build the wheel. Name one with --wheel.");
  return classroom::wheel_without_solutions(*wheel, scratch);
}

int run_export(const Target& target, const Arguments& arguments) {
  const course::Catalog catalog(arguments.text("--labs"));
  classroom::ExportRequest request{.allow_unconfined = arguments.has("--allow-unconfined"),
                                   .image = arguments.text("--image")};
  for (const std::string& name : arguments.all("LAB")) request.labs.push_back(catalog.find(name));
  if (request.labs.empty()) request.labs = catalog.labs();
  if (request.labs.empty()) throw Error("There are no labs to export.");
  const auto odd = [](unsigned char c) {
    return std::isalnum(c) == 0 && !contains("./:@_-", std::string(1, static_cast<char>(c)));
  };
  if (std::any_of(request.image.begin(), request.image.end(), odd)) throw Error("--image is not the name of an image.");
  request.settings = course_settings(arguments, catalog, request.labs);

  const std::string stem = arguments.all("LAB").size() == 1 ? request.labs.front().name : "labs";
  const fs::path out = arguments.has("--out") ? arguments.text("--out") : stem + '-' + target.name;
  for (const course::Lab& lab : request.labs) {
    if (out.empty() || is_within(lab.folder, out))
      throw Error("--out must be a new folder, apart from the labs themselves.");
  }
  const ScratchDirectory scratch;
  if (target.grades || arguments.has("--wheel")) request.wheel = wheel_for(arguments, scratch.path());
  request.zipped = out.extension() == ".zip";
  target.make(request).write(out, arguments.has("--force"));

  const report::Terminal terminal = report::Terminal::of(1);
  std::string wrote = "Wrote " + out.string();
  if (!request.settings.file.empty()) wrote += ", with " + request.settings.file.string();
  terminal.print(terminal.wrap(printable_line(wrote) + ". " + target.next));
  return kSuccess;
}

Command target_command(const Target& target) {
  Option lab = lab_argument(target.grades);
  lab.repeats = !target.grades;
  Command command{
      .name = target.name,
      .summary = target.summary,
      .options = {lab,
                  {.name = "--out", .help = "The folder to write, or a name that ends in .zip", .takes = Takes::folder},
                  {.name = "--wheel",
                   .help = "warplab's wheel; it goes in without its solutions",
                   .takes = Takes::file},
                  {.name = "--force", .help = "Replace files that are there", .takes = Takes::nothing},
                  course_option(),
                  labs_option()},
      .run = [&target](const Arguments& arguments) { return run_export(target, arguments); }};
  if (target.grades) command.options.push_back(unconfined_option());
  if (target.make == classroom::prairielearn_bundle) {
    command.options.push_back(
        {.name = "--image", .help = "The name that you will push the image under", .fallback = "warplab"});
  }
  return command;
}

int export_similarity(const Arguments& arguments) {
  const course::Lab lab = course::Catalog(arguments.text("--labs")).find(arguments.text("LAB"));
  const classroom::SimilarityExport made =
      classroom::similarity_export(lab, graded_class(arguments.text("DIR"), lab.name));
  const fs::path out = arguments.has("--out") ? arguments.text("--out") : lab.name + "-similarity";
  // Files from an earlier export would be compared too.
  if (out.empty() || (fs::is_directory(out) && !fs::is_empty(out)))
    throw Error("--out must be a new folder, or a .zip.");
  if (!out.has_extension()) make_private_folder(out);
  made.bundle.write(out, arguments.has("--force"));
  const report::Terminal terminal = report::Terminal::of(1);
  terminal.print(
      terminal.wrap(warplab::format("Wrote {} in {}. Its README.md has the commands for JPlag, Dolos and MOSS.",
                                    counted(made.submissions, "submission"), printable_line(out.string()))));
  return kSuccess;
}

Command similarity_command() {
  return {
      .name = "similarity",
      .summary = "A graded class's files, for JPlag, Dolos or MOSS",
      .options = {lab_argument(),
                  {.name = "DIR", .help = "The folder that `grade` wrote", .takes = Takes::folder, .required = true},
                  {.name = "--out", .help = "A new folder, or a name that ends in .zip", .takes = Takes::folder},
                  {.name = "--force", .help = "Replace a zip that is there", .takes = Takes::nothing},
                  labs_option()},
      .run = export_similarity};
}

}  // namespace

Command export_command() {
  Command command{.name = "export", .summary = "Make a starter kit, an autograder or a set for a similarity checker"};
  for (const Target& target : kTargets) command.subcommands.push_back(target_command(target));
  command.subcommands.push_back(similarity_command());
  return command;
}

}  // namespace warplab::cli
