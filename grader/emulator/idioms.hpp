#pragma once

#include <vector>

#include "grader/ptx/module.hpp"

namespace warplab::emulator {

/// Well-known ways of sharing a word without atomics on both sides, which are not to be reported as races.
struct Idioms {
  /// For each instruction, whether it is a volatile or atomic access to a flag: a word that some thread waits on.
  std::vector<bool> uses_flag;
  /// For each register, whether it is the expected value of a compare-and-swap. A load into one is only a first guess:
  /// the swap checks it.
  std::vector<bool> is_guess;
  /// Some loop goes round until an atomic, or a volatile or atomic load, gives what it waits for.
  bool polls = false;
  /// For each instruction, whether it is a load from an address that is also stored to, as in `+=`.
  std::vector<bool> updates;
};

Idioms find_idioms(const ptx::Function& function);

}  // namespace warplab::emulator
