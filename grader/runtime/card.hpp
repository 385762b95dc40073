#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace warplab::runtime {

/// A modelled GPU: what to compile for, and what the runtime reports.
struct Card {
  std::string id;    ///< As `--device` takes it: "h100".
  std::string name;  ///< As cudaDeviceProp gives it.
  int major = 0, minor = 0;
  uint32_t multiprocessors = 0;
  uint32_t warps_per_multiprocessor = 0;
  uint32_t blocks_per_multiprocessor = 0;
  uint32_t shared_per_multiprocessor = 0;  ///< Bytes.
  uint64_t memory = 0;                     ///< Bytes.
  uint32_t l2_bytes = 0;
  uint32_t clock_khz = 0, memory_clock_khz = 0, memory_bus_bits = 0;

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

std::span<const Card> cards();

/// Throws Error, naming the known cards, if there is none by that id.
const Card& find_card(std::string_view id);

/// The modelled card of that compute capability, or else the newest that is no newer.
const Card& nearest_card(int major, int minor);

/// What a kernel needs of a multiprocessor, as ptxas reports it.
struct Resources {
  uint32_t registers = 0;  ///< A thread.
  uint32_t static_shared_bytes = 0;
  uint32_t local_bytes = 0;  ///< Stack frame, a thread.
  uint32_t spill_bytes = 0;  ///< Spill stores, a thread.
  uint32_t barriers = 1;

  bool operator==(const Resources&) const = default;
};

struct Occupancy {
  uint32_t blocks = 0;     ///< On one multiprocessor at a time. 0 if the block does not fit.
  uint32_t warps = 0;      ///< Likewise.
  double fraction = 0;     ///< Of the multiprocessor's warp slots.
  std::string limited_by;  ///< "warps", "blocks", "registers", "shared memory" or "barriers".
};

/// Theoretical occupancy, by the toolkit's own calculator.
Occupancy occupancy(const Card& card, const Resources& kernel, uint32_t block_threads, uint64_t dynamic_shared_bytes);

}  // namespace warplab::runtime
