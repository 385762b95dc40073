#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "grader/emulator/ops/addressing.hpp"

// What the instructions of textures and of surfaces share.

namespace warplab::emulator::ops {

/// The coordinates that an instruction gives. It must fit in Op::immediate.
struct Geometry {
  uint8_t axes = 1;
  bool layered = false;

  /// "2DLayered", as in the names of CUDA's functions.
  std::string suffix() const { return std::to_string(axes) + (layered ? "DLayered" : "D"); }
};

/// As the array was made, or 2 for pitched memory.
Geometry geometry_of(const device::Texels& texels);

Geometry take_geometry(Builder& b);

/// From `[handle, {layer, x, y}]`: the handle, the layer if there is one, and then each coordinate.
std::vector<Slot> texel_sources(Builder& b, size_t operand, Geometry geometry);

/// The lanes that hold the same handle as the first of `lanes`.
Mask lanes_with_one_handle(const uint64_t* handles, Mask lanes);

/// Null, with a finding, if the handle is not that of a live object of this kind.
const device::Texture* object_of(Warp& warp, const Op& op, int lane, uint64_t handle, bool surface);

/// Reports a call such as "tex2D" on an object that `fitting` is for.
void report_wrong_call(Warp& warp, const Op& op, int lane, const std::string& call, const device::Texels& texels,
                       const std::string& fitting);

}  // namespace warplab::emulator::ops
