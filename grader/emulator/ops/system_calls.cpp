// The functions that the driver provides to device code.

#include <cstring>

#include "common/format.hpp"
#include "grader/emulator/ops/printf.hpp"
#include "grader/emulator/ops/translations.hpp"
#include "grader/emulator/runner.hpp"

namespace warplab::emulator::ops {
namespace {

using device::Outcome;

constexpr int kWorkOfCall = 100, kWorkOfByte = 6;

/// One thread's call.
struct Call {
  Warp& warp;
  const Op& op;
  int lane;

  Runner& runner() const { return warp.runner(); }
  const CallSite& site() const { return runner().job().program.calls[op.index]; }

  uint64_t argument(size_t i) const {
    uint64_t bits = 0;
    if (i < site().arguments.size())
      copy(site().arguments[i], [&](std::byte* at, size_t n) { std::memcpy(&bits, at, n); });
    return bits;
  }

  void give_back(uint64_t bits) const {
    if (!site().results.empty()) copy(site().results[0], [&](std::byte* at, size_t n) { std::memcpy(at, &bits, n); });
  }

  ByteReader reader() const {
    return [this](Address address) {
      runner().work_left -= kWorkOfByte;
      const std::byte* byte = runner().memory.peek(warp, lane, address);
      return byte ? std::optional(*byte) : std::nullopt;
    };
  }

  template <class Copy>
  void copy(StackVariable variable, Copy use) const {
    if (variable.size != 0)
      use(warp.stack.at(lane, warp.frame().stack_base + variable.offset), std::min(variable.size, 8U));
  }
};

void print(const Call& call) {
  const Printed printed = device_printf(call.reader(), call.argument(0), call.argument(1));
  call.give_back(printed.arguments);
  std::string& output = call.runner().output;
  output += printed.text;
  if (output.size() <= call.runner().job().launch.output_limit) return;
  output.resize(call.runner().job().launch.output_limit);
  call.runner().stop(Outcome::output_limit, call.warp.location(call.op),
                     "The kernel printed more than the output limit.");
}

void fail_assertion(const Call& call) {
  const std::string condition = read_string(call.reader(), call.argument(0)).substr(0, 1000);
  call.runner().stop(Outcome::assertion, call.warp.location(call.op),
                     warplab::format("The assertion `{}` failed in {}.", condition,
                                     call.runner().findings.thread_name(call.warp, call.lane)));
}

void allocate(const Call& call) {
  Memory& memory = call.runner().job().memory;
  const Address address = memory.allocate_for_kernel(call.argument(0));
  if (address != 0) call.runner().work_left -= static_cast<int64_t>(call.argument(0) / 8);
  call.give_back(address);
}

void release(const Call& call) {
  const Address address = call.argument(0);
  if (address == 0) return;
  Region* region = call.runner().job().memory.nearest(address);
  if (!region || region->begin != address || region->freed || !region->from_kernel) {
    call.runner().stop(Outcome::trap, call.warp.location(call.op),
                       "This frees a pointer that malloc or new in a kernel did not return, or frees it twice.");
    return;
  }
  call.runner().memory.forget(*region);
  call.runner().job().memory.release(address);
}

template <void (*kFunction)(const Call&)>
const Op* for_each_thread(Warp& warp, const Op& op, Mask lanes) {
  for (const int lane : Lanes(lanes)) {
    kFunction({warp, op, lane});
    if ((warp.runner().work_left -= kWorkOfCall) < 0) warp.runner().stop_at_work_limit(warp.location(op));
    if (warp.runner().stopped()) return nullptr;
  }
  return &op + 1;
}

}  // namespace

Handler system_call(std::string_view name) {
  if (name == "vprintf") return for_each_thread<print>;
  if (name == "__assertfail") return for_each_thread<fail_assertion>;
  if (name == "malloc") return for_each_thread<allocate>;
  return name == "free" ? for_each_thread<release> : nullptr;
}

}  // namespace warplab::emulator::ops
