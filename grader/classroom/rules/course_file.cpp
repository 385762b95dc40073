#include "grader/classroom/rules/course_file.hpp"

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "common/toml_table.hpp"
#include "grader/cards/card.hpp"

namespace warplab::classroom {
namespace {

std::string read_seed(const Toml& value) {
  try {
    return std::to_string(value.integer());
  } catch (const Error&) {
    if (value.text().empty()) value.refuse("`seed` is empty. Give it some private text, or leave the line out.");
    return value.text();
  }
}

std::string toml_string(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    const bool plain = static_cast<unsigned char>(c) >= 0x20 && c != 0x7f && c != '"' && c != '\\';
    result += plain ? std::string(1, c) : warplab::format("\\u{:04x}", static_cast<int>(c));
  }
  return result + '"';
}

}  // namespace

std::vector<std::string> CourseSettings::points_for(const std::string& lab) const {
  std::vector<std::string> assignments;
  if (!points.contains(lab)) return assignments;
  for (const auto& [check, value] : points.at(lab)) assignments.push_back(warplab::format("{}={}", check, value));
  return assignments;
}

course::Lab CourseSettings::apply_to(course::Lab lab) const {
  for (const std::string& assignment : points_for(lab.name)) {
    try {
      course::override_points(lab, assignment);
    } catch (const Error& error) {
      throw Error(warplab::format("{}: {}", file.string(), error.what()));
    }
  }
  return lab;
}

std::string card_setting(const std::string& choice, const fs::path& folder) {
  std::string setting = cards::names_a_file(choice) ? fs::absolute(folder / choice).string() : choice;
  cards::chosen_card(setting);
  return setting;
}

CourseSettings read_course_file(const fs::path& file, const std::vector<std::string>& labs) {
  const Toml root = Toml::read(file);
  if (root["format"].integer() != 1)
    root["format"].refuse("this warplab reads only `format = 1`. Install a newer one.");
  root.allow_only({"format", "seed", "backend", "device", "points", "late", "labs"});
  CourseSettings settings{.file = file};
  if (const auto seed = root.find("seed")) settings.seed = read_seed(*seed);
  if (const auto backend = root.find("backend")) {
    settings.backend = backend->text();
    if (settings.backend != "auto" && settings.backend != "emulator" && settings.backend != "gpu") {
      backend->refuse(R"(`backend` must be "emulator", "gpu" or "auto".)");
    }
  }
  if (const auto device = root.find("device")) {
    const std::string choice = device->text();
    try {
      settings.device = card_setting(choice, file.parent_path());
    } catch (const Error& error) {
      device->refuse(error.what());
    }
  }
  if (const auto points = root.find("points")) {
    points->allow_only(labs);
    for (const std::string& lab : points->keys()) {
      const Toml checks = (*points)[lab];
      for (const std::string& check : checks.keys()) {
        settings.points[lab][check] = static_cast<int>(checks[check].integer(0, course::kMostPoints));
      }
    }
  }
  if (const auto late = root.find("late")) settings.late = read_late_policy(*late);
  if (const auto tables = root.find("labs")) {
    tables->allow_only(labs);
    for (const std::string& lab : tables->keys()) {
      settings.labs[lab] = read_lab_rules((*tables)[lab], settings.late, file.parent_path());
    }
  }
  return settings;
}

std::string course_file_text(const CourseSettings& settings, const std::string& lab) {
  std::string text = "format = 1\n";
  if (!settings.seed.empty()) text += "seed = " + toml_string(settings.seed) + '\n';
  if (!settings.backend.empty()) text += "backend = " + toml_string(settings.backend) + '\n';
  if (!settings.device.empty()) text += "device = " + toml_string(settings.device) + '\n';
  if (!settings.points.contains(lab)) return text;
  text += "\n[points." + toml_string(lab) + "]\n";
  for (const auto& [check, value] : settings.points.at(lab)) {
    text += warplab::format("{} = {}\n", toml_string(check), value);
  }
  return text;
}

}  // namespace warplab::classroom
