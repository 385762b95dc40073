#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/classroom/gradebooks/gradebook_column.hpp"
#include "grader/classroom/students/roster.hpp"
#include "grader/classroom/tables/sheet.hpp"

namespace warplab::classroom {

/// Where things are in a gradebook.
struct GradebookLayout {
  Sheet sheet;
  Platform platform = Platform::canvas;
  size_t header = 0;
  size_t grade_column = 0;
  std::optional<double> maximum;
  char decimal_mark = '.';
  std::vector<Student> students;      ///< As the gradebook describes them. An ID is the one in the platform's download.
  std::vector<size_t> rows;           ///< One for each student.
  std::vector<std::string> test_ids;  ///< Of Canvas's Test Student, who is not among `students`.
};

/// Recognises the file, or throws an Error that says what is wrong with it.
GradebookLayout read_gradebook(const std::string& bytes, const ColumnWanted& wanted);

/// Whether Canvas would give this name to the account behind its Student View, in a gradebook or a download.
bool is_test_student_name(const std::string& name);

}  // namespace warplab::classroom
