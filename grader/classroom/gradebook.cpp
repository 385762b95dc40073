#include "grader/classroom/gradebook.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::classroom {

std::string Gradebook::column_title() const { return layout_.sheet.cell(layout_.header, layout_.grade_column); }

std::vector<size_t> Gradebook::lines_of(const Student& student) const {
  const auto where = [&](auto fits) {
    std::vector<size_t> found;
    for (size_t line = 0; line < layout_.lines.size(); ++line) {
      if (fits(layout_.lines[line])) found.push_back(line);
    }
    return found;
  };
  using Line = GradebookLayout::Line;
  if (student.platform == layout_.platform) return where([&](const Line& line) { return line.id == student.id; });

  // Canvas's and Moodle's own numbers mean nothing anywhere else.
  const bool portable_id = student.platform != Platform::canvas && student.platform != Platform::moodle;
  const bool plain = student.platform == Platform::plain;
  const std::set<std::string> keys{lower_case(student.email),
                                   portable_id ? lower_case(plain ? student.name : student.id) : ""};
  auto found = where([&](const Line& line) {
    return (plain && line.id == student.name) ||
           std::any_of(line.aliases.begin(), line.aliases.end(), [&](const std::string& alias) {
             return !alias.empty() &&
                    (keys.contains(alias) || (alias[0] != '@' && keys.contains(alias.substr(0, alias.find('@')))));
           });
  });
  if (!found.empty()) return found;
  return where([&](const Line& line) { return lower_case(line.name) == lower_case(student.name); });
}

std::vector<std::optional<size_t>> Gradebook::match(std::vector<Student>& students) const {
  std::vector<std::vector<size_t>> found;
  std::map<size_t, std::vector<std::string>> claimants;
  for (const Student& student : students) {
    found.push_back(lines_of(student));
    if (found.back().size() == 1) claimants[found.back()[0]].push_back(student.label);
  }
  std::vector<std::optional<size_t>> lines(students.size());
  for (size_t i = 0; i < students.size(); ++i) {
    if (found[i].empty()) {
      students[i].notes.emplace_back("not found in the gradebook");
    } else if (found[i].size() > 1) {
      students[i].notes.push_back(warplab::format("not entered: {} lines of the gradebook fit", found[i].size()));
    } else if (const auto& all = claimants[found[i][0]]; all.size() > 1) {
      students[i].notes.push_back("not entered: one line of the gradebook fits " + list_of(all));
    } else {
      lines[i] = found[i][0];
    }
  }
  return lines;
}

size_t Gradebook::add_absentees(std::vector<Student>& students) const {
  std::set<size_t> claimed;
  for (const Student& student : students) {
    for (const size_t line : lines_of(student)) claimed.insert(line);
  }
  for (size_t i = 0; i < layout_.lines.size(); ++i) {
    const GradebookLayout::Line& line = layout_.lines[i];
    if (claimed.contains(i)) continue;
    students.push_back({.name = line.name.empty() ? line.id : line.name, .id = line.id, .platform = layout_.platform});
  }
  assign_labels(students);
  return layout_.lines.size() - claimed.size();
}

std::string Gradebook::enter(size_t line, double score, double max_score) {
  const size_t row = layout_.lines[line].row;
  const std::string before = layout_.sheet.cell(row, layout_.grade_column);
  if (lower_case(before) == "ex") return "excused in the gradebook, and left so";
  if (layout_.maximum && max_score > 0) score *= *layout_.maximum / max_score;
  const auto shortest = [](std::string number) {
    if (number.find_first_of(".,") == std::string::npos) return number;
    number.erase(number.find_last_not_of('0') + 1);
    if (number.ends_with('.') || number.ends_with(',')) number.pop_back();
    return number;
  };
  std::string text = shortest(warplab::format("{:.2f}", score));
  std::replace(text.begin(), text.end(), '.', layout_.decimal_mark);
  if (shortest(before) == text) return "";
  layout_.sheet.set(row, layout_.grade_column, text);
  return before.empty() ? "" : warplab::format("replaces {} in the gradebook", before);
}

}  // namespace warplab::classroom
