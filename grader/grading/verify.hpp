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

/// Throws Error if the lab cannot make a case on one of many seeds. Small cases, where chance matters most, get most.
void make_on_many_seeds(const course::Lab& lab);

/// How near one file comes to the limits and tolerances, over several seeds.
class Spread {
 public:
  struct Margin {
    std::string check;
    Measure worst;
    double best = 0;
  };

  void add(const Result& result);

  const std::vector<Margin>& margins() const { return margins_; }
  const ToleranceUse& tolerance() const { return tolerance_; }
  /// A paragraph for each that another seed could well break.
  std::vector<std::string> too_thin() const;

 private:
  std::vector<Margin> margins_;
  ToleranceUse tolerance_;
  uint64_t runs_ = 0;
};

}  // namespace warplab::grading
