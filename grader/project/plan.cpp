#include "grader/project/plan.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/project/database.hpp"
#include "grader/project/targets.hpp"

namespace warplab::project {
namespace {

using toolchain::Language;

std::optional<fs::path> database_at(const fs::path& input) {
  if (input.extension() == ".json") return input;
  for (const char* below : {"compile_commands.json", "build/compile_commands.json"}) {
    if (present(input / below)) return input / below;
  }
  return std::nullopt;
}

void add_typed_flags(File& file, const NvccFlags& typed) {
  const auto is_standard = [](const std::string& flag) { return contains(flag, "-std=") && contains(flag, "++"); };
  if (std::ranges::any_of(typed.compile, is_standard)) std::erase_if(file.flags.compile, is_standard);
  file.flags.compile.insert(file.flags.compile.end(), typed.compile.begin(), typed.compile.end());
  file.flags.relocatable |= typed.relocatable;
}

Plan plan_of_files(const std::vector<std::string>& inputs, std::optional<Language> forced) {
  Plan plan;
  for (const fs::path input : inputs) {
    const std::string shown = printable_line(input.string());
    if (database_at(input)) throw Error(shown + " lists a whole project, so name no other file beside it.");
    if (inputs.size() > 1 && (input.extension() == ".o" || input.extension() == ".a")) {
      plan.objects.push_back(input);
      continue;
    }
    // `src/*` brings the headers too, and may bring a file twice.
    const auto same = [&](const File& earlier) {
      std::error_code missing;
      return fs::equivalent(earlier.path, input, missing);
    };
    if ((inputs.size() > 1 && toolchain::is_header(input)) || std::ranges::any_of(plan.files, same)) continue;
    // A file on its own is CUDA whatever it is called.
    const std::optional<Language> language = forced ? forced : inputs.size() == 1 ? Language::cuda : language_of(input);
    if (!language) {
      throw Error(shown +
                  " is not a .cu, .cpp or .c file. Arguments for the program go after --, as in "
                  "`warplab profile main.cu -- input.txt`.");
    }
    plan.files.push_back({input, {.language = language}});
  }
  if (plan.files.empty()) throw Error("None of those is a .cu, .cpp or .c file.");
  return plan;
}

}  // namespace

std::optional<Language> language_of(const fs::path& file) {
  const std::string ending = lower_case(file.extension().string());
  if (ending == ".cu") return Language::cuda;
  if (file.extension() == ".c") return Language::c;
  if (ending == ".cpp" || ending == ".cc" || ending == ".cxx" || ending == ".c++" || ending == ".c")
    return Language::cpp;
  return std::nullopt;
}

Plan make_plan(const std::vector<std::string>& inputs, const std::vector<std::string>& targets,
               const NvccFlags& flags) {
  const std::optional<fs::path> database = inputs.size() == 1 ? database_at(inputs.front()) : std::nullopt;
  if (!database && !targets.empty()) throw Error("--target chooses among the programs of a compile_commands.json.");
  Plan plan = database ? choose_targets(read_database(*database), targets) : plan_of_files(inputs, flags.language);
  plan.link = flags.link;
  plan.notes = flags.notes;
  for (File& file : plan.files) {
    add_typed_flags(file, flags);
    plan.architecture = std::max(plan.architecture, file.flags.architecture);
  }
  const bool named = plan.architecture.has_value();
  for (File& file : plan.spares) {
    add_typed_flags(file, flags);
    if (!named) plan.architecture = std::max(plan.architecture, file.flags.architecture);
  }
  if (flags.architecture) plan.architecture = flags.architecture;
  for (const File& file : plan.files) {
    for (const std::string& note : file.flags.notes) {
      if (std::ranges::count(plan.notes, note) == 0) plan.notes.push_back(note);
    }
  }
  return plan;
}

}  // namespace warplab::project
