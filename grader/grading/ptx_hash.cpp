#include "grader/grading/ptx_hash.hpp"

#include <cctype>
#include <map>

#include "common/hash.hpp"
#include "common/text.hpp"

namespace warplab::grading {
namespace {

bool in_word(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '$' || c == '%'; }

/// A register, label or symbol, as opposed to an opcode, a modifier, a number or a special register.
bool is_name(std::string_view word, char before, char after) {
  if (before == '.' || std::isdigit(static_cast<unsigned char>(word.front())) != 0) return false;
  if (word.front() == '%') return std::isdigit(static_cast<unsigned char>(word.back())) != 0;
  return after != '.' && word != "bra" && word != "call" && word != "ret" && word != "exit" && word != "trap";
}

}  // namespace

std::string ptx_hash(std::string_view ptx) {
  std::map<std::string, size_t, std::less<>> numbers;
  std::string plain;
  for (const std::string& whole : split_lines(ptx)) {
    const std::string_view line = trim(std::string_view(whole).substr(0, whole.find("//")));
    if (line.starts_with(".section")) break;
    const std::string_view first = line.substr(0, line.find_first_of(" \t"));
    if (first == ".loc" || first == ".file" || first == ".reg" || first == ".version") continue;
    for (size_t at = 0; at < line.size();) {
      size_t end = at;
      while (end < line.size() && in_word(line[end])) ++end;
      if (end == at) {
        if (std::isspace(static_cast<unsigned char>(line[at])) == 0) plain += line[at];
        ++at;
        continue;
      }
      const std::string word(line.substr(at, end - at));
      const bool name = is_name(word, at > 0 ? line[at - 1] : ' ', end < line.size() ? line[end] : ' ');
      plain += (name ? "#" + std::to_string(numbers.try_emplace(word, numbers.size()).first->second) : word) + " ";
      at = end;
    }
  }
  return sha256(plain);
}

}  // namespace warplab::grading
