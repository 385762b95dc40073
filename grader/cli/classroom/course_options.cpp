#include "grader/cli/classroom/course_options.hpp"

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/hash.hpp"
#include "common/layout.hpp"
#include "grader/cards/card.hpp"
#include "grader/grading/kept_results.hpp"
#include "grader/sandbox/confinement.hpp"
#include "grader/toolchain/toolkit.hpp"

namespace warplab::cli {
namespace {

fs::path find_course_file(const Arguments& arguments, const course::Catalog& catalog) {
  if (arguments.has("--course")) return arguments.text("--course");
  if (fs::exists("course.toml")) return "course.toml";
  const std::optional<fs::path>& labs = catalog.own_folder();
  if (labs && fs::exists(labs->parent_path() / "course.toml")) return labs->parent_path() / "course.toml";
  return {};
}

/// A checkout's version number stays the same while its code changes.
std::string build_hash() {
  std::string hashes = sha256(read_file(layout::program()));
  for (const char* name : {"warplab-emulator", "warplab-gpu", "libstandin.a"}) {
    if (const auto helper = layout::find_helper(name)) hashes += sha256(read_file(*helper));
  }
  return hashes;
}

}  // namespace

Option course_option() {
  return {.name = "--course",
          .help = "The course file, with the private seed, the back end and points; by default course.toml",
          .takes = Takes::file};
}

Option unconfined_option() {
  return {.name = "--allow-unconfined",
          .help = "Grade even where a submission could read solutions and other students' files",
          .takes = Takes::nothing};
}

classroom::CourseSettings course_settings(const Arguments& arguments, const course::Catalog& catalog,
                                          const std::vector<course::Lab>& labs) {
  std::vector<std::string> names = catalog.names();
  for (const course::Lab& lab : labs) names.push_back(lab.name);
  const fs::path file = find_course_file(arguments, catalog);
  classroom::CourseSettings settings;
  if (!file.empty()) settings = classroom::read_course_file(file, names);
  if (arguments.has("--backend")) settings.backend = arguments.text("--backend");
  if (arguments.has("--device")) settings.device = classroom::card_setting(arguments.text("--device"), ".");
  return settings;
}

void require_confinement(const Arguments& arguments, std::vector<fs::path> secrets) {
  if (arguments.has("--allow-unconfined")) return;
  std::erase_if(secrets, [](const fs::path& path) { return !fs::exists(path); });
  const std::string warning = sandbox::confinement_warning(toolchain::toolkit().directories, secrets);
  if (warning.empty()) return;
  throw Error(warning + "\nNothing was graded. If you trust every submission, add --allow-unconfined.");
}

classroom::Marking marking_for(const course::Lab& lab, const classroom::CourseSettings& settings,
                               const std::string& backend, const Arguments& arguments) {
  const std::string device = settings.device.empty() ? std::string(cards::kDefaultCard) : settings.device;
  classroom::Marking marking{.program = layout::program(),
                             .lab_folder = fs::absolute(lab.folder),
                             .options = {"--backend=" + backend, "--device=" + device},
                             .on_gpu = backend == "gpu",
                             .secret = settings.seed};
  for (const std::string& points : settings.points_for(lab.name)) marking.options.push_back("--points=" + points);
  const bool confined = !arguments.has("--allow-unconfined");
  if (confined) marking.options.emplace_back("--require-confinement");
  marking.fingerprint = sha256_of_parts({lab.name, course::content_hash(lab), backend,
                                         grading::figures_of_cards(lab, cards::chosen_card(device)), tool_versions(),
                                         build_hash(), confined ? "confined" : "maybe not confined"});
  return marking;
}

std::string tool_versions() {
  return warplab::format("warplab {} and nvcc {}", layout::version(), toolchain::toolkit().version);
}

}  // namespace warplab::cli
