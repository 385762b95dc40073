#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/classroom/roster.hpp"
#include "grader/classroom/sheet.hpp"

namespace warplab::classroom {

/// Where things are in a gradebook.
struct GradebookLayout {
  /// One student's line.
  struct Line {
    size_t row = 0;
    std::string name;
    std::string id;                    ///< The same as in the platform's download.
    std::vector<std::string> aliases;  ///< Logins, email addresses and student numbers, in lower case.
  };

  Sheet sheet;
  Platform platform = Platform::canvas;
  size_t header = 0;
  size_t grade_column = 0;
  std::optional<double> maximum;
  char decimal_mark = '.';
  std::vector<Line> lines;
};

/// Recognises the file, or throws an Error that says what is wrong with it. `column` is the instructor's choice of
/// column, by title or by Canvas's number for the assignment; without one, a title that mentions `lab` will do.
GradebookLayout read_gradebook(const std::string& bytes, const std::string& column, const std::string& lab);

}  // namespace warplab::classroom
