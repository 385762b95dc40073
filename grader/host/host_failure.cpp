#include "grader/host/host_failure.hpp"

#include <csignal>

#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::host {
namespace {

using End = sandbox::Outcome::End;

constexpr uint64_t kNearNull = 64 << 20;
constexpr uint64_t kNearStack = uint64_t{1} << 30;

std::string seconds(std::chrono::milliseconds time) { return warplab::format("{:g} s", time.count() / 1000.0); }

HostFailure out_of_memory(const runtime::Limits& limits) {
  return {runtime::Ending::limit,
          warplab::format("Host code passed the host memory limit of {}.", runtime::byte_size(limits.host_memory))};
}

HostFailure explain_fault(const wire::Fault& fault, const runtime::Memory& memory, const runtime::Limits& limits) {
  if (const runtime::Block* block = memory.near(fault.address);
      block != nullptr && !runtime::Arena::holds(fault.address)) {
    if (block->kind == wire::Memory::managed) {
      return {runtime::Ending::device_pointer,
              "Host code read or wrote managed memory, which the labs keep from the host."};
    }
    return {runtime::Ending::device_pointer,
            warplab::format("Host code dereferenced a device pointer: it read or wrote byte {} of '{}'. That memory is "
                            "on the GPU, and only a kernel can use it.",
                            static_cast<int64_t>(fault.address - block->first - block->lead), block->name)};
  }
  if (fault.address < kNearNull) {
    const std::string aside = limits.host_memory == UINT64_MAX
                                  ? ""
                                  : warplab::format(" malloc returns one past the host memory limit of {}.",
                                                    runtime::byte_size(limits.host_memory));
    return {runtime::Ending::crashed, "Host code crashed, most likely on a null pointer." + aside};
  }
  if (fault.stack - fault.address < kNearStack) {
    return {runtime::Ending::crashed,
            "Host code overflowed its stack. Look for a very large local array, or a recursion that does not end."};
  }
  return {runtime::Ending::crashed,
          "Host code crashed (segmentation fault). Look for an index past the end of a host array, or a pointer that "
          "was never set or has been freed."};
}

HostFailure explain_abort(std::string_view output, const runtime::Limits& limits) {
  if (contains(output, "std::bad_alloc")) return out_of_memory(limits);
  if (contains(output, "Assertion `")) return {runtime::Ending::crashed, "An assert in host code failed."};
  if (contains(output, "terminate called"))
    return {runtime::Ending::crashed, "Host code threw an exception that nothing caught."};
  return {runtime::Ending::crashed, "Host code aborted."};
}

}  // namespace

HostFailure explain_end(const sandbox::Outcome& outcome, const runtime::LastWords& last_words,
                        const runtime::Memory& memory, const runtime::Limits& limits, std::string_view output) {
  const int signal = outcome.end == End::signalled ? outcome.code : 0;
  if (outcome.end == End::cpu_time_limit || outcome.end == End::wall_time_limit) {
    // One message for both clocks: a loop that both works and sleeps may reach either first.
    return {runtime::Ending::limit,
            warplab::format("Host code did not return within the host time limit of {} at work, or {} asleep. Look for "
                            "a loop or a wait that does not end.",
                            seconds(limits.host_time), seconds(2 * limits.host_time))};
  }
  if (outcome.end == End::thread_limit) {
    return {runtime::Ending::limit, warplab::format("Host code {}.", sandbox::describe(outcome))};
  }
  if (signal == SIGXFSZ && limits.output != UINT64_MAX)
    return {runtime::Ending::limit, runtime::output_limit_message(limits)};
  if (outcome.end == End::exited) {
    return {runtime::Ending::exited,
            warplab::format("Host code ended the program with exit({}) instead of returning.", outcome.code)};
  }
  if (signal == SIGSEGV && last_words.unfinished_copy) {
    const wire::Rows& rows = last_words.unfinished_copy->rows;
    return {runtime::Ending::crashed,
            warplab::format("Host code crashed in a cudaMemcpy of {}: its host buffer is smaller than "
                            "that, or its host pointer is not one.",
                            counted(rows.width * rows.height, "byte"))};
  }
  if ((signal == SIGSEGV || signal == SIGBUS) && last_words.fault)
    return explain_fault(*last_words.fault, memory, limits);
  if (signal == SIGABRT) return explain_abort(output, limits);
  if (signal == SIGFPE) return {runtime::Ending::crashed, "Host code divided an integer by zero."};
  if (signal == SIGILL || signal == SIGTRAP) {
    return {runtime::Ending::crashed,
            "Host code reached a point that the compiler took to be impossible. Look for a division by zero, a null "
            "pointer, or a function that ends without returning its value."};
  }
  return {runtime::Ending::crashed, warplab::format("Host code {}.", sandbox::describe(outcome))};
}

}  // namespace warplab::host
