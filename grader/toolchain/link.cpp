#include "grader/toolchain/link.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/toolchain/cache.hpp"
#include "grader/toolchain/tool.hpp"

namespace warplab::toolchain {
namespace {

/// Each symbol that follows `phrase` in the linker's messages, demangled.
std::vector<std::string> symbols_after(std::string_view phrase, const std::string& messages) {
  std::vector<std::string> symbols;
  for (size_t at = messages.find(phrase); at != std::string::npos; at = messages.find(phrase, at + 1)) {
    const size_t start = std::min(at + phrase.size() + 1, messages.size());
    std::string symbol = printable_line(demangle(messages.substr(start, messages.find('\'', start) - start)));
    if (std::find(symbols.begin(), symbols.end(), symbol) == symbols.end()) symbols.push_back(std::move(symbol));
  }
  return symbols;
}

std::vector<std::string> link_flags(const LinkOptions& options) {
  std::vector<std::string> flags{"-pthread", "-fno-use-linker-plugin", "-Wl,--no-demangle"};
  // Dropping what nothing calls also forgives a left-over `main` for whatever it refers to.
  if (options.submission) flags.insert(flags.end(), {"-static", "-s", "-Wl,--wrap=main,--gc-sections,--build-id=none"});
  // Before glibc 2.34, libstdc++ refers to this only weakly, and a static program would call what was left out of it.
  if (options.submission) flags.emplace_back("-Wl,--whole-archive,-lpthread,--no-whole-archive");
  flags.insert(flags.end(), options.flags.begin(), options.flags.end());
  // As nvcc does. Before glibc 2.34 these were not part of libc.
  flags.insert(flags.end(), {"-ldl", "-lrt"});
  return flags;
}

/// The content of what `-l` may find in the folders of `-L`. Those libraries are the user's own, and change.
std::vector<std::string> own_libraries(const std::vector<std::string>& flags) {
  std::vector<std::string> contents;
  for (const std::string& folder : flags) {
    if (!folder.starts_with("-L")) continue;
    for (const std::string& library : flags) {
      if (!library.starts_with("-l")) continue;
      const std::string name = library.substr(2);
      for (const std::string& file :
           {name.starts_with(':') ? name.substr(1) : "lib" + name + ".a", "lib" + name + ".so"}) {
        contents.push_back(read_file_if_present(fs::path(folder.substr(2)) / file).value_or(""));
      }
    }
  }
  return contents;
}

sandbox::Outcome run_linker(std::vector<std::string> inputs, const LinkOptions& options, const fs::path& folder) {
  inputs.insert(inputs.begin(), {toolkit().host_compiler, "-o", "program"});
  for (std::string& flag : link_flags(options)) inputs.push_back(std::move(flag));
  return run_tool(std::move(inputs), folder, options.submission ? std::optional(CompileLimits{}) : std::nullopt);
}

/// Throws unless the linker can make an empty program, so that its own faults are not laid on a student.
void require_working_linker(const LinkOptions& options) {
  const ScratchDirectory folder;
  write_file(folder / "empty.cpp", "extern \"C\" int __wrap_main() { return 0; }\nint main() {}\n");
  const sandbox::Outcome outcome = run_linker({"empty.cpp"}, options, folder.path());
  if (outcome.succeeded()) return;
  throw Error(warplab::format("{} cannot link even an empty program:\n{}\nIt needs the static C and C++ libraries.\n{}",
                              toolkit().host_compiler.string(), printable(trim(outcome.output)),
                              ways_to_install_compiler("g++ libc6-dev")));
}

Linked explain_failure(const sandbox::Outcome& outcome, const LinkOptions& options) {
  Linked linked{.undefined = symbols_after("undefined reference to ", outcome.output),
                .messages = printable(shortened(outcome.output, 16'000)),
                .repeated = symbols_after("multiple definition of ", outcome.output)};
  if (!linked.undefined.empty()) {
    linked.problem = Problem{warplab::format("{} {} used but never defined.", shortened(listed(linked.undefined), 400),
                                             linked.undefined.size() == 1 ? "is" : "are")};
  } else if (!linked.repeated.empty()) {
    linked.problem =
        Problem{warplab::format("The file defines {}, which the CUDA runtime or the C library defines too.",
                                shortened(listed(linked.repeated), 400))};
  } else {
    linked.problem = limit_reached(outcome, {});
    // The driver has this last word only if the linker itself ran to its end.
    const bool judged = contains(outcome.output, "ld returned 1 exit status") || !options.submission;
    if (!linked.problem && !judged) throw_cut_short("linker", outcome);
    require_working_linker(options);
    if (!linked.problem) linked.problem = Problem{"The file compiles, but does not link."};
  }
  return linked;
}

}  // namespace

Linked link(const Compiled& compiled, const LinkOptions& options) {
  std::vector<fs::path> inputs{compiled.object};
  inputs.insert(inputs.end(), options.inputs.begin(), options.inputs.end());
  std::vector<std::string> contents;
  contents.reserve(inputs.size() + 1);
  for (const fs::path& input : inputs) contents.push_back(read_file(input));
  contents.push_back(join(link_flags(options), "\n"));
  for (std::string& library : own_libraries(options.flags)) contents.push_back(std::move(library));
  const std::string key = cache::key(contents);
  if (const auto entry = cache::find(key)) return {.executable = *entry / "program"};

  // Copied in, because a confined linker sees nothing else.
  const ScratchDirectory folder;
  std::vector<std::string> names;
  for (size_t i = 0; i < inputs.size(); ++i) {
    names.push_back(warplab::format("{}-{}", i, inputs[i].filename().string()));
    write_file(folder / names.back(), contents[i]);
  }
  const sandbox::Outcome outcome = run_linker(names, options, folder.path());
  if (!outcome.succeeded()) return explain_failure(outcome, options);
  return {.executable = cache::store(key, {folder / "program"}) / "program"};
}

}  // namespace warplab::toolchain
