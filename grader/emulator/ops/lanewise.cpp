#include "grader/emulator/ops/lanewise.hpp"

namespace warplab::emulator::ops {
namespace {

template <class Bits>
void blend_lanes(Bits* __restrict to, const Bits* __restrict from, Mask lanes) {
  if (std::has_single_bit(lanes)) {
    to[first_lane(lanes)] = from[first_lane(lanes)];
    return;
  }
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const Bits chosen = analysis::all_ones_if_active<Bits>(lanes, lane);
    to[lane] = (from[lane] & chosen) | (to[lane] & ~chosen);
  }
}

}  // namespace

const Op* blend(uint32_t* to, const uint32_t* from, Mask lanes, const Op* next) {
  blend_lanes(to, from, lanes);
  return next;
}

const Op* blend(uint64_t* to, const uint64_t* from, Mask lanes, const Op* next) {
  blend_lanes(to, from, lanes);
  return next;
}

std::vector<Slot> sources_for(Builder& b, const Operation& operation) {
  Builder::require(b.operand_count() == operation.types.size());
  std::vector<Slot> sources;
  for (size_t i = 1; i < operation.types.size(); ++i) sources.push_back(b.source(i, operation.types[i]));
  return sources;
}

Op& apply_to(Builder& b, const Operation& operation, Slot result, const std::vector<Slot>& sources) {
  Op& op = b.emit(operation.handler, {result}, sources, Effect::none);
  op.work = operation.work;
  return op;
}

void apply(Builder& b, const Operation& operation) {
  const std::vector<Slot> sources = sources_for(b, operation);
  apply_to(b, operation, b.result(0, operation.types[0]), sources);
}

Slot compute(Builder& b, const Operation& operation, const std::vector<Slot>& sources) {
  const Slot result = b.temporary(operation.types[0]);
  apply_to(b, operation, result, sources);
  return result;
}

}  // namespace warplab::emulator::ops
