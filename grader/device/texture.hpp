#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "grader/device/launch.hpp"

namespace warplab::device {

struct TexelFormat {
  enum class Kind : uint8_t { signed_integer, unsigned_integer, floating };  // In the order of cudaChannelFormatKind.

  Kind kind = Kind::floating;
  uint8_t bits = 32;  ///< Of each channel.
  uint8_t channels = 1;

  uint32_t bytes() const { return bits / 8 * channels; }
  bool operator==(const TexelFormat&) const = default;
};

/// Texels in device memory, row after row and then slice after slice. A CUDA array is an allocation like any other,
/// whose address the program never sees.
struct Texels {
  enum class Storage : uint8_t { array, linear, pitched };

  Storage storage = Storage::array;
  Address first = 0;
  TexelFormat format;
  uint32_t width = 1, height = 0, depth = 0;  ///< 0 for a dimension that it lacks. The layers of an array are `depth`.
  uint64_t pitch = 0;                         ///< Bytes from a row to the next.
  bool layered = false;
  bool for_surfaces = false, for_gathers = false;  ///< The flags that an array was made with.

  uint32_t rows() const { return std::max(height, 1U); }
  uint32_t slices() const { return std::max(depth, 1U); }
  uint64_t bytes() const { return (uint64_t{rows()} * slices() - 1) * pitch + uint64_t{width} * format.bytes(); }
  bool operator==(const Texels&) const = default;
};

enum class AddressMode : uint8_t { wrap, clamp, mirror, border };  // In the order of cudaTextureAddressMode.

/// A texture object or a surface object that the runtime has already found valid.
struct Texture {
  Texels texels;
  bool surface = false;  ///< If so, it has none of the rest.
  std::array<uint8_t, 3> modes{};
  bool filtered = false;
  bool normalised_coordinates = false;
  bool normalised_reads = false;
  std::array<uint32_t, 4> border{};  ///< The bits of the border's colour.

  AddressMode mode(int axis) const { return static_cast<AddressMode>(modes[axis]); }
};

}  // namespace warplab::device
