#pragma once

#include <cstdint>
#include <future>
#include <string>
#include <vector>

#include "grader/course/case.hpp"

namespace warplab::grading {

/// A lab's cases for one submission, made in order on another thread while nvcc and the earlier cases run.
class CaseQueue {
 public:
  /// The source's hash goes into every input, so that knowing the seed is no help in writing a file that knows them.
  CaseQueue(const course::Lab& lab, uint64_t seed, const std::string& source_hash);

  /// Waits for the case. Throws Error if the lab cannot make it.
  const course::Case& operator[](size_t index) const { return cases_.at(index).get(); }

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
