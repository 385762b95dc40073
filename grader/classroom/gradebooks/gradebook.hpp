#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/classroom/gradebooks/gradebook_layout.hpp"
#include "grader/classroom/students/directory.hpp"
#include "grader/classroom/students/groups.hpp"
#include "grader/classroom/students/roster.hpp"

namespace warplab::classroom {

/// The gradebook of Canvas, Brightspace or Blackboard, or Moodle's offline grading worksheet, as downloaded or as a
/// spreadsheet saved it again.
class Gradebook {
 public:
  explicit Gradebook(GradebookLayout layout) : layout_(std::move(layout)), directory_(layout_.students) {}

  Platform platform() const { return layout_.platform; }
  /// One for each line.
  const std::vector<Student>& students() const { return layout_.students; }
  /// The header of the column that takes the scores.
  std::string column_title() const;
  /// The gradebook's maximum, if it states one.
  std::optional<double> maximum() const { return layout_.maximum; }

  bool is_test_student(const Student& student) const;

  /// The groups of a Moodle worksheet for group work. `submissions` show which column has them, in any language.
  std::vector<Group> groups(const std::vector<Student>& submissions) const;

  /// Takes the number from each Moodle folder that is not that participant's, and so may be a group's.
  void forget_doubtful_numbers(std::vector<Student>& submissions) const;

  /// Tells a student who certainly has a line what it says of them, so that they can be named by any of it.
  void identify(Student& student) const;

  struct Match {
    std::optional<size_t> line;  ///< The one that is certainly this student's.
    std::string problem;         ///< Or why there is none.
  };
  std::vector<Match> match(const std::vector<Student>& students) const;

  /// The students of the lines that fit none of these.
  std::vector<Student> absentees(const std::vector<Student>& students) const;

  /// Scales the score to the gradebook's maximum. Returns a note for the instructor, or nothing.
  std::string enter(size_t line, double score, double max_score);

  std::string bytes() const { return layout_.sheet.bytes(); }

 private:
  std::vector<size_t> lines_of(const Student& student) const;
  std::optional<size_t> group_column(const std::vector<Student>& submissions) const;

  GradebookLayout layout_;
  Directory directory_;
};

/// To two places at most, with no trailing zeros: "85", "76.5".
std::string score_text(double score);

}  // namespace warplab::classroom
