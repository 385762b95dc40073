#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace warplab::names {

/// A word, a number or one sign of C++ source. It points into the text.
struct Token {
  std::string_view text;
  int line = 0;

  bool is_word() const;
  bool operator==(std::string_view other) const { return text == other; }
};

using Tokens = std::span<const Token>;

/// Without comments and literals. A line of the preprocessor ends with a ";" of its own.
std::vector<Token> tokens_of(std::string_view text);

/// The pieces between the separators that are in no brackets.
std::vector<Tokens> split_at(Tokens tokens, std::string_view separator);

/// What each macro, constant and type alias stands for.
using Definitions = std::map<std::string_view, Tokens>;

/// An integer expression of + - * / % << and >>. Each name that has no value is taken to be `unknown`, if that is
/// given.
std::optional<int64_t> value_of(Tokens expression, const Definitions& definitions, std::optional<int64_t> unknown = {});

}  // namespace warplab::names
