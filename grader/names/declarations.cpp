#include "grader/names/declarations.hpp"

#include <algorithm>

namespace warplab::names {
namespace {

constexpr int64_t kLargestTemplateExtent = 1024;

bool has_any(Tokens tokens, std::initializer_list<std::string_view> words) {
  return std::find_first_of(tokens.begin(), tokens.end(), words.begin(), words.end()) != tokens.end();
}

/// What stands between the bracket that `tokens` start with and its partner.
Tokens inside(Tokens tokens, std::string_view closing) {
  int depth = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    depth += tokens[i] == tokens[0].text ? 1 : tokens[i] == closing ? -1 : 0;
    if (depth == 0) return tokens.subspan(1, i - 1);
  }
  return {};
}

/// Empty unless each has a value.
std::vector<uint32_t> values_of(std::span<const Tokens> extents, const Scope& scope, std::optional<int64_t> unknown) {
  std::vector<uint32_t> values;
  for (const Tokens extent : extents) {
    const int64_t value = value_of(extent, scope.definitions, unknown).value_or(0);
    if (value < 1 || value > INT32_MAX) return {};
    values.push_back(static_cast<uint32_t>(value));
  }
  return values;
}

/// The extents that make up this many elements. In `tile[N][N + 1]`, a template's N is found by trial.
std::vector<uint32_t> shape_of(const std::vector<Tokens>& extents, const Scope& scope, uint64_t elements) {
  const auto fits = [&](const std::vector<uint32_t>& values) {
    double product = 1;
    for (const uint32_t value : values) product *= value;
    return !values.empty() && product == static_cast<double>(elements);
  };
  // With two unknown names, many shapes would fit.
  std::string_view unknown;
  for (const Tokens extent : extents) {
    for (const Token& token : extent) {
      if (!token.is_word() || value_of({&token, 1}, scope.definitions)) continue;
      if (!unknown.empty() && token != unknown) return {};
      unknown = token.text;
    }
  }
  for (int64_t guess = 1; guess <= (unknown.empty() ? 1 : kLargestTemplateExtent); ++guess) {
    if (std::vector<uint32_t> values = values_of(extents, scope, guess); fits(values)) return values;
  }
  return {};
}

/// The parameters of a demangled name. None for an `extern "C"` kernel.
std::vector<Tokens> signature_of(Tokens name) {
  int depth = 0;
  for (size_t i = name.size(); i-- > 0;) {
    depth += name[i] == ")" ? 1 : name[i] == "(" ? -1 : 0;
    if (depth == 0) return split_at(inside(name.subspan(i), ")"), ",");
  }
  return {};
}

/// Whether the type is a parameter of a template in these tokens.
bool is_template_parameter(Tokens type, Tokens tokens) {
  for (size_t i = 1; i + 1 < tokens.size(); ++i) {
    if ((tokens[i - 1] == "<" || tokens[i - 1] == ",") && (tokens[i] == "typename" || tokens[i] == "class") &&
        has_any(type, {tokens[i + 1].text})) {
      return true;
    }
  }
  return false;
}

/// One access may be any part of a library's struct, such as a curandState, so only its bytes can be counted.
Array known_or_in_bytes(const Array& array) {
  return array.element_size != 0 ? array : Array{.element_size = 1, .kind = '?'};
}

}  // namespace

void Declarations::add(const std::string& file, std::string_view text) {
  const auto [entry, fresh] = files_.try_emplace(file, tokens_of(text));
  const Tokens tokens = entry->second;
  for (size_t begin = 0, end = 0; fresh && end < tokens.size(); ++end) {
    if (tokens[end] != ";" && tokens[end] != "{" && tokens[end] != "}") continue;
    const Tokens statement = tokens.subspan(begin, end - begin);
    begin = end + 1;
    if (statement.empty()) continue;
    define(statement, tokens.subspan(end));
    if (statement[0] == "#" || statement.back() == ")" ||
        !has_any(statement, {"__shared__", "__constant__", "__device__", "__managed__"})) {
      continue;
    }
    const std::vector<Tokens> declarators = split_at(statement, ",");
    for (const Tokens declarator : declarators) {
      if (declarator.empty()) continue;
      variables_.emplace(Declarator(declarator).name,
                         Variable{&entry->first, Declarator(declarators[0]).type, declarator});
    }
  }
}

