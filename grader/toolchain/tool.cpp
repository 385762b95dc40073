#include "grader/toolchain/tool.hpp"

#include <sys/resource.h>

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::toolchain {
namespace {

constexpr uint64_t max_file_bytes = 256 << 20;
constexpr uint64_t most_output_bytes = 4 << 20;

std::vector<std::string> words_of_rule(std::string_view rule) {
  std::vector<std::string> words(1);
  for (size_t i = 0; i < rule.size(); ++i) {
    const std::string_view pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      words.back() += rule[++i];
    } else if (pair != "\\\n" && rule[i] != ' ' && rule[i] != '\n') {
      words.back() += rule[i];
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

bool belongs_to_compilers(const fs::path& header) {
  const std::string name = header.lexically_normal();
  const auto holds = [&](const fs::path& folder) { return name.starts_with(folder.string() + '/'); };
  return holds("/usr/include") ||
         std::any_of(toolkit().directories.begin(), toolkit().directories.end(), [&](auto& own) {
           // warplab itself may be installed under the compiler's prefix, and its headers change with it.
           return holds(own) && !contains(name, "/share/warplab/");
         });
}

/// A limit is the submission's only if the machine let the compiler have that much.
void require_allowed(int resource, uint64_t bytes, std::string_view what) {
  if (const uint64_t allowed = sandbox::machine_limit(resource); allowed < bytes) {
    throw Error(warplab::format("the compiler reached this machine's limit of {} MiB on {}. It may need {} MiB.",
                                grouped(allowed >> 20), what, grouped(bytes >> 20)));
  }
}

}  // namespace

sandbox::Outcome run_tool(std::vector<std::string> arguments, const fs::path& folder,
                          const std::optional<CompileLimits>& limits) {
  const Toolkit& kit = toolkit();
  sandbox::Command command{
      .arguments = std::move(arguments),
      .environment = {"PATH=" + kit.host_compiler.parent_path().string() + ":/usr/bin:/bin", "LC_ALL=C",
                      "TMPDIR=" + folder.string()},
      .directory = folder,
      .limits = {.output_bytes = most_output_bytes},
  };
  // A cluster's `module load gcc` may give a compiler that does not start without it.
  if (const auto libraries = environment_value("LD_LIBRARY_PATH");
      libraries && !kit.host_compiler.string().starts_with("/usr/bin/")) {
    command.environment.push_back("LD_LIBRARY_PATH=" + *libraries);
  }
  if (limits) {
    command.limits = {.wall_time = std::max<sandbox::Duration>(10 * limits->time, std::chrono::minutes(2)),
                      .cpu_time = limits->time,
                      .memory_bytes = limits->memory_bytes,
                      .file_bytes = max_file_bytes,
                      .output_bytes = most_output_bytes};
    command.confinement = {
        .profile = sandbox::Confinement::Profile::compiler, .readable = kit.directories, .writable = {folder}};
  }
  sandbox::Outcome outcome = sandbox::run(command);
  std::error_code unknown;
  if (!outcome.succeeded() && fs::space(folder, unknown).available < 16 << 20) {
    throw Error("the disk that holds " + folder.string() + " is full. Make room, or set TMPDIR to another folder.");
  }
  return outcome;
}

std::optional<Problem> limit_reached(const sandbox::Outcome& outcome, const CompileLimits& limits) {
  using End = sandbox::Outcome::End;
  if (outcome.succeeded()) return std::nullopt;
  if (outcome.end == End::wall_time_limit) {
    throw Error("the compiler got too little of this machine's time to finish. Try again when it is less busy.");
  }
  // The kernel's account of a step that it stopped can fall a few ticks short of the limit.
  if (outcome.cpu_time >= limits.time - sandbox::Duration(200)) {
    return Problem{
        warplab::format("Compiling took longer than the compile time limit of {} s. Look for a template or "
                        "macro that expands without end, or a huge unrolled loop.",
                        limits.time.count())};
  }
  std::string said;
  for (const std::string& line : split_lines(outcome.output)) {
    // Indented lines quote the source, which may well print "out of memory" itself.
    if (!line.starts_with(' ')) said += lower_case(line) + '\n';
  }
  for (const char* sign :
       {"out of memory", "memory exhausted", "bad_alloc", "cannot allocate memory", "memory allocation failure"}) {
    if (!contains(said, sign)) continue;
    require_allowed(RLIMIT_AS, limits.memory_bytes, "memory (ulimit -v)");
    return Problem{
        warplab::format("Compiling needed more than the compile memory limit of {} MiB. Look for a template "
                        "or macro that expands without end, or a huge initialised array.",
                        grouped(limits.memory_bytes >> 20))};
  }
  if (contains(said, "file size limit exceeded") || contains(said, "due to signal 25")) {
    require_allowed(RLIMIT_FSIZE, max_file_bytes, "the size of a file (ulimit -f)");
    return Problem{
        warplab::format("Compiling wrote more than the limit of {} MiB to one file. Look for a huge initialised array.",
                        max_file_bytes >> 20)};
  }
  return std::nullopt;
}

bool tells_of_a_signal(std::string_view message) {
  // As gcc, its linker's driver and nvcc put it.
  return contains(message, "signal terminated program") || contains(message, "terminated with signal") ||
         contains(message, "died due to signal");
}

void throw_cut_short(std::string_view tool, const sandbox::Outcome& outcome) {
  const std::vector<std::string> lines = split_lines(trim(outcome.output));
  const auto told = std::find_if(lines.begin(), lines.end(), tells_of_a_signal);
  const std::string said = told != lines.end() ? *told : lines.empty() ? "" : lines.back();
  throw Error(warplab::format(
      "the {} was killed or crashed before it had judged the file: it {}{}. This machine may be short of memory. There "
      "is no grade: try again.",
      tool, sandbox::describe(outcome),
      said.empty() ? "" : warplab::format(", saying \"{}\"", printable_line(shortened(trim(said), 200)))));
}

std::vector<fs::path> own_headers(const fs::path& rule_file, const fs::path& working_directory) {
  std::vector<fs::path> headers;
  bool past_target = false;
  for (const std::string& word : words_of_rule(read_file(rule_file))) {
    const fs::path header = working_directory / word;
    if (past_target && !belongs_to_compilers(header) &&
        std::find(headers.begin(), headers.end(), header) == headers.end()) {
      headers.push_back(header);
    }
    past_target = past_target || word.ends_with(':');
  }
  return headers;
}

}  // namespace warplab::toolchain
