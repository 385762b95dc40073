#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "grader/device/card_speeds.hpp"

namespace warplab::cards {

/// A modelled GPU: what to compile for, and what the runtime reports.
struct Card {
  std::string id;    ///< As `--device` takes it: "h100". For a user's own card, its file's name: "mine.toml".
  std::string name;  ///< As cudaDeviceProp gives it.
  int major = 0, minor = 0;
  uint32_t multiprocessors = 0;
  uint32_t warps_per_multiprocessor = 0;
  uint32_t blocks_per_multiprocessor = 0;
  uint32_t shared_per_multiprocessor = 0;  ///< Bytes.
  uint64_t memory = 0;                     ///< Bytes.
  uint32_t l2_bytes = 0;
  uint32_t clock_khz = 0, memory_clock_khz = 0, memory_bus_bits = 0;
  device::CardSpeeds timing;  ///< What its file gives, and 0 for the rest. `speeds_of` fills that in.

  /// "sm_90".
  std::string architecture() const;
  /// 90, as toolchain::CompileOptions takes it.
  int compute_capability() const { return major * 10 + minor; }
  uint32_t warp_slots() const { return multiprocessors * warps_per_multiprocessor; }
  /// Shared memory that the driver takes from each block.
  uint32_t reserved_shared() const { return major >= 8 ? 1024 : 0; }
  /// The most shared memory that a block can opt in to.
  uint32_t shared_per_block_optin() const { return shared_per_multiprocessor - reserved_shared(); }
};

inline constexpr std::string_view kDefaultCard = "h100";
inline constexpr uint32_t kMaxBlockThreads = 1024;
inline constexpr uint32_t kSharedPerBlock = 48 * 1024;  ///< Without opting in.
inline constexpr uint32_t kRegistersPerMultiprocessor = 64 * 1024;

/// The cards that come with warplab, one for each file in cards/, in order of compute capability.
std::span<const Card> all();

/// Throws Error, naming the known cards, if there is none by that id.
const Card& find_card(std::string_view id);

/// Whether a value of `--device` is the path of a card's file, and not an id.
bool names_a_file(std::string_view choice);

/// What `--device` names. Throws Error if there is no such card, or its file is not right.
Card chosen_card(std::string_view choice);

/// The modelled card of that compute capability, or else the newest that is no newer.
const Card& nearest_card(int major, int minor);

}  // namespace warplab::cards
