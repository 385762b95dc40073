#include "grader/cli/study/changes.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "grader/report/words.hpp"

namespace warplab::cli::study {
namespace {

using report::figure;
using report::Terminal;
using report::Tone;

std::string changed_checks(const LastCheck& before, const LastCheck& after, const Terminal& terminal) {
  std::string text;
  for (const LastCheck::Entry& check : after.checks) {
    const auto old = std::find_if(before.checks.begin(), before.checks.end(),
                                  [&](const LastCheck::Entry& candidate) { return candidate.id == check.id; });
    if (old == before.checks.end() || old->status == check.status) continue;
    const std::string id = printable(check.id);
    if (check.status == "pass") {
      text += terminal.wrap(terminal.paint(Tone::good, "✓ ") + id + " now passes", 2);
    } else if (check.status == "fail" && old->status == "pass") {
      text += terminal.wrap(terminal.paint(Tone::bad, "✗ ") + id + " now fails", 2);
    }
  }
  return text;
}

std::string changed_figures(const LastCheck& before, const LastCheck& after, const Terminal& terminal) {
  std::string text;
  for (const auto& [counter, value] : after.figures) {
    const auto old = before.figures.find(counter);
    if (old == before.figures.end() || figure(old->second) == figure(value)) continue;
    text += terminal.wrap(warplab::format("{}  {} → {}{}", printable(counter), figure(old->second), figure(value),
                                          counter == "speed" ? " (estimates)" : ""),
                          2);
  }
  return text;
}

}  // namespace

LastCheck baseline_after(const LastCheck& before, LastCheck now) {
  if (now.checks.empty() || now.checks.front().status != "fail" || before.checks.size() != now.checks.size())
    return now;
  std::copy(before.checks.begin() + 1, before.checks.end(), now.checks.begin() + 1);
  now.figures = before.figures;
  return now;
}

std::string describe_changes(const LastCheck& before, const LastCheck& after, const Terminal& terminal) {
  const std::string details = changed_checks(before, after, terminal) + changed_figures(before, after, terminal);
  const int gain = after.score - before.score;
  std::string headline;
  if (gain != 0) {
    headline = terminal.paint(gain > 0 ? Tone::good : Tone::bad,
                              warplab::format("{} → {} points ({:+})", before.score, after.score, gain));
  } else {
    const bool alike = details.empty() && !after.figures.empty() && after.figures == before.figures;
    headline = warplab::format("still {} points{}", after.score, alike ? ", and no count changed" : "");
  }
  return terminal.wrap(terminal.paint(Tone::strong, "Since the last run: ") + headline) + details;
}

}  // namespace warplab::cli::study
