#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/course/expectation.hpp"
#include "grader/grading/result.hpp"
#include "grader/toolchain/source.hpp"

/// The proof that a lab tells right from wrong: files whose grades are known.
namespace warplab::grading {

struct Specimen {
  enum class Role : uint8_t { stub, do_nothing, solution, attempt };

  Role role = Role::attempt;
  std::string name;  ///< "stub", "attempts/step-1-naive.cu".
  toolchain::Source source;
  course::Expectation expected;
};

/// The stub, a file that does nothing, the solution and the attempts.
/// Throws Error if the stub or the solution is missing, or an attempt states no score.
std::vector<Specimen> specimens_of(const course::Lab& lab);

/// A file that states its own score.
Specimen read_attempt(const course::Lab& lab, const fs::path& file, const std::string& name);

/// How a result departs from what was expected, one sentence each. Empty if it does not.
std::vector<std::string> departures(const Specimen& specimen, const Result& result);

/// Whether outputs of all zeros would pass for right on every case: a tolerance that is too loose, or inputs too tame.
bool accepts_all_zeros(const course::Lab& lab);

}  // namespace warplab::grading
