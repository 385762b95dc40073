#include "grader/report/compiler_remarks.hpp"

#include <charconv>
#include <optional>

#include "common/text.hpp"

namespace warplab::report {
namespace {

/// Takes `opening` and a number off the end of `place`. 0 if they are not there.
int take_last_number(std::string_view& place, char opening) {
  const size_t at = place.find_last_not_of("0123456789");
  if (at == std::string_view::npos || at + 1 == place.size() || place[at] != opening) return 0;
  int number = 0;
  std::from_chars(place.data() + at + 1, place.data() + place.size(), number);
  place = place.substr(0, at);
  return number;
}

/// "x.cu(7)", "x.cu:7" or "x.cu:7:12". Read from the right, as a file may be called "x (1).cu".
void read_place(std::string_view place, Remark& remark) {
  if (place.ends_with(')')) {
    place.remove_suffix(1);
    remark.line = take_last_number(place, '(');
  } else {
    const int last = take_last_number(place, ':'), first = take_last_number(place, ':');
    remark.line = first > 0 ? first : last;
    remark.column = first > 0 ? last : 0;
  }
  if (remark.line > 0) remark.file = place;
}

std::optional<Remark> remark_on(std::string_view line) {
  if (line.starts_with(' ')) return std::nullopt;  // Quoted source.
  // The optimiser's have nothing before them.
  const std::string lowered = ": " + lower_case(line);
  size_t at = std::string::npos, colon = at;
  for (const std::string_view mark : {": error", ": fatal error", ": catastrophic error", "; error", "ptxas error",
                                      "ptxas fatal", "nvcc error", ": warning", "; warning", "ptxas warning"}) {
    if (const size_t found = lowered.find(mark); found < at) at = found, colon = lowered.find(':', at + mark.size());
  }
  if (colon == std::string::npos) return std::nullopt;
  Remark remark{.severity = contains(lowered.substr(at, colon - at), "warning") ? Severity::warning : Severity::error,
                .text = std::string(trim(line.substr(colon - 1)))};
  if (at > 2) read_place(line.substr(0, at - 2), remark);
  return remark;
}

}  // namespace

std::vector<Remark> remarks_in(std::string_view messages) {
  std::vector<Remark> remarks;
  const std::vector<std::string> lines = split_lines(messages);
  for (size_t i = 0; i < lines.size(); ++i) {
    std::optional<Remark> remark = remark_on(lines[i]);
    if (!remark) continue;
    for (size_t below = i + 1; below + 1 < lines.size() && lines[below].starts_with(' '); ++below) {
      if (trim(lines[below + 1]) != "^") continue;
      remark->before = lines[below].substr(0, lines[below + 1].find('^'));
      break;
    }
    remarks.push_back(std::move(*remark));
  }
  return remarks;
}

}  // namespace warplab::report
