#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "grader/analysis/scene.hpp"

namespace warplab::emulator {

/// Makes the choices of a device::Order. They depend on its seed alone, on any machine.
class Schedule {
 public:
  explicit Schedule(const device::Order& order) : order_(order), random_(order.seed + 1) {}

  bool takes_turns() const { return order_.take_turns; }
  bool shuffles() const { return order_.sequence == device::Order::Sequence::shuffled; }
  /// Whether a warp gives way after this atomic or volatile access.
  bool gives_way() { return order_.take_turns && (!shuffles() || random_() % 3 != 0); }

  /// Puts things that are in their usual order into this one.
  template <class T>
  void arrange(std::span<T> things) {
    if (order_.sequence == device::Order::Sequence::reversed) std::reverse(things.begin(), things.end());
    // Not std::shuffle, whose result is up to the standard library.
    for (size_t left = shuffles() ? things.size() : 0; left > 1; --left)
      std::swap(things[left - 1], things[random_() % left]);
  }

 private:
  device::Order order_;
  std::minstd_rand random_;
};

/// The Scene's `start_order` for its launch. A card starts blocks by rising index as it finds room, and look-back scans
/// count on that, so blocks change places only within a wave.
std::vector<uint32_t> start_order(const analysis::Scene& scene);

}  // namespace warplab::emulator
