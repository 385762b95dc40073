#pragma once

#include <string>
#include <string_view>

#include "grader/course/lab.hpp"

namespace warplab::course {

/// A row of parameters that the user chose.
struct OneCase {
  CaseSpec spec;
  size_t index = 0;  ///< Its first place among the lab's cases that are shown, or their whole number if it has none.
  bool listed = false;
};

/// From "33,65", or "rows = 33, cols = 65" as reports write it. Each value must lie within those of the cases that are
/// shown, or this throws Error. Hidden cases play no part, so nothing about them can be learnt by asking.
OneCase one_case(const Lab& lab, std::string_view row);

/// The lab with that case alone, no points, and only the checks that the case can decide.
Lab narrowed(const Lab& lab, const OneCase& chosen);

/// "33,65", as `--case` takes it.
std::string row_of(const CaseSpec& spec);

}  // namespace warplab::course
