#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "grader/device/card_speeds.hpp"
#include "grader/device/launch.hpp"

namespace warplab::timing {

/// Where a launch's global atomics fall. Those that meet in one place wait for each other, whichever block sent them.
///
/// Places share a counter when they are far enough apart, which keeps the tables small and matters only when there are
/// so many places that none is hot.
class HotSpots {
 public:
  /// One sector of a request, which takes `passes` turns because so many lanes share an address there.
  void add(uint64_t sector, uint32_t passes, bool of_floats, const device::CardSpeeds& card) {
    count(slices_, sector * device::kSectorBytes / static_cast<uint64_t>(card.slice_bytes), passes);
    if (of_floats) count(float_sectors_, sector, passes);
  }
  void add_swap(uint64_t address) { count(swaps_, address / 4, 1); }

  void merge(const HotSpots& other) {
    for (const auto table : {&HotSpots::slices_, &HotSpots::float_sectors_, &HotSpots::swaps_}) {
      for (size_t i = 0; i < (other.*table).size(); ++i) count(this->*table, i, (other.*table)[i]);
    }
  }

  /// How long the busiest place takes.
  double nanoseconds(const device::CardSpeeds& card) const {
    return std::max(most(slices_) * card.atomic_slice_ns, most(float_sectors_) * card.atomic_float_ns);
  }
  uint64_t swaps_at(uint64_t address) const { return swaps_.empty() ? 0 : swaps_[address / 4 % kPlaces]; }

 private:
  using Table = std::vector<uint64_t>;
  static constexpr size_t kPlaces = 4093;

  static void count(Table& table, uint64_t place, uint64_t times) {
    if (table.empty()) table.resize(kPlaces);
    table[place % kPlaces] += times;
  }
  static double most(const Table& table) { return table.empty() ? 0.0 : *std::max_element(table.begin(), table.end()); }

  Table slices_, float_sectors_, swaps_;
};

}  // namespace warplab::timing
