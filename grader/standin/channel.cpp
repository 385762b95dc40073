#include "grader/standin/channel.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "grader/standin/entry.hpp"
#include "grader/standin/guards.hpp"

namespace warplab::standin {
namespace {

constexpr int kStoppedStatus = 2;

uint64_t stack_top = 0;
alignas(16) char signal_stack[64 << 10];

pthread_mutex_t output_mutex = PTHREAD_MUTEX_INITIALIZER;
char* held = nullptr;
size_t held_bytes = 0, unawaited_bytes = 0;

[[noreturn]] void give_up(const char* why) {
  std::fflush(stdout);
  std::fputs(why, stderr);
  _exit(kStoppedStatus);
}

template <class Byte, class Move>
void move_all(Move move, Byte* bytes, size_t size) {
  while (size > 0) {
    const ssize_t moved = move(wire::kChannel, bytes, size);
    if (moved < 0 && errno == EINTR) continue;
    if (moved < 0 && errno == EFAULT) {
      std::signal(SIGSEGV, SIG_DFL);
      *static_cast<volatile char*>(pointer_to(1)) = 0;
    }
    if (moved <= 0) give_up("The program has lost its connection to warplab.\n");
    bytes += moved;
    size -= moved;
  }
}

void print_held() {
  if (held_bytes == 0) return;
  std::fwrite(held, 1, held_bytes, stdout);
  std::fflush(stdout);
  held_bytes = 0;
}

/// Returning repeats the access. Unless a guard was in its way, the program then dies of it.
void report_fault(int signal, siginfo_t* info, void* /*context*/) {
  if (signal == SIGSEGV && info->si_code == SEGV_ACCERR && pass_guard(info->si_addr)) return;
  std::signal(signal, SIG_DFL);
  if (info->si_code <= 0) _exit(128 + info->si_signo);  // It was raised, and will not come again.
  if (pthread_mutex_trylock(&Exchange::mutex) != 0) return;
  wire::Request request{wire::Fault::kOp};
  request.put(wire::Fault{{}, address_of(info->si_addr), stack_top});
  move_all(write, reinterpret_cast<const char*>(&request), sizeof(request));
}

// Before the student's static constructors.
__attribute__((constructor(101))) void start() {
  // A child of the program that kept the channel open would keep the supervisor waiting.
  fcntl(wire::kChannel, F_SETFD, FD_CLOEXEC);

  stack_top = address_of(__builtin_frame_address(0));
  const stack_t stack{signal_stack, 0, sizeof(signal_stack)};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_sigaction = report_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
  sigaction(SIGBUS, &action, nullptr);
}

// After the student's static destructors, which may still wait for the device.
__attribute__((destructor(101))) void finish() {
  if (unawaited_bytes > 0) ask(wire::LostOutput{{}, unawaited_bytes});
  synchronize();
}

}  // namespace

pthread_mutex_t Exchange::mutex = PTHREAD_MUTEX_INITIALIZER;

void Exchange::send(const void* bytes, size_t size) { move_all(write, static_cast<const char*>(bytes), size); }
void Exchange::receive(void* bytes, size_t size) { move_all(read, static_cast<char*>(bytes), size); }

void Exchange::ask(const wire::Request& request, const void* payload) {
  // One write for a usual launch, so that the supervisor wakes once.
  char whole[512];
  const size_t inline_bytes = request.payload <= sizeof(whole) - sizeof(request) ? request.payload : 0;
  std::memcpy(whole, &request, sizeof(request));
  if (inline_bytes > 0) std::memcpy(whole + sizeof(request), payload, inline_bytes);
  send(whole, sizeof(request) + inline_bytes);
  if (inline_bytes == 0) send(payload, request.payload);

  receive(&reply_, sizeof(reply_));
  if (reply_.tag != wire::kStop) return;
  hold_output(*this);
  synchronize();
  std::fflush(nullptr);
  _exit(kStoppedStatus);
}

void tell(const wire::Order& order) {
  wire::Request request{wire::Order::kOp};
  request.put(order);
  const Lock lock(Exchange::mutex);
  move_all(write, reinterpret_cast<const char*>(&request), sizeof(request));
}

void hold_output(Exchange& launch) {
  if (launch.payload() == 0) return;
  const Lock lock(output_mutex);
  print_held();
  held = static_cast<char*>(grown(held, launch.payload()));
  held_bytes = launch.payload();
  unawaited_bytes += held_bytes;
  launch.receive(held, held_bytes);
}

cudaError_t synchronize() {
  const Lock lock(output_mutex);
  print_held();
  unawaited_bytes = 0;
  return remember(sticky());
}

bool handles_faults() {
  struct sigaction action {};
  return sigaction(SIGSEGV, nullptr, &action) == 0 && action.sa_sigaction == report_fault;
}

void refuse(const char* call) {
  const Exchange never_answered(wire::Refuse{}, call, std::strlen(call));
  _exit(kStoppedStatus);
}

void* grown(void* memory, size_t bytes) {
  memory = std::realloc(memory, bytes == 0 ? 1 : bytes);
  if (memory == nullptr) give_up("The host is out of memory.\n");
  return memory;
}

bool map_arena() {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static bool mapped = false;
  const Lock lock(mutex);
  void* const base = pointer_to(wire::kArenaBase);
  mapped = mapped || mmap(base, lseek(wire::kArena, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE,
                          wire::kArena, 0) == base;
  if (mapped) start_guarding();
  return mapped;
}

void* await_call(uint64_t (&arguments)[kMaxArguments]) {
  static_assert(kMaxArguments == wire::kMaxArguments);
  static bool first = true;
  if (first) std::setvbuf(stdout, nullptr, _IOLBF, 0);  // What was printed before a crash is worth seeing.
  first = false;
  std::fflush(nullptr);
  static char* block = nullptr;
  static size_t block_bytes = 0;
  Exchange exchange(wire::Ready{}, block, block_bytes);
  if (block != nullptr) munmap(block, block_bytes);
  const auto next = exchange.answer<wire::NextCall>();
  exchange.receive(arguments, exchange.payload() - next.host_bytes);
  block_bytes = next.host_bytes;
  block = nullptr;
  if (block_bytes == 0) return nullptr;

  void* const fresh = mmap(nullptr, block_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (fresh == MAP_FAILED) give_up("The host is out of memory.\n");
  block = static_cast<char*>(fresh);
  exchange.receive(block, block_bytes);
  for (int i = 0; i < kMaxArguments; ++i) {
    if ((next.host_arguments >> i & 1) != 0) arguments[i] += address_of(block);
  }
  return block + next.result_offset;
}

}  // namespace warplab::standin
