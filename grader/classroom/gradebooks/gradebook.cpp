#include "grader/classroom/gradebooks/gradebook.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/students/names.hpp"

namespace warplab::classroom {
namespace {

std::string without_trailing_zeros(std::string number) {
  if (number.find_first_of(".,") == std::string::npos) return number;
  number.erase(number.find_last_not_of('0') + 1);
  if (number.ends_with('.') || number.ends_with(',')) number.pop_back();
  return number;
}

/// A folder's name may have a username before the name, and under blind marking is just "Participant".
bool is_folder_of(const Student& folder, const Student& participant) {
  return name_key(folder.name) == name_key(participant.name) || mentions(folder.name, participant.name) ||
         folded(participant.name) == folded(folder.name) + participant.id;
}

}  // namespace

std::string score_text(double score) { return without_trailing_zeros(warplab::format("{:.2f}", score)); }

std::string Gradebook::column_title() const { return layout_.sheet.cell(layout_.header, layout_.grade_column); }

bool Gradebook::is_test_student(const Student& student) const {
  if (student.platform != Platform::canvas) return false;
  return std::count(layout_.test_ids.begin(), layout_.test_ids.end(), student.id) > 0 ||
         (is_test_student_name(student.name) && lines_of(student).empty());
}

std::optional<size_t> Gradebook::group_column(const std::vector<Student>& submissions) const {
  if (layout_.platform != Platform::moodle) return std::nullopt;
  if (const auto titled = layout_.sheet.find_column(layout_.header, "Group")) return titled;
  std::set<std::string> names;
  for (const Student& submission : submissions) {
    if (submission.platform == Platform::moodle) names.insert(folded(submission.name));
  }
  for (const Student& student : layout_.students) names.erase(folded(student.name));
  names.erase("");
  // It comes just before the grade, or before the marker where there is one.
  for (size_t column = layout_.grade_column; column-- > 2 && column + 2 >= layout_.grade_column;) {
    const auto names_one = [&](size_t row) { return names.contains(folded(layout_.sheet.cell(row, column))); };
    if (std::any_of(layout_.rows.begin(), layout_.rows.end(), names_one)) return column;
  }
  return std::nullopt;
}

std::vector<Group> Gradebook::groups(const std::vector<Student>& submissions) const {
  const std::optional<size_t> column = group_column(submissions);
  if (!column) return {};
  std::vector<Student> members = layout_.students;
  for (size_t line = 0; line < members.size(); ++line) {
    members[line].group = layout_.sheet.cell(layout_.rows[line], *column);
  }
  return groups_among(members);
}

void Gradebook::forget_doubtful_numbers(std::vector<Student>& submissions) const {
  if (layout_.platform != Platform::moodle) return;
  std::vector<Student*> doubtful;
  size_t sure = 0, contradicted = 0;
  for (Student& folder : submissions) {
    if (folder.platform != Platform::moodle || !folder.group.empty()) continue;
    const std::vector<size_t> lines = directory_.find({.id = folder.id, .platform = Platform::moodle});
    if (!lines.empty() && is_folder_of(folder, layout_.students[lines[0]])) {
      ++sure;
    } else {
      // A line with no name is called by its number.
      if (!lines.empty() && !layout_.students[lines[0]].name.ends_with(folder.id)) ++contradicted;
      doubtful.push_back(&folder);
    }
  }
  // A download is all groups or all participants. Among the latter a name that differs has been changed or garbled.
  if (!group_column(submissions) && sure >= contradicted) return;
  for (Student* folder : doubtful) {
    folder->id.clear();
    folder->is_group = true;
  }
}

std::vector<size_t> Gradebook::lines_of(const Student& student) const {
  if (!student.known_as.empty()) return directory_.find(typed_student(student.known_as));
  return student.is_group ? std::vector<size_t>{} : directory_.find(student);
}

void Gradebook::identify(Student& student) const {
  const std::vector<size_t> lines = lines_of(student);
  if (lines.size() != 1) return;
  const Student& listed = layout_.students[lines[0]];
  student.listed_name = listed.name;
  student.aliases = listed.aliases;
  if (!listed.email.empty()) student.aliases.push_back(listed.email);
  if (student.platform == Platform::moodle && listed.handed_in && !student.handed_in) {
    student.handed_in = listed.handed_in;
  }
}

std::vector<Gradebook::Match> Gradebook::match(const std::vector<Student>& students) const {
  std::vector<std::vector<size_t>> found;
  std::map<size_t, std::vector<std::string>> claimants;
  for (const Student& student : students) {
    found.push_back(lines_of(student));
    if (found.back().size() == 1) claimants[found.back()[0]].push_back(student.label);
  }
  std::vector<Match> matches(students.size());
  for (size_t i = 0; i < students.size(); ++i) {
    std::vector<std::string> fitting;
    for (const size_t line : found[i]) fitting.push_back(described(layout_.students[line]));
    if (students[i].is_group && fitting.empty()) {
      matches[i].problem =
          "not entered: this seems to be a group: grade the download with a worksheet that has it in the Group column";
    } else if (fitting.empty()) {
      matches[i].problem = "not found in the gradebook";
    } else if (fitting.size() > 1) {
      matches[i].problem = "not entered: could be " + listed(fitting, "or");
    } else if (const auto& all = claimants[found[i][0]]; all.size() > 1) {
      matches[i].problem = "not entered: one line of the gradebook fits " + list_of(all);
    } else {
      matches[i].line = found[i][0];
    }
  }
  return matches;
}

std::vector<Student> Gradebook::absentees(const std::vector<Student>& students) const {
  std::set<size_t> claimed;
  for (const Student& student : students) {
    for (const size_t line : lines_of(student)) claimed.insert(line);
  }
  std::vector<Student> absent;
  for (size_t line = 0; line < layout_.students.size(); ++line) {
    if (!claimed.contains(line)) absent.push_back(layout_.students[line]);
  }
  return absent;
}

std::string Gradebook::enter(size_t line, double score, double max_score) {
  const size_t row = layout_.rows[line];
  const std::string before = layout_.sheet.cell(row, layout_.grade_column), mark = lower_case(before);
  if (mark == "ex" || mark == "exempt") return "excused in the gradebook, and left so";
  if (layout_.maximum && max_score > 0) score *= *layout_.maximum / max_score;
  std::string text = score_text(score);
  std::replace(text.begin(), text.end(), '.', layout_.decimal_mark);
  if (without_trailing_zeros(before) == text) return "";
  layout_.sheet.set(row, layout_.grade_column, text);
  // Blackboard's words for an attempt with no grade yet.
  const bool ungraded = before.empty() || mark.starts_with("needs grading") || mark.starts_with("in progress");
  return ungraded ? "" : warplab::format("replaces {} in the gradebook", before);
}

}  // namespace warplab::classroom
