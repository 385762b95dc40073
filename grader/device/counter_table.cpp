#include "grader/device/counter_table.hpp"

#include <algorithm>

namespace warplab::device {
namespace {

std::vector<CounterInfo> make_table() {
  std::vector<CounterInfo> table = {
#define COUNTER(id, ...) {.name = #id, __VA_ARGS__, .parts = {Counter::id}},
#include "grader/device/counters.def"
#undef COUNTER
  };
  // Each takes in atomics, or they would be a way round a lab's limit on stores or on bank conflicts.
  const CounterInfo sums[] = {
      {"global_write_requests", "Stores and atomics together", Unit::request, Space::global, kStores | kAtomics},
      {"global_write_sectors", "Stores and atomics together", Unit::sector, Space::global, kStores | kAtomics},
      {"shared_wavefronts", "Loads, stores and atomics together", Unit::wavefront, Space::shared,
       kLoads | kStores | kAtomics},
  };
  for (CounterInfo sum : sums) {
    for (const Counter counter : kCounters) {
      const CounterInfo& part = table[static_cast<size_t>(counter)];
      if (part.unit == sum.unit && part.space == sum.space && (part.kinds & ~sum.kinds) == 0) {
        sum.parts.push_back(counter);
      }
    }
    table.push_back(std::move(sum));
  }
  return table;
}

}  // namespace

std::string_view name_of(Unit unit) {
  constexpr std::array kNames = {"request", "sector", "line", "byte", "wavefront", "instruction", "flop", "branch"};
  return kNames.at(static_cast<size_t>(unit));
}

uint64_t CounterInfo::of(const Site& site) const {
  switch (unit) {
    case Unit::request: return site.requests;
    case Unit::sector: return site.sectors;
    case Unit::line: return site.lines;
    case Unit::byte: return site.bytes;
    case Unit::wavefront: return site.wavefronts;
    default: return 0;
  }
}

uint64_t CounterInfo::of(const Counters& counters) const {
  uint64_t total = 0;
  for (const Counter part : parts) total += counters[part];
  return total;
}

std::span<const CounterInfo> counter_table() {
  static const std::vector<CounterInfo> table = make_table();
  return table;
}

const CounterInfo& info(Counter counter) { return counter_table()[static_cast<size_t>(counter)]; }

Counters counters_of(const Site& site) {
  Counters counters;
  for (const Counter counter : kCounters) {
    if (const CounterInfo& row = info(counter); row.covers(site)) counters[counter] = row.of(site);
  }
  return counters;
}

const CounterInfo* find_counter(std::string_view name) {
  const auto table = counter_table();
  const auto found = std::find_if(table.begin(), table.end(), [&](const CounterInfo& row) { return row.name == name; });
  return found == table.end() ? nullptr : &*found;
}

}  // namespace warplab::device
