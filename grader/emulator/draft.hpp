#pragma once

#include <cstdint>
#include <vector>

#include "grader/emulator/program.hpp"

namespace warplab::emulator {

/// What a handler does besides turning its source slots into its result slots.
enum class Effect : uint8_t {
  none,          ///< Nothing, though it may read what is fixed for the launch.
  reads_block,   ///< It reads what is fixed for a block, such as %ctaid.
  reads_thread,  ///< It reads what is fixed for a thread's place in any block, such as %tid.
  goes_on,       ///< Anything, so long as the same lanes then run the next op, and it reads no clock.
  any,
};

/// What is known of a function's ops while their slots are still twice a register's number.
struct Draft {
  struct Use {
    uint8_t results = 0, slots = 0;
    Effect effect = Effect::any;
    uint32_t instruction = 0;
    Varies varies = kFreely;
  };

  std::vector<uint32_t> register_bytes;
  std::vector<Use> uses;  ///< For each op.
};

/// Calls `visit(slot, is_result)` for each register of an op, sources first.
template <class O, class Visit>
void for_each_register(O& op, Draft::Use use, Visit visit) {
  if (op.guard != kUnguarded) visit(op.guard, false);
  for (int i = use.slots; i-- > 0;) {
    if (op.slots[i] % 2 == 0) visit(op.slots[i], i < use.results);
  }
}

}  // namespace warplab::emulator
