#include "grader/analysis/shape.hpp"

#include <algorithm>

namespace warplab::analysis {

void Shape::assign(const Address* addresses, Mask mask, uint32_t bytes_a_lane) {
  static thread_local uint64_t assigned = 0;
  serial = ++assigned;
  active = mask;
  width = bytes_a_lane;
  const Address base = addresses[first_lane(mask)];
  int64_t least = 0, greatest = 0, bits = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const int64_t offset = static_cast<int64_t>(addresses[lane] - base) & all_ones_if_active<int64_t>(mask, lane);
    offsets[lane] = offset;
    narrow_offsets[lane] = static_cast<uint32_t>(offset);
    least = std::min(least, offset);
    greatest = std::max(greatest, offset);
    bits |= offset;
  }
  low = least;
  high = greatest;
  offset_bits = bits;

  uint64_t follows = 0, repeats = 0;
  for (uint64_t lane = 1; lane < kWarpSize; ++lane) {
    const Address step = addresses[lane] - addresses[lane - 1];
    follows |= uint64_t{step == bytes_a_lane} << lane;
    repeats |= uint64_t{step == 0} << lane;
  }
  const Mask neighbours = mask & (mask << 1);
  const bool repeated = std::popcount(repeats & neighbours) > std::popcount(follows & neighbours);
  const uint64_t continues = (repeated ? repeats : follows) & neighbours;
  run_count = 0;
  stride = static_cast<int32_t>(offsets[1]);
  int64_t bends = 0, expected = 0;
  for (int lane = 0; lane < kWarpSize; ++lane, expected += stride) bends |= offsets[lane] ^ expected;
  linear = mask == kAllLanes && bends == 0;
  for (const int lane : Lanes(mask & ~continues)) {
    const int lanes = 1 + std::countr_one(continues >> (lane + 1));
    run_list[run_count++] = {static_cast<uint8_t>(lane), static_cast<uint8_t>(lanes), repeated && lanes > 1};
  }
}

void Shape::assign(const uint32_t* addresses, Mask mask, uint32_t bytes_a_lane) {
  std::array<Address, kWarpSize> wide;
  std::copy_n(addresses, kWarpSize, wide.begin());
  assign(wide.data(), mask, bytes_a_lane);
}

}  // namespace warplab::analysis
