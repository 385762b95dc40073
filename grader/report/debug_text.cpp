#include <algorithm>
#include <set>

#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/names/kernels.hpp"
#include "grader/report/debug_report.hpp"
#include "grader/report/text_parts.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

class DebugText {
 public:
  DebugText(const grading::Debugging& found, const Terminal& terminal)
      : found_(found), terminal_(terminal), sources_(found.sources, found.file) {}

  std::string render(const std::string& subject) const {
    std::string out = heading() + '\n';
    if (found_.unbuilt) {
      return out + title(Tone::bad, "✗ The file does not build") + notes({*found_.unbuilt}) +
             output_text(found_.compiler_output, kMostCompilerLines, terminal_);
    }
    if (!found_.failure.empty()) out += title(Tone::bad, "✗ The call went wrong") + notes(found_.failure) + '\n';
    for (const grading::TracedHazard& each : found_.hazards) out += hazard(each) + '\n';
    if (found_.element) out += element(*found_.element) + '\n';
    if (found_.row.empty()) {
      out +=
          terminal_.wrap(found_.faulty ? "No case that can be traced shows it. Try sizes of your own with --case."
                                       : "Every case is right, with no memory error and no race, so there is nothing "
                                         "to debug. --case and --element trace any element that you choose.");
      return out;
    }
    const std::string check = warplab::format("{} check {}", layout::command_name(), subject);
    return out + (found_.faulty ? command_text("Then", check + " --case " + found_.row, terminal_)
                                : command_text("Next", check, terminal_));
  }

 private:
  static constexpr size_t kMostCompilerLines = 60, kIndent = 4;

  std::string heading() const {
    std::string out = fact_text("Lab", found_.lab, terminal_, Tone::strong) +
                      fact_text("File", printable_line(found_.file), terminal_);
    if (found_.row.empty()) return out;
    out += fact_text("Case", found_.case_name, terminal_);
    for (const std::string& note : found_.notes) out += fact_text("", note, terminal_, Tone::warning);
    if (found_.launches.empty()) out += fact_text("Ran", "no kernel", terminal_);
    for (const std::string& launch : found_.launches)
      out += fact_text(&launch == found_.launches.data() ? "Ran" : "", launch, terminal_);
    return out;
  }

  std::string title(Tone tone, std::string_view text) const {
    return terminal_.wrap("", terminal_.paint(tone, printable(text)), 2);
  }

  /// A line is quoted in full only the first time, and after the last of a run of notes about it.
  std::string notes(const std::vector<trace::Note>& all) const {
    std::string out;
    for (size_t i = 0; i < all.size(); ++i) {
      out += terminal_.wrap(printable(all[i].text), kIndent);
      const device::SourceLine& where = all[i].where;
      if (where.line == 0 || (i + 1 < all.size() && all[i + 1].where == where)) continue;
      const std::string quote = quote_text(where, sources_, terminal_);
      const bool repeat =
          !quoted_.emplace(where.file, where.line).second && std::count(quote.begin(), quote.end(), '\n') > 1;
      out +=
          repeat ? terminal_.wrap(terminal_.paint(Tone::accent, sources_.place(where)) + ", as above", kIndent) : quote;
    }
    return out;
  }

  std::string hazard(const grading::TracedHazard& each) const {
    const device::Finding& finding = each.finding;
    const bool warning = device::is_warning(finding.kind);
    const std::string out =
        title(warning ? Tone::warning : Tone::bad,
              warplab::format("{} {}{}", warning ? "!" : "✗", as_title(name_of(finding.kind)),
                              each.kernel.empty() ? "" : " in " + names::brief_kernel_name(each.kernel)));
    // A race's notes say all that its message does.
    if (finding.kind == device::Hazard::race && !each.notes.empty()) return out + notes(each.notes);
    return out + notes({{finding.message, finding.where}}) +
           (finding.other != finding.where ? quote_text(finding.other, sources_, terminal_) : "") + notes(each.notes);
  }

  std::string link(const trace::Link& each) const {
    const size_t indent = kIndent + std::min<size_t>(2 * each.depth, terminal_.width / 3);
    if (each.element.empty()) return terminal_.wrap(terminal_.paint(Tone::faint, "… " + each.origin), indent);
    std::string text = printable(each.element);
    if (!each.formula.empty()) text += " = " + printable(each.formula);
    if (!each.value.empty() && each.value != each.formula) text += " = " + each.value;
    std::string origin = printable(each.origin);
    if (each.where.line > 0)
      origin += ", " + (sources_.in_main_file(each.where) ? warplab::format("line {}", each.where.line)
                                                          : sources_.place(each.where));
    // The root's writer has just been named.
    if (each.depth == 0) origin.clear();
    const std::string lead(indent, ' ');
    text = terminal_.paint(each.suspect ? Tone::bad : Tone::plain, text);
    origin = origin.empty() ? "" : terminal_.paint(each.suspect ? Tone::bad : Tone::faint, "← " + origin);
    if (origin.empty() || indent + columns(text) + 2 + columns(origin) <= terminal_.width)
      return terminal_.wrap(lead, text + "  " + origin, indent + 4);
    return terminal_.wrap(lead, text, indent + 4) + terminal_.wrap(origin, indent + 4);
  }

  std::string uses(std::string_view label, const std::vector<trace::Use>& all) const {
    constexpr size_t kLabel = 12;
    std::string out;
    for (const trace::Use& use : all) {
      std::string remark = use.count > 2 ? counted(use.count, "element") : "";
      if (!use.remark.empty()) remark += (remark.empty() ? "" : "; ") + printable(use.remark);
      out += terminal_.wrap(
          std::string(kIndent, ' ') + padded_right(out.empty() ? label : "", kLabel),
          printable(use.elements) + (remark.empty() ? "" : terminal_.paint(Tone::faint, " (" + remark + ")")),
          kIndent + kLabel);
    }
    return out;
  }

  std::string element(const grading::TracedElement& each) const {
    const trace::Origin& origin = each.origin;
    std::string head = each.place + (each.found.empty() ? "" : " is " + each.found);
    if (!each.expected.empty()) head += each.wrong ? ", and should be " + each.expected : ", which is right";
    std::string out = title(each.wrong              ? Tone::bad
                            : each.expected.empty() ? Tone::strong
                                                    : Tone::good,
                            (each.wrong              ? "✗ "
                             : each.expected.empty() ? ""
                                                     : "✓ ") +
                                head);
    out += notes(origin.writers);
    if (origin.links.empty()) return out;
    if (origin.links.size() > 1 || !origin.links[0].formula.empty()) out += '\n';
    for (const trace::Link& step : origin.links) {
      if (step.depth > 0 || origin.links.size() > 1 || !step.formula.empty()) out += link(step);
    }
    const bool from_nothing = origin.inputs.empty() && origin.picked_by.empty();
    out += '\n' + uses("Inputs", from_nothing ? std::vector<trace::Use>{{.elements = "none went into its value"}}
                                              : origin.inputs);
    if (each.wrong) out += uses("Left out", origin.left_out);
    out += uses("Indexed by", origin.picked_by) + uses("By way of", origin.route) + uses("Never read", origin.unread);
    return origin.suspicions.empty() ? out : out + '\n' + notes(origin.suspicions);
  }

  const grading::Debugging& found_;
  const Terminal& terminal_;
  const Sources sources_;
  mutable std::set<std::pair<std::string, int>> quoted_;
};

}  // namespace

std::string debug_text(const grading::Debugging& found, const std::string& subject, const Terminal& terminal) {
  return DebugText(found, terminal).render(subject);
}

}  // namespace warplab::report
