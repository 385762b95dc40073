#pragma once

#include <cstdint>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "grader/course/case.hpp"

namespace warplab::grading {

/// The seed of a check that was given none. With it, the small cases have the same inputs from edit to edit.
inline constexpr uint64_t kStudySeed = 1'000'000'007;

/// A lab's cases for one submission, made in order on another thread while nvcc and the earlier cases run.
class CaseQueue {
 public:
  /// The source's hash goes into every input, so that knowing the seed is no help in writing a file that knows them.
  /// With kStudySeed it goes only into the counted cases, the hidden ones and the last. For a lab that was narrowed to
  /// one case, `only` is that case's place in the whole lab, and with kStudySeed it takes no hash at all.
  CaseQueue(const course::Lab& lab, uint64_t seed, const std::string& source_hash, std::optional<size_t> only = {});

  /// Waits for the case. Throws Error if the lab cannot make it.
  const course::Case& operator[](size_t index) const { return cases_.at(index).get(); }

  /// The same, for a case that must outlive the queue.
  std::shared_future<course::Case> shared(size_t index) const { return cases_.at(index); }

  /// For cases that are made only on demand.
  const course::CaseMaker& maker() const { return maker_.get(); }

  /// Throws Error if the lab cannot make one of its cases, even one that was not reached.
  void require_all() const { cases_.back().get(); }

 private:
  std::shared_future<course::CaseMaker> maker_;
  std::vector<std::shared_future<course::Case>> cases_;
  std::future<void> making_;
};

}  // namespace warplab::grading
