#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "grader/emulator/idioms.hpp"
#include "grader/emulator/narrator.hpp"
#include "grader/emulator/program.hpp"
#include "grader/emulator/registers.hpp"
#include "grader/ptx/module.hpp"
#include "grader/ptx/rewrites/shared_layout.hpp"

namespace warplab::emulator {

/// Thrown while translating an instruction that the emulator lacks, or that is malformed.
struct Unsupported {};

/// What the functions of a Program share while they are translated.
struct Linkage {
  Program& program;
  std::span<const Address> variables;  ///< For each of the module's; 0 for those in shared memory.
  ptx::SharedLayout layout;
  analysis::Scribe* scribe = nullptr;                                 ///< Null unless a journal is being kept.
  std::map<std::pair<int32_t, uint32_t>, uint32_t> shared_addresses;  ///< By SharedLayout's function and variable.
  std::map<std::pair<uint32_t, uint64_t>, Slot> constants;            ///< By size and bits.
};

/// Turns the instructions of one function into ops. The functions in ops/ are written in its terms.
///
/// A translation takes each modifier that it understands. One that is left over makes the instruction unsupported,
/// so nothing is ever silently ignored.
class Builder {
 public:
  /// `function` is the index in the module of what was rewritten.
  Builder(Linkage& linkage, uint32_t function, ptx::Rewritten rewritten);
  Code build();

  const ptx::Instruction& instruction() const { return function_.body[position_]; }
  const ptx::Function& function() const { return function_; }
  Program& program() const { return linkage_.program; }
  const ptx::Rewrite& rewrite() const { return rewrites_[position_]; }
  const Idioms& idioms() const { return idioms_; }
  const ptx::Operand& operand(size_t i) const;
  size_t operand_count() const { return instruction().operands.size(); }
  bool result_is_used() const;
  static void require(bool condition) {
    if (!condition) throw Unsupported{};
  }

  bool take(std::string_view modifier);
  /// The place in the list of the one that was there.
  std::optional<size_t> take_one_of(std::initializer_list<std::string_view> modifiers);
  /// Takes all that begin with one of these: cache hints and the like, which change nothing here.
  void ignore(std::initializer_list<std::string_view> prefixes);
  ptx::Type take_type();

  /// A register wider than the type is cut on the way in, and extended on the way out.
  Slot source(const ptx::Operand& operand, ptx::Type type);
  Slot source(size_t i, ptx::Type type) { return source(operand(i), type); }
  Slot result(const ptx::Operand& operand, ptx::Type type);
  Slot result(size_t i, ptx::Type type) { return result(operand(i), type); }
  /// The low and the high 64 bits of a 128-bit register.
  std::vector<Slot> halves(size_t i);
  Slot temporary(ptx::Type type);
  Slot constant(uint64_t bits, ptx::Type type);
  /// A constant that each launch fills from its arguments; `offset` counts from the parameter's start.
  Slot argument(uint32_t variable, int64_t offset, ptx::Type type);
  Slot carry_flag();
  /// The elements of a `{vector}` operand, or the operand itself if `length` is 1.
  std::span<const ptx::Operand> elements(size_t i, uint32_t length) const;
  StackVariable stack_variable(const ptx::Operand& operand) const;

  /// Where a `mul` keeps its factors for the `add` that ptxas fuses it with; empty if there is none.
  std::span<const Slot> factors_of(size_t multiply, ptx::Type type);
  size_t position() const { return position_; }

  Op& emit(Handler handler, const std::vector<Slot>& results, const std::vector<Slot>& sources,
           Effect effect = Effect::any);
  /// Emits an op whose `immediate` is the distance to its label, and whose `index` is that to its join, or 0.
  void emit_branch(Handler handler, const ptx::Operand& label);
  /// The same, with `immediate` an index of Program::jump_tables.
  void emit_switch(Handler handler, Slot selector, const ptx::Operand& labels);
  /// The op after it is where the lanes meet again.
  void emit_join();
  uint32_t add_site(AccessSite site);

 private:
  struct Jump {
    size_t op = 0;
    std::vector<uint32_t> targets;  ///< Instructions, as is `from`.
    size_t from = 0;
    bool table = false;
  };

  struct Extension {
    Slot to = 0, from = 0;
    bool is_signed = false;
  };

  void lay_out_stack();
  void take_stretches(ptx::Stretches stretches);
  void emit_mark(bool after);
  void translate();
  void put_first(const std::vector<uint32_t>& undefined);
  Slot new_constant(ptx::Type type);
  Slot address_of(const ptx::Operand& symbol, ptx::Type type);
  Slot converted(Slot slot, ptx::Type from, ptx::Type to);

  Linkage& linkage_;
  const uint32_t function_index_;
  const ptx::Function function_;
  const std::vector<ptx::Rewrite> rewrites_;
  const Idioms idioms_ = find_idioms(function_);
  std::vector<StackVariable> stack_;  ///< For each of the function's variables.
  std::vector<bool> read_;            ///< For each of its registers.
  std::map<size_t, std::vector<Slot>> factors_;
  std::map<uint32_t, std::vector<Slot>> halves_;
  std::optional<Slot> carry_;
  std::map<std::pair<size_t, bool>, uint32_t> marks_;  ///< By the fields of a ptx::Mark.

  Code code_;
  Draft draft_;
  std::vector<Jump> jumps_;
  size_t position_ = 0;
  std::vector<std::string_view> modifiers_;  ///< Not yet taken.
  std::vector<Extension> extensions_;        ///< To emit after the instruction.
};

}  // namespace warplab::emulator
