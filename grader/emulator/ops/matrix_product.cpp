// mma. It has more registers than an op has slots, so its factors are first copied aside by ops of their own.

#include <algorithm>
#include <cstring>

#include "grader/emulator/ops/tensor_core.hpp"
#include "grader/emulator/ops/translations.hpp"
#include "grader/emulator/runner.hpp"

namespace warplab::emulator::ops {
namespace {

using ptx::Element;

template <class Word>
thread_local ProductRegisters<Word> product_registers;

/// Slots: `index` registers of A, or of B.
template <class Word, bool kOfA>
const Op* copy_factor(Warp& warp, const Op& op, Mask /*lanes*/) {
  auto* const to = kOfA ? product_registers<Word>.a.data() : product_registers<Word>.b.data();
  for (uint32_t i = 0; i < op.index; ++i) std::memcpy(&to[i], warp.at(op.slots[i]), sizeof *to);
  return &op + 1;
}

/// Slots: `index` results, and as many sums to start from. `immediate` is the Product.
template <class Word>
const Op* run_product(Warp& warp, const Op& op, Mask lanes) {
  auto& sums = product_registers<Word>.sums;
  if (lanes == kAllLanes) {
    for (uint32_t i = 0; i < op.index; ++i) std::memcpy(&sums[i], warp.at(op.slots[op.index + i]), sizeof sums[i]);
    multiply(std::bit_cast<Product>(op.immediate), product_registers<Word>);
    for (uint32_t i = 0; i < op.index; ++i) std::memcpy(warp.at(op.slots[i]), &sums[i], sizeof sums[i]);
    return &op + 1;
  }
  const Word undefined = ~Word{0} / 0xff * static_cast<Word>(warp.runner().job().memory.fresh());
  for (uint32_t i = 0; i < op.index; ++i) set_lanes<Word>(warp, op.slots[i], lanes, [=](int) { return undefined; });
  return &op + 1;
}

bool is_among(Element element, std::initializer_list<Element> elements) {
  return std::find(elements.begin(), elements.end(), element) != elements.end();
}

bool card_has(const Product& product) {
  using enum Element;
  const auto both = [&](std::initializer_list<Element> kinds) {
    return is_among(product.a, kinds) && is_among(product.b, kinds);
  };
  if (product.sum == f64) return both({f64}) && product.b_registers <= 4;
  if (product.b_registers > 2) return false;
  if (product.sum == s32) return both({s8, u8}) || both({s4, u4}) || both({b1});
  if (product.halves != 2) return false;
  if (product.sum == f16) return both({f16});
  return product.sum == f32 &&
         (both({f16}) || both({bf16}) || both({tf32}) || (both({e4m3, e5m2}) && product.b_registers == 2));
}

Product take_product(Builder& b) {
  const std::optional<ptx::MatrixForm> form = ptx::matrix_form(b.instruction());
  if (!form || form->elements.size() != 4) throw Unsupported{};
  const std::vector<Element>& elements = form->elements;
  Builder::require(b.take(form->shape()) && b.take("row") && b.take("col") && elements[0] == elements[3]);
  for (const Element element : elements) b.take(name_of(element));
  const uint32_t row_bits = form->k * bits_of(elements[1]), four_words = elements[1] == Element::f64 ? 256 : 128;
  Builder::require((form->m == 8 || form->m == 16) && form->n == 8 && row_bits != 0 && row_bits % four_words == 0);
  Product product{elements[1], elements[2], elements[0], static_cast<uint8_t>(form->m / 8),
                  static_cast<uint8_t>(std::min(row_bits / four_words, 255U))};
  Builder::require(card_has(product));
  if (product.sum == Element::s32) product.clamps = b.take("satfinite");
  if (product.sum == Element::f64) product.rounding = take_rounding(b).value_or(Rounding::nearest);
  if (product.a == Element::b1) {
    product.by_xor = b.take("xor");
    Builder::require((product.by_xor || b.take("and")) && b.take("popc"));
  }
  return product;
}

template <class Word>
void emit_product(Builder& b, const Product& product) {
  const auto sources = [&](size_t operand, uint32_t count, Element element) {
    // A constant among them is written as a number of the matrix's own type.
    const bool floats = element == Element::f32 || element == Element::tf32;
    const ptx::Type type = sizeof(Word) == 8 ? ptx::Type::f64 : floats ? ptx::Type::f32 : ptx::Type::b32;
    std::vector<Slot> slots;
    for (const ptx::Operand& item : b.elements(operand, count)) slots.push_back(b.source(item, type));
    return slots;
  };
  const uint32_t of_a = product.halves * product.b_registers;
  const uint32_t of_sums = product.halves * (product.sum == Element::f16 ? 1 : 2);
  b.emit(copy_factor<Word, true>, {}, sources(1, of_a, product.a), Effect::goes_on).index = of_a;
  b.emit(copy_factor<Word, false>, {}, sources(2, product.b_registers, product.b), Effect::goes_on).index =
      product.b_registers;
  std::vector<Slot> results;
  for (const ptx::Operand& item : b.elements(0, of_sums)) results.push_back(b.result(item, type_of<Word>()));
  Op& op = b.emit(run_product<Word>, results, sources(3, of_sums, product.sum), Effect::goes_on);
  op.index = of_sums;
  op.immediate = std::bit_cast<int64_t>(product);
  op.work = 16 * of_a;
}

}  // namespace

void matrix_product(Builder& b) {
  const Product product = take_product(b);
  take_whole_warp(b);
  product.sum == Element::f64 ? emit_product<uint64_t>(b, product) : emit_product<uint32_t>(b, product);
}

}  // namespace warplab::emulator::ops
