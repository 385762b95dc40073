#include "grader/project/targets.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::project {
namespace {

using Names = std::set<std::string>;

std::string shown(const Names& names) { return printable_line(shortened(listed({names.begin(), names.end()}), 1000)); }

/// Where the comment or the string at the start of the text ends; 0 if there is none.
size_t not_code(std::string_view text) {
  if (text.starts_with("//")) return text.find('\n');
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size()) + 2;
  if (!text.starts_with('"')) return 0;
  size_t end = 1;
  while (end < text.size() && text[end] != '"' && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

/// A target goes by its own name, and failing that by its file's or its library's, or by that of one of its sources.
std::string target_named(const std::string& name, const std::vector<File>& files) {
  Names all, near;
  for (const File& file : files) {
    const fs::path target = file.target;
    all.insert(file.target);
    std::error_code missing;
    if (target.filename() == name || target.stem() == name || target.stem() == "lib" + name ||
        file.path.filename() == name || fs::equivalent(file.path, name, missing)) {
      near.insert(file.target);
    }
  }
  if (all.contains(name)) return name;
  if (near.size() == 1) return *near.begin();
  const std::string typed = printable_line(name);
  if (!near.empty()) throw Error(warplab::format("--target '{}' could be any of {}.", typed, shown(near)));
  const std::string guess = did_you_mean(name, {all.begin(), all.end()});
  throw Error(warplab::format("The project has no target '{}'.{}", typed,
                              guess.empty() ? " It has " + shown(all) + "." : guess));
}

}  // namespace

bool defines_main(std::string_view text) {
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::string_view last, before_last;
  while (!text.empty()) {
    size_t length = not_code(text);
    if (length == 0 && std::isspace(static_cast<unsigned char>(text[0])) == 0) {
      length = std::max<size_t>(std::ranges::find_if_not(text, in_word) - text.begin(), 1);
      if (text[0] == '(' && last == "main" &&
          (before_last == "int" || before_last == "auto" || before_last == "void")) {
        return true;
      }
      before_last = last;
      last = text.substr(0, length);
    }
    text.remove_prefix(std::clamp<size_t>(length, 1, text.size()));
  }
  return false;
}

Plan choose_targets(std::vector<File> files, const std::vector<std::string>& names) {
  Names programs, chosen;
  const auto without_main = std::stable_partition(files.begin(), files.end(), [](const File& file) {
    return defines_main(decode_text(read_file_if_present(file.path).value_or("")).value_or(""));
  });
  for (auto file = files.begin(); file != without_main; ++file) programs.insert(file->target);
  for (const std::string& name : names) chosen.insert(target_named(name, files));
  if (std::ranges::none_of(chosen, [&](const std::string& target) { return programs.contains(target); })) {
    if (programs.size() == 1) chosen.insert(*programs.begin());
    if (chosen.empty() && programs.empty()) throw Error("No file of the project has a main().");
    if (chosen.empty()) {
      throw Error(warplab::format("The project has {} programs: {}. Choose one, as in --target {}", programs.size(),
                                  shown(programs), printable_line(shell_quoted(*programs.begin()))));
    }
  }
  Plan plan;
  for (File& file : files) {
    if (chosen.contains(file.target)) {
      plan.files.push_back(std::move(file));
    } else if (!programs.contains(file.target)) {
      plan.spares.push_back(std::move(file));
    }
  }
  return plan;
}

}  // namespace warplab::project
