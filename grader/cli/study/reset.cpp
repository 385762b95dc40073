#include "grader/cli/study/reset.hpp"

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "grader/cli/options.hpp"
#include "grader/cli/study/workspace.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::cli::study {
namespace {

/// Beside the file, where it will be found, and never over an earlier backup.
fs::path back_up(const fs::path& file) {
  for (int number = 1;; ++number) {
    fs::path backup = warplab::format("{}.{}.bak", file.string(), number);
    std::error_code error;
    if (fs::exists(fs::symlink_status(backup, error))) continue;
    if (fs::copy_file(file, backup, error)) return backup;
    throw Error(warplab::format("Cannot write {}: {}. Nothing was reset.", shown(backup), error.message()));
  }
}

int reset(const Arguments& arguments) {
  const Workspace workspace(arguments);
  const course::Lab lab = workspace.chosen_lab(arguments);
  const fs::path file = workspace.own_file(lab);
  const std::optional<std::string> stub = original_stub(lab);
  if (!stub) {
    throw Error(
        warplab::format("This lab came without a spare copy of its stub, {}, so nothing was reset. Take {} from "
                        "wherever you got the lab.",
                        shown(lab.folder / ".stub"), printable(file.filename().string())));
  }

  const report::Terminal terminal = report::Terminal::of(1);
  const std::optional<std::string> work = read_file_if_present(file);
  std::string text = terminal.wrap(shown(file) + (work == stub ? " is the stub already." : " is the stub again."));
  if (work != stub) {
    if (work) text += terminal.wrap("Your work is kept in " + shown(back_up(file)));
    write_file(file, *stub);
  }
  workspace.remember(lab, [](Standing& standing) { standing = {.best = standing.best}; });
  terminal.print(text);
  return kSuccess;
}

}  // namespace

Command reset_command() {
  return {.name = "reset",
          .summary = "Put a lab's stub back, keeping a backup of your work",
          .options = {lab_argument(), labs_option()},
          .run = reset,
          .footer = "The lab's hints start over. Its best score stays."};
}

}  // namespace warplab::cli::study
