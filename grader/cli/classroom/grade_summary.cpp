#include "grader/cli/classroom/grade_summary.hpp"

#include <algorithm>
#include <map>

#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::cli {
namespace {

using classroom::Entry;
using classroom::Status;
using report::Tone;

/// Students with the same trouble share a line.
std::string trouble_lines(const std::map<std::string, std::vector<std::string>>& troubles,
                          const report::Terminal& terminal, std::string_view file = "grades.csv") {
  constexpr size_t kMostLines = 20;
  std::string text;
  size_t lines = 0;
  for (const auto& [why, who] : troubles) {
    if (++lines > kMostLines)
      return text + warplab::format("    and {} more, in {}\n", troubles.size() - kMostLines, file);
    text += terminal.wrap("    ", printable_line(classroom::list_of(who, 40) + ": " + why), 6);
  }
  return text;
}

}  // namespace

std::string summary(const classroom::ClassResult& result, bool on_gpu, size_t reused,
                    const report::Terminal& terminal) {
  std::map<Status, std::map<std::string, std::vector<std::string>>> troubles;
  std::map<std::string, size_t> adjusted;
  double total = 0;
  size_t late_for_free = 0;
  for (const Entry& entry : result.entries) {
    total += entry.mark.score.value_or(0);
    if (!entry.mark.score) troubles[entry.outcome()][entry.note()].push_back(entry.student.label);
    if (entry.mark.late && entry.mark.score && entry.mark.adjustments.empty()) ++late_for_free;
    for (const classroom::Adjustment& step : entry.mark.adjustments) ++adjusted[step.kind];
  }
  const size_t count = result.count(Status::graded);
  std::string line = warplab::format("{} graded on the {}", count, on_gpu ? "GPU" : "emulator");
  if (count > 0)
    line += warplab::format(", mean {:.1f} of {}", total / static_cast<double>(count), result.lab.max_score());
  if (reused > 0) line += warplab::format("; {} kept from an earlier run", reused);
  if (late_for_free > 0) line += warplab::format("; {} marked late, with nothing taken off", late_for_free);
  for (const auto& [kind, students] : adjusted) {
    line += "; " + (kind == "late" ? warplab::format("{} late", students) : counted(students, kind));
  }
  std::string text = terminal.wrap(terminal.paint(Tone::good, "✓ "), line, 2);
  if (const size_t missing = result.count(Status::missing)) {
    text += terminal.paint(Tone::warning, "! ") + warplab::format("{} missing\n", missing) +
            trouble_lines(troubles[Status::missing], terminal);
  }
  if (const size_t errors = result.count(Status::error)) {
    text += terminal.paint(Tone::bad, "✗ ") + counted(errors, "error") + ", left without a score\n" +
            trouble_lines(troubles[Status::error], terminal);
    const auto is_unchecked = [](const Entry& entry) { return entry.status == Status::error && !entry.mark.score; };
    if (std::any_of(result.entries.begin(), result.entries.end(), is_unchecked)) {
      text += terminal.wrap("Running it again retries them. --pick STUDENT=FILE says which file counts.", 2);
    }
  }
  if (result.unclaimed.empty()) return text;
  return text + terminal.wrap("  Nobody's work: ", printable_line(classroom::list_of(result.unclaimed)), 4);
}

std::string changes_text(const std::vector<classroom::Change>& changes, const report::Terminal& terminal) {
  if (changes.empty()) return terminal.paint(Tone::good, "✓ ") + "No score moves\n";
  std::map<std::string, std::vector<std::string>> alike;
  for (const classroom::Change& change : changes) {
    const std::string why = change.reasons.empty() ? "" : " (" + join(change.reasons, "; ") + ")";
    alike[warplab::format("{} → {}{}", change.before, change.after, why)].push_back(change.student);
  }
  return warplab::format("{}{} {}\n{}", terminal.paint(Tone::warning, "! "), counted(changes.size(), "score"),
                         changes.size() == 1 ? "moves" : "move", trouble_lines(alike, terminal, "changes.csv"));
}

std::string notices(const std::vector<std::string>& lines, Tone tone, const report::Terminal& terminal) {
  std::string text;
  for (const std::string& line : lines) {
    text += terminal.wrap(terminal.paint(tone, tone == Tone::bad ? "✗ " : "! "), printable_line(line) + '.', 2);
  }
  return text;
}

Entered enter_scores(classroom::Gradebook& book, classroom::ClassResult& result, const report::Terminal& terminal) {
  const std::vector<classroom::Gradebook::Match> matches = book.match(classroom::students_of(result.entries));
  std::map<std::string, std::vector<std::string>> remarks, doubts;
  size_t entered = 0, left_out = 0;
  for (size_t i = 0; i < matches.size(); ++i) {
    Entry& entry = result.entries[i];
    const std::optional<size_t>& line = matches[i].line;
    const std::optional<double>& score = entry.mark.score;
    const std::string note = line && score ? book.enter(*line, *score, entry.mark.max_score) : matches[i].problem;
    if (!note.empty()) entry.remarks.push_back(note);
    if (!score) continue;
    ++(line ? entered : left_out);
    if (!note.empty()) (line ? remarks : doubts)[note].push_back(entry.student.label);
  }
  std::string line =
      warplab::format("{} matched in the gradebook, column \"{}\"", entered, printable_line(book.column_title()));
  if (const auto maximum = book.maximum(); maximum && *maximum != result.lab.max_score()) {
    line += warplab::format(", scaled from {} to its {} points", result.lab.max_score(), *maximum);
  }
  std::string text = terminal.wrap(terminal.paint(Tone::good, "✓ "), line, 2) + trouble_lines(remarks, terminal);
  if (left_out == 0) return {text};
  text += warplab::format("{}{} graded but not matched in the gradebook\n", terminal.paint(Tone::bad, "✗ "), left_out);
  return {text + trouble_lines(doubts, terminal) +
              terminal.wrap("Say whose line is whose in matches.csv, with the columns student and login.", 2),
          false};
}

}  // namespace warplab::cli
