#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grader/device/counter_table.hpp"

namespace warplab::course {

/// A number that a limit in lab.toml can name.
struct Quantity {
  enum class Source : uint8_t {
    counter,    ///< The sum of `counter` over every launch of the call.
    job_loads,  ///< The bytes that the job must load, in units of `unit_bytes`.
    job_writes,
    job_flops,
    launches,
    warp_slots,
    multiprocessors,
    fill,
    registers,
    occupancy,
    speed,  ///< Of a call at the bench size, not of a counted one.
  };

  std::string name;
  std::string noun;  ///< As a message calls it: "write sectors".
  Source source = Source::counter;
  const device::CounterInfo* counter = nullptr;
  int unit_bytes = 1;
};

/// Every counter, the sums of counters that labs need, and the figures of a case and of a card.
std::span<const Quantity> quantities();

/// Null if there is none.
const Quantity* find_quantity(std::string_view name);

}  // namespace warplab::course
