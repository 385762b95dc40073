#include "grader/names/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <string>

namespace warplab::names {
namespace {

bool in_word(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

/// The length of the comment, literal or token that the text starts with.
size_t length_of_first(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text.starts_with("\\\n")) return 2;
  size_t end = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  const bool number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  while (in_word(text[0]) && end < text.size() && (in_word(text[end]) || (number && text[end] == '\''))) ++end;
  return end;
}

/// Reads by precedence: shifts, then sums, then products.
class Evaluator {
 public:
  Evaluator(const Definitions& definitions, std::optional<int64_t> unknown)
      : definitions_(definitions), unknown_(unknown) {}

  std::optional<int64_t> whole(Tokens tokens) {
    const std::optional<int64_t> value = binary(tokens, 0);
    return tokens.empty() ? value : std::nullopt;
  }

 private:
  static constexpr int64_t kLargest = int64_t{1} << 31;

  static std::optional<int64_t> combined(char sign, int64_t a, int64_t b) {
    if (std::abs(a) > kLargest || std::abs(b) > kLargest) return std::nullopt;
    if (sign == '+' || sign == '-') return sign == '+' ? a + b : a - b;
    if (sign == '*') return a * b;
    if (sign == '/' || sign == '%') return b == 0 ? std::nullopt : std::optional(sign == '/' ? a / b : a % b);
    return a < 0 || b < 0 || b > 31 ? std::nullopt : std::optional(sign == '<' ? a << b : a >> b);
  }

  std::optional<int64_t> binary(Tokens& rest, int level) {
    constexpr std::string_view kSigns[] = {"<>", "+-", "*/%"};
    if (level == std::ssize(kSigns)) return operand(rest);
    std::optional<int64_t> value = binary(rest, level + 1);
    while (value && rest.size() > 1 && kSigns[level].find(rest[0].text) != std::string_view::npos) {
      const char sign = rest[0].text[0];
      if (level == 0 && rest[1].text != rest[0].text) return std::nullopt;
      rest = rest.subspan(level == 0 ? 2 : 1);
      const std::optional<int64_t> other = binary(rest, level + 1);
      value = other ? combined(sign, *value, *other) : std::nullopt;
    }
    return value;
  }

  std::optional<int64_t> operand(Tokens& rest) {
    if (rest.empty() || --patience_ < 0) return std::nullopt;
    const Token& token = rest[0];
    rest = rest.subspan(1);
    if (token == "(") {
      const std::optional<int64_t> value = binary(rest, 0);
      if (rest.empty() || rest[0] != ")") return std::nullopt;
      rest = rest.subspan(1);
      return value;
    }
    if (token.is_word()) {
      const auto found = definitions_.find(token.text);
      return found == definitions_.end() ? unknown_ : whole(found->second);
    }
    if (!in_word(token.text[0])) return std::nullopt;
    std::string digits(token.text);
    std::erase(digits, '\'');
    return std::min<int64_t>(std::strtoll(digits.c_str(), nullptr, 0), kLargest);
  }

  const Definitions& definitions_;
  std::optional<int64_t> unknown_;
  int patience_ = 200;  // Definitions may go round in a circle.
};

}  // namespace

bool Token::is_word() const { return in_word(text[0]) && std::isdigit(static_cast<unsigned char>(text[0])) == 0; }

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  bool in_directive = false;
  for (int line = 1; !text.empty();) {
    const std::string_view first = text.substr(0, length_of_first(text));
    text.remove_prefix(first.size());
    if (first == "\n" && in_directive) tokens.push_back({";", line});
    in_directive = first == "#" || (in_directive && first != "\n");
    const bool sign = first.size() == 1 && std::isspace(static_cast<unsigned char>(first[0])) == 0;
    if (sign || in_word(first[0])) tokens.push_back({first, line});
    line += static_cast<int>(std::count(first.begin(), first.end(), '\n'));
  }
  return tokens;
}

std::vector<Tokens> split_at(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> pieces;
  int depth = 0, angles = 0;  // Inside other brackets, < and > are operators.
  size_t begin = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    depth += token == "(" || token == "[" || token == "{" ? 1 : token == ")" || token == "]" || token == "}" ? -1 : 0;
    const bool shift = (i > 0 && tokens[i - 1] == "<") || (i + 1 < tokens.size() && tokens[i + 1] == "<");
    if (depth == 0) angles = std::max(0, angles + (token == "<" && !shift ? 1 : token == ">" ? -1 : 0));
    if (depth != 0 || angles != 0 || token != separator) continue;
    pieces.push_back(tokens.subspan(begin, i - begin));
    begin = i + 1;
  }
  if (begin < tokens.size()) pieces.push_back(tokens.subspan(begin));
  return pieces;
}

std::optional<int64_t> value_of(Tokens expression, const Definitions& definitions, std::optional<int64_t> unknown) {
  return Evaluator(definitions, unknown).whole(expression);
}

}  // namespace warplab::names
