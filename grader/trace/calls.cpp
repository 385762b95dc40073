#include "grader/trace/calls.hpp"

#include <algorithm>

namespace warplab::trace {
namespace {

std::optional<device::SourceLine> sole_line(const std::vector<device::SourceLine>& lines) {
  return lines.size() == 1 ? std::optional(lines.front()) : std::nullopt;
}

/// From the word at `begin` up to the end of its statement, or to the start of a body.
names::Tokens statement_from(names::Tokens tokens, size_t begin) {
  tokens = tokens.subspan(begin);
  const auto ends = [](const names::Token& token) { return token == ";" || token == "{"; };
  return tokens.first(std::find_if(tokens.begin(), tokens.end(), ends) - tokens.begin());
}

}  // namespace

names::Tokens Calls::tokens_in(const std::string& file) const {
  const auto found = files_.find(file);
  return found == files_.end() ? names::Tokens() : found->second;
}

std::optional<device::SourceLine> Calls::launch_of(std::string_view kernel) const {
  kernel = kernel.substr(0, kernel.find('<'));
  kernel.remove_prefix(kernel.rfind(':') + 1);
  std::vector<device::SourceLine> lines;
  for (const auto& [file, tokens] : files_) {
    for (size_t i = 0; i + 1 < tokens.size(); ++i) {
      if (tokens[i] != kernel || tokens[i + 1] != "<") continue;
      const names::Tokens rest = statement_from(tokens, i);
      if (std::search_n(rest.begin(), rest.end(), 3, "<") != rest.end()) lines.push_back({file, tokens[i].line});
    }
  }
  return sole_line(lines);
}

std::optional<device::SourceLine> Calls::call_of(std::string_view start, std::string_view argument) const {
  std::vector<device::SourceLine> all, with_argument;
  for (const auto& [file, tokens] : files_) {
    int depth = 0;
    for (size_t i = 0; i + 1 < tokens.size(); ++i) {
      depth += tokens[i] == "{" ? 1 : tokens[i] == "}" ? -1 : 0;
      if (depth == 0 || !tokens[i].text.starts_with(start) || (tokens[i + 1] != "(" && tokens[i + 1] != "<")) continue;
      all.push_back({file, tokens[i].line});
      const names::Tokens rest = statement_from(tokens, i);
      if (std::find(rest.begin(), rest.end(), argument) != rest.end()) with_argument.push_back(all.back());
    }
  }
  return sole_line(all.size() == 1 ? all : with_argument);
}

std::string_view Calls::helper_at(const device::SourceLine& where) const {
  const names::Tokens tokens = tokens_in(where.file);
  std::string_view name;
  bool in_head = false;
  for (size_t i = 0; i + 1 < tokens.size() && tokens[i].line <= where.line; ++i) {
    if (tokens[i] == "__global__") name = {};
    in_head = tokens[i] == "__device__" || (in_head && tokens[i] != ";" && tokens[i] != "{");
    if (!in_head || tokens[i + 1] != "(" || !tokens[i].is_word()) continue;
    name = tokens[i].text.starts_with("__") ? "" : tokens[i].text;
    in_head = false;
  }
  return name;
}

bool Calls::starts_loop(const device::SourceLine& where) const {
  const names::Tokens tokens = tokens_in(where.file);
  const auto first =
      std::find_if(tokens.begin(), tokens.end(), [&](const names::Token& token) { return token.line == where.line; });
  return first != tokens.end() && (*first == "for" || *first == "while");
}

}  // namespace warplab::trace
