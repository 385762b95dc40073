#include "grader/names/types.hpp"

#include <algorithm>
#include <string>

#include "common/format.hpp"

namespace warplab::names {
namespace {

constexpr int kDeepestType = 4;
constexpr size_t kMostMembers = 64;

struct Number {
  std::string_view name;
  uint32_t size;
  char kind;
};

// In `unsigned long int`, the one that is listed first decides. A bfloat16's kind is left open: it is no half.
constexpr Number kNumbers[] = {
    {"double", 8, 'f'},      {"float", 4, 'f'},     {"__half", 2, 'f'},   {"half", 2, 'f'},     {"char", 1, 's'},
    {"short", 2, 's'},       {"long", 8, 's'},      {"int", 4, 's'},      {"unsigned", 4, 'u'}, {"bool", 1, 'u'},
    {"size_t", 8, 'u'},      {"uchar", 1, 'u'},     {"ushort", 2, 'u'},   {"uint", 4, 'u'},     {"ulong", 8, 'u'},
    {"int8_t", 1, 's'},      {"uint8_t", 1, 'u'},   {"int16_t", 2, 's'},  {"uint16_t", 2, 'u'}, {"int32_t", 4, 's'},
    {"uint32_t", 4, 'u'},    {"int64_t", 8, 's'},   {"uint64_t", 8, 'u'}, {"longlong", 8, 's'}, {"nv_bfloat16", 2, 0},
    {"__nv_bfloat16", 2, 0}, {"ulonglong", 8, 'u'},
};

bool has(Tokens tokens, std::string_view word) { return std::find(tokens.begin(), tokens.end(), word) != tokens.end(); }

Array built_in(Tokens type) {
  for (const Number& number : kNumbers) {
    for (const Token& token : type) {
      if (token == number.name) return {.element_size = number.size, .kind = has(type, "unsigned") ? 'u' : number.kind};
      const int count = token.text.back() - '0';
      if (count < 1 || count > 4 || token.text.substr(0, token.text.size() - 1) != number.name) continue;
      Array vector{.element_size = count * number.size};
      vector.members.reserve(count);
      for (int i = 0; i < count; ++i)
        vector.members.push_back({{'.', "xyzw"[i]}, i * number.size, number.size, number.kind});
      return vector;
    }
  }
  return {};
}

Array array_at_depth(Tokens type, const Scope& scope, int depth);

/// Only a struct of numbers, and of short arrays of them, is laid out.
Array laid_out(Tokens body, const Scope& scope, int depth) {
  Array opaque{.element_size = 1, .kind = '?'};
  if (has(body, "(") || has(body, ":") || has(body, "{") || has(body, "static") || has(body, "using")) return opaque;
  Array array;
  uint32_t alignment = 1;
  for (const Tokens statement : split_at(body, ";")) {
    const std::vector<Tokens> declarators = split_at(statement, ",");
    if (declarators.empty()) continue;
    const Array type = array_at_depth(Declarator(declarators[0]).type, scope, depth + 1);
    if (type.element_size == 0 || type.kind == '?' || !type.members.empty()) return opaque;
    for (const Tokens tokens : declarators) {
      const Declarator member(tokens);
      const int64_t count = member.extents.empty() ? 1 : value_of(member.extents[0], scope.definitions).value_or(0);
      if (member.extents.size() > 1 || count < 1 || array.members.size() + count > kMostMembers) return opaque;
      const uint32_t size = member.stars > 0 ? 8 : type.element_size;
      alignment = std::max(alignment, size);
      for (int64_t i = 0; i < count; ++i) {
        const uint32_t offset = (array.element_size + size - 1) / size * size;
        array.members.push_back(
            {member.extents.empty() ? warplab::format(".{}", member.name) : warplab::format(".{}[{}]", member.name, i),
             offset, size, member.stars > 0 ? 'u' : type.kind});
        array.element_size = offset + size;
      }
    }
  }
  array.element_size = (array.element_size + alignment - 1) / alignment * alignment;
  return array.members.empty() ? opaque : array;
}

Array array_at_depth(Tokens type, const Scope& scope, int depth) {
  // The `int` of `cuda::std::pair<int, int>` says nothing of its size.
  if (has(type, "<") || depth > kDeepestType) return {.element_size = 1, .kind = '?'};
  for (const Token& token : type) {
    if (const auto body = scope.structs.find(token.text); body != scope.structs.end())
      return laid_out(body->second, scope, depth);
    const auto alias = scope.definitions.find(token.text);
    if (alias == scope.definitions.end() || has(alias->second, "*")) continue;
    if (Array found = array_at_depth(alias->second, scope, depth + 1); found.element_size != 0) return found;
  }
  return built_in(type);
}

}  // namespace

Declarator::Declarator(Tokens tokens) {
  tokens = tokens.first(std::find(tokens.begin(), tokens.end(), "=") - tokens.begin());
  size_t at = 0;
  for (; at < tokens.size() && tokens[at] != "["; ++at) {
    stars += tokens[at] == "*" ? 1 : 0;
    if (!tokens[at].is_word()) continue;
    name = tokens[at].text;
    type = tokens.first(at);
  }
  while (at < tokens.size() && tokens[at] == "[") {
    const size_t end = std::find(tokens.begin() + at, tokens.end(), "]") - tokens.begin();
    extents.push_back(tokens.subspan(at + 1, end - at - 1));
    at = end + 1;
  }
}

Array array_of(Tokens type, const Scope& scope) { return array_at_depth(type, scope, 0); }

}  // namespace warplab::names
