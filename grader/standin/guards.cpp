#include "grader/standin/guards.hpp"

#include <link.h>
#include <sys/mman.h>
#include <unwind.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <span>
#include <utility>

// From the linker: the ends of the program's own code.
extern "C" char __executable_start, etext;

namespace warplab::standin {
namespace {

enum class Guarding : uint8_t { not_yet, on, off };
std::atomic<Guarding> guarding_state{Guarding::not_yet};

// Taken after Exchange::mutex, and never held while one of the program's own buffers is read or written.
pthread_mutex_t guards_mutex = PTHREAD_MUTEX_INITIALIZER;
wire::Range guards[wire::kMostGuards];
std::atomic<size_t> guard_count{0};
std::atomic<uint64_t> guard_changes{0};

void protect_all(int access) {
  for (const wire::Range& range : std::span(guards, guard_count))
    mprotect(pointer_to(range.begin), range.end - range.begin, access);
}

void replace_guards(std::span<const wire::Range> wanted) {
  const Lock lock(guards_mutex);
  if (std::equal(wanted.begin(), wanted.end(), guards, guards + guard_count)) return;
  const int kept = errno;
  ++guard_changes;
  protect_all(PROT_READ | PROT_WRITE);
  std::copy(wanted.begin(), wanted.end(), guards);
  guard_count = wanted.size();
  protect_all(PROT_NONE);
  errno = kept;
}

template <class Call>
void ask_for_guards(const Call& call, const void* payload = nullptr, size_t size = 0) {
  Exchange exchange(call, payload, size);
  wire::Range wanted[wire::kMostGuards];
  exchange.receive(wanted, exchange.payload());
  // A program with a handler of its own would take a guard for a crash.
  if (exchange.answer<wire::Number>().value == 0 || !handles_faults()) guarding_state = Guarding::off;
  replace_guards({wanted, guarding() ? exchange.payload() / sizeof(wire::Range) : 0});
}

/// The first guarded address in the range, or 0.
uint64_t first_guarded(uint64_t begin, uint64_t end) {
  const Lock lock(guards_mutex);
  for (const wire::Range& range : std::span(guards, guard_count)) {
    if (range.begin < end && begin < range.end) return std::max(begin, range.begin);
  }
  return 0;
}

/// The calls that led here, innermost first, as addresses in the program's file.
struct Calls {
  uint64_t addresses[24];
  size_t count = 0;
  uint64_t load_address = 0;
};

_Unwind_Reason_Code add_call(_Unwind_Context* frame, void* into) {
  Calls& calls = *static_cast<Calls*>(into);
  int exact = 0;
  const uint64_t next = _Unwind_GetIPInfo(frame, &exact);
  if (next > address_of(&__executable_start) && next < address_of(&etext))
    calls.addresses[calls.count++] = next - (exact != 0 ? 0 : 1) - calls.load_address;
  return calls.count < std::size(calls.addresses) ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void tell_of_touch(uint64_t address) {
  Calls calls;
  // The first object is the program itself.
  const auto take_first = [](dl_phdr_info* object, size_t /*size*/, void* into) {
    *static_cast<uint64_t*>(into) = object->dlpi_addr;
    return 1;
  };
  dl_iterate_phdr(take_first, &calls.load_address);
  _Unwind_Backtrace(add_call, &calls);
  ask_for_guards(wire::Touched{{}, address}, calls.addresses, calls.count * sizeof(uint64_t));
}

}  // namespace

void start_guarding() {
  Guarding before = Guarding::not_yet;
  guarding_state.compare_exchange_strong(before, Guarding::on);
}
bool guarding() { return guarding_state == Guarding::on; }

void guard_new_writes() {
  if (guarding()) ask_for_guards(wire::AskGuards{});
}
void release_finished_writes() {
  if (guard_count > 0) ask_for_guards(wire::AskGuards{});
}
void lift_guards() { replace_guards({}); }

bool pass_guard(const void* address) {
  // Another thread may have lifted the guard since this one ran into it.
  thread_local uint64_t changes_seen = 0;
  if (guard_changes == 0) return false;
  if (first_guarded(address_of(address), address_of(address) + 1) == 0) {
    const uint64_t changes = guard_changes;
    return std::exchange(changes_seen, changes) != changes;
  }
  tell_of_touch(address_of(address));
  return true;
}

/// For file_calls.cpp.
extern "C" void warplab_will_use(const void* bytes, size_t size) {
  while (guard_count > 0) {
    const uint64_t address = first_guarded(address_of(bytes), address_of(bytes) + size);
    if (address == 0) return;
    tell_of_touch(address);
  }
}

}  // namespace warplab::standin
