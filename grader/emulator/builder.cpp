#include "grader/emulator/builder.hpp"

#include <algorithm>

#include "grader/emulator/address_map.hpp"
#include "grader/emulator/ops/translations.hpp"
#include "grader/emulator/shortcuts.hpp"
#include "grader/emulator/stack.hpp"

namespace warplab::emulator {

Builder::Builder(Linkage& linkage, uint32_t function, ptx::Rewritten rewritten)
    : linkage_(linkage),
      function_index_(function),
      function_(std::move(rewritten.function)),
      rewrites_(std::move(rewritten.rewrites)),
      read_(function_.registers.size()) {
  for (const ptx::Type type : function_.registers) draft_.register_bytes.push_back(slot_bytes(type));
  for (size_t i = 0; i < function_.body.size(); ++i) {
    for (const uint32_t reg : function_.body[i].registers_read()) read_[reg] = true;
    if (rewrites_[i].fused_multiply >= 0) factors_[rewrites_[i].fused_multiply];
  }
  program().polls |= idioms_.polls;
  lay_out_stack();
  take_stretches(std::move(rewritten.stretches));
}

void Builder::take_stretches(ptx::Stretches stretches) {
  const uint32_t first = program().marks;
  for (const ptx::Mark& mark : stretches.marks) marks_[{mark.index, mark.after}] = program().marks++;
  for (ptx::Stretch& stretch : stretches.all) {
    stretch.cue.mark += first;
    for (ptx::MachineStep& step : stretch.steps) step.active.mark += first;
    program().stretches.push_back(std::move(stretch));
  }
}

void Builder::emit_mark(bool after) {
  const auto mark = marks_.find({position_, after});
  if (mark == marks_.end()) return;
  const auto& guard = instruction().guard;
  const bool branches =
      !after && guard && instruction().opcode == "bra" && function_.registers[guard->index] == ptx::Type::pred;
  Op& op = branches ? emit(ops::pass_before_branch, {}, {guard->index * 2}, Effect::goes_on)
                    : emit(ops::pass, {}, {}, Effect::goes_on);
  op.guard = kUnguarded;
  op.index = mark->second;
  op.work = 0;
}

void Builder::lay_out_stack() {
  constexpr uint64_t kLargest = 1 << 20;
  stack_.resize(function_.variables.size());
  for (const ptx::Space space : {ptx::Space::local, ptx::Space::param}) {
    for (uint32_t i = 0; i < stack_.size(); ++i) {
      const ptx::Variable& variable = function_.variables[i];
      if (variable.space != space || (function_.is_kernel && i < function_.parameters.size())) continue;
      const uint32_t gap = space == ptx::Space::local ? Stack::kGap : 0;
      stack_[i] = {code_.stack_bytes + gap, static_cast<uint32_t>(std::min(variable.size, kLargest))};
      code_.stack_bytes = std::min(round_up(stack_[i].offset + stack_[i].size + gap, Stack::kPiece), 4 * kLargest);
      if (stack_[i].offset + stack_[i].size > code_.stack_bytes) stack_[i] = {};
      code_.stack_variables.push_back(stack_[i]);
    }
  }
  for (const uint32_t i : function_.parameters) code_.signature.arguments.push_back(stack_[i]);
  for (const uint32_t i : function_.results) code_.signature.results.push_back(stack_[i]);
}

Code Builder::build() {
  const ptx::FlowGraph graph = ptx::flow_graph(function_);
  const std::vector<uint32_t> meeting = ptx::reconvergence_points(function_, graph);
  std::vector<bool> is_join(graph.blocks.size());
  for (size_t block = 0; block < meeting.size(); ++block) {
    if (meeting[block] != ptx::kNoBlock && graph.blocks[block].successors.size() > 1) is_join[meeting[block]] = true;
  }

  std::vector<size_t> first_op;
  Narrator narrator(*this, linkage_.scribe);
  for (position_ = 0; position_ < function_.body.size(); ++position_) {
    first_op.push_back(code_.ops.size());
    const uint32_t block = graph.block_of[position_];
    if (is_join[block] && graph.blocks[block].begin == position_) emit_join();
    emit_mark(/*after=*/false);
    narrator.before_instruction();
    translate();
    narrator.after_instruction();
    emit_mark(/*after=*/true);
  }

  const std::vector<uint32_t> undefined = undefined_registers(code_, draft_, graph);
  if (function_.is_kernel) mark_invariants(code_, draft_, undefined);
  put_first(undefined);
  assign_registers(code_, draft_, graph);
  const std::vector<int64_t> places = move_out_invariants(code_, draft_, graph);
  link_straight_runs(code_, draft_);
  const auto place_of = [&](size_t op) { return places[undefined.size() + op]; };
  for (const Jump& jump : jumps_) {
    Op& op = code_.ops[place_of(jump.op)];
    const auto distance = [&](uint32_t to) { return static_cast<int32_t>(place_of(first_op[to]) - place_of(jump.op)); };
    const uint32_t join = meeting[graph.block_of[jump.from]];
    op.index = join == ptx::kNoBlock || !is_join[join] ? 0 : distance(graph.blocks[join].begin);
    op.immediate = jump.table ? static_cast<int64_t>(program().jump_tables.size()) : distance(jump.targets[0]);
    if (!jump.table) continue;
    std::vector<int32_t>& table = program().jump_tables.emplace_back();
    for (const uint32_t target : jump.targets) table.push_back(distance(target));
  }
  return std::move(code_);
}

// What a register holds before it is written must not depend on which block ran here last.
void Builder::put_first(const std::vector<uint32_t>& undefined) {
  position_ = 0;
  const auto body_ops = static_cast<int64_t>(code_.ops.size());
  for (const uint32_t reg : undefined) {
    emit(ops::undefine, {reg * 2}, {}).immediate = draft_.register_bytes[reg];
    code_.ops.back().guard = kUnguarded;
  }
  const auto move_to_front = [&](auto& all) { std::rotate(all.begin(), all.begin() + body_ops, all.end()); };
  move_to_front(code_.ops);
  move_to_front(code_.locations);
  move_to_front(draft_.uses);
}

void Builder::translate() {
  const size_t ops_before = code_.ops.size(), jumps_before = jumps_.size();
  modifiers_.assign(instruction().modifiers.begin(), instruction().modifiers.end());
  extensions_.clear();
  try {
    require(!instruction().guard || function_.registers[instruction().guard->index] == ptx::Type::pred);
    ops::translate(*this);
    require(modifiers_.empty());
    for (const Extension& extension : extensions_)
      ops::emit_extension(*this, extension.to, extension.from, extension.is_signed);
  } catch (const Unsupported&) {
    code_.ops.resize(ops_before);
    code_.locations.resize(ops_before);
    draft_.uses.resize(ops_before);
    jumps_.resize(jumps_before);
    emit(ops::refuse, {}, {}).index = static_cast<uint32_t>(program().unsupported.size());
    program().unsupported.push_back(ops::name_for_refusal(*this));
  }
  if (code_.ops.size() > ops_before) code_.ops[ops_before].instructions = 1;
}

Op& Builder::emit(Handler handler, const std::vector<Slot>& results, const std::vector<Slot>& sources, Effect effect) {
  Op op{.run = handler};
  require(results.size() + sources.size() <= op.slots.size());
  std::copy(sources.begin(), sources.end(), std::copy(results.begin(), results.end(), op.slots.begin()));
  if (const auto& guard = instruction().guard) {
    op.guard = guard->index * 2;
    op.guard_negated = guard->negated;
  }
  draft_.uses.push_back({static_cast<uint8_t>(results.size()), static_cast<uint8_t>(results.size() + sources.size()),
                         effect, static_cast<uint32_t>(position_)});
  code_.locations.push_back(instruction().where);
  return code_.ops.emplace_back(op);
}

void Builder::emit_join() { emit(ops::join, {}, {}).guard = kUnguarded; }

void Builder::emit_branch(Handler handler, const ptx::Operand& label) {
  require(label.kind == ptx::Operand::Kind::label);
  jumps_.push_back({code_.ops.size(), {label.index}, position_});
  emit(handler, {}, {});
}

void Builder::emit_switch(Handler handler, Slot selector, const ptx::Operand& labels) {
  require(labels.kind == ptx::Operand::Kind::targets && !labels.items.empty());
  Jump& jump = jumps_.emplace_back(Jump{code_.ops.size(), {}, position_, true});
  for (const ptx::Operand& label : labels.items) jump.targets.push_back(label.index);
  emit(handler, {}, {selector});
}

uint32_t Builder::add_site(AccessSite site) {
  site.where = instruction().where;
  if (site.rewrite.line == 0) site.rewrite.line = instruction().origin.line;
  program().sites.push_back(site);
  return static_cast<uint32_t>(program().sites.size() - 1);
}

bool Builder::take(std::string_view modifier) {
  const auto found = std::find(modifiers_.begin(), modifiers_.end(), modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

std::optional<size_t> Builder::take_one_of(std::initializer_list<std::string_view> modifiers) {
  for (const std::string_view& modifier : modifiers) {
    if (take(modifier)) return &modifier - modifiers.begin();
  }
  return std::nullopt;
}

void Builder::ignore(std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    std::erase_if(modifiers_, [&](std::string_view modifier) { return modifier.starts_with(prefix); });
  }
}

ptx::Type Builder::take_type() {
  for (const std::string_view modifier : modifiers_) {
    if (const auto type = ptx::type_named(modifier); type && type != ptx::Type::b128) {
      take(modifier);
      return *type;
    }
  }
  throw Unsupported{};
}

bool Builder::result_is_used() const {
  const std::vector<uint32_t> written = instruction().registers_written();
  return std::any_of(written.begin(), written.end(), [&](uint32_t reg) { return read_[reg]; });
}

}  // namespace warplab::emulator
