#include "grader/classroom/students/names.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::classroom {

std::string caseless(std::string_view text) {
  const std::string valid = valid_utf8(text);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> result(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(valid.c_str())), std::free);
  return result ? reinterpret_cast<const char*>(result.get()) : valid;
}

std::vector<std::string> words_of(std::string_view text) {
  const std::string plain = caseless(text);
  std::vector<std::string> words;
  char last = ' ';
  for (std::string_view rest = plain; !rest.empty();) {
    const char32_t character = take_character(rest).value_or(' ');
    // Unicode's categories start with L for a letter, M for an accent and N for a number.
    const char category = utf8proc_category_string(static_cast<utf8proc_int32_t>(character))[0];
    const char kind = category == 'M' ? 'L' : category;
    if (kind == 'L' || kind == 'N') (kind == last ? words.back() : words.emplace_back()) += to_utf8(character);
    last = kind;
  }
  return words;
}

std::string folded(std::string_view text) { return join(words_of(text), ""); }

std::string name_key(std::string_view name) {
  // Split only where people do, or "a1 b2" would be "a2 b1".
  std::vector<std::string> parts;
  for (const std::string& part : split(replace_all(caseless(name), ",", " "), ' ')) {
    if (std::string word = folded(part); !word.empty()) parts.push_back(std::move(word));
  }
  std::sort(parts.begin(), parts.end());
  return join(parts, " ");
}

bool mentions(std::string_view text, std::string_view name) {
  const std::vector<std::string> words = words_of(text);
  const std::string wanted = folded(name);
  for (size_t first = 0; first < words.size(); ++first) {
    std::string spelt;
    for (size_t next = first; next < words.size() && spelt.size() < wanted.size(); ++next) spelt += words[next];
    if (!wanted.empty() && spelt == wanted) return true;
  }
  return false;
}

bool all_digits(std::string_view text) { return !text.empty() && text.find_first_not_of("0123456789") == text.npos; }

std::string plain_id(const std::string& cell) {
  std::string id = caseless(cell);
  std::erase_if(id, [](char c) { return c == '\'' || c == '=' || c == '"' || c == ' '; });
  for (const std::string_view ending : {".0", ",0", ".00", ",00"}) {
    if (id.ends_with(ending)) id.resize(id.size() - ending.size());
  }
  for (size_t group = 4; id.size() > group && (id[id.size() - group] == ',' || id[id.size() - group] == '.');) {
    id.erase(id.size() - group, 1);
    group += 3;
  }
  return all_digits(id) ? id : cell;
}

std::string fresh_file_name(const std::string& label, std::set<std::string>& taken) {
  std::string base = shortened(printable_line(label), 150);
  for (char& c : base) {
    if (contains("/\\:*?\"<>|", {&c, 1})) c = '_';
  }
  if (base.empty() || base[0] == '.' || base[0] == '-') base.insert(0, "_");
  std::string name = base;
  for (int n = 2; !taken.insert(lower_case(name)).second; ++n) name = warplab::format("{} ({})", base, n);
  return name;
}

}  // namespace warplab::classroom