void Declarations::define(Tokens statement, Tokens rest) {
  if (statement.size() > 3 && statement[0] == "#" && statement[1] == "define") {
    scope_.definitions.emplace(statement[2].text, statement.subspan(3));
  } else if (rest[0] == "{" && has_any(statement, {"struct", "class", "union"}) && statement.back() != ")") {
    const Tokens body = inside(rest, "}"), after = rest.subspan(std::min(rest.size(), body.size() + 2));
    // One with a base, an alignment or a union's overlap is known, but not laid out.
    const Tokens plain = has_any(statement, {"union", ":", "("}) ? Tokens() : body;
    if (statement.back() != "struct") scope_.structs.emplace(statement.back().text, plain);
    if (statement[0] == "typedef" && !after.empty()) scope_.structs.emplace(after[0].text, plain);
  } else if (statement[0] == "typedef" && statement.size() > 2) {
    scope_.definitions.emplace(statement.back().text, statement.subspan(1, statement.size() - 2));
  } else if (rest[0] != "{" && has_any(statement, {"const", "constexpr", "using"}) && statement[0] != "template") {
    for (const Tokens declarator : split_at(statement, ",")) {
      const size_t sign = std::find(declarator.begin(), declarator.end(), "=") - declarator.begin();
      if (sign > 0 && sign < declarator.size())
        scope_.definitions.emplace(declarator[sign - 1].text, declarator.subspan(sign + 1));
    }
  }
}

std::vector<Array> Declarations::parameters(const std::string& file, int line, std::string_view kernel) const {
  const auto found = files_.find(file);
  if (found == files_.end()) return {};
  const Tokens tokens = found->second;
  // The kernel's name is the last word of it that a parenthesis follows, on that line or before.
  Tokens list;
  const std::vector<Token> words = tokens_of(kernel);
  bool in_head = false;
  for (size_t i = 0; i + 1 < tokens.size() && (in_head || tokens[i].line <= line); ++i) {
    in_head = tokens[i] == "__global__" || (in_head && tokens[i] != "{" && tokens[i] != ";");
    if (!in_head || tokens[i + 1] != "(" || !tokens[i].is_word() || !has_any(words, {tokens[i].text})) continue;
    list = inside(tokens.subspan(i + 1), ")");
    in_head = false;
  }

  std::vector<Array> arrays;
  const std::vector<Tokens> declared = split_at(list, ","), compiled = signature_of(words);
  for (const Tokens parameter : declared) {
    const Declarator declarator(parameter);
    Array& array = arrays.emplace_back();
    std::span<const Tokens> extents = declarator.extents;
    const bool named = !declarator.type.empty() && (!extents.empty() || parameter.back() != "*");
    if (!named || declarator.name == "__restrict__" || (declarator.stars == 0 && extents.empty())) continue;
    array = declarator.stars > 1 ? Array{.element_size = 8, .kind = 'u'} : array_of(declarator.type, scope_);
    if (array.element_size == 0 && compiled.size() == declared.size()) {
      // The compiler has resolved what the source leaves open: a template's T, or an alias from a library's header.
      const Tokens type = compiled[arrays.size() - 1];
      if (std::count(type.begin(), type.end(), "*") > 1) {
        array = {.element_size = 8, .kind = 'u'};
      } else if (type.empty() || type[0] != "void") {
        array = known_or_in_bytes(array_of(type, scope_));
      }
    }
    array.name = declarator.name;
    if (declarator.stars == 0) extents = extents.subspan(1);
    array.extents = values_of(extents, scope_, std::nullopt);
  }
  return arrays;
}

Array Declarations::variable(const std::string& name, uint64_t bytes, const std::string& file, int line) const {
  const Variable* chosen = nullptr;
  for (auto [each, end] = variables_.equal_range(name); each != end; ++each) {
    if (chosen != nullptr && *chosen->file == file && *each->second.file != file) continue;
    chosen = &each->second;
    if (*chosen->file == file && chosen->declarator[0].line >= line) break;
  }
  if (chosen == nullptr) return {.name = name};
  const Declarator declarator(chosen->declarator);
  Array array = declarator.stars > 0 ? Array{.element_size = 8, .kind = 'u'} : array_of(chosen->type, scope_);
  if (array.element_size == 0 && !is_template_parameter(chosen->type, files_.at(*chosen->file)))
    array = known_or_in_bytes(array);
  array.name = name;
  array.scalar = declarator.extents.empty();
  if (declarator.extents.size() < 2 || array.kind == '?') return array;
  if (array.element_size == 0 || bytes == 0) {
    array.extents = values_of(std::span(declarator.extents).subspan(1), scope_, std::nullopt);
  } else if (const std::vector<uint32_t> shape = shape_of(declarator.extents, scope_, bytes / array.element_size);
             !shape.empty()) {
    array.extents.assign(shape.begin() + 1, shape.end());
  }
  return array;
}

}  // namespace warplab::names
