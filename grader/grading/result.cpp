#include "grader/grading/result.hpp"

#include <algorithm>

namespace warplab::grading {

const char* name_of(Status status) {
  constexpr std::array kNames = {"pass", "fail", "skipped"};
  return kNames.at(static_cast<size_t>(status));
}

const char* name_of(Wrongness kind) {
  constexpr std::array kNames = {"never-written", "edges-only",    "shifted",      "misplaced",
                                 "low-bits-lost", "uninitialised", "not-a-number", "must-not-change",
                                 "other",         "all-zeros",     "equals-input", "never-cleared"};
  return kNames.at(static_cast<size_t>(kind));
}

bool Result::full_marks() const {
  return score == max_score &&
         std::all_of(checks.begin(), checks.end(), [](const CheckResult& c) { return c.status == Status::pass; });
}

const CheckResult* Result::find_check(std::string_view id) const {
  const auto found = std::find_if(checks.begin(), checks.end(), [&](const CheckResult& c) { return c.id == id; });
  return found == checks.end() ? nullptr : &*found;
}

const CheckResult* Result::first_failure() const {
  const auto found =
      std::find_if(checks.begin(), checks.end(), [](const CheckResult& c) { return c.status == Status::fail; });
  return found == checks.end() ? nullptr : &*found;
}

}  // namespace warplab::grading
