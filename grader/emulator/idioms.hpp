#pragma once

#include <vector>

#include "grader/ptx/module.hpp"

namespace warplab::emulator {

/// Well-known ways of sharing a word without atomics on both sides, which are not to be reported as races.
struct Idioms {
  /// A loop goes round until a volatile load gives the right value, so volatile stores are how flags are raised.
  bool spins_on_volatile = false;
  /// For each register, whether it is the expected value of a compare-and-swap. A load into one is only a first guess:
  /// the swap checks it.
  std::vector<bool> is_guess;
};

Idioms find_idioms(const ptx::Function& function);

}  // namespace warplab::emulator
