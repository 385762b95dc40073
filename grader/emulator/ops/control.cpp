#include "grader/analysis/observers.hpp"
#include "grader/emulator/address_map.hpp"
#include "grader/emulator/ops/lanewise.hpp"
#include "grader/emulator/ops/translations.hpp"
#include "grader/emulator/runner.hpp"

namespace warplab::emulator::ops {
namespace {

using device::Outcome;
using Kind = ptx::Operand::Kind;

const Op* join_of(const Op& op) { return op.index == 0 ? nullptr : &op + static_cast<int32_t>(op.index); }

/// Sends these lanes to `target`. Returns it if no others are left, and otherwise null.
[[gnu::noinline]] const Op* send(Warp& warp, const Op& op, Mask lanes, const Op* target) {
  if (analysis::Observers& observers = warp.runner().observers; observers.hears_branches()) {
    observers.tell([&](auto& observer) { observer.branch({warp.location(op), warp.active(), lanes}); });
  }
  if (lanes == warp.active()) return target;
  warp.split(lanes, target, join_of(op));
  warp.runner().work_left -= 8;
  return nullptr;
}

const Op* run_branch(Warp& warp, const Op& op, Mask lanes) {
  if (lanes == warp.active() && !warp.runner().observers.hears_branches()) return &op + op.immediate;
  const Op* next = send(warp, op, lanes, &op + op.immediate);
  return next ? next : &op + 1;
}

/// The lanes that hold the same value as the first of them.
template <class T>
Mask like_first(const T* values, Mask lanes) {
  return lanes & mask_of([=](int lane) { return values[lane] == values[first_lane(lanes)]; });
}

const Op* run_switch(Warp& warp, const Op& op, Mask lanes) {
  const std::vector<int32_t>& table = warp.runner().job().program.jump_tables[op.immediate];
  const uint32_t* selectors = warp.lanes_of<uint32_t>(op.slots[0]);
  while (lanes != 0) {
    const uint32_t selector = selectors[first_lane(lanes)];
    if (selector >= table.size()) {
      return warp.runner().stop(Outcome::trap, warp.location(op),
                                "A switch was given a value that none of its cases covers.");
    }
    const Mask group = like_first(selectors, lanes);
    if (const Op* next = send(warp, op, group, &op + table[selector])) return next;
    lanes &= ~group;
  }
  return &op + 1;
}

/// Lanes that call something else are set aside, to run this op again.
const Op* run_call(Warp& warp, const Op& op, Mask lanes) {
  const Program& program = warp.runner().job().program;
  const Address* addresses = warp.lanes_of<Address>(op.slots[0]);
  const Address address = addresses[first_lane(lanes)];
  const auto callee = program.functions.find((address - kFunctionWindow) / 16);
  if (callee == program.functions.end() || address != function_address(callee->first) ||
      callee->first == program.kernel) {
    return warp.runner().stop(Outcome::trap, warp.location(op),
                              "This call goes through a pointer that is not the address of a __device__ function.");
  }
  return warp.call(op, like_first(addresses, lanes), callee->second);
}

const Op* run_return(Warp& warp, const Op& op, Mask lanes) { return warp.return_from_call(op, lanes); }

const Op* run_exit(Warp& warp, const Op& op, Mask lanes) {
  if (!warp.pending_stores.empty()) complete_bulk_stores(warp, lanes, -1);
  return warp.exit(op, lanes);
}

const Op* run_yield(Warp& warp, const Op& op, Mask /*lanes*/) { return warp.yield(op); }

const Op* run_gather(Warp& warp, const Op& op, Mask /*lanes*/) { return warp.gather(op); }

const Op* run_rejoin(Warp& warp, const Op& op, Mask /*lanes*/) { return warp.rejoin(op); }

const Op* run_trap(Warp& warp, const Op& op, Mask lanes) {
  return warp.runner().stop(
      Outcome::trap, warp.location(op),
      "The kernel was aborted by a trap in " + warp.runner().findings.thread_name(warp, first_lane(lanes)) + ".");
}

std::vector<StackVariable> stack_variables(const Builder& b, const ptx::Operand& list) {
  std::vector<StackVariable> variables;
  if (list.kind != Kind::list) return variables;
  for (const ptx::Operand& item : list.items) variables.push_back(b.stack_variable(item));
  return variables;
}

}  // namespace

const Op* join(Warp& warp, const Op& op, Mask /*lanes*/) { return warp.arrive_at_join(op); }

const Op* pass(Warp& warp, const Op& op, Mask lanes) {
  warp.runner().observers.tell([&](auto& observer) { observer.pass({op.index, lanes}); });
  return &op + 1;
}

const Op* pass_before_branch(Warp& warp, const Op& op, Mask lanes) {
  const Mask holds = warp.predicate(op.slots[0]) & lanes;
  warp.runner().observers.tell([&](auto& observer) { observer.pass({op.index, lanes, holds != 0 && holds != lanes}); });
  return &op + 1;
}

const Op* refuse(Warp& warp, const Op& op, Mask /*lanes*/) {
  const std::string& name = warp.runner().job().program.unsupported[op.index];
  return warp.runner().stop(Outcome::unsupported, warp.location(op), name + " is not supported by the emulator.");
}

void branch(Builder& b) {
  b.take("uni");
  if (b.instruction().opcode == "bra") return b.emit_branch(run_branch, b.operand(0));
  Builder::require(b.take("idx"));
  b.emit_switch(run_switch, b.source(0, ptx::Type::u32), b.operand(1));
}

void call(Builder& b) {
  b.take("uni");
  const size_t at = b.instruction().has_result() ? 1 : 0;
  const ptx::Operand& callee = b.operand(at);
  CallSite site{.results = stack_variables(b, b.operand(0))};
  if (b.operand_count() > at + 1) site.arguments = stack_variables(b, b.operand(at + 1));
  const auto index = static_cast<uint32_t>(b.program().calls.size());
  b.program().calls.push_back(site);

  if (callee.kind == Kind::function && !b.program().module->functions[callee.index].defined) {
    const std::string& name = b.program().module->functions[callee.index].name;
    const Handler handler = system_call(name);
    Builder::require(handler != nullptr);
    b.program().order_matters = true;
    b.program().allocates |= name == "malloc" || name == "free";
    b.emit(handler, {}, {}).index = index;
    return;
  }
  const Slot address = b.source(callee, ptx::Type::u64);
  Op& op = b.emit(run_call, {}, {address});
  op.index = index;
  op.work = 64;
  b.emit_join();
}

void leave(Builder& b) {
  const std::string& opcode = b.instruction().opcode;
  b.take("uni");
  const bool returns = opcode == "ret" && !b.function().is_kernel;
  b.emit(returns ? run_return : opcode == "ret" || opcode == "exit" ? run_exit : run_trap, {}, {});
}

void yield(Builder& b) { b.emit(run_yield, {}, {}); }

void gather_warp(Builder& b) { b.emit(run_gather, {}, {}); }

void rejoin(Builder& b) { b.emit(run_rejoin, {}, {}); }

void hint(Builder& b) { b.ignore({""}); }

}  // namespace warplab::emulator::ops
