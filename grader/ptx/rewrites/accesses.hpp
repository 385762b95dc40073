#pragma once

#include <cstdint>
#include <map>

#include "grader/ptx/rewrites/code.hpp"
#include "grader/ptx/rewrites/machine_code.hpp"

namespace warplab::ptx {

/// The machine's accesses that together stand for one in the PTX.
struct Counterpart {
  uint32_t position = 0;  ///< Of the first.
  uint32_t width = 0, requests = 0;
};

struct Matches {
  /// For the loads and stores, by index. One that ptxas dropped, or merged into another, has no requests.
  std::map<uint32_t, Counterpart> of_access;
  /// How many counterparts the machine code has for the accesses of each origin.
  std::map<Origin, size_t> copies;
};

Matches match_accesses(const Code& code, const MachineCode& machine);

}  // namespace warplab::ptx
