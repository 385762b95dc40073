#include "grader/ptx/literals.hpp"

#include <bit>
#include <charconv>

namespace warplab::ptx {
namespace {

using Kind = Operand::Kind;

constexpr int kDeepestNesting = 32;

Operand read_number(Lexer& lexer) {
  if (lexer.accept("WARP_SZ")) return {.kind = Kind::integer, .value = 32};
  if (lexer.peek().kind != Token::Kind::number) lexer.fail("expected a number");
  std::string_view text = lexer.take().text;
  const auto digits = [&](std::string_view part, int base, Kind kind) {
    uint64_t value = 0;
    const auto result = std::from_chars(part.data(), part.data() + part.size(), value, base);
    if (result.ec != std::errc() || result.ptr != part.data() + part.size()) lexer.fail("a number is malformed");
    return Operand{.kind = kind, .value = static_cast<int64_t>(value)};
  };
  if (text.ends_with('U')) text.remove_suffix(1);
  switch (text.size() > 2 && text[0] == '0' ? text[1] | 0x20 : 0) {
    case 'x': return digits(text.substr(2), 16, Kind::integer);
    case 'b': return digits(text.substr(2), 2, Kind::integer);
    case 'f': return digits(text.substr(2), 16, Kind::f32);
    case 'd': return digits(text.substr(2), 16, Kind::f64);
    default: break;
  }
  if (text.find_first_of(".eE") == std::string_view::npos) return digits(text, text[0] == '0' ? 8 : 10, Kind::integer);
  double value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) {
    lexer.fail("a number is malformed");
  }
  return {.kind = Kind::f64, .value = std::bit_cast<int64_t>(value)};
}

Operand read_sum(Lexer& lexer, int depth);

Operand read_factor(Lexer& lexer, int depth) {
  if (depth > kDeepestNesting) lexer.fail("an expression is nested too deeply");
  if (lexer.accept("(")) {
    Operand inner = read_sum(lexer, depth + 1);
    lexer.expect(")");
    return inner;
  }
  if (lexer.accept("+")) return read_factor(lexer, depth + 1);
  const bool minus = lexer.accept("-");
  if (!minus && !lexer.accept("~")) return read_number(lexer);
  Operand operand = read_factor(lexer, depth + 1);
  const auto bits = static_cast<uint64_t>(operand.value);
  if (operand.kind == Kind::integer) {
    operand.value = static_cast<int64_t>(minus ? -bits : ~bits);
  } else {
    operand.value = static_cast<int64_t>(bits ^ (uint64_t{1} << (operand.kind == Kind::f32 ? 31 : 63)));
  }
  return operand;
}

Operand read_product(Lexer& lexer, int depth) {
  Operand product = read_factor(lexer, depth);
  while (product.kind == Kind::integer && lexer.accept("*")) {
    product.value = static_cast<int64_t>(static_cast<uint64_t>(product.value) * read_factor(lexer, depth).value);
  }
  return product;
}

Operand read_sum(Lexer& lexer, int depth) {
  Operand sum = read_product(lexer, depth);
  while (sum.kind == Kind::integer && (lexer.peek().text == "+" || lexer.peek().text == "-")) {
    sum.value = static_cast<int64_t>(static_cast<uint64_t>(sum.value) + read_product(lexer, depth).value);
  }
  return sum;
}

}  // namespace

Operand read_literal(Lexer& lexer) { return read_sum(lexer, 0); }

uint64_t read_count(Lexer& lexer, uint64_t limit) {
  const Operand number = read_number(lexer);
  if (number.kind != Kind::integer || static_cast<uint64_t>(number.value) > limit) lexer.fail("a number is too large");
  return number.value;
}

uint64_t literal_bits(const Operand& literal, Type type) {
  if (literal.kind == Kind::f64 && size_of(type) == 4) {
    return std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(literal.value)));
  }
  if (literal.kind == Kind::f32 && type == Type::f64) {
    return std::bit_cast<uint64_t>(double{std::bit_cast<float>(static_cast<uint32_t>(literal.value))});
  }
  return literal.value;
}

}  // namespace warplab::ptx
