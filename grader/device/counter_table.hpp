#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grader/device/launch_report.hpp"

/// What each counter is. The rows are in counters.def.
namespace warplab::device {

enum class Unit : uint8_t { request, sector, line, byte, wavefront, instruction, flop, branch };

/// "sector".
std::string_view name_of(Unit unit);

/// A bit for each AccessKind.
inline constexpr unsigned kLoads = 1, kStores = 2, kAtomics = 4;

/// One term of a counter, as a GPU measures it.
struct HardwareMetric {
  const char* name;  ///< CUPTI's, which is Nsight Compute's too.
  int weight = 1;
  bool optional = false;  ///< A chip that has nothing for it to count may lack it.
};

/// A counter, or a sum of counters that has a name.
struct CounterInfo {
  std::string name;
  std::string meaning;  ///< As docs/counters.md gives it.
  Unit unit = Unit::request;
  std::optional<Space> space;               ///< Empty unless it counts accesses to memory.
  unsigned kinds = 0;                       ///< Which of the accesses to that space.
  std::vector<HardwareMetric> hardware;     ///< Added up. Empty if only the emulator counts it.
  std::vector<std::string> nsight, nvprof;  ///< Other names that those tools have for it.
  /// The emulator works it out from the machine code, and can miss a GPU's count on a rare path. So that both back ends
  /// give one verdict, limits go by the emulator's.
  bool emulator_decides = false;
  std::vector<Counter> parts;  ///< The counter itself, or the terms of a sum.

  bool covers(const Site& site) const { return space == site.space && (kinds >> static_cast<int>(site.kind) & 1) != 0; }
  /// What a site adds to it, if it covers the site.
  uint64_t of(const Site& site) const;
  uint64_t of(const Counters& counters) const;
};

/// Every counter, in the order of Counter, and then the sums.
std::span<const CounterInfo> counter_table();

const CounterInfo& info(Counter counter);
/// A counter or a sum. Null if there is none.
const CounterInfo* find_counter(std::string_view name);

/// What a site adds to each counter.
Counters counters_of(const Site& site);

inline bool gpu_measures(Counter counter) { return !info(counter).hardware.empty(); }

}  // namespace warplab::device
