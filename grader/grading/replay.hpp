#pragma once

#include <string>
#include <vector>

#include "grader/course/one_case.hpp"
#include "grader/device/journal.hpp"
#include "grader/grading/trial.hpp"

namespace warplab::grading {

/// One call on the emulator, with all that it did.
struct Replay {
  std::shared_future<course::Case> made;
  CaseRun run;
  std::vector<std::vector<std::byte>> contents;  ///< Of each buffer afterwards. Empty if the call did not return.
  device::Journal journal;
  std::string circumstance;  ///< If it goes wrong only sometimes, a sentence on when.

  const course::Case& task() const { return made.get(); }
  bool faulty() const;
};

struct Replayer {
  const course::Lab& lab;
  const host::Program& program;
  const cards::Card& card;
  backend::Worker& emulator;
  uint64_t seed = 0;
  std::string source_hash;

  /// Calls the case by itself, with the inputs that `check --case` gives it.
  Replay alone(const course::OneCase& chosen) const;
  /// For a case that is right by itself, tries what else a whole `check` does to it: other orders, and the calls that
  /// come before it. Returns the first that goes wrong, or else `right`.
  Replay in_other_ways(const course::OneCase& chosen, Replay right) const;
};

}  // namespace warplab::grading
