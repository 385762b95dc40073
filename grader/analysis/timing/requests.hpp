#pragma once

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

  void add(Address address, uint32_t width) {
    const uint64_t line = address / device::kLineBytes;
    size_t i = count_;
    while (i > 0 && lines_[i - 1].line != line) --i;
    if (i == 0) {
      lines_[count_++] = {line, {}};
      i = count_;
    }
    lines_[i - 1].bytes[address / device::kSectorBytes % 4] |= UINT32_MAX >> (device::kSectorBytes - width)
                                                                                 << address % device::kSectorBytes;
  }

  std::span<const Line> all() const { return {lines_.data(), count_}; }

 private:
  std::array<Line, size_t{4} * kWarpSize> lines_;
  size_t count_ = 0;
};

/// Appends the request, as often as the machine code makes it, and its lines.
void add_to_trace(const Access& request, timing::WarpTrace& trace);

}  // namespace warplab::analysis
