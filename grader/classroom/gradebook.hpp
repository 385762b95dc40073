#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/classroom/gradebook_layout.hpp"
#include "grader/classroom/roster.hpp"

namespace warplab::classroom {

/// A Canvas gradebook or a Moodle offline grading worksheet, as downloaded or as a spreadsheet saved it again.
class Gradebook {
 public:
  explicit Gradebook(GradebookLayout layout) : layout_(std::move(layout)) {}

  /// The header of the column that takes the scores.
  std::string column_title() const;

  /// The one line that is certainly this student's, for each student. Those left without get a note that says why.
  std::vector<std::optional<size_t>> match(std::vector<Student>& students) const;

  /// Adds a student with no files for each line that is nobody's, and returns how many.
  size_t add_absentees(std::vector<Student>& students) const;

  /// Scales the score to the gradebook's maximum. Returns a note for the instructor, or nothing.
  std::string enter(size_t line, double score, double max_score);

  /// The gradebook's maximum, if it states one.
  std::optional<double> maximum() const { return layout_.maximum; }

  std::string bytes() const { return layout_.sheet.bytes(); }

 private:
  std::vector<size_t> lines_of(const Student& student) const;

  GradebookLayout layout_;
};

}  // namespace warplab::classroom
