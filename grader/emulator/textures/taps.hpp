#pragma once

#include <array>
#include <cstdint>

#include "grader/device/texture.hpp"

// Which texels a fetch reads, and how much each weighs. The rules are those that an H100 was recorded to follow.

namespace warplab::emulator {

/// A texel that a fetch reads.
struct Tap {
  static constexpr int64_t kBorder = -1;

  int64_t offset = kBorder;  ///< In bytes from the first texel.
  uint32_t weight = 0;       ///< In 256ths. A share too small to show is 0, but its texel is still read.
  bool used = false;
};

/// The corners of a box: bit 0 of an index is its side in x, bit 1 in y and bit 2 in z.
using Taps = std::array<Tap, 8>;

/// Turns a texture's coordinates into texels.
class Locator {
 public:
  using Point = std::array<float, 3>;

  explicit Locator(const device::Texture& texture);

  /// The texel that the point is in. A layer past the last is the last.
  int64_t nearest(const Point& point, uint32_t layer) const;
  /// How many of the Taps `around` fills.
  int corners() const { return 1 << axes_; }
  /// The texels whose centres lie round the point. Even a corner that is not `used` has its offset, for a gather.
  void around(const Point& point, uint32_t layer, Taps& taps) const;

 private:
  struct Axis {
    int64_t size = 1, stride = 0;
    device::AddressMode mode = device::AddressMode::clamp;
    int fraction_bits = 0;  ///< That a normalised coordinate keeps.

    /// In 512ths of a texel, rounded down.
    int64_t position(float coordinate) const;
    /// In bytes, or negative in the border.
    int64_t offset(int64_t texel) const;
  };

  int64_t layer_offset(uint32_t layer) const { return std::min<int64_t>(layer, last_layer_) * axis_[2].stride; }

  std::array<Axis, 3> axis_;
  int axes_ = 1;
  int64_t last_layer_ = 0;
};

/// The coordinates that a texture takes, besides a layer. To a card, a one-dimensional array is a plane one texel high.
int axes_of(const device::Texels& texels);

}  // namespace warplab::emulator
