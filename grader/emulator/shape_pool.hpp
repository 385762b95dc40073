#pragma once

#include <cstdint>
#include <unordered_map>

#include "grader/analysis/shape.hpp"

namespace warplab::emulator {

/// The shapes that a launch's requests have had. Most instructions make the same few, so they share them, and one that
/// goes through several, as in a reduction, need not work each out again.
class ShapePool {
 public:
  /// Null if there is no room for the shape.
  template <class A>
  const analysis::Shape* find(const A* addresses, analysis::Mask lanes, uint32_t width) {
    const auto base = static_cast<uint32_t>(addresses[analysis::first_lane(lanes)]);
    uint32_t sum = 0;
    for (int lane = 0; lane < analysis::kWarpSize; ++lane) {
      const uint32_t offset = static_cast<uint32_t>(addresses[lane]) - base;
      sum += (offset & analysis::all_ones_if_active<uint32_t>(lanes, lane)) * (2654435761U + 2 * lane * lane);
    }
    const uint64_t key = uint64_t{lanes} << 32 | (sum + width);
    if (const auto known = shapes_.find(key); known != shapes_.end()) {
      return known->second.width == width && known->second.matches(addresses, lanes) ? &known->second : nullptr;
    }
    if (shapes_.size() == kMostShapes) return nullptr;
    analysis::Shape& shape = shapes_[key];
    shape.assign(addresses, lanes, width);
    return &shape;
  }

  size_t size() const { return shapes_.size(); }

 private:
  static constexpr size_t kMostShapes = 1024;

  std::unordered_map<uint64_t, analysis::Shape> shapes_;
};

}  // namespace warplab::emulator
