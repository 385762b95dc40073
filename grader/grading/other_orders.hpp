#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grader/grading/trial.hpp"

namespace warplab::grading {

/// The emulator's usual order flatters a program that needs it. So the small cases that used atomics, fences or
/// volatile accesses are run again in other orders.
class OtherOrders {
 public:
  /// Notes a call in the usual order, on the trial's own card.
  void consider(const Evidence::Call& call, const runtime::CallResult& result);

  /// Runs until an order breaks a case. It does nothing if the submission has already failed.
  void run(const Trial& trial, const host::Program& program, backend::Worker& worker, Evidence& evidence) const;

 private:
  struct SmallCase {
    size_t index = 0;
    std::string name;
    uint64_t work = 0;
  };

  std::vector<SmallCase> cases_;
  uint64_t work_ = 0;
};

/// What to add to a failure that only this order brought about. `where` is set to the first of the lines that it names.
std::string blame_order(const device::Order& order, const record::Launches& launches, device::SourceLine& where);

}  // namespace warplab::grading
