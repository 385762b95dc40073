#include "grader/emulator/program.hpp"

#include <cstring>

#include "grader/emulator/registers.hpp"

namespace warplab::emulator {

void broadcast(std::vector<CacheLine>& constants, Slot slot, ptx::Type type, uint64_t bits) {
  std::byte* bytes = reinterpret_cast<std::byte*>(constants.data()) + slot - 1;
  const size_t step = size_of(type) == 8 ? 8 : 4;
  for (size_t at = 0; at < slot_bytes(type); at += step) std::memcpy(bytes + at, &bits, step);
}

}  // namespace warplab::emulator
