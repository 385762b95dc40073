#include "grader/trace/history.hpp"

#include <algorithm>
#include <bit>

#include "common/format.hpp"

namespace warplab::trace {
namespace {

using device::kWarpSize;

std::string coordinates_of(uint64_t linear, const device::Dim3& extent) {
  const uint64_t x = linear % extent.x, y = linear / extent.x % extent.y, z = linear / extent.x / extent.y;
  if (extent.z > 1) return warplab::format("({}, {}, {})", x, y, z);
  return extent.y > 1 ? warplab::format("({}, {})", x, y) : std::to_string(x);
}

bool in_order(const History::Write& a, const History::Write& b) {
  return a.word != b.word ? a.word < b.word : a.touch < b.touch;
}

}  // namespace

bool has_modifier(const Journal::Instruction& instruction, std::string_view modifier) {
  return std::find(instruction.modifiers.begin(), instruction.modifiers.end(), modifier) != instruction.modifiers.end();
}

bool is_collective(const Journal::Instruction& instruction) {
  return has_modifier(instruction, "sync") || has_modifier(instruction, "aligned") || has_modifier(instruction, "red");
}

History::History(const Journal& journal)
    : journal_(journal), warps_(journal.warps.size()), accesses_of_warp_(journal.warps.size()) {
  for (const Journal::Instruction& instruction : journal.instructions) {
    for (const auto* operands : {&instruction.results, &instruction.sources, &instruction.in_address}) {
      for (const Journal::Operand& operand : *operands) registers_ = std::max(registers_, operand.reg + 1);
    }
  }
  for (uint32_t i = 0; i < journal.accesses.size(); ++i) {
    accesses_of_warp_[journal.accesses[i].warp].push_back(i);
    if (journal.accesses[i].kind != device::AccessKind::load) stores_[store_of({i, 0})].push_back(i);
  }
}

std::optional<Moment> History::first_from(Moment from) const {
  for (; from.step < journal_.warps[from.warp].steps.size(); ++from.step) {
    if (has_lane(step(from).lanes, from.lane)) return from;
  }
  return std::nullopt;
}

std::optional<Moment> History::previous(Moment at) const {
  while (at.step-- > 0) {
    if (has_lane(step(at).lanes, at.lane)) return at;
  }
  return std::nullopt;
}

std::optional<Moment> History::start_of(uint32_t launch, uint64_t block, uint64_t thread) const {
  for (uint32_t i = 0; i < journal_.warps.size(); ++i) {
    const Journal::Warp& warp = journal_.warps[i];
    if (warp.launch == launch && warp.block == block && warp.index == thread / kWarpSize)
      return first_from({i, 0, static_cast<int>(thread % kWarpSize)});
  }
  return std::nullopt;
}

std::string History::thread_name(Moment at) const {
  const Journal::Warp& warp = journal_.warps[at.warp];
  return warplab::format("thread {} of block {}",
                         coordinates_of(warp.index * kWarpSize + at.lane, launch(at.warp).block),
                         coordinates_of(warp.block, launch(at.warp).grid));
}

const History::WarpIndex& History::index(uint32_t warp) {
  WarpIndex& index = warps_[warp];
  const std::vector<Journal::Step>& steps = journal_.warps[warp].steps;
  if (index.from_memory.size() == steps.size()) return index;
  index.from_memory.resize(steps.size());
  // By depth and register. One that nothing has written holds whatever was left there.
  std::vector<std::vector<uint32_t>> from_memory;
  for (uint32_t i = 0; i < steps.size(); ++i) {
    const Journal::Step& step = steps[i];
    const Journal::Instruction& instruction = journal_.instructions[step.instruction];
    if (instruction.results.empty()) continue;
    if (from_memory.size() <= step.depth) from_memory.resize(step.depth + 1, std::vector<uint32_t>(registers_, ~0U));
    std::vector<uint32_t>& held = from_memory[step.depth];
    const bool argument =
        has_modifier(instruction, "param") && touches({warp, i, std::countr_zero(step.lanes)}).empty();
    uint32_t lanes = instruction.has_address && !argument ? ~0U : 0;
    for (const Journal::Operand& source : instruction.sources)
      lanes |= source.reg == Journal::kNone ? 0 : held[source.reg];
    if (lanes != 0 && is_collective(instruction)) lanes = ~0U;
    index.from_memory[i] = lanes;
    for (uint32_t k = 0; k < instruction.results.size(); ++k) {
      const uint32_t reg = instruction.results[k].reg;
      if (reg == Journal::kNone) continue;
      held[reg] = (held[reg] & ~step.lanes) | (lanes & step.lanes);
      index.definitions.push_back({reg, i, k});
    }
  }
  std::stable_sort(index.definitions.begin(), index.definitions.end(),
                   [](const Definition& a, const Definition& b) { return a.reg < b.reg; });
  return index;
}

std::optional<Value> History::definition(Moment at, const Journal::Operand& operand) {
  if (operand.reg == Journal::kNone) return std::nullopt;
  const std::vector<Definition>& all = index(at.warp).definitions;
  auto found = std::partition_point(all.begin(), all.end(), [&](const Definition& each) {
    return each.reg != operand.reg ? each.reg < operand.reg : each.step < at.step;
  });
  while (found != all.begin() && (--found)->reg == operand.reg) {
    const Moment then{at.warp, found->step, at.lane};
    if (has_lane(step(then).lanes, at.lane) && step(then).depth == step(at).depth) return Value{then, found->result};
  }
  return std::nullopt;
}

uint64_t History::bits(Value value) const {
  const std::vector<Journal::Operand>& results = instruction(value.at).results;
  size_t row = step(value.at).rows;
  for (uint32_t i = 0; i < value.result; ++i) row += results[i].wide ? 2 : 1;
  const auto half = [&](size_t at) -> uint64_t {
    return at < journal_.rows.size() ? journal_.at(journal_.rows[at], value.at.lane) : 0;
  };
  return half(row) | (results[value.result].wide ? half(row + 1) << 32 : 0);
}

uint64_t History::bits(Moment at, const Journal::Operand& operand) {
  const std::optional<Value> value = definition(at, operand);
  const uint64_t held = value ? bits(*value) : operand.reg == Journal::kNone ? operand.bits : ~uint64_t{0};
  return operand.negated ? static_cast<uint64_t>(held == 0) : held;
}

bool History::rests_on_memory(Value value) {
  return has_lane(index(value.at.warp).from_memory[value.at.step], value.at.lane);
}

std::vector<Touch> History::touches(Moment at, bool whole_warp) const {
  const std::optional<Moment> before = previous(at);
  const uint32_t first = before ? before->step + 1 : 0;
  const std::vector<uint32_t>& all = accesses_of_warp_[at.warp];
  auto each =
      std::partition_point(all.begin(), all.end(), [&](uint32_t i) { return journal_.accesses[i].step < first; });
  std::vector<Touch> found;
  for (; each != all.end() && journal_.accesses[*each].step <= at.step; ++each) {
    for (int lane = whole_warp ? 0 : at.lane; lane < (whole_warp ? kWarpSize : at.lane + 1); ++lane) {
      if (has_lane(journal_.accesses[*each].lanes, lane)) found.push_back({*each, lane});
    }
  }
  return found;
}

std::optional<Moment> History::moment_of(Touch touch) const {
  return first_from({access(touch).warp, access(touch).step, touch.lane});
}

Store History::store_of(Touch touch) const {
  const Journal::Access& made = access(touch);
  switch (journal_.buffers[made.buffer].space) {
    case device::Space::shared: return {made.buffer, journal_.warps[made.warp].block};
    case device::Space::local: return {made.buffer, uint64_t{made.warp} * kWarpSize + touch.lane};
    default: return {made.buffer};
  }
}

const std::vector<History::Write>& History::writes(Store store) {
  const auto [entry, fresh] = writes_.try_emplace(store);
  std::vector<Write>& all = entry->second;
  if (!fresh) return all;
  const bool local = journal_.buffers[store.buffer].space == device::Space::local;
  const uint32_t own_lane = local ? store.owner % kWarpSize : 0;
  for (const uint32_t index : stores_[{store.buffer, store.owner - own_lane}]) {
    const Journal::Access& made = journal_.accesses[index];
    for (uint32_t rest = made.lanes & (local ? 1U << own_lane : ~0U); rest != 0; rest &= rest - 1) {
      const Touch touch{index, std::countr_zero(rest)};
      const int64_t begin = offset(touch);
      for (int64_t word = begin >> 2; word <= (begin + made.width - 1) >> 2; ++word)
        all.push_back({static_cast<int32_t>(word), touch});
    }
  }
  if (!std::is_sorted(all.begin(), all.end(), in_order)) std::sort(all.begin(), all.end(), in_order);
  return all;
}

std::vector<Touch> History::writes_to(Store store, int64_t byte) {
  const std::vector<Write>& all = writes(store);
  std::vector<Touch> found;
  for (auto each = std::lower_bound(all.begin(), all.end(), Write{static_cast<int32_t>(byte >> 2)}, in_order);
       each != all.end() && each->word == byte >> 2; ++each) {
    if (covers(each->touch, byte)) found.push_back(each->touch);
  }
  return found;
}

std::optional<Touch> History::last_write(Store store, int64_t byte, Touch before) {
  const std::vector<Write>& all = writes(store);
  auto each = std::lower_bound(all.begin(), all.end(), Write{static_cast<int32_t>(byte >> 2), before}, in_order);
  while (each != all.begin() && (--each)->word == byte >> 2) {
    if (covers(each->touch, byte)) return each->touch;
  }
  return std::nullopt;
}

}  // namespace warplab::trace
