#include "grader/classroom/exports/exports.hpp"

#include <algorithm>
#include <set>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/hash.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/cards/card.hpp"
#include "grader/classroom/exports/public_lab.hpp"
#include "grader/classroom/results/class_result.hpp"

namespace warplab::classroom {
namespace {

enum class Audience : uint8_t { staff, students };

std::string text_in(const fs::path& file) { return decode_text(read_file(file)).value_or(""); }

std::string checked_stub(const course::Lab& lab) {
  std::string stub = stub_of(lab);
  if (fs::exists(lab.solution()) && trim(text_in(lab.solution())) == trim(stub)) {
    throw Error(warplab::format("{} is the solution, not a stub. Put the stub back first.", lab.source().string()));
  }
  return stub;
}

/// By a list of what belongs, so that nothing an instructor left in the folder goes out with it.
void add_lab(Bundle& bundle, const std::string& prefix, const course::Lab& lab, const CourseSettings& settings,
             Audience audience) {
  const std::string folder = prefix + "labs/" + lab.name + '/';
  const std::string stub = checked_stub(lab);
  bundle.add(folder + lab.source().filename().string(), stub);
  bundle.add(folder + ".stub", stub);
  bundle.add(folder + "lab.toml",
             audience == Audience::staff ? read_file(lab.manifest()) : public_manifest(lab, settings));
  for (const auto& entry : fs::directory_iterator(lab.folder)) {
    const fs::path& file = entry.path();
    if (file.extension() == ".hpp" || file.extension() == ".h" || file == lab.cases_source() ||
        file.filename() == "puzzle.cu") {
      bundle.add(folder + file.filename().string(), read_file(file));
    }
  }
  for (const fs::path& file : lab.further_files()) {
    bundle.add(folder + file.lexically_relative(lab.folder).string(), read_file(file));
  }
}

/// A page and what it links to in its folder, but for the handouts of labs that are not being handed out.
void add_handout(Bundle& bundle, const fs::path& folder, const fs::path& name, std::set<fs::path>& added) {
  const fs::path file = folder / name;
  std::error_code too_long;
  if (!fs::is_regular_file(file, too_long) || !is_within(file, folder) || !added.insert(name).second) return;
  const std::string text = read_file(file);
  bundle.add("handouts/" + name.string(), text);
  if (name.extension() != ".md") return;
  for (const std::string_view opening : {"](", "src=\"", "srcset=\""}) {
    for (size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
      at += opening.size();
      const fs::path target =
          (name.parent_path() / text.substr(at, text.find_first_of(")\"# ", at) - at)).lexically_normal();
      const auto is_lab_of = [&](const fs::path& course) {
        return fs::exists(course / "labs" / target.stem(), too_long);
      };
      const bool another_lab =
          target.extension() == ".md" && (is_lab_of(folder.parent_path()) || is_lab_of(layout::data()));
      if (!another_lab && target.is_relative() && !target.string().starts_with("..")) {
        add_handout(bundle, folder, target, added);
      }
    }
  }
}

void add_wheel(Bundle& bundle, const std::string& prefix, const ExportRequest& request) {
  bundle.add(prefix + request.wheel.filename().string(), read_file(request.wheel));
}

std::string lab_line(const course::Lab& lab, const CourseSettings& settings) {
  std::string line =
      warplab::format("1. {}: edit `labs/{}/{}`.", lab.title, lab.name, lab.source().filename().string());
  if (fs::exists(lab.handout())) line += warplab::format(" [Handout](handouts/{}.md).", lab.name);
  if (!settings.points.contains(lab.name)) return line + '\n';
  std::vector<std::string> worth;
  for (const course::Check& check : settings.apply_to(lab).checks) {
    if (check.points > 0) worth.push_back(warplab::format("`{}` {}", check.id, check.points));
  }
  return line + " In this course its points are " + listed(worth) + ".\n";
}

Bundle kit(const ExportRequest& request, const std::string& wheel_folder) {
  Bundle bundle;
  std::set<fs::path> handouts;
  std::string list;
  for (const course::Lab& lab : request.labs) {
    add_lab(bundle, "", lab, request.settings, Audience::students);
    add_handout(bundle, lab.handout().parent_path(), lab.handout().filename(), handouts);
    add_handout(bundle, lab.handout().parent_path(), "primer.md", handouts);
    list += lab_line(lab, request.settings);
  }
  add_handout(bundle, layout::data() / "handouts", "primer.md", handouts);
  const std::string install =
      request.wheel.empty()
          ? "You need `warplab`, which your instructor provides."
          : warplab::format(
                "Install `warplab`, on Linux with g++:\n\n```sh\npython3 -m venv .venv\n. .venv/bin/activate\n"
                "pip install {}{}\n```",
                wheel_folder, request.wheel.filename().string());
  bundle.add_templates("starter", "", {{"LABS", list}, {"INSTALL", install}, {"LAB", request.labs.front().name}});
  if (!request.wheel.empty()) add_wheel(bundle, wheel_folder, request);
  return bundle;
}

/// A version 4 UUID in form, but the same on each export, since PrairieLearn knows a question by it.
std::string uuid_for(const course::Lab& lab) {
  const std::string hex = sha256("warplab question " + lab.name);
  return warplab::format("{}-{}-4{}-8{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 3), hex.substr(15, 3),
                         hex.substr(18, 12));
}

std::map<std::string, std::string> values_for(const ExportRequest& request) {
  const course::Lab lab = request.settings.apply_to(request.labs.front());
  std::string problems;
  for (const course::Check& check : lab.checks) {
    if (check.points > 0) problems += warplab::format("| `{}` | {} |\n", check.id, check.points);
  }
  return {{"LAB", lab.name},        {"FILE", lab.source().filename()},
          {"PROBLEMS", problems},   {"OPTIONS", request.allow_unconfined ? "--allow-unconfined" : ""},
          {"IMAGE", request.image}, {"UUID", uuid_for(lab)}};
}

/// What every autograder has: the lab, the course's settings, and the scripts that install warplab and run it.
void add_grader(Bundle& bundle, const std::string& prefix, const ExportRequest& request, Audience audience) {
  const course::Lab& lab = request.labs.front();
  CourseSettings settings = request.settings;
  if (audience == Audience::students) settings.seed.clear();
  // None of these platforms offers a GPU as a rule, and the emulator gives the same verdict.
  settings.backend = "emulator";
  if (cards::names_a_file(settings.device)) {
    bundle.add(prefix + "card.toml", read_file(settings.device));
    settings.device = "card.toml";
  }
  add_lab(bundle, prefix, lab, request.settings, audience);
  bundle.add(prefix + "course.toml", course_file_text(settings, lab.name));
  bundle.add_templates("grader", prefix, values_for(request));
}

void add_image(Bundle& bundle, const ExportRequest& request) {
  const fs::path installer = layout::data() / "grader/classroom/bundles/grader/install.sh";
  bundle.add("image/install.sh", read_file(installer), true);
  add_wheel(bundle, "image/", request);
}

}  // namespace

Bundle starter_kit(const ExportRequest& request) { return kit(request, ""); }

Bundle gradescope_bundle(const ExportRequest& request) {
  Bundle autograder;
  add_grader(autograder, "", request, Audience::staff);
  add_wheel(autograder, "", request);
  autograder.add_templates("gradescope", "", values_for(request));
  if (request.zipped) return autograder;
  Bundle bundle;
  bundle.add_archive("autograder.zip", autograder);
  return bundle;
}

Bundle prairielearn_bundle(const ExportRequest& request) {
  Bundle bundle;
  add_grader(bundle, "tests/", request, Audience::staff);
  add_image(bundle, request);
  bundle.add("clientFilesQuestion/" + request.labs.front().source().filename().string(),
             checked_stub(request.labs.front()));
  bundle.add_templates("prairielearn", "", values_for(request));
  return bundle;
}

Bundle autolab_bundle(const ExportRequest& request) {
  Bundle autograde, bundle;
  add_grader(autograde, "autograde/", request, Audience::staff);
  bundle.add_archive("autograde.tar", autograde);
  add_image(bundle, request);
  bundle.add_templates("autolab", "", values_for(request));
  return bundle;
}

Bundle github_bundle(const ExportRequest& request) {
  Bundle bundle = kit(request, ".github/warplab/");
  add_grader(bundle, ".github/warplab/", request, Audience::students);
  bundle.add_templates("github", "", values_for(request));
  return bundle;
}

Bundle classroom50_bundle(const ExportRequest& request) {
  const std::string folder = "autograders/" + request.labs.front().name + '/';
  std::map<std::string, std::string> values = values_for(request);
  values["WHEEL"] = request.wheel.filename();
  values["WHEEL_SHA256"] = sha256(read_file(request.wheel));
  Bundle bundle;
  bundle.add_folder("template/", kit(request, ".github/warplab/"));
  add_grader(bundle, folder, request, Audience::students);
  bundle.add_templates("classroom50-grader", folder, values);
  bundle.add_templates("classroom50", "", values);
  return bundle;
}

}  // namespace warplab::classroom
