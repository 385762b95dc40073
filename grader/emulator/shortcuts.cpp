#include "grader/emulator/shortcuts.hpp"

#include <algorithm>

namespace warplab::emulator {
namespace {

// An invariant op runs even if no thread comes to it, and nobody pays for that.
constexpr int kMostInvariants = 128;
constexpr int kLongestRun = 127;

const Op* do_nothing(Warp& /*warp*/, const Op& op, Mask /*lanes*/) { return &op + 1; }

/// Lets `op` pay for `other` too, if it can hold the sums.
bool take_over_cost(Op& op, const Op& other) {
  if (op.work + other.work > UINT16_MAX || op.instructions + other.instructions > UINT8_MAX) return false;
  op.work += other.work;
  op.instructions += other.instructions;
  return true;
}

}  // namespace

void mark_invariants(const Code& code, Draft& draft, const std::vector<uint32_t>& undefined) {
  std::vector<uint32_t> writes(draft.register_bytes.size());
  for (const uint32_t reg : undefined) writes[reg] = 1;
  for (size_t i = 0; i < code.ops.size(); ++i) {
    for_each_register(code.ops[i], draft.uses[i], [&](Slot slot, bool is_result) { writes[slot / 2] += is_result; });
  }

  std::vector<Varies> registers(writes.size(), kFreely);
  int marked = 0;
  for (size_t i = 0; i < code.ops.size() && marked < kMostInvariants; ++i) {
    const Op& op = code.ops[i];
    Draft::Use& use = draft.uses[i];
    if (use.effect >= Effect::goes_on || op.guard != kUnguarded || use.results != 1) continue;
    if (op.slots[0] % 2 != 0 || writes[op.slots[0] / 2] != 1) continue;
    unsigned varies = use.effect == Effect::reads_block ? kByBlock : use.effect == Effect::none ? kByLaunch : kByThread;
    for_each_register(op, use,
                      [&](Slot slot, bool is_result) { varies |= is_result ? kByLaunch : registers[slot / 2]; });
    use.varies = registers[op.slots[0] / 2] = static_cast<Varies>(varies);
    marked += varies != kFreely;
  }
}

std::vector<int64_t> move_out_invariants(Code& code, Draft& draft, const ptx::FlowGraph& graph) {
  std::vector<int64_t> places;
  places.reserve(code.ops.size());
  size_t kept = 0;
  bool last_is_empty = false;
  for (size_t i = 0; i < code.ops.size(); ++i) {
    Op op = code.ops[i];
    Draft::Use use = draft.uses[i];
    const bool is_empty = use.varies != kFreely;
    if (is_empty) {
      code.invariants[use.varies].push_back(op);
      op.run = do_nothing;
    }
    // What is left of an invariant is its cost, which a neighbour takes over. One with any effect may run twice.
    const bool follows = kept > 0 && use.effect != Effect::any && draft.uses[kept - 1].effect != Effect::any &&
                         graph.block_of[draft.uses[kept - 1].instruction] == graph.block_of[use.instruction];
    if (follows && is_empty && take_over_cost(code.ops[kept - 1], op)) {
      places.push_back(static_cast<int64_t>(kept));
      continue;
    }
    if (follows && last_is_empty && take_over_cost(op, code.ops[kept - 1])) --kept;
    places.push_back(static_cast<int64_t>(kept));
    code.ops[kept] = op;
    code.locations[kept] = code.locations[i];
    draft.uses[kept++] = use;
    last_is_empty = is_empty;
  }
  code.ops.resize(kept);
  code.locations.resize(kept);
  draft.uses.resize(kept);
  return places;
}

void link_straight_runs(Code& code, const Draft& draft) {
  for (size_t next = code.ops.size(); next-- > 1;) {
    Op& op = code.ops[next - 1];
    const bool straight = draft.uses[next - 1].effect != Effect::any && op.guard == kUnguarded;
    if (straight && code.ops[next].ops_after < kLongestRun && take_over_cost(op, code.ops[next])) {
      op.ops_after = code.ops[next].ops_after + 1;
    }
  }
}

}  // namespace warplab::emulator
