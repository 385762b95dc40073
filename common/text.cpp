#include "common/text.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>

namespace warplab {
namespace {

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// Insertions, deletions, changes and swaps of neighbours.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

/// Where the type that ends just before `end` begins.
size_t start_of_type(std::string_view name, size_t end) {
  int depth = 0;
  size_t start = end;
  for (; start > 0; --start) {
    const char c = name[start - 1];
    if (c == '>' || c == ')') ++depth;
    if (depth == 0 && (c == '<' || c == '(' || c == ',')) break;
    if (c == '<' || c == '(') --depth;
  }
  return name[start] == ' ' ? start + 1 : start;
}

/// The demangler writes "float const*"; people write "const float*".
std::string with_const_first(std::string name) {
  constexpr std::string_view suffix = " const";
  for (size_t at = name.find(suffix, 1); at != std::string::npos; at = name.find(suffix, at + suffix.size())) {
    const bool follows_type = is_word_character(name[at - 1]) || name[at - 1] == '>';
    if (!follows_type || is_word_character(name[at + suffix.size()])) continue;
    const size_t start = start_of_type(name, at);
    name.erase(at, suffix.size()).insert(start, "const ");
  }
  return name;
}

std::optional<std::string> demangled_whole(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> plain(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                     std::free);
  return plain ? std::optional(with_const_first(plain.get())) : std::nullopt;
}

/// The demangler refuses a symbol that is longer than this, and also the parameters of some templates that take
/// lambdas.
constexpr size_t kLongestSymbol = 1024;

/// A function's symbol starts with its name, which is a symbol too. If even the name is refused, its template arguments
/// stay mangled, so that two instantiations still differ.
std::optional<std::string> without_parameters(const std::string& symbol) {
  std::optional<std::string> of_template;
  for (size_t end = 3; end < std::min(symbol.size(), kLongestSymbol); ++end) {
    const std::string start = symbol.substr(0, end);
    if (symbol[end] != 'I') {
      if (const auto name = demangled_whole(start)) return *name + "(…)";
    } else if (!of_template) {
      const auto name = demangled_whole(start + (symbol.starts_with("_ZN") ? "E" : ""));
      if (name) of_template = *name + "<" + symbol.substr(end) + ">(…)";
    }
  }
  return of_template;
}

/// As much as can be read of a symbol that the demangler refuses.
std::optional<std::string> demangled_in_part(const std::string& symbol) {
  if (!symbol.starts_with("_ZZ")) return without_parameters(symbol);
  // A function's own variable is "_ZZ", the function, "E" and a name. That name can be read in any other function.
  const std::optional<std::string> function = without_parameters("_Z" + symbol.substr(3));
  for (size_t end = symbol.size(); function && end-- > 3 && symbol.size() - end < kLongestSymbol;) {
    if (symbol[end] != 'E' || std::isdigit(static_cast<unsigned char>(symbol[end + 1])) == 0) continue;
    if (const auto local = demangled_whole("_ZZ1f" + symbol.substr(end))) return *function + local->substr(1);
  }
  return std::nullopt;
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n\f\v";
  const size_t first = text.find_first_not_of(space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> fields;
  for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    fields.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  fields.emplace_back(text);
  return fields;
}

std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  for (std::string& line : lines) {
    if (line.ends_with('\r')) line.pop_back();
  }
  return lines;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (size_t i = 0; i < parts.size(); ++i) joined.append(i == 0 ? "" : separator).append(parts[i]);
  return joined;
}

std::string listed(const std::vector<std::string>& parts, std::string_view conjunction) {
  if (parts.size() < 2) return join(parts, "");
  return join({parts.begin(), parts.end() - 1}, ", ") + " " + std::string(conjunction) + " " + parts.back();
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

std::string capitalised(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] -= 'a' - 'A';
  return text;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = text.find(from); !from.empty() && at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string shell_quoted(std::string_view word) {
  const auto plain = [](char c) { return is_word_character(c) || contains("@%+=:,./-", {&c, 1}); };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return std::string(word);
  return "'" + replace_all(word, "'", R"('\'')") + "'";
}

std::optional<std::string> closest(std::string_view typed, const std::vector<std::string>& candidates) {
  constexpr size_t longest_name = 200;
  const std::string wanted = lower_case(typed.substr(0, longest_name));
  const size_t tolerance = std::max<size_t>(1, wanted.size() / 3);
  std::optional<std::string> best;
  size_t best_distance = tolerance + 1;
  for (const std::string& candidate : candidates) {
    const std::string name = lower_case(candidate);
    size_t distance = edit_distance(wanted, name);
    if (std::min(wanted.size(), name.size()) >= 4 && (contains(name, wanted) || contains(wanted, name))) {
      distance = std::min(distance, tolerance);
    }
    if (distance < best_distance) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

std::string did_you_mean(std::string_view typed, const std::vector<std::string>& candidates) {
  const auto suggestion = closest(typed, candidates);
  return suggestion ? " Did you mean '" + *suggestion + "'?" : "";
}

std::string demangle(std::string_view symbol) {
  // What keeps the names of a program's files apart: our own "@2" after one, and under -rdc nvcc's
  // "__nv_static_LENGTH_FILE_" before one.
  symbol = symbol.substr(0, symbol.find('@'));
  constexpr std::string_view kStatic = "__nv_static_";
  if (symbol.starts_with(kStatic)) {
    const size_t length = std::strtoul(std::string(symbol.substr(kStatic.size())).c_str(), nullptr, 10);
    const size_t start = symbol.find('_', kStatic.size()) + length + 2;
    if (length > 0 && start < symbol.size()) symbol.remove_prefix(start);
  }
  std::string name(symbol);
  // Without this test a kernel called "f" or "i" would be taken for the code of a type.
  if (!symbol.starts_with("_Z")) return name;
  if (const std::optional<std::string> whole = demangled_whole(name)) return *whole;
  return demangled_in_part(name).value_or(name);
}

}  // namespace warplab
