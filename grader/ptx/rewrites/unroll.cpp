// A loop `top: B; @p bra top` becomes
//
//           p = true
//           if 4 iterations are left: do B B B B while (p and 4 are left)
//           if p and 2 are left: B B
//           if p: do B while (p)
//
// Lanes meet again after each line, so those with different trip counts make their accesses in other company than the
// PTX suggests. Every lane still runs the same iterations in the same order.

#include <algorithm>

#include "grader/ptx/rewrites/counted_loop.hpp"
#include "grader/ptx/rewrites/restructure.hpp"

namespace warplab::ptx {
namespace {

using Kind = Operand::Kind;
using Names = std::map<uint32_t, uint32_t>;

Operand reg(uint32_t index, bool negated = false) { return {.kind = Kind::reg, .negated = negated, .index = index}; }
Operand number(uint64_t value) { return {.kind = Kind::integer, .value = static_cast<int64_t>(value)}; }

template <class Change>
void for_each_of_kind(Operand& operand, Kind kind, Change change) {
  if (operand.kind == kind) change(operand.index);
  for (Operand& item : operand.items) for_each_of_kind(item, kind, change);
}

void rename(Operand& operand, const Names& names) {
  for_each_of_kind(operand, Kind::reg, [&](uint32_t& index) {
    if (const auto name = names.find(index); name != names.end()) index = name->second;
  });
}

/// Appends one loop, unrolled, to a new body. Its labels are indices of that body.
class Unroller {
 public:
  Unroller(const Code& code, const CountedLoop& loop, Function& result)
      : code_(code), loop_(loop), result_(result), body_(result.body), going_on_(code.body[loop.branch].guard->index) {}

  void emit() {
    add("mov", {"pred"}, {reg(going_on_), number(1)});
    for (const uint32_t copies : {4, 2}) {
      const size_t skip = branch(reg(has_left(copies), true), 0);
      for (uint32_t i = 0; i < copies; ++i) copy_iteration(i);
      for (const auto& [counter, step] : loop_.steps) add_steps(counter, counter, copies);
      if (copies == 4) branch(reg(has_left(copies)), skip + 1);
      body_[skip].operands[0].index = body_.size();
    }
    const size_t skip = branch(reg(going_on_, true), 0);
    emit_last_loop();
    body_[skip].operands[0].index = body_.size();
  }

 private:
  uint32_t fresh(Type type) {
    result_.registers.push_back(type);
    return result_.registers.size() - 1;
  }

  void add(const char* opcode, std::vector<std::string> modifiers, std::vector<Operand> operands) {
    body_.push_back({opcode, std::move(modifiers), std::move(operands), {}, code_.body[loop_.branch].where});
  }

  size_t branch(const Operand& guard, size_t target) {
    add("bra", {}, {{.kind = Kind::label, .index = static_cast<uint32_t>(target)}});
    body_.back().guard = guard;
    return body_.size() - 1;
  }

  void add_steps(uint32_t to, uint32_t counter, uint64_t count) {
    const Instruction& step = code_.body[loop_.steps.at(counter)];
    add("add", step.modifiers, {reg(to), reg(counter), number(count * step.operands[2].value)});
  }

  /// A predicate: the loop is going on, and its next `iterations - 1` tests will hold. In 64 bits, where nothing wraps.
  uint32_t has_left(uint32_t iterations) {
    const std::vector<Operand>& test = code_.body[loop_.test].operands;
    const uint32_t stepping = loop_.steps.at(test[1].index);
    const int64_t step = code_.body[stepping].operands[2].value;
    const uint32_t wide = fresh(Type::s64), later = fresh(Type::s64), enough = fresh(Type::pred);
    Operand bound = test[2];
    if (bound.kind == Kind::reg) {
      bound = reg(fresh(Type::s64));
      add("cvt", {"s64", "s32"}, {bound, test[2]});
    }
    add("cvt", {"s64", "s32"}, {reg(wide), test[1]});
    add("add", {"s64"}, {reg(later), reg(wide), number(step * (iterations - (stepping < loop_.test ? 1 : 2)))});
    add("setp", {step > 0 ? "lt" : "gt", "and", "s64"}, {reg(enough), reg(later), bound, reg(going_on_)});
    return enough;
  }

