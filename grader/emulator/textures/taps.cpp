#include "grader/emulator/textures/taps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace warplab::emulator {
namespace {

using device::AddressMode;

/// So far below zero that it stays there, whatever the other axes add.
constexpr int64_t kOffTheEdge = -(int64_t{1} << 60);
constexpr uint32_t kWholeWeight = 256;

/// A larger texture keeps more bits of a normalised coordinate. Width and height share one choice.
int fraction_bits_for(uint32_t size) { return size <= 8192 ? 21 : size <= 65536 ? 22 : 23; }
/// The first step is no power of two, but is where an H100 has it.
int fraction_bits_for_depth(uint32_t depth) { return depth <= 2300 ? 21 : depth <= 16384 ? 22 : 23; }

/// The part of a weight that goes to the far side. Halves go up or down, as the caller says.
uint32_t far_share(uint32_t weight, uint32_t fraction, bool halves_up) {
  return (weight * fraction + kWholeWeight / 2 - !halves_up) / kWholeWeight;
}

int64_t floor_of(double value) {
  const auto whole = static_cast<int64_t>(value);
  return whole - (static_cast<double>(whole) > value);
}

}  // namespace

int axes_of(const device::Texels& texels) {
  if (texels.storage == device::Texels::Storage::linear || (texels.layered && texels.height == 0)) return 1;
  return texels.depth != 0 && !texels.layered ? 3 : 2;
}

Locator::Locator(const device::Texture& texture)
    : axes_(axes_of(texture.texels)), last_layer_(texture.texels.layered ? texture.texels.slices() - 1 : 0) {
  const device::Texels& texels = texture.texels;
  const auto pitch = static_cast<int64_t>(texels.pitch);
  const int of_depth = fraction_bits_for_depth(axes_ == 3 ? texels.depth : 0);
  const int of_plane = std::max(of_depth, fraction_bits_for(std::max(texels.width, texels.height)));
  axis_ = {{{texels.width, texels.format.bytes(), texture.mode(0), of_plane},
            {texels.rows(), pitch, texture.mode(1), of_plane},
            {texels.slices(), pitch * texels.rows(), texture.mode(2), of_depth}}};
  if (texture.normalised_coordinates) return;
  for (Axis& axis : axis_) {
    axis.fraction_bits = 0;
    if (axis.mode != AddressMode::border) axis.mode = AddressMode::clamp;
  }
}

int64_t Locator::Axis::position(float coordinate) const {
  // Any float beyond this is an even number, and far outside.
  constexpr double kFar = 1 << 25;
  const bool counts = std::abs(coordinate) >= std::numeric_limits<float>::min();
  const double value = counts ? std::clamp<double>(coordinate, -kFar, kFar) : 0;
  if (fraction_bits == 0) return floor_of(value * 512);
  const int64_t one = int64_t{1} << fraction_bits, fixed = floor_of(value * static_cast<double>(one));
  const bool repeats = mode == AddressMode::wrap || mode == AddressMode::mirror;
  return (repeats ? fixed & (2 * one - 1) : std::clamp(fixed, -2 * one, 3 * one)) * size >> (fraction_bits - 9);
}

int64_t Locator::Axis::offset(int64_t texel) const {
  if (texel >= 0 && texel < size) return texel * stride;
  if (mode == AddressMode::border) return kOffTheEdge;
  if (mode == AddressMode::clamp) return texel < 0 ? 0 : (size - 1) * stride;
  const int64_t turned = (texel + 2 * size) % (2 * size);
  return (turned < size ? turned : mode == AddressMode::wrap ? turned - size : 2 * size - 1 - turned) * stride;
}

int64_t Locator::nearest(const Point& point, uint32_t layer) const {
  int64_t offset = layer_offset(layer);
  for (int i = 0; i < axes_; ++i) offset += axis_[i].offset(axis_[i].position(point[i]) >> 9);
  return std::max(offset, Tap::kBorder);
}

void Locator::around(const Point& point, uint32_t layer, Taps& taps) const {
  std::array<std::array<int64_t, 2>, 3> sides{};
  std::array<uint32_t, 3> fractions{};
  int moving = 0;
  for (int i = 0; i < axes_; ++i) {
    const Axis& axis = axis_[i];
    // From the centre of the first texel, to the nearest 256th.
    const int64_t fixed = (axis.position(point[i]) - 255) >> 1, texel = fixed >> 8;
    sides[i] = {axis.offset(texel), axis.offset(texel + 1)};
    const bool pinned = axis.mode == AddressMode::clamp && sides[i][0] == sides[i][1];
    fractions[i] = pinned ? 0 : fixed & 255;
    moving |= (fractions[i] != 0) << i;
  }
  // The whole weight is split along z, each part along x, and each of those along y, with a rounding every time.
  for (int corner = 0; corner < corners(); corner += 4) {
    const uint32_t slice = corner == 0 ? kWholeWeight - fractions[2] : fractions[2];
    const uint32_t right = far_share(slice, fractions[0], true), left = slice - right;
    taps[corner + 2].weight = far_share(left, fractions[1], false);
    taps[corner + 3].weight = far_share(right, fractions[1], true);
    taps[corner].weight = left - taps[corner + 2].weight;
    taps[corner + 1].weight = right - taps[corner + 3].weight;
  }
  for (int corner = 0; corner < corners(); ++corner) {
    const int64_t offset = sides[0][corner & 1] + sides[1][corner >> 1 & 1] + sides[2][corner >> 2];
    taps[corner].offset = std::max(offset + layer_offset(layer), Tap::kBorder);
    taps[corner].used = (corner & ~moving) == 0;
  }
}

}  // namespace warplab::emulator
