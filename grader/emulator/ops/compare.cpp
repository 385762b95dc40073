#include "grader/emulator/ops/float_rules.hpp"
#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

using ptx::Type;

// Every comparison is one of these, perhaps with its operands swapped or its result inverted.
template <class T>
bool equal(T a, T b) {
  return a == b;
}
template <class T>
bool less(T a, T b) {
  return a < b;
}
template <class T>
bool less_or_equal(T a, T b) {
  return a <= b;
}
template <class F>
bool less_or_greater(F a, F b) {
  return (a < b) | (b < a);
}
template <class F>
bool ordered(F a, F b) {
  return (a <= b) | (b < a);
}

enum class Test : uint8_t { equal, less, less_or_equal, less_or_greater, ordered };

struct Comparison {
  std::string_view name;
  Test test;
  bool swapped = false, inverted = false;
};

constexpr std::array<Comparison, 18> kComparisons{{
    {"eq", Test::equal},
    {"ne", Test::less_or_greater},
    {"lt", Test::less},
    {"le", Test::less_or_equal},
    {"gt", Test::less, true},
    {"ge", Test::less_or_equal, true},
    {"lo", Test::less},
    {"ls", Test::less_or_equal},
    {"hi", Test::less, true},
    {"hs", Test::less_or_equal, true},
    {"equ", Test::less_or_greater, false, true},
    {"neu", Test::equal, false, true},
    {"ltu", Test::less_or_equal, true, true},
    {"leu", Test::less, true, true},
    {"gtu", Test::less_or_equal, false, true},
    {"geu", Test::less, false, true},
    {"num", Test::ordered},
    {"nan", Test::ordered, false, true},
}};

/// `immediate` is all ones to invert the result.
template <class T, bool (*kTest)(T, T)>
const Op* run_comparison(Warp& warp, const Op& op, Mask lanes) {
  const Source<T> a(warp.at(op.slots[1])), b(warp.at(op.slots[2]));
  const Mask value = mask_of([=](int lane) { return kTest(a[lane], b[lane]); });
  set_predicate(warp, op.slots[0], value ^ static_cast<Mask>(op.immediate), lanes);
  return &op + 1;
}

void emit_comparison(Builder& b, Comparison comparison, Type type, Slot result, Slot first, Slot second) {
  if (is_integer(type) && comparison.test == Test::less_or_greater) comparison = {"ne", Test::equal, false, true};
  if (is_integer(type) && comparison.test == Test::less_or_equal)
    comparison = {"", Test::less, !comparison.swapped, true};
  const auto choose = [&]<class T>(T) -> Handler {
    if constexpr (std::is_floating_point_v<T>) {
      if (comparison.test == Test::less_or_equal) return run_comparison<T, less_or_equal<T>>;
      if (comparison.test == Test::less_or_greater) return run_comparison<T, less_or_greater<T>>;
      if (comparison.test == Test::ordered) return run_comparison<T, ordered<T>>;
    }
    return comparison.test == Test::equal ? run_comparison<T, equal<T>> : run_comparison<T, less<T>>;
  };
  if (comparison.swapped) std::swap(first, second);
  b.emit(is_float(type) ? for_float(type, choose) : for_integer(type, choose), {result}, {first, second}, Effect::none)
      .immediate = comparison.inverted ? -1 : 0;
}

Comparison take_comparison(Builder& b) {
  for (const Comparison& comparison : kComparisons) {
    if (b.take(comparison.name)) return comparison;
  }
  throw Unsupported{};
}

template <class U>
U choose_between(U a, U b, bool first) {
  const U chosen = -static_cast<U>(first);
  return (a & chosen) | (b & ~chosen);
}

bool combine(bool a, bool b, uint32_t how) { return how == 0 ? a && b : how == 1 ? a || b : a != b; }
uint32_t both_halves(bool lower, bool upper, uint32_t truth) { return (lower ? truth : 0) | (upper ? truth << 16 : 0); }

void emit_selection(Builder& b, Type type, Slot first, Slot second, Slot condition) {
  apply_to(b, for_bits(type, []<class U>(U) { return kFast<choose_between<U>>; }), b.result(0, type),
           {first, second, condition});
}

uint64_t truth_in(Type type) {
  if (is_small_float(type)) return format_of(type).narrow(1);
  return type == Type::f32 ? std::bit_cast<uint32_t>(1.0F) : ~uint64_t{0};
}

}  // namespace

void compare(Builder& b) {
  const bool to_predicates = b.instruction().opcode == "setp";
  const Comparison comparison = take_comparison(b);
  const auto combination = b.take_one_of({"and", "or", "xor"});
  const bool flushes = b.take("ftz");
  const Type result_type = to_predicates ? Type::pred : b.take_type(), type = b.take_type();
  const ptx::Operand& result = b.operand(0);
  const bool two_results = result.kind == ptx::Operand::Kind::pair;
  const std::array<Slot, 2> sources{b.source(1, type), b.source(2, type)};

  const auto compare_into = [&](Slot truth, bool upper) {
    std::array<Slot, 2> values = sources;
    for (Slot& value : values) {
      if (is_small_float(type)) value = emit_widening(b, value, type, upper, flushes);
      if (type == Type::f32 && flushes) value = compute(b, kFast<flush<float>>, {value});
    }
    emit_comparison(b, comparison, is_small_float(type) ? Type::f32 : type, truth, values[0], values[1]);
    return truth;
  };
  if (to_predicates && !two_results && !combination) {
    compare_into(b.result(0, Type::pred), false);
    return;
  }

  // The second truth is of the upper halves for pairs, and otherwise the first's opposite.
  std::array<Slot, 2> truths{compare_into(b.temporary(Type::pred), false)};
  truths[1] = is_pair(type) ? compare_into(b.temporary(Type::pred), true) : emit_negation(b, truths[0]);
  if (combination) {
    const Slot other = b.source(3, Type::pred);
    for (Slot& truth : truths) truth = compute(b, kSlow<combine>, {truth, other, b.constant(*combination, Type::u32)});
  }
  if (to_predicates) {
    emit_move(b, b.result(two_results ? result.items[0] : result, Type::pred), truths[0], Type::pred);
    if (two_results) emit_move(b, b.result(result.items[1], Type::pred), truths[1], Type::pred);
  } else if (is_pair(type)) {
    apply_to(b, kSlow<both_halves>, b.result(0, Type::b32),
             {truths[0], truths[1], b.constant(truth_in(result_type) & 0xffff, Type::u32)});
  } else {
    emit_selection(b, result_type, b.constant(truth_in(result_type), result_type), b.constant(0, result_type),
                   truths[0]);
  }
}

void select(Builder& b) {
  const Type type = b.take_type();
  const Slot first = b.source(1, type), second = b.source(2, type);
  if (b.instruction().opcode == "selp") return emit_selection(b, type, first, second, b.source(3, Type::pred));
  const Type tested_type = b.take_type();
  Slot tested = b.source(3, tested_type);
  if (tested_type == Type::f32 && b.take("ftz")) tested = compute(b, kFast<flush<float>>, {tested});
  const Slot not_negative = b.temporary(Type::pred);
  emit_comparison(b, {"le", Test::less_or_equal}, tested_type, not_negative, b.constant(0, tested_type), tested);
  emit_selection(b, type, first, second, not_negative);
}

}  // namespace warplab::emulator::ops
