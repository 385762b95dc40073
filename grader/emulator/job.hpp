#pragma once

#include <vector>

#include "grader/analysis/scene.hpp"
#include "grader/emulator/memory.hpp"
#include "grader/emulator/program.hpp"

namespace warplab::emulator {

using analysis::coordinates;

/// One launch: all that its runners share. The part that observers see is the Scene.
struct Job : analysis::Scene {
  const Program& program;
  Memory& memory;
  std::vector<CacheLine> constants;  ///< The program's, with the arguments filled in.
  Address grid_workspace = 0;        ///< Where cooperative groups keep the grid's barrier.

  /// All that the launch can write, module variables aside.
  std::vector<const analysis::Buffer*> writable_buffers() const {
    return writes_anywhere ? memory.writable_regions() : writable;
  }
  /// The same with the module's variables.
  std::vector<const analysis::Buffer*> all_that_can_change() const {
    std::vector<const analysis::Buffer*> all = memory.writable_regions();
    std::erase_if(all,
                  [&](const analysis::Buffer* buffer) { return !buffer->variable && !lists_as_writable(*buffer); });
    return all;
  }
};

}  // namespace warplab::emulator
