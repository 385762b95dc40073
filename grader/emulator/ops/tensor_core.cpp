#include "grader/emulator/ops/tensor_core.hpp"

#include <algorithm>
#include <cfenv>
#include <span>

namespace warplab::emulator::ops {
namespace {

using ptx::Element;
using Words = ProductRegisters<uint32_t>;

/// A number and its exponent as written: a subnormal one has that of the least normal, and a product the sum of its
/// factors'. The value of a product is exact.
struct Term {
  double value = 0;
  int exponent = 0;
};

Term term_of(Element element, uint32_t bits) {
  if (element == Element::f16) return {kHalf.widen(bits), std::max<int>(bits >> 10 & 0x1f, 1) - 15};
  if (element == Element::bf16) bits <<= 16;
  if (element == Element::tf32) bits &= 0xffffe000;
  return {std::bit_cast<float>(bits), std::max<int>(bits >> 23 & 0xff, 1) - 127};
}

/// All terms are added in one step, so their order does not matter.
double fused_sum(std::span<const Term> terms) {
  constexpr int kLeastExponent = -133;
  int largest = kLeastExponent;
  for (const Term& term : terms) largest = term.value != 0 ? std::max(largest, term.exponent) : largest;
  const double unit = std::ldexp(1.0, largest - kKeptBits);
  double sum = 0;
  for (const Term& term : terms) sum += std::trunc(term.value / unit);
  return sum * unit;
}

/// A zero is always positive, however it came about.
uint32_t without_sign_of_zero(uint32_t bits, uint32_t sign) { return bits == sign ? 0 : bits; }

/// Toward zero, but what is too large becomes infinite.
uint32_t cut_to_float(double value) {
  if (std::abs(value) >= 0x1p128) return value < 0 ? 0xff800000 : 0x7f800000;
  const float nearest = canonical(static_cast<float>(value));
  return std::bit_cast<uint32_t>(nearest) - (std::abs(nearest) > std::abs(value));
}

/// Where the sum of a row and a column is, if each has a register.
template <class Word>
Word& sum_at(ProductRegisters<Word>& registers, int row, int column) {
  return registers.sums[row / 8 * 2 + column % 2][row % 8 * 4 + column / 2];
}

/// Calls `use(word)` for the words of a row of A, in order. A column of B is the same with one half.
template <class Registers, class Use>
void for_each_word(const Registers& registers, int halves, int count, int line, Use use) {
  for (int i = 0; i < count; ++i) {
    for (int t = 0; t < 4; ++t) use(registers[i * halves + line / 8][line % 8 * 4 + t]);
  }
}

void multiply_any_numbers(const Product& product, Words& registers) {
  using Line = std::array<Term, 16>;
  const auto line_of = [&](const auto& matrix, int halves, int index) {
    Line line;
    size_t next = 0;
    for_each_word(matrix, halves, product.b_registers, index, [&](uint32_t word) {
      line[next++] = term_of(product.a, word);
      if (product.a != Element::tf32) line[next++] = term_of(product.a, word >> 16);
    });
    return line;
  };
  std::array<Line, 8> columns;
  for (int column = 0; column < 8; ++column) columns[column] = line_of(registers.b, 1, column);
  for (int row = 0; row < 16; ++row) {
    const Line a = line_of(registers.a, 2, row);
    for (int column = 0; column < 8; ++column) {
      std::array<Term, 17> terms;
      for (size_t k = 0; k < a.size(); ++k) {
        terms[k] = {a[k].value * columns[column][k].value, a[k].exponent + columns[column][k].exponent};
      }
      if (product.sum == Element::f32) {
        uint32_t& sum = sum_at(registers, row, column);
        terms.back() = term_of(Element::f32, sum);
        sum = without_sign_of_zero(cut_to_float(fused_sum(terms)), 0x80000000);
        continue;
      }
      uint32_t& pair = registers.sums[row / 8][row % 8 * 4 + column / 2];
      const int shift = column % 2 * 16;
      terms.back() = term_of(Element::f16, pair >> shift);
      pair = (pair & ~(0xffffU << shift)) | without_sign_of_zero(kHalf.narrow(fused_sum(terms)), 0x8000) << shift;
    }
  }
}

uint32_t widen_to_half(Element element, uint32_t byte) {
  if (element == Element::e5m2) return byte << 8;
  if ((byte & 0x7f) == 0x7f) return SmallFloat::kNaN;
  return kHalf.narrow(kHalf.widen((byte & 0x80) << 8 | (byte & 0x7f) << 7) * 256);
}

/// An H100 widens them to halves, takes two products from zero, and only then adds the sums.
void multiply_small_floats(const Product& product, Words& registers) {
  Words wide{};
  for (const int shift : {0, 16}) {
    const auto widen = [&](Element element, uint32_t word) {
      return widen_to_half(element, word >> shift & 0xff) | widen_to_half(element, word >> (shift + 8) & 0xff) << 16;
    };
    for (int lane = 0; lane < kWarpSize; ++lane) {
      for (int i = 0; i < 4; ++i) wide.a[i][lane] = widen(product.a, registers.a[i][lane]);
      for (int i = 0; i < 2; ++i) wide.b[i][lane] = widen(product.b, registers.b[i][lane]);
    }
    multiply({Element::f16, Element::f16, Element::f32, 2, 2}, wide);
  }
  for (size_t i = 0; i < wide.sums.size(); ++i) {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      uint32_t& sum = registers.sums[i][lane];
      sum = std::bit_cast<uint32_t>(canonical(std::bit_cast<float>(sum) + std::bit_cast<float>(wide.sums[i][lane])));
    }
  }
}

/// `dot(row, column)` gives what to add to each sum.
template <class Dot>
void add_to_integers(const Product& product, Words& registers, Dot dot) {
  for (int row = 0; row < 8 * product.halves; ++row) {
    for (int column = 0; column < 8; ++column) {
      uint32_t& sum = sum_at(registers, row, column);
      const int64_t exact = int64_t{static_cast<int32_t>(sum)} + dot(row, column);
      sum = product.clamps ? std::clamp<int64_t>(exact, INT32_MIN, INT32_MAX) : exact;
    }
  }
}

template <int kBits>
void multiply_integers(const Product& product, Words& registers) {
  using Line = std::array<int16_t, 256 / kBits>;
  const auto line_of = [&](const auto& matrix, Element element, int halves, int index) {
    const int sign = element == Element::s8 || element == Element::s4 ? 1 << (kBits - 1) : 0;
    Line line{};
    size_t next = 0;
    for_each_word(matrix, halves, product.b_registers, index, [&](uint32_t word) {
      for (int at = 0; at < 32; at += kBits)
        line[next++] = static_cast<int16_t>(((word >> at) % (1 << kBits) ^ sign) - sign);
    });
    return line;
  };
  std::array<Line, 16> rows;
  std::array<Line, 8> columns;
  for (int row = 0; row < 8 * product.halves; ++row) rows[row] = line_of(registers.a, product.a, product.halves, row);
  for (int column = 0; column < 8; ++column) columns[column] = line_of(registers.b, product.b, 1, column);
  add_to_integers(product, registers, [&](int row, int column) {
    int32_t dot = 0;
    for (size_t k = 0; k < rows[row].size(); ++k) dot += rows[row][k] * columns[column][k];
    return dot;
  });
}

void multiply_bits(const Product& product, Words& registers) {
  add_to_integers(product, registers, [&](int row, int column) {
    int dot = 0, k = 0;
    for_each_word(registers.a, product.halves, product.b_registers, row, [&](uint32_t a) {
      const uint32_t b = registers.b[k / 4][column * 4 + k % 4];
      dot += std::popcount(product.by_xor ? a ^ b : a & b);
      ++k;
    });
    return dot;
  });
}

}  // namespace

