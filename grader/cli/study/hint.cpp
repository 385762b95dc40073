#include "grader/cli/study/hint.hpp"

#include <algorithm>
#include <utility>

#include "common/files.hpp"
#include "common/format.hpp"
#include "grader/cli/check.hpp"
#include "grader/cli/options.hpp"
#include "grader/cli/study/first_hint.hpp"
#include "grader/report/text_parts.hpp"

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
  return missing || fs::last_write_time(working, ignored) > last_saved ? working : from_here(last->file);
}

int hint(const Arguments& arguments) {
  const Workspace workspace(arguments);
  const course::Lab lab = workspace.chosen_lab(arguments);
  const fs::path file = arguments.has("FILE") ? fs::path(arguments.text("FILE"))
                                              : file_in_hand(workspace.catalog().working_file(lab),
                                                             workspace.progress().load(lab.name).last);
  // Checked afresh, so that the hint is never about a mistake that has been mended. The compile is cached.
  const grading::Result result = check_file(lab, file, arguments);
  workspace.record(lab, file, result);
  const Terminal terminal = Terminal::of(1);
  terminal.print(next_hint(workspace, lab, result, terminal));
  return kSuccess;
}

/// What the check found, and on which line.
std::string finding_text(const grading::Result& result, const grading::CheckResult& failure,
                         const device::SourceLine& where, const Terminal& terminal) {
  std::string text = terminal.wrap(
      warplab::format("{} fails {}", shown(result.file), terminal.paint(Tone::bad, printable(failure.id))));
  text += terminal.wrap(printable(failure.message), 2);
  const diagnosis::Diagnosis* cause = failure.diagnoses.empty() ? nullptr : &failure.diagnoses.front();
  text += report::quote_text(cause ? cause->where : where, report::Sources(result.sources, result.file), terminal);
  return text + (cause ? terminal.wrap(printable(cause->message), 4) : "") + "\n";
}

}  // namespace

std::string next_hint(const Workspace& workspace, const course::Lab& lab, const grading::Result& result,
                      const Terminal& terminal) {
  const grading::CheckResult* failure = result.first_failure();
  if (!failure) {
    return terminal.wrap(warplab::format("{} {} passes every check. `{}` shows what is next.",
                                         terminal.paint(Tone::good, "✓"), shown(result.file),
                                         workspace.command("list")));
  }
  const std::optional<FirstHint> first = first_hint(result);
  std::string text = finding_text(result, *failure, first ? first->where : failure->where, terminal);

  const course::Check* check = lab.find_check(failure->id);
  std::vector<std::string> hints = check ? check->hints : std::vector<std::string>();
  if (first) hints.insert(hints.begin(), first->text);
  size_t count = 1;
  workspace.remember(lab, [&](Standing& standing) {
    size_t& given = standing.hints_shown[failure->id];
    if (first && std::exchange(standing.hint_topics[failure->id], first->topic) != first->topic) given = 0;
    count = given = std::min(given, hints.size()) + 1;
  });
  count = std::min(count, hints.size());
  for (size_t i = 0; i < count; ++i) {
    const std::string label = warplab::format("Hint {}/{}  ", i + 1, hints.size());
    text += terminal.wrap(terminal.paint(i + 1 == count ? Tone::accent : Tone::faint, label), printable(hints[i]),
                          label.size());
    text += "\n";
  }

  if (!failure->row.empty()) {
    text += terminal.wrap("To see what your threads did:");
    text += warplab::format("  {}\n\n", typed(warplab::format("debug {} --case {}", result.words.run, failure->row)));
  }
  if (count < hints.size()) return text + terminal.wrap("Try that first. Ask again for the next hint.");
  std::string closing = hints.empty() ? "This check has no hints." : "That is the last hint for this check.";
  if (workspace.handout(lab)) closing += " The handout has more:";
  text += terminal.wrap(closing);
  return workspace.handout(lab) ? text + "  " + typed("read " + result.words.lab) + "\n" : text;
}

Command hint_command() {
  return {.name = "hint",
          .summary = "Give one more hint for the check that is failing now",
          .options = {lab_argument(false), file_argument(), labs_option(), backend_option(), device_option(),
                      seed_option()},
          .run = hint,
          .footer = "With no LAB, the lab that you are on. With no FILE, the one that you checked or saved last."};
}

}  // namespace warplab::cli::study
