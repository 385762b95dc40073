#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/course/lab.hpp"

namespace warplab::course {

/// What a solution or an attempt says of itself, in the comments that it starts with:
///
///     // score: 45
///     // fails: coalesced-stores
///     // says: 32.0 sectors per request
struct Expectation {
  std::optional<int> score;
  std::optional<std::vector<std::string>> fails;  ///< Exactly these checks fail.
  std::vector<std::string> says;                  ///< Each of these occurs in a message.
  std::optional<int> highest_score;               ///< If `score` is only the lowest of a range, as in "75-85".
};

/// Throws Error, naming `file` and the line, if one of those comments is malformed or names no check of the lab.
Expectation read_expectation(const Lab& lab, const std::string& file, const std::string& text);

}  // namespace warplab::course
