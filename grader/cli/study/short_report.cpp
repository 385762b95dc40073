#include "grader/cli/study/short_report.hpp"

#include <sys/ioctl.h>

#include <algorithm>

#include "common/text.hpp"
#include "grader/report/check.hpp"
#include "grader/report/check_facts.hpp"
#include "grader/report/text_parts.hpp"

namespace warplab::cli::study {
namespace {

using report::Tone;

std::string status_line(const grading::Result& result, const report::Terminal& terminal) {
  std::string text;
  size_t used = 0;
  for (const grading::CheckResult& check : result.checks) {
    const auto [mark, tone] = report::mark_of(check);
    const std::string item = terminal.paint(tone, std::string(mark) + " " + printable(check.id));
    if (used + report::columns(item) > terminal.width) used = 0;
    if (!text.empty()) text += used == 0 ? "\n" : "  ";
    text += item;
    used += report::columns(item) + 2;
  }
  return text + "\n";
}

}  // namespace

bool fits_window(std::string_view text, const report::Terminal& terminal) {
  winsize size{};
  if (::ioctl(terminal.descriptor, TIOCGWINSZ, &size) != 0 || size.ws_row == 0) return true;
  return std::count(text.begin(), text.end(), '\n') < size.ws_row;
}

std::string short_report(grading::Result result, const report::Terminal& terminal) {
  if (!result.first_failure()) return report::check_text(result, terminal);
  const std::string overview = status_line(result, terminal);
  result.checks = {*result.first_failure()};
  // A warning often explains a wrong result, and seldom anything else.
  if (result.checks.front().id != course::kCorrect) {
    std::erase_if(result.hazards, [](const grading::Hazard& hazard) { return hazard.check.empty(); });
  }
  return report::check_text(result, terminal) + "\n" + overview;
}

std::string headline(const grading::Result& result, const report::Terminal& terminal) {
  const grading::CheckResult* failure = result.first_failure();
  if (!failure) return "";
  return "\n" + terminal.wrap(terminal.paint(Tone::bad, "Mend first: "), printable(failure->message), 2) +
         report::quote_text(failure->where, report::Sources(result.sources, result.file), terminal);
}

}  // namespace warplab::cli::study
