#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace warplab::classroom {

/// Which column takes a lab's scores.
struct ColumnWanted {
  std::string lab;
  std::string choice;  ///< The instructor's: a title, or the platform's number for the assignment.
  std::string lab_title;
  std::vector<std::string> other_labs;
};

/// A column that could take scores.
struct Assignment {
  size_t column = 0;
  std::string header;
  std::string title;    ///< The header less what the platform adds to it.
  std::string number;   ///< The platform's, if it shows one.
  std::string maximum;  ///< If the header holds it.
  std::string display;  ///< If it shows something other than points: "Percentage".
};

/// The one that the instructor named, or else the one that mentions the lab. Throws an Error that lists the choices
/// if there is not exactly one: even a gradebook's only assignment may be another lab.
Assignment choose_column(const std::vector<Assignment>& assignments, const ColumnWanted& wanted);

}  // namespace warplab::classroom
