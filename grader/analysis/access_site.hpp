#pragma once

#include <cstdint>

#include "grader/analysis/access.hpp"
#include "grader/ptx/module.hpp"
#include "grader/ptx/rewrites/rewrites.hpp"

namespace warplab::analysis {

/// How an access takes part in races. A poll is a volatile or atomic load, and a volatile store is a write.
enum class Role : uint8_t { read, poll, write, atomic };

/// A memory instruction.
struct AccessSite {
  ptx::Space space = ptx::Space::generic;
  AccessKind kind = AccessKind::load;
  uint32_t width = 4;
  Role role = Role::read;
  bool wide_address = true;
  bool is_volatile = false;
  bool observes = false;     ///< A poll, or an atomic whose result is used: a loop around it may be waiting.
  bool uses_flag = false;    ///< It is meant to meet other threads at its word, even their volatile stores.
  bool updates = false;      ///< A load from an address that its function also stores to, as in `+=`.
  bool block_scope = false;  ///< It is atomic only within its block.
  bool acquires = false, releases = false;
  bool overwrites = false;          ///< An exchange, which needs no old value.
  bool asynchronous = false;        ///< The hardware's byte counter misses cp.async.
  bool bulk = false;                ///< The copy engine does it, and the hardware's counters miss it altogether.
  ptx::Type type = ptx::Type::b32;  ///< For an atomic, as is the next.
  uint8_t operation = 0;
  bool swaps = false;          ///< It is an exchange or a compare-and-swap.
  bool commutes = false;       ///< Its result is unused, and any order of such updates leaves the same bits.
  bool texel = false;          ///< It goes through a texture or a surface.
  bool fetches = false;        ///< Through a texture, whose cache does not see the launch's own writes.
  bool further_texel = false;  ///< The same instruction has just read another, to filter or to gather.
  bool samples = false;        ///< Its coordinates are floats, so it takes the texture unit's slower path.
  uint8_t matrices = 0;        ///< Of ldmatrix and stmatrix: how many, of eight rows each.
  bool starts_copy = false;    ///< A cp.async may write these bytes from now on, but has not yet.
  ptx::Rewrite rewrite;
  ptx::Location where;

  /// In the PTX ISA's sense: atomic or volatile.
  bool is_strong() const { return role == Role::poll || role == Role::atomic || is_volatile; }
  /// An ordinary load or store.
  bool is_plain() const { return !is_strong() && kind != AccessKind::atomic && !asynchronous && !bulk && !texel; }
};

}  // namespace warplab::analysis