void multiply(const Product& product, Words& registers) {
  switch (product.a) {
    case Element::s8:
    case Element::u8: return multiply_integers<8>(product, registers);
    case Element::s4:
    case Element::u4: return multiply_integers<4>(product, registers);
    case Element::b1: return multiply_bits(product, registers);
    case Element::e4m3:
    case Element::e5m2: return multiply_small_floats(product, registers);
    default:
      if (!multiply_ordinary_numbers(product, registers)) multiply_any_numbers(product, registers);
  }
}

// Doubles are ordinary fused multiply-adds, in the order of k.
void multiply(const Product& product, ProductRegisters<uint64_t>& registers) {
  std::fesetround(std::array{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}[static_cast<int>(product.rounding)]);
  for (int row = 0; row < 8 * product.halves; ++row) {
    for (int column = 0; column < 8; ++column) {
      auto sum = std::bit_cast<double>(sum_at(registers, row, column));
      int k = 0;
      for_each_word(registers.a, product.halves, product.b_registers, row, [&](uint64_t a) {
        sum = std::fma(std::bit_cast<double>(a), std::bit_cast<double>(registers.b[k / 4][column * 4 + k % 4]), sum);
        ++k;
      });
      sum_at(registers, row, column) = std::bit_cast<uint64_t>(sum);
    }
  }
  std::fesetround(FE_TONEAREST);
}

}  // namespace warplab::emulator::ops
