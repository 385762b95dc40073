#include "grader/cli/study/hint.hpp"

#include <algorithm>

#include "common/files.hpp"
#include "common/format.hpp"
#include "grader/cli/check.hpp"
#include "grader/cli/options.hpp"

namespace warplab::cli::study {
namespace {

using report::Terminal;
using report::Tone;

/// The file that was checked last, as a report's "Next: warplab hint LAB" means that one, unless the student has
/// gone back to the lab's own file since.
fs::path file_in_hand(const fs::path& working, const std::optional<LastCheck>& last) {
  std::error_code missing, ignored;
  if (!last) return working;
  const auto last_saved = fs::last_write_time(last->file, missing);
  return missing || fs::last_write_time(working, ignored) > last_saved ? working : fs::path(last->file);
}

int hint(const Arguments& arguments) {
  const Workspace workspace(catalog_for(arguments));
  const course::Lab lab = workspace.chosen_lab(arguments);
  const fs::path file = arguments.has("FILE") ? fs::path(arguments.text("FILE"))
                                              : file_in_hand(workspace.catalog().working_file(lab),
                                                             workspace.progress().load(lab.name).last);
  // Checked afresh, so that the hint is never about a mistake that has been mended. The compile is cached.
  const grading::Result result = check_file(lab, file, arguments);
  workspace.record(lab, file, result);
  const Terminal terminal = Terminal::of(1);
  terminal.print(next_hint(workspace, lab, summarise(file, result), terminal));
  return kSuccess;
}

}  // namespace

std::string next_hint(const Workspace& workspace, const course::Lab& lab, const LastCheck& run,
                      const Terminal& terminal) {
  const LastCheck::Entry* failure = run.first_failure();
  if (!failure) {
    return terminal.wrap(warplab::format("{} {} passes every check. `{}` shows what is next.",
                                         terminal.paint(Tone::good, "✓"), shown(run.file), typed("list")));
  }
  std::string text =
      terminal.wrap(warplab::format("{} fails {}", shown(run.file), terminal.paint(Tone::bad, printable(failure->id))));
  text += terminal.wrap(printable(failure->message), 2) + "\n";

  const course::Check* check = lab.find_check(failure->id);
  const std::vector<std::string> hints = check ? check->hints : std::vector<std::string>();
  size_t count = 1;
  workspace.remember(lab, [&](Standing& standing) {
    size_t& given = standing.hints_shown[failure->id];
    count = given = std::min(given, hints.size()) + 1;
  });
  count = std::min(count, hints.size());
  for (size_t i = 0; i < count; ++i) {
    const std::string label = warplab::format("Hint {}/{}  ", i + 1, hints.size());
    text += terminal.wrap(terminal.paint(i + 1 == count ? Tone::accent : Tone::faint, label), printable(hints[i]),
                          label.size());
    text += "\n";
  }

  if (count < hints.size()) return text + terminal.wrap("Try that first. Ask again for the next hint.");
  std::string closing = hints.empty() ? "This check has no hints." : "That is the last hint for this check.";
  if (workspace.handout(lab)) closing += " The handout has more:";
  text += terminal.wrap(closing);
  return workspace.handout(lab) ? text + "  " + typed("read " + lab.name) + "\n" : text;
}

Command hint_command() {
  return {.name = "hint",
          .summary = "Give one more hint for the check that is failing now",
          .options = {lab_argument(false), file_argument(), labs_option(), backend_option(), device_option()},
          .run = hint,
          .footer = "With no LAB, the lab that you are on. With no FILE, the one that you checked or saved last."};
}

}  // namespace warplab::cli::study
