#pragma once

#include "grader/backend/worker.hpp"
#include "grader/course/case.hpp"
#include "grader/grading/result.hpp"
#include "grader/grading/run_case.hpp"
#include "grader/host/program.hpp"

namespace warplab::grading {

/// A call at the bench size in which every block ran.
struct WholeRun {
  course::Case task;
  CaseRun run;
  BenchCase bench;
};

/// Times a submission at the bench size of a lab that has one. docs/limits.md gives the rules.
struct SpeedTrial {
  const course::Lab& lab;
  const course::CaseMaker& maker;
  const host::Program& program;
  const cards::Card& card;

  /// An estimate from a few blocks of each launch, which takes moments. Results are not checked.
  BenchCase sample(backend::Worker& emulator) const;

  /// Whether the blocks that did not run cannot have misled a sample by much.
  static bool representative(const BenchCase& sample);

  /// Whether a sample, scaled up to every block, leaves much of the job undone.
  static bool falls_short(const BenchCase& sample);

  /// Runs every block and checks the results, which takes seconds. Given a `sample` to improve on, it estimates the
  /// time too. If the call is too long even for that, the sample stands where it has a time.
  WholeRun whole(backend::Worker& emulator, const BenchCase* sample) const;

  /// A GPU's own time, with the results checked.
  BenchCase measure(backend::Worker& gpu) const;
};

}  // namespace warplab::grading