  bool is_read_only_inside(uint32_t index, uint32_t from) const {
    const std::vector<uint32_t>& readers = code_.readers[index];
    return readers.empty() || (readers.front() >= from && readers.back() <= loop_.branch);
  }

  /// Copies get registers of their own, so that the other rules see values that are written once. A counter stays as it
  /// was until the last copy, and each works from that: its alignment is then that of the whole stride.
  void copy_iteration(uint32_t iteration) {
    const size_t start = body_.size();
    const uint32_t last_block = code_.graph.block_of[loop_.branch], first_block = code_.graph.block_of[loop_.begin];
    if (iteration == 0) names_.clear();
    for (uint32_t i = loop_.begin; i < loop_.branch; ++i) {
      const std::vector<uint32_t> written = code_.body[i].registers_written();
      if (written.size() == 1 && loop_.steps.contains(written[0])) {
        names_[written[0]] = fresh(result_.registers[written[0]]);
        add_steps(names_[written[0]], written[0], iteration + 1);
        continue;
      }
      const uint32_t block = code_.graph.block_of[i];
      for (const uint32_t index : written) {
        // It is private to an iteration if it is sure to be written before every read.
        const std::vector<uint32_t>& readers = code_.readers[index];
        const bool dominates = block == first_block || block == last_block || readers.empty() ||
                               code_.graph.block_of[readers.back()] == block;
        if (index != going_on_ && code_.only_definition(reg(index)) && dominates && is_read_only_inside(index, i + 1)) {
          names_[index] = fresh(result_.registers[index]);
        }
      }
      copy(i, start);
    }
  }

  void emit_last_loop() {
    names_.clear();
    for (const auto& [counter, step] : loop_.steps) {
      // Where nothing needs its last value, single steps are kept from spoiling the counter's alignment.
      if (!is_read_only_inside(counter, loop_.begin) || !is_set_on_entry(code_.writers[counter][0])) continue;
      names_[counter] = fresh(result_.registers[counter]);
      add_steps(names_[counter], counter, 0);
    }
    const size_t start = body_.size();
    for (uint32_t i = loop_.begin; i <= loop_.branch; ++i) copy(i, start);
  }

  /// Whether the instruction lies on the only way into the loop.
  bool is_set_on_entry(uint32_t instruction) const {
    const uint32_t first = code_.graph.block_of[loop_.begin];
    return code_.graph.blocks[first].predecessors.size() == 2 && code_.graph.block_of[instruction] + 1 == first &&
           !code_.body[instruction].guard &&
           std::count(code_.graph.blocks[first].predecessors.begin(), code_.graph.blocks[first].predecessors.end(),
                      first - 1) == 1;
  }

  void copy(uint32_t index, size_t start) {
    Instruction& instruction = body_.emplace_back(code_.body[index]);
    if (instruction.guard) rename(*instruction.guard, names_);
    for (Operand& operand : instruction.operands) {
      rename(operand, names_);
      for_each_of_kind(operand, Kind::label, [&](uint32_t& target) { target += start - loop_.begin; });
    }
  }

  const Code& code_;
  const CountedLoop& loop_;
  Function& result_;
  std::vector<Instruction>& body_;
  const uint32_t going_on_;
  Names names_;
};

}  // namespace

std::optional<Function> unroll_loops(const Code& code) {
  const std::vector<CountedLoop> loops = loops_to_unroll(code);
  if (loops.empty()) return {};
  Function result = code.function;
  result.body.clear();
  std::vector<uint32_t> moved_to(code.body.size() + 1);
  std::vector<size_t> kept;
  auto loop = loops.begin();
  for (uint32_t i = 0; i < code.body.size(); ++i) {
    moved_to[i] = result.body.size();
    if (loop != loops.end() && loop->begin == i) {
      Unroller(code, *loop, result).emit();
      i = loop++->branch;
    } else {
      kept.push_back(result.body.size());
      result.body.push_back(code.body[i]);
    }
  }
  for (const size_t index : kept) {
    for (Operand& operand : result.body[index].operands) {
      for_each_of_kind(operand, Kind::label, [&](uint32_t& target) { target = moved_to[target]; });
    }
  }
  return result;
}

}  // namespace warplab::ptx
