#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "grader/report/template.hpp"

namespace warplab::report {

/// As much of one check as a later page needs, to say what has changed.
struct Attempt {
  int number = 1;
  int64_t checked_at = 0;  ///< Seconds since 1970.
  std::string file;        ///< Without its folders.
  std::string source_hash;
  int score = 0, max_score = 0;
  std::vector<std::string> passed, failed;  ///< Checks, in the lab's order.

  // Only a right result has figures. Two attempts' can be compared if they are of the same case and card.
  std::string counted_with;
  std::map<std::string, uint64_t> counts;
  std::string estimated_with;
  double estimated_us = 0;
};

/// The last attempt beside those before it. Nothing if it is the only one.
Html attempts_html(const std::vector<Attempt>& attempts);

}  // namespace warplab::report
