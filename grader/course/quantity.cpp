#include "grader/course/quantity.hpp"

#include <algorithm>

#include "common/text.hpp"
#include "grader/device/launch.hpp"

namespace warplab::course {
namespace {

std::vector<Quantity> make_quantities() {
  using C = device::Counter;
  using S = Quantity::Source;
  std::vector<Quantity> all;
  for (size_t i = 0; i < device::kCounterNames.size(); ++i) {
    const std::string name(device::kCounterNames[i]);
    all.push_back({name, replace_all(replace_all(name, "global_", ""), "_", " "), S::counters, {static_cast<C>(i)}});
  }
  all.insert(
      all.end(),
      {
          {"global_write_requests",
           "write requests",
           S::counters,
           {C::global_store_requests, C::global_atomic_requests}},
          {"global_write_sectors", "write sectors", S::counters, {C::global_store_sectors, C::global_atomic_sectors}},
          // With atomics, or atomicExch would be a way round every bank conflict.
          {"shared_wavefronts",
           "shared wavefronts",
           S::counters,
           {C::shared_load_wavefronts, C::shared_store_wavefronts, C::shared_atomic_wavefronts}},
          {"ideal_load_bytes", "bytes that the job loads", S::job_loads},
          {"ideal_load_sectors", "sectors that the job loads", S::job_loads, {}, device::kSectorBytes},
          {"ideal_load_lines", "lines that the job loads", S::job_loads, {}, device::kLineBytes},
          {"ideal_write_bytes", "bytes that the job writes", S::job_writes},
          {"ideal_write_sectors", "sectors that the job writes", S::job_writes, {}, device::kSectorBytes},
          {"ideal_write_lines", "lines that the job writes", S::job_writes, {}, device::kLineBytes},
          {"launches", "launches", S::launches},
          {"warp_slots", "warp slots", S::warp_slots},
          {"multiprocessors", "multiprocessors", S::multiprocessors},
          {"fill", "fill", S::fill},
      });
  return all;
}

}  // namespace

std::span<const Quantity> quantities() {
  static const std::vector<Quantity> all = make_quantities();
  return all;
}

const Quantity* find_quantity(std::string_view name) {
  const auto all = quantities();
  const auto found = std::find_if(all.begin(), all.end(), [&](const Quantity& q) { return q.name == name; });
  return found == all.end() ? nullptr : &*found;
}

}  // namespace warplab::course
