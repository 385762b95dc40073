#include "grader/ptx/declarations.hpp"

#include <algorithm>
#include <bit>

#include "grader/ptx/literals.hpp"

namespace warplab::ptx {
namespace {

constexpr uint64_t kLargestVariable = uint64_t{1} << 40;

std::optional<Space> space_named(std::string_view word) {
  if (word == ".global") return Space::global;
  if (word == ".shared") return Space::shared;
  if (word == ".local") return Space::local;
  if (word == ".const") return Space::constant;
  if (word == ".param") return Space::param;
  return std::nullopt;
}

/// Reads `name`, `generic(name)` or either with `+ offset`.
Operand read_symbol(Lexer& lexer) {
  const bool generic = lexer.accept("generic");
  if (generic) lexer.expect("(");
  Operand symbol{.name = std::string(lexer.word())};
  if (generic) lexer.expect(")");
  if (lexer.accept("+")) symbol.value = read_literal(lexer).value;
  return symbol;
}

void read_element(Lexer& lexer, Type type, Variable& variable) {
  uint64_t bits = 0;
  if (lexer.peek().kind == Token::Kind::word) {
    if (size_of(type) != 8) lexer.fail("an address does not fit its variable");
    variable.relocations.push_back({variable.initial.size(), read_symbol(lexer)});
  } else {
    bits = literal_bits(read_literal(lexer), type);
    // In a byte array, `0xFF00(symbol)` stands for the second byte of an address.
    if (lexer.accept("(")) {
      variable.relocations.push_back(
          {variable.initial.size(), read_symbol(lexer), std::min(7, std::countr_zero(bits) / 8)});
      lexer.expect(")");
    }
  }
  for (uint32_t i = 0; i < size_of(type); ++i, bits >>= 8) variable.initial.push_back(static_cast<std::byte>(bits));
}

void read_initialiser(Lexer& lexer, Type type, Variable& variable) {
  int depth = 0;
  do {
    while (lexer.accept("{")) ++depth;
    if (lexer.peek().text != "}") read_element(lexer, type, variable);
    while (depth > 0 && lexer.accept("}")) --depth;
  } while (depth > 0 && lexer.accept(","));
  variable.size = std::max<uint64_t>(variable.size, variable.initial.size());
}

}  // namespace

bool is_state_space(std::string_view word) { return space_named(word).has_value(); }

Variable read_variable(Lexer& lexer) {
  Variable variable{.space = space_named(lexer.word()).value_or(Space::param), .alignment = 0};
  Type type = Type::b64;  // For opaque types, such as `.texref`.
  uint32_t vector_length = 1;
  bool pointee = false;
  while (lexer.peek().text.starts_with('.')) {
    const std::string_view attribute = lexer.word().substr(1);
    if (attribute == "align") {
      const auto alignment = static_cast<uint32_t>(read_count(lexer, 1 << 16));
      if (!pointee) variable.alignment = alignment;
    } else if (attribute == "attribute") {
      lexer.expect("(");
      variable.managed = lexer.accept(".managed");
      lexer.skip_past(")");
    } else if (attribute == "v2" || attribute == "v4") {
      vector_length = attribute[1] - '0';
    } else {
      pointee |= attribute == "ptr";
      type = type_named(attribute).value_or(type);
    }
  }
  variable.name = lexer.word();
  variable.size = uint64_t{size_of(type)} * vector_length;
  if (variable.alignment == 0) variable.alignment = static_cast<uint32_t>(variable.size);
  while (lexer.accept("[")) {
    const uint64_t longest = kLargestVariable / std::max<uint64_t>(variable.size, 1);
    variable.size *= lexer.peek().text == "]" ? 0 : read_count(lexer, longest);
    lexer.expect("]");
  }
  if (lexer.accept("=")) read_initialiser(lexer, type, variable);
  return variable;
}

}  // namespace warplab::ptx
