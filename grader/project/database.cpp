#include "grader/project/database.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/project/command_words.hpp"

namespace warplab::project {
namespace {

/// "app" for CMake's "src/CMakeFiles/app.dir/main.cu.o", and "src/app" for Meson's "src/app.p/main.cu.o".
std::string target_of(const fs::path& object) {
  fs::path folder;
  for (const fs::path& step : object.parent_path()) {
    if (step.extension() == ".dir" && folder.filename() == "CMakeFiles") return step.stem();
    if (step.extension() == ".p") return folder / step.stem();
    folder /= step;
  }
  return "";
}

/// From here, if it lies below.
fs::path short_path(const fs::path& file) {
  const fs::path relative = file.lexically_relative(fs::current_path());
  return relative.empty() || *relative.begin() == ".." ? file : relative;
}

std::optional<File> file_of(const nlohmann::json& entry, const fs::path& beside) {
  const fs::path directory = beside / entry.at("directory").get<std::string>();
  const fs::path path = fs::weakly_canonical(directory / entry.at("file").get<std::string>());
  std::vector<std::string> words = entry.contains("arguments") ? entry["arguments"].get<std::vector<std::string>>()
                                                               : words_of(entry.at("command").get<std::string>());
  // Left out: other languages, precompiled headers, and the steps of nvcc's own that Bear records.
  const auto is_inner_step = [](const std::string& word) {
    return word.ends_with("-header") || contains(word, "tmpxft_") || word.ends_with("/cc1plus");
  };
  if (words.empty() || std::ranges::any_of(words, is_inner_step)) return std::nullopt;
  if (!present(directory)) {
    throw Error(warplab::format("The project was configured in {}, which is not on this machine. Configure it again.",
                                printable_line(directory.string())));
  }
  words = with_response_files(std::move(words), directory);
  File file{short_path(path), sort_recorded_flags(words, directory)};
  if (!file.flags.language) file.flags.language = language_of(path);
  if (!file.flags.language) return std::nullopt;
  if (file.flags.language == toolchain::Language::c && contains(fs::path(words.front()).filename().native(), "++")) {
    file.flags.language = toolchain::Language::cpp;
  }
  const auto output = std::ranges::find(words, "-o");
  if (words.end() - output > 1) file.target = target_of(output[1]);
  if (file.target.empty()) file.target = path.lexically_relative(fs::weakly_canonical(beside));
  return file;
}

}  // namespace

std::vector<File> read_database(const fs::path& file) {
  const std::string shown = printable_line(file.string());
  const std::string advice = " Name the compile_commands.json that CMake, Meson or Bear wrote.";
  const auto entries = nlohmann::json::parse(decode_text(read_file(file)).value_or(""), nullptr, false);
  if (!entries.is_array()) throw Error(shown + " is not a JSON list of compile commands." + advice);
  std::vector<File> files;
  std::set<std::pair<std::string, fs::path>> seen;
  for (size_t i = 0; i < entries.size(); ++i) {
    try {
      std::optional<File> next = file_of(entries[i], fs::absolute(file).parent_path());
      if (next && seen.emplace(next->target, next->path).second) files.push_back(std::move(*next));
    } catch (const nlohmann::json::exception&) {
      throw Error(warplab::format(R"({}: entry {} needs a "directory", a "file", and a "command" or "arguments".{})",
                                  shown, i + 1, advice));
    }
  }
  if (files.empty()) throw Error(shown + " lists no C, C++ or CUDA file.");
  return files;
}

}  // namespace warplab::project
