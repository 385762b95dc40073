#include "grader/sandbox/confinement.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/sandbox/file_view.hpp"
#include "grader/sandbox/process.hpp"
#include "grader/sandbox/system_call_filter.hpp"

namespace warplab::sandbox {
namespace {

constexpr FileGuard guards_best_first[] = {FileGuard::landlock, FileGuard::bubblewrap, FileGuard::separate_user};

/// A child must manage to read one file and fail to read another. A guard that stops everything is no use either.
bool keeps_a_canary(FileGuard guard) {
  const ScratchDirectory inside;
  const ScratchDirectory outside;
  write_file(inside / "control", "control");
  write_file(outside / "canary", "canary");
  const Command command{
      .arguments = {"/bin/cat", inside / "control", outside / "canary"},
      .directory = inside.path(),
      .error = Stream::null,
      .limits = {.wall_time = std::chrono::seconds(30)},
      .confinement = {.profile = Confinement::Profile::compiler, .writable = {inside.path()}},
  };
  try {
    return Process(command, guard).wait().output == "control";
  } catch (const Error&) {
    return false;
  }
}

bool works_here(FileGuard guard) {
  static std::mutex mutex;
  static std::map<FileGuard, bool> tried;
  const std::lock_guard lock(mutex);
  if (!tried.contains(guard)) tried[guard] = keeps_a_canary(guard);
  return tried[guard];
}

bool permitted(FileGuard guard) {
  const auto choice = environment_value("WARPLAB_FILE_GUARD");
  if (!choice) return true;
  std::vector<std::string> known{name(FileGuard::none)};
  for (const FileGuard each : guards_best_first) known.push_back(name(each));
  const std::vector<std::string> chosen = split(*choice, ',');
  for (const std::string& word : chosen) {
    if (std::find(known.begin(), known.end(), word) != known.end()) continue;
    throw Error(warplab::format("WARPLAB_FILE_GUARD names '{}', which is not one of {}.{}", printable_line(word),
                                listed(known, "or"), did_you_mean(word, known)));
  }
  return std::find(chosen.begin(), chosen.end(), name(guard)) != chosen.end();
}

bool filter_keeps_a_canary() {
  const fs::path canary = layout::program();
  SystemCallFilter filter(Confinement::Profile::program);
  const pid_t child = ::fork();
  if (child < 0) throw_system_error("cannot start a process");
  if (child == 0) {
    const bool installed = ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && filter.install();
    const bool kept = installed && ::open(canary.c_str(), O_RDONLY) < 0 && errno == EPERM;
    ::_exit(kept ? 0 : 1);
  }
  int status = 1;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

}  // namespace

FileGuard file_guard(const std::vector<fs::path>& toolkit) {
  for (const FileGuard guard : guards_best_first) {
    if (guard == FileGuard::separate_user && !std::all_of(toolkit.begin(), toolkit.end(), open_to_everyone)) continue;
    if (permitted(guard) && works_here(guard)) return guard;
  }
  return FileGuard::none;
}

std::string name(FileGuard guard) {
  switch (guard) {
    case FileGuard::landlock: return "landlock";
    case FileGuard::bubblewrap: return "bubblewrap";
    case FileGuard::separate_user: return "separate-user";
    case FileGuard::none: break;
  }
  return "none";
}

bool can_filter_system_calls() {
  static const bool works = filter_keeps_a_canary();
  return works;
}

std::vector<std::string> layers(const std::vector<fs::path>& toolkit) {
  std::vector<std::string> names;
  if (const FileGuard guard = file_guard(toolkit); guard != FileGuard::none) names.push_back(name(guard));
  if (can_filter_system_calls()) names.emplace_back("seccomp");
  return names;
}

std::string confinement_warning(const std::vector<fs::path>& toolkit, std::vector<fs::path> secrets) {
  std::vector<std::string> sentences;
  const FileGuard guard = file_guard(toolkit);
  if (guard == FileGuard::none) {
    sentences.emplace_back(
        "Compiling is not confined here, so a submission could #include any file that you can read. "
        "Use Linux 5.13 or later with Landlock, or install bubblewrap.");
  }
  secrets.push_back(layout::data() / "solutions");
  const auto exposed = std::find_if(secrets.begin(), secrets.end(), open_to_everyone);
  if (guard == FileGuard::separate_user && exposed != secrets.end()) {
    sentences.push_back(
        warplab::format("Compiling is not fully confined here: it runs as a separate user, who can still read {0}. "
                        "Run `chmod o-rwx {0}`, or install bubblewrap.",
                        printable_line(shell_quoted(exposed->string()))));
  }
  if (!can_filter_system_calls()) {
    sentences.emplace_back(
        "The submission's program is not confined here, because this system has no seccomp filters. "
        "Grade other people's code on an ordinary Linux kernel.");
  }
  return join(sentences, " ");
}

}  // namespace warplab::sandbox
