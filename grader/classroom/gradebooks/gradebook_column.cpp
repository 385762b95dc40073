#include "grader/classroom/gradebooks/gradebook_column.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "grader/classroom/downloads/upload.hpp"
#include "grader/classroom/students/names.hpp"

namespace warplab::classroom {
namespace {

bool is_wanted(const Assignment& assignment, const ColumnWanted& wanted) {
  if (!wanted.choice.empty()) {
    // Word by word, since "Lab 1.1" is not "Lab 11".
    const std::vector<std::string> choice = words_of(wanted.choice);
    return choice == words_of(assignment.header) || choice == words_of(assignment.title) ||
           wanted.choice == assignment.number;
  }
  // "Transpose 2" mentions transpose, but in a course that also has transpose-2 it is that lab's.
  const auto is_theirs = [&](const std::string& other) {
    return mentions(assignment.title, other) && !mentions(wanted.lab, other);
  };
  return (mentions(assignment.title, wanted.lab) || mentions(assignment.title, wanted.lab_title)) &&
         std::none_of(wanted.other_labs.begin(), wanted.other_labs.end(), is_theirs);
}

}  // namespace

Assignment choose_column(const std::vector<Assignment>& assignments, const ColumnWanted& wanted) {
  if (assignments.empty()) throw Error("it has no assignment column; create the assignment and export it again");
  std::vector<Assignment> fitting;
  std::vector<std::string> headers;
  for (const Assignment& assignment : assignments) {
    headers.push_back('"' + assignment.header + '"');
    if (is_wanted(assignment, wanted)) fitting.push_back(assignment);
  }
  if (fitting.size() != 1) {
    throw Error(warplab::format("cannot tell which column is {}, so nothing was changed; give --column one of: {}",
                                wanted.choice.empty() ? "for " + wanted.lab : '"' + wanted.choice + '"',
                                list_of(headers, 100)));
  }
  if (!fitting[0].display.empty()) {
    throw Error(warplab::format("the column \"{}\" is shown as {}; set its display to Score and export it again",
                                fitting[0].title, fitting[0].display));
  }
  return fitting[0];
}

}  // namespace warplab::classroom
