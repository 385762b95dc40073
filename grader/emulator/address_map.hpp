#pragma once

#include <cstdint>
#include <string_view>

#include "grader/device/launch.hpp"

// Where things lie in the generic address space. Buffers are set far apart, so that an index that runs off one lands
// in nothing, and is blamed on the right buffer, rather than in the next.

namespace warplab::emulator {

inline constexpr uint64_t kWindowBytes = uint64_t{1} << 32;
inline constexpr device::Address kFunctionWindow = 0x1c00'0000'0000;
inline constexpr device::Address kArgumentWindow = 0x1d00'0000'0000;  ///< The kernel's arguments.
inline constexpr device::Address kLocalWindow = 0x1e00'0000'0000;     ///< Plus an offset into the thread's stack.
inline constexpr device::Address kSharedWindow = 0x1f00'0000'0000;

/// Shared variable k is at (k + 1) times this, plus its true offset, which keeps its banks.
inline constexpr uint64_t kSharedSpacing = uint64_t{1} << 22;
inline constexpr uint64_t kMostSharedBytes = uint64_t{1} << 20;
/// If a kernel reads this register, its variable 0 is the shared memory that the driver reserves.
inline constexpr std::string_view kReservedSharedRegister = "%reserved_smem_offset_1";

/// The first allocations are further apart than any 32-bit index of 16-byte elements reaches.
inline constexpr device::Address kSpaciousHeap = 0x2000'0000'0000;
inline constexpr uint64_t kSpaciousGap = uint64_t{1} << 36;
inline constexpr device::Address kDenseHeap = 0x4000'0000'0000;
inline constexpr uint64_t kDenseGap = uint64_t{1} << 20;
inline constexpr device::Address kHeapEnd = 0x5000'0000'0000;

constexpr device::Address function_address(uint32_t index) { return kFunctionWindow + uint64_t{index} * 16; }

constexpr bool in_window(device::Address address, device::Address window) { return address - window < kWindowBytes; }

constexpr uint64_t round_up(uint64_t value, uint64_t multiple) { return (value + multiple - 1) / multiple * multiple; }

}  // namespace warplab::emulator
