#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "grader/device/launch_report.hpp"

namespace warplab::analysis {

using device::AccessKind;
using device::Address;
using device::kWarpSize;

inline constexpr int kMostWarps = 32;  ///< In a block.

/// A bit for each lane of a warp.
using Mask = uint32_t;
inline constexpr Mask kAllLanes = ~Mask{0};

constexpr bool has_lane(Mask mask, int lane) { return (mask >> lane) & 1; }
constexpr int first_lane(Mask mask) { return std::countr_zero(mask); }

template <class T>
inline constexpr auto kLaneBitsAs = [] {
  std::array<T, kWarpSize> bits{};
  for (int lane = 0; lane < kWarpSize; ++lane) bits[lane] = T{1} << lane;
  return bits;
}();

/// In a loop over lanes, this form vectorises where a shift would not.
template <class T>
constexpr T all_ones_if_active(Mask mask, int lane) {
  return -static_cast<T>((mask & kLaneBitsAs<T>[lane]) != 0);
}

/// The lanes of a mask, lowest first: `for (int lane : Lanes(mask))`.
class Lanes {
 public:
  explicit Lanes(Mask mask) : rest_(mask) {}

  Lanes begin() const { return *this; }
  static Lanes end() { return Lanes(0); }
  int operator*() const { return first_lane(rest_); }
  void operator++() { rest_ &= rest_ - 1; }
  bool operator==(const Lanes&) const = default;

 private:
  Mask rest_;
};

/// One memory instruction of one warp. Each active lane's address is a multiple of the width.
struct WarpAccess {
  AccessKind kind = AccessKind::load;
  uint32_t width = 4;
  Mask active = kAllLanes;
  std::array<Address, kWarpSize> addresses{};
};

}  // namespace warplab::analysis
