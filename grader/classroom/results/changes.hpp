#pragma once

#include <string>
#include <vector>

#include "grader/classroom/results/class_result.hpp"

namespace warplab::classroom {

/// A score that one run of a class gave and the next does not.
struct Change {
  std::string student;
  std::string before, after;         ///< "55/100", or the status where there is no score.
  std::vector<std::string> checks;   ///< The ids of those whose points moved.
  std::vector<std::string> reasons;  ///< "bank-conflicts 0 to 15", "a different file".
};

/// In the order of `after`, then those who are no longer in the class.
std::vector<Change> changes_between(const ClassResult& before, const ClassResult& after);

std::string changes_csv(const std::vector<Change>& changes);

}  // namespace warplab::classroom
