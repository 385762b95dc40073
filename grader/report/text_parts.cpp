#include "grader/report/text_parts.hpp"

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/report/estimate_facts.hpp"
#include "grader/report/text_pictures.hpp"

namespace warplab::report {
namespace {

constexpr size_t kFactLabel = 10;

/// Where to break a line of code that is wider than `room`: after its condition or at its assignment, if that fits.
size_t break_in(std::string_view code, size_t room) {
  for (const std::string_view joint : {" = ", ") ", "; ", ", ", " "}) {
    for (size_t at = code.rfind(joint); at != std::string_view::npos && at > 0; at = code.rfind(joint, at - 1)) {
      const size_t end = at + joint.size() - 1;
      if (columns(code.substr(0, end)) <= room && (joint == " " || columns(code.substr(end)) + 3 <= room)) return end;
    }
  }
  return code.size();
}

}  // namespace

std::string quote_text(const device::SourceLine& where, const Sources& sources, const Terminal& terminal) {
  const std::string place = sources.place(where), code = sources.quote(where);
  if (place.empty()) return "";
  const std::string lead = "    " + terminal.paint(Tone::accent, place);
  if (code.empty()) return lead + '\n';
  if (columns(lead) + 3 + columns(code) <= terminal.width) return lead + "   " + code + '\n';
  // A kernel's first line only says which kernel is meant.
  if (contains(code, "__global__") && code.ends_with('{') && columns(lead) + 40 <= terminal.width) {
    return lead + "   " + clipped(code, terminal.width - columns(lead) - 3) + '\n';
  }
  const std::string gutter = "    " + terminal.paint(Tone::accent, "│") + " ";
  const size_t room = terminal.width - columns(gutter),
               end = columns(code) <= room ? code.size() : break_in(code, room);
  const std::string out = lead + '\n' + gutter + clipped(code.substr(0, end), room) + '\n';
  return end == code.size() ? out : out + gutter + clipped("   " + code.substr(end), room) + '\n';
}

std::string diagnosis_text(const diagnosis::Diagnosis& found, const cards::Card& card, const Terminal& terminal) {
  const std::string title = terminal.paint(Tone::strong, std::string(diagnosis::title(found.pattern)) + ".");
  std::string out = terminal.wrap(title + " " + printable(found.message), 4);
  if (const std::string cost = cost_sentence(found); !cost.empty())
    out += terminal.wrap(terminal.paint(Tone::faint, cost), 4);
  if (found.site) out += request_picture(*found.site, terminal);
  if (found.launch) out += waves_picture(*found.launch, card, terminal);
  return out;
}

std::string diagnoses_text(const std::vector<diagnosis::Diagnosis>& diagnoses, const cards::Card& card,
                           const Sources& sources, const Terminal& terminal) {
  std::string out;
  device::SourceLine quoted;
  for (const diagnosis::Diagnosis& found : diagnoses) {
    out += '\n' + (found.where != quoted ? quote_text(found.where, sources, terminal) : "");
    quoted = found.where;
    out += diagnosis_text(found, card, terminal);
  }
  return out;
}

std::string estimate_text(const device::Estimate& estimate, const Terminal& terminal) {
  std::string out = terminal.wrap(bound_meaning(estimate), 4);
  for (const UnitShare& unit : unit_shares(estimate)) {
    out += "    " +
           terminal.paint(unit.bounds ? Tone::strong : Tone::plain, share_picture(unit.name, unit.share, terminal)) +
           '\n';
  }
  return out + terminal.wrap(terminal.paint(Tone::faint, caches_sentence(estimate)), 4);
}

std::string fact_text(std::string_view label, std::string_view text, const Terminal& terminal, Tone tone) {
  return terminal.wrap(terminal.paint(Tone::faint, padded_right(label, kFactLabel)),
                       terminal.paint(tone, printable(text)), kFactLabel);
}

std::string command_text(std::string_view label, std::string_view command, const Terminal& terminal) {
  return terminal.paint(Tone::faint, padded_right(label, kFactLabel)) + printable_line(command) + '\n';
}

std::string output_text(std::string_view output, size_t most_lines, const Terminal& terminal) {
  std::vector<std::string> lines = split_lines(printable(output));
  while (!lines.empty() && trim(lines.back()).empty()) lines.pop_back();
  std::string out;
  for (size_t i = 0; i < lines.size() && i < most_lines; ++i) {
    out += lines[i].empty() ? "\n" : "    " + shortened(lines[i], 1000) + '\n';
  }
  if (lines.size() > most_lines) {
    const std::string rest = counted(lines.size() - most_lines, "more line");
    out += terminal.wrap(terminal.paint(Tone::faint, "… and " + rest + ", which --html and --json have"), 4);
  }
  return out;
}

}  // namespace warplab::report
