#include "grader/course/lab.hpp"

#include <algorithm>
#include <charconv>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "common/hash.hpp"
#include "common/text.hpp"
#include "grader/course/expression.hpp"

namespace warplab::course {
namespace {

/// Turns `order = 3  # was 1` back into `order = 1`, so that a lab which has only moved keeps its hash.
std::string in_former_place(std::string manifest) {
  constexpr std::string_view kKey = "\norder = ", kFormerly = "  # was ";
  const size_t key = manifest.find(kKey);
  if (key == std::string::npos) return manifest;
  const size_t value = key + kKey.size(), remark = manifest.find(kFormerly, value);
  if (remark < manifest.find('\n', value)) manifest.erase(value, remark + kFormerly.size() - value);
  return manifest;
}

}  // namespace

std::vector<std::string> names_of(const std::vector<Parameter>& parameters) {
  std::vector<std::string> names;
  names.reserve(parameters.size());
  for (const Parameter& parameter : parameters) names.push_back(parameter.name);
  return names;
}

std::string CaseSpec::name() const {
  if (hidden) return "a hidden case";
  std::vector<std::string> parts;
  parts.reserve(parameters.size());
  for (const Parameter& parameter : parameters) {
    parts.push_back(warplab::format("{} = {}", parameter.name, parameter.value));
  }
  return join(parts, ", ");
}

double value_for(const std::string& expression, const std::vector<Parameter>& parameters) {
  const auto value_of = [&](const std::string& name) {
    const auto found =
        std::find_if(parameters.begin(), parameters.end(), [&](const Parameter& p) { return p.name == name; });
    return found == parameters.end() ? 0.0 : static_cast<double>(found->value);
  };
  return evaluate(expression, value_of).value_or(0);
}

bool Limit::applies_to(const std::vector<Parameter>& parameters) const {
  return when.empty() || value_for(when, parameters) != 0;
}

std::vector<fs::path> Lab::further_files() const {
  std::vector<fs::path> files;
  for (const fs::path& part : {data(), questions()}) {
    std::error_code none;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(part, none)) {
      if (entry.is_regular_file() && !contains(entry.path().native().substr(part.native().size()), "/."))
        files.push_back(entry.path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

bool Lab::limits_speed() const { return std::ranges::any_of(checks, &Check::limits_speed); }

bool Check::limits_speed() const {
  return std::any_of(limits.begin(), limits.end(), [](const Limit& limit) { return limit.on_speed(); });
}

int Lab::max_score() const {
  int total = 0;
  for (const Check& check : checks) total += check.points;
  return total;
}

const Check* Lab::find_check(std::string_view id) const {
  const auto found = std::find_if(checks.begin(), checks.end(), [&](const Check& check) { return check.id == id; });
  return found == checks.end() ? nullptr : &*found;
}

bool is_lab_name(std::string_view name) {
  const auto plain = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); };
  return !name.empty() && name.size() <= 64 && plain(name.front()) &&
         std::all_of(name.begin(), name.end(), [&](char c) { return plain(c) || c == '-' || c == '_'; });
}

std::string content_hash(const Lab& lab) {
  // The stub and the puzzle are .cu files, and decide nothing. Any header may be part of the cases.
  std::vector<fs::path> files = {lab.manifest(), lab.cases_source()};
  for (const fs::directory_entry& entry : fs::directory_iterator(lab.folder)) {
    if (entry.path().extension() == ".hpp" || entry.path().extension() == ".h") files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  std::vector<std::string> parts;
  for (const fs::path& file : files) {
    const std::string bytes = read_file(file);
    const std::string text = decode_text(bytes).value_or(bytes);
    parts.push_back(file == lab.manifest() ? in_former_place(text) : text);
  }
  for (const fs::path& file : lab.further_files()) {
    parts.insert(parts.end(), {file.lexically_relative(lab.folder).string(), sha256(read_file(file))});
  }
  for (const Check& check : lab.checks) parts.push_back(std::to_string(check.points));
  return sha256_of_parts({parts.begin(), parts.end()});
}

void override_points(Lab& lab, std::string_view assignment) {
  const std::vector<std::string> sides = split(assignment, '=');
  int points = -1;
  if (sides.size() == 2) {
    const char* end = sides[1].data() + sides[1].size();
    if (std::from_chars(sides[1].data(), end, points).ptr != end) points = -1;
  }
  if (points < 0 || points > kMostPoints) {
    throw Error(warplab::format("Points are given as CHECK=N, with N from 0 to {}, not as '{}'.", grouped(kMostPoints),
                                printable_line(assignment)));
  }
  std::vector<std::string> ids;
  for (Check& check : lab.checks) {
    if (check.id == sides[0]) {
      check.points = points;
      return;
    }
    ids.push_back(check.id);
  }
  throw Error(warplab::format("The lab {} has no check '{}'. Its checks are {}.", lab.name, printable_line(sides[0]),
                              listed(ids)));
}

}  // namespace warplab::course
