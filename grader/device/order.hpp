#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace warplab::device {

/// An order in which the emulator runs blocks and warps. Each is one that a card could take: blocks change places only
/// with those that fit on it at the same time.
struct Order {
  enum class Sequence : uint8_t { forward, reversed, shuffled };

  Sequence sequence = Sequence::forward;
  bool take_turns = false;  ///< A warp gives way to others, of any block, after an atomic or volatile access.
  uint32_t seed = 0;        ///< For shuffling.

  bool is_usual() const { return sequence == Sequence::forward && !take_turns; }

  /// What follows "when" in a report.
  std::string_view description() const {
    if (take_turns) {
      return sequence == Sequence::shuffled ? "blocks and warps took turns, shuffled, at atomic and volatile accesses"
                                            : "blocks and warps took turns at each atomic or volatile access";
    }
    return sequence == Sequence::forward    ? "blocks and warps ran one after another"
           : sequence == Sequence::reversed ? "blocks and warps ran in reverse order"
                                            : "blocks and warps ran in a shuffled order";
  }
};

/// The orders to try besides the usual one, the easiest to picture first.
constexpr std::array<Order, 4> other_orders(uint32_t seed) {
  using enum Order::Sequence;
  return {{{reversed}, {forward, true}, {shuffled, false, seed}, {shuffled, true, seed + 1}}};
}

}  // namespace warplab::device
