// A loop `top: B; @p bra top` becomes
//
//           p = true
//           if ptxas peeled it, and the counter starts at or past the bound: B
//           if 4 iterations are left: do B B B B while (p and 4 are left)
//           if p and 2 are left: B B
//           if p: do B while (p)
//
// Lanes meet again after each line, so those with different trip counts make their accesses in other company than the
// PTX suggests. Every lane still runs the same iterations in the same order.

#include <algorithm>
#include <cstdlib>

#include "grader/ptx/rewrites/counted_loop.hpp"
#include "grader/ptx/rewrites/rules.hpp"
#include "grader/ptx/rewrites/unrolling.hpp"

namespace warplab::ptx {
namespace {

using Kind = Operand::Kind;
using Part = Origin::Part;
using Renamings = std::map<uint32_t, uint32_t>;

void rename(Operand& operand, const Renamings& names) {
  for_each_of_kind(operand, Kind::reg, [&](uint32_t& index) {
    if (const auto name = names.find(index); name != names.end()) index = name->second;
  });
}

/// Appends one loop, unrolled, to a new body. Its labels are indices of that body.
class Unroller {
 public:
  Unroller(const Code& code, const CountedLoop& loop, Function& result)
      : code_(code), loop_(loop), result_(result), body_(result.body), going_on_(code.body[loop.branch].guard->index) {}

  void emit(const Unrolling& unrolling) {
    const uint32_t factor = unrolling.factor;
    add("mov", {"pred"}, {reg(going_on_), number(1)});
    if (unrolling.peeled) {
      const size_t skip = branch(is_short_of_bound(counter_plus(loop_.lead - loop_.step), false), 0);
      copy_iteration();
      body_[skip].operands[0].index = body_.size();
    }
    for (uint32_t copies = factor; copies > 1; copies /= 2) {
      part_ = copies == factor ? Part::main : Part::pair;
      const size_t skip = branch(opposite(has_left(copies)), 0);
      for (uint32_t i = 0; i < copies; ++i) copy_iteration();
      if (part_ == Part::main) branch(has_left(copies), skip + 1);
      body_[skip].operands[0].index = body_.size();
    }
    part_ = Part::last;
    const size_t skip = branch(opposite(reg(going_on_)), 0);
    names_.clear();
    for (uint32_t i = loop_.begin; i <= loop_.branch; ++i) copy(i, skip + 1);
    body_[skip].operands[0].index = body_.size();
  }

 private:
  Operand fresh(Type type) { return add_register(result_.registers, type); }

  void add(const char* opcode, std::vector<std::string> modifiers, std::vector<Operand> operands) {
    body_.push_back({opcode, std::move(modifiers), std::move(operands), {}, code_.body[loop_.branch].where});
  }

  size_t branch(const Operand& guard, size_t target) {
    add("bra", {}, {{.kind = Kind::label, .index = static_cast<uint32_t>(target)}});
    body_.back().guard = guard;
    body_.back().origin = {code_.body[loop_.branch].origin.line, part_};
    return body_.size() - 1;
  }

  Type counter_type() const { return code_.body[loop_.test].types()[0]; }
  /// Such as "u32", for 'u'.
  std::string counter_type_name(char letter) const { return letter + std::to_string(8 * size_of(counter_type())); }

  Operand compute(const char* opcode, std::vector<std::string> modifiers, Type type, std::vector<Operand> sources) {
    sources.insert(sources.begin(), fresh(type));
    add(opcode, std::move(modifiers), std::move(sources));
    return body_.back().operands[0];
  }

  Operand counter_plus(int64_t constant) {
    return compute("add", {counter_type_name('s')}, counter_type(), {reg(loop_.counter), number(constant)});
  }

  Operand is_short_of_bound(const Operand& value, bool or_at_it) {
    const Instruction& test = code_.body[loop_.test];
    const char* comparison = loop_.step > 0 ? (or_at_it ? "le" : "lt") : (or_at_it ? "ge" : "gt");
    return compute("setp", {comparison, "and", test.modifiers.back()}, Type::pred,
                   {value, test.operands[2], reg(going_on_)});
  }

  /// A predicate: the loop is going on, and its next `iterations - 1` tests will hold. By distance, which cannot wrap.
  Operand has_left(uint32_t iterations) {
    const Operand next = counter_plus(loop_.lead), holds = is_short_of_bound(next, loop_.inclusive);
    std::vector<Operand> ends{next, code_.body[loop_.test].operands[2]};
    if (loop_.step > 0) std::swap(ends[0], ends[1]);
    const Operand distance = compute("sub", {counter_type_name('s')}, counter_type(), ends);
    return compute("setp", {loop_.inclusive ? "ge" : "gt", "and", counter_type_name('u')}, Type::pred,
                   {distance, number(std::abs(loop_.step) * (iterations - 2)), holds});
  }

  bool is_read_only_inside(uint32_t index, uint32_t from) const {
    const std::vector<uint32_t>& readers = code_.readers[index];
    return readers.empty() || (readers.front() >= from && readers.back() <= loop_.branch);
  }

  /// Copies get registers of their own, so that the other rules see values that are written once.
  void copy_iteration() {
    const size_t start = body_.size();
    const uint32_t last_block = code_.graph.block_of[loop_.branch], first_block = code_.graph.block_of[loop_.begin];
    names_.clear();
    for (uint32_t i = loop_.begin; i < loop_.branch; ++i) {
      const uint32_t block = code_.graph.block_of[i];
      for (const uint32_t index : code_.body[i].registers_written()) {
        // It is private to an iteration if it is sure to be written before every read.
        const std::vector<uint32_t>& readers = code_.readers[index];
        const bool dominates = block == first_block || block == last_block || readers.empty() ||
                               code_.graph.block_of[readers.back()] == block;
        if (index != going_on_ && code_.only_definition(reg(index)) && dominates && is_read_only_inside(index, i + 1)) {
          names_[index] = fresh(result_.registers[index]).index;
        }
      }
      copy(i, start);
    }
  }

  void copy(uint32_t index, size_t start) {
    Instruction& instruction = body_.emplace_back(code_.body[index]);
    instruction.origin.part = part_;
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
  Renamings names_;
  Part part_ = Part::entry;
};

}  // namespace

std::optional<Function> unroll_loops(const Code& code, MachineCode& machine) {
  std::vector<std::pair<CountedLoop, Unrolling>> loops;
  for (const Loop& loop : loops_of(code)) {
    const Unrolling unrolling = find_unrolling(code, loop, machine);
    const std::optional<CountedLoop> counted = unrolling.factor == 1 ? std::nullopt : as_counted(code, loop);
    if (!counted) continue;
    mark_parts(code, loop, unrolling, machine);
    loops.emplace_back(*counted, unrolling);
  }
  if (loops.empty()) return {};
  Function result = code.function;
  result.body.clear();
  std::vector<uint32_t> moved_to(code.body.size() + 1);
  std::vector<size_t> kept;
  auto loop = loops.begin();
  for (uint32_t i = 0; i < code.body.size(); ++i) {
    moved_to[i] = result.body.size();
    if (loop != loops.end() && loop->first.begin == i) {
      Unroller(code, loop->first, result).emit(loop->second);
      i = loop++->first.branch;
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
