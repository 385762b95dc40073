#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "grader/analysis/observer.hpp"
#include "grader/timing/trace.hpp"

// A request as the time model wants it.

namespace warplab::analysis {

/// The request that the machine code makes, which may be wider than the PTX's, or by one lane for all.
WarpAccess as_issued(const Access& request);

/// The bytes that a request touches in each line, in the order of their first lanes.
class LinesTouched {
 public:
  struct Line {
    uint64_t line;
    std::array<uint32_t, 4> bytes;  ///< For each sector, a bit for each byte.
  };

  void add(Address address, uint32_t size) {
    for (const Address end = address + size; address < end;) {
      const uint32_t offset = address % device::kSectorBytes;
      const uint64_t bytes = std::min<uint64_t>(end - address, device::kSectorBytes - offset);
      find(address / device::kLineBytes).bytes[address / device::kSectorBytes % 4] |= ((uint64_t{1} << bytes) - 1)
                                                                                      << offset;
      address += bytes;
    }
  }

  std::span<const Line> all() const { return {lines_.data(), count_}; }

 private:
  Line& find(uint64_t line) {
    for (size_t i = count_; i-- > 0;) {
      if (lines_[i].line == line) return lines_[i];
    }
    return lines_[count_++] = {line, {}};
  }

  std::array<Line, size_t{4} * kWarpSize> lines_;
  size_t count_ = 0;
};

/// Appends the request, as often as the machine code makes it, and its lines.
void add_to_trace(const Access& request, timing::WarpTrace& trace);

}  // namespace warplab::analysis
