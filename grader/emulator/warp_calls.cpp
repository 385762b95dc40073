// A warp's calls, with their frames and stack.

#include <algorithm>

#include "grader/emulator/address_map.hpp"
#include "grader/emulator/runner.hpp"
#include "grader/emulator/warp.hpp"

namespace warplab::emulator {
namespace {

constexpr uint32_t kDeepestCall = 1024;
constexpr uint32_t kMostStackBytes = 1 << 20;
constexpr uint64_t kMostLocalMemory = 256 << 20;

}  // namespace

uint32_t Frame::stack_end() const {
  if (allocations.empty()) return stack_base + code->stack_bytes;
  return stack_base + round_up(allocations.back().offset + allocations.back().size + Stack::kGap, Stack::kPiece);
}

Frame& Warp::open_frame(const Code& code, Frame* caller, Mask lanes) {
  const auto unused = std::find_if(frames_.begin(), frames_.end(), [](const auto& f) { return f->lanes == 0; });
  Frame& frame = unused == frames_.end() ? *frames_.emplace_back(std::make_unique<Frame>()) : **unused;
  frame.code = &code;
  const size_t lines = code.register_bytes / sizeof(CacheLine) + 1;
  if (frame.registers.size() < lines) frame.registers.resize(lines);
  frame.caller = caller;
  frame.stack_base = caller ? caller->stack_end() : 0;
  frame.depth = caller ? caller->depth + 1 : 0;
  frame.lanes = lanes;
  frame.allocations.clear();
  if (code.stack_bytes != 0) open_stack(frame.stack_base, frame.stack_end(), lanes, code.locations.front());
  return frame;
}

void Warp::open_stack(uint32_t begin, uint32_t end, Mask lanes, ptx::Location where) {
  const size_t before = stack.bytes().size();
  stack.open(begin, end, lanes, runner_->job().memory.fresh());
  if ((runner_->stack_bytes += stack.bytes().size() - before) > kMostLocalMemory) {
    runner_->stop(
        device::Outcome::trap, where,
        "The kernel's threads need more than 256 MiB of local memory at once. Its local arrays are too large.");
  }
  runner_->work_left -= (end - begin) / 4;
}

std::optional<uint64_t> Warp::allocate_on_stack(const Op& op, Mask lanes, uint64_t size) {
  const uint32_t begin = frame_->stack_end();
  if (size > kMostStackBytes || begin + size > kMostStackBytes) {
    runner_->stop(device::Outcome::trap, location(op), "The stack overflowed: alloca was asked for too much.");
    return std::nullopt;
  }
  frame_->allocations.push_back({begin - frame_->stack_base + Stack::kGap, static_cast<uint32_t>(size)});
  open_stack(begin, frame_->stack_end(), lanes, location(op));
  return runner_->stopped() ? std::nullopt : std::optional(begin + Stack::kGap);
}

const Op* Warp::call(const Op& op, Mask lanes, const Code& code) {
  Frame& caller = *frame_;
  if (caller.depth == kDeepestCall || caller.stack_end() > kMostStackBytes) {
    return runner_->stop(device::Outcome::trap, location(op), "The stack overflowed: this call recurses too deeply.");
  }
  // The op after a call is a join, where lanes that return early wait.
  expect(&op + 1, active_);
  if (lanes != active_) set_aside({&op, frame_, active_ & ~lanes});
  Frame& frame = open_frame(code, &caller, lanes);
  frame.call = &op;
  const std::vector<StackVariable>& from = runner_->job().program.calls[op.index].arguments;
  const std::vector<StackVariable>& to = code.signature.arguments;
  for (size_t i = 0; i < std::min(from.size(), to.size()); ++i) {
    stack.copy(frame.stack_base + to[i].offset, caller.stack_base + from[i].offset, std::min(from[i].size, to[i].size),
               lanes);
  }
  active_ = lanes;
  enter(frame);
  return code.ops.data();
}

const Op* Warp::return_from_call(const Op& op, Mask lanes) {
  Frame& frame = *frame_;
  const std::vector<StackVariable>& from = frame.code->signature.results;
  const std::vector<StackVariable>& to = runner_->job().program.calls[frame.call->index].results;
  for (size_t i = 0; i < std::min(from.size(), to.size()); ++i) {
    stack.copy(frame.caller->stack_base + to[i].offset, frame.stack_base + from[i].offset,
               std::min(from[i].size, to[i].size), lanes);
  }
  frame.lanes &= ~lanes;
  for (Join& join : joins_) {
    if (join.frame == &frame) join.lanes &= ~lanes;
  }
  set_aside({frame.call + 1, frame.caller, lanes});
  return without(op, lanes);
}

}  // namespace warplab::emulator
