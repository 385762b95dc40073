#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace warplab::ptx {

struct Token {
  /// A word runs over dots, so `ld.global.f32`, `%tid.x` and `.align` are one each.
  enum class Kind : uint8_t { end, word, number, string, punctuation };

  Kind kind = Kind::end;
  std::string_view text;
  int line = 1;
};

/// PTX as tokens, with one of look-ahead.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) { advance(); }

  const Token& peek() const { return token_; }
  bool at_end() const { return token_.kind == Token::Kind::end; }
  Token take();
  /// Takes the next token if it is this one.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string_view word();
  void skip_past(std::string_view text);

  /// Throws Error.
  [[noreturn]] void fail(const std::string& problem) const;

 private:
  void advance();
  void skip_blanks();

  std::string_view text_;
  size_t position_ = 0;
  int line_ = 1;
  Token token_;
};

}  // namespace warplab::ptx
