#pragma once

#include <cstdint>

#include "grader/analysis/access.hpp"
#include "grader/ptx/module.hpp"
#include "grader/ptx/rewrites/rewrites.hpp"

namespace warplab::analysis {

/// How an access takes part in races. Polls (volatile and atomic loads) and atomics do not race with each other.
enum class Role : uint8_t { read, poll, write, atomic };

/// A memory instruction.
struct AccessSite {
  ptx::Space space = ptx::Space::generic;
  AccessKind kind = AccessKind::load;
  uint32_t width = 4;
  Role role = Role::read;
  bool wide_address = true;
  bool is_volatile = false;
  bool observes = false;            ///< A poll, or an atomic whose result is used: a loop around it may be waiting.
  bool asynchronous = false;        ///< The hardware's byte counter misses cp.async.
  ptx::Type type = ptx::Type::b32;  ///< For an atomic, as is the next.
  uint8_t operation = 0;
  ptx::Rewrite rewrite;
  ptx::Location where;
};

}  // namespace warplab::analysis
