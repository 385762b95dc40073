#include "grader/project/command_words.hpp"

#include <cctype>
#include <utility>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::project {
namespace {

constexpr int kMostResponseFiles = 100;

}  // namespace

std::vector<std::string> words_of(std::string_view command) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (size_t i = 0; i < command.size(); ++i) {
    const char c = command[i], next = i + 1 < command.size() ? command[i + 1] : '\0';
    if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (c == '\\' && next != 0 && (quote == 0 || (quote == '"' && contains("\"\\$`", {&next, 1})))) {
      words.back() += command[++i];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  return words;
}

std::vector<std::string> with_response_files(std::vector<std::string> words, const fs::path& directory) {
  int read = 0;
  for (size_t i = 0; i < words.size();) {
    const std::string option = words[i].substr(0, words[i].find('='));
    const bool for_nvcc = option == "--options-file" || option == "-optf";
    if (!for_nvcc && !words[i].starts_with('@')) {
      ++i;
      continue;
    }
    const bool apart = for_nvcc && option == words[i];
    if (apart && i + 1 == words.size()) throw Error(option + " needs a value.");
    const std::string name = apart ? words[i + 1] : words[i].substr(for_nvcc ? option.size() + 1 : 1);
    if (++read > kMostResponseFiles) {
      throw Error(warplab::format("The response file {} leads back to itself.", printable_line(name)));
    }
    const std::vector<std::string> inside = words_of(decode_text(read_file(directory / name)).value_or(""));
    const auto place = words.begin() + static_cast<ptrdiff_t>(i);
    words.insert(words.erase(place, place + 1 + apart), inside.begin(), inside.end());
  }
  return words;
}

}  // namespace warplab::project
