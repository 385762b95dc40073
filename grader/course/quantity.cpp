#include "grader/course/quantity.hpp"

#include <algorithm>

#include "common/text.hpp"
#include "grader/device/launch.hpp"

namespace warplab::course {
namespace {

std::vector<Quantity> make_quantities() {
  using S = Quantity::Source;
  std::vector<Quantity> all;
  for (const device::CounterInfo& counter : device::counter_table()) {
    all.push_back(
        {counter.name, replace_all(replace_all(counter.name, "global_", ""), "_", " "), S::counter, &counter});
  }
  all.insert(all.end(),
             {
                 {"ideal_load_bytes", "bytes that the job loads", S::job_loads},
                 {"ideal_load_sectors", "sectors that the job loads", S::job_loads, nullptr, device::kSectorBytes},
                 {"ideal_load_lines", "lines that the job loads", S::job_loads, nullptr, device::kLineBytes},
                 {"ideal_write_bytes", "bytes that the job writes", S::job_writes},
                 {"ideal_write_sectors", "sectors that the job writes", S::job_writes, nullptr, device::kSectorBytes},
                 {"ideal_write_lines", "lines that the job writes", S::job_writes, nullptr, device::kLineBytes},
                 {"ideal_flops", "flops that the job needs", S::job_flops},
                 {"launches", "launches", S::launches},
                 {"warp_slots", "warp slots", S::warp_slots},
                 {"multiprocessors", "multiprocessors", S::multiprocessors},
                 {"fill", "fill", S::fill},
                 {"registers", "registers a thread", S::registers},
                 {"occupancy", "occupancy", S::occupancy},
                 {"speed", "speed", S::speed},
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
