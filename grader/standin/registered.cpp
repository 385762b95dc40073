#include "grader/standin/registered.hpp"

#include <algorithm>
#include <atomic>

#include "grader/standin/copies.hpp"
#include "grader/standin/guards.hpp"
#include "grader/standin/list.hpp"
#include "grader/standin/streams.hpp"

namespace warplab::standin {
namespace {

struct Registration {
  char* own;
  size_t size;
  char* twin;
  char* agreed;  ///< What both held when they were last made alike.

  bool holds(uint64_t address) const { return address - address_of(own) < size; }
  bool operator==(const Registration&) const = default;
};

// Taken before Exchange::mutex.
pthread_mutex_t registrations_mutex = PTHREAD_MUTEX_INITIALIZER;
LastingList<Registration> registrations;
std::atomic<bool> any_registered{false};

Registration* holder_of(uint64_t address) {
  for (Registration& each : *registrations) {
    if (each.holds(address)) return &each;
  }
  return nullptr;
}

/// False in a lab, where the host may not see what kernels write.
bool make_twin(Registration& memory) {
  if (memory.twin != nullptr) return true;
  wire::Number twin{};
  ask(wire::Allocate{{}, wire::Memory::registered, memory.size, address_of(memory.own)}, &twin);
  if (twin.value == 0 || !map_arena()) return false;
  memory.twin = static_cast<char*>(pointer_to(twin.value));
  memory.agreed = static_cast<char*>(std::memset(grown(nullptr, memory.size), 0, memory.size));
  return true;
}

// Byte by byte, as other threads may be at work on other parts of it.
void make_alike(const Registration& memory) {
  constexpr size_t kPiece = 4096;
  for (size_t start = 0; start < memory.size; start += kPiece) {
    const size_t size = std::min(kPiece, memory.size - start);
    char *const own = memory.own + start, *const twin = memory.twin + start, *const agreed = memory.agreed + start;
    if (std::memcmp(twin, agreed, size) != 0) {
      for (size_t i = 0; i < size; ++i) {
        if (twin[i] != agreed[i]) own[i] = agreed[i] = twin[i];
      }
    }
    if (std::memcmp(own, agreed, size) != 0) std::memcpy(twin, std::memcpy(agreed, own, size), size);
  }
}

}  // namespace

bool is_registered(const void* pointer) {
  if (!any_registered) return false;
  const Lock lock(registrations_mutex);
  return holder_of(address_of(pointer)) != nullptr;
}

uint64_t as_device_sees(uint64_t address) {
  if (!any_registered) return address;
  const Lock lock(registrations_mutex);
  Registration* memory = holder_of(address);
  if (memory == nullptr) memory = holder_of(address - 1);
  if (memory == nullptr || !make_twin(*memory)) return address;
  return address_of(memory->twin) + (address - address_of(memory->own));
}

void translate_arguments(char* arguments, size_t size) {
  for (size_t at = 0; any_registered && at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, arguments + at, sizeof(word));
    word = as_device_sees(word);
    std::memcpy(arguments + at, &word, sizeof(word));
  }
}

void share_registered() {
  if (!any_registered) return;
  const Lock lock(registrations_mutex);
  for (const Registration& memory : *registrations) {
    // A card does not mind if the program has freed it without unregistering it.
    if (memory.twin == nullptr || unmapped(memory.own) || unmapped(memory.own + memory.size - 1)) continue;
    lift_guards();
    make_alike(memory);
  }
}

void forget_registered() {
  const Lock lock(registrations_mutex);
  for (const Registration& memory : *registrations) std::free(memory.agreed);
  registrations->resize(0);
}

extern "C" {

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags) {
  constexpr unsigned kFlags =
      cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
  const uint64_t begin = address_of(pointer);
  if (size == 0 || (flags & ~kFlags) != 0 || unmapped(pointer) || unmapped(pointer_to(begin + size - 1)) ||
      in_arena(pointer)) {
    return remember(cudaErrorInvalidValue);
  }
  const Lock lock(registrations_mutex);
  for (const Registration& other : *registrations) {
    const bool overlaps = other.holds(begin) || address_of(other.own) - begin < size;
    if (overlaps) return remember(cudaErrorHostMemoryAlreadyRegistered);
  }
  registrations->add({static_cast<char*>(pointer), size});
  any_registered = true;
  start_guarding();
  return remember(sticky());
}

cudaError_t cudaHostUnregister(void* pointer) {
  finish_all_streams();
  const Lock lock(registrations_mutex);
  const Registration* found = holder_of(address_of(pointer));
  if (found == nullptr && !in_arena(pointer)) return remember(cudaErrorHostMemoryNotRegistered);
  if (found == nullptr || found->own != pointer) return remember(cudaErrorInvalidValue);
  const Registration memory = *found;
  registrations->remove(memory);
  std::free(memory.agreed);
  if (memory.twin == nullptr) return remember(sticky());
  return ask(wire::Release{{}, wire::Memory::registered, address_of(memory.twin)});
}

}  // extern "C"
}  // namespace warplab::standin
