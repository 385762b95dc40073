#include <algorithm>
#include <utility>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/report/check.hpp"
#include "grader/report/check_facts.hpp"
#include "grader/report/speed.hpp"
#include "grader/report/table.hpp"
#include "grader/report/text_parts.hpp"
#include "grader/report/text_pictures.hpp"
#include "grader/report/values_view.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

using diagnosis::Diagnosis;
using diagnosis::Pattern;
using grading::CheckResult;
using grading::Status;

constexpr size_t kMostHazards = 4, kMostCompilerLines = 60, kMostOutputLines = 10, kMostLinesOfOneCase = 200;
constexpr size_t kFewValues = 16;  // They need no map.

bool is_common(const CheckResult& check) {
  return std::count(course::kCommonChecks.begin(), course::kCommonChecks.end(), check.id) > 0;
}

/// A fault that an earlier check has explained, with all the lines on which a later one finds it again.
struct Repeat {
  Pattern pattern;
  std::string check;
  std::vector<device::SourceLine> places;
};

void add_repeat(std::vector<Repeat>& repeats, const Diagnosis& found, const std::string& check) {
  const auto same = std::find_if(repeats.begin(), repeats.end(), [&](const Repeat& repeat) {
    return repeat.pattern == found.pattern && repeat.check == check;
  });
  if (same == repeats.end()) {
    repeats.push_back({found.pattern, check, {found.where}});
  } else if (std::count(same->places.begin(), same->places.end(), found.where) == 0) {
    same->places.push_back(found.where);
  }
}

class CheckText {
 public:
  CheckText(const grading::Result& result, const Terminal& terminal)
      : result_(result), terminal_(terminal), sources_(result.sources, result.file), kernels_(kernel_names(result)) {
    for (const CheckResult& check : result.checks) id_width_ = std::max(id_width_, columns(check.id));
  }

  std::string render() {
    std::string out = heading() + '\n', withheld;
    const CheckResult *before = nullptr, *first = result_.first_failure();
    for (const CheckResult& check : result_.checks) {
      const bool again = before && check.status == Status::skipped && check.message == before->message;
      before = &check;
      if (result_.brief && check.status == Status::fail && &check != first && !is_common(check)) {
        out += status_line(check, check.summary.empty() ? check.message : "Wanted: " + check.summary);
        continue;
      }
      out += status_line(check, again ? "likewise" : check.message);
      // While the result is wrong, what a kernel wastes would only push the fault off the screen.
      if (first != nullptr && is_common(*first) && (!is_common(check) || check.status == Status::pass)) {
        if (withheld.empty() && check.status == Status::pass) withheld = check.withheld;
      } else {
        out += check.status == Status::fail ? failure(check) + '\n' : waiting(check.withheld);
      }
    }
    out += waiting(withheld);
    if (!out.ends_with("\n\n")) out += '\n';
    return out + remarks() + footer();
  }

 private:
  std::string detail(std::string_view text, Tone tone = Tone::plain) const {
    return text.empty() ? "" : terminal_.wrap(terminal_.paint(tone, printable(kernels_.briefly(std::string(text)))), 4);
  }
  std::string quote(const device::SourceLine& where) const { return quote_text(where, sources_, terminal_); }

  std::string heading() const {
    std::string out = fact_text("Lab", result_.lab, terminal_, Tone::strong);
    out += fact_text("File", printable_line(result_.file), terminal_);
    if (!result_.only_row.empty()) out += fact_text("Case", result_.only_case, terminal_);
    out += fact_text("Back end", backend_sentence(result_), terminal_);
    for (const std::string& note : result_.notes) out += fact_text("", note, terminal_, Tone::faint);
    const std::string ran = kernel_list(result_, true), idle = kernel_list(result_, false);
    if (!ran.empty() || result_.cases_run > 0) out += fact_text("Ran", ran.empty() ? "no kernel" : ran, terminal_);
    if (!idle.empty() && result_.cases_run > 0) {
      out += fact_text("Not run", idle + ": defined, but never launched", terminal_, Tone::warning);
    }
    return out;
  }

  std::string status_line(const CheckResult& check, const std::string& finding) const {
    const bool skipped = check.status == Status::skipped;
    const Mark mark = mark_of(check);
    const std::string points = check.max_points > 0 ? warplab::format("{}/{}", check.points, check.max_points) : "";
    const std::string lead = terminal_.paint(mark.tone, warplab::format("{} {}", mark.symbol,
                                                                        padded_right(printable(check.id), id_width_))) +
                             "  " + padded_left(points, 5) + "  ";
    const std::string message =
        terminal_.paint(skipped ? Tone::faint : Tone::plain, printable(kernels_.briefly(finding)));
    // A long explanation reads better across the page than down its right-hand side.
    const size_t room = terminal_.width - std::min(terminal_.width, columns(lead));
    if (room < 30 || columns(message) > 3 * room) return terminal_.wrap(lead, "", 0) + terminal_.wrap(message, 4);
    return terminal_.wrap(lead, message, columns(lead));
  }

  std::string waiting(const std::string& withheld) const {
    return withheld.empty() ? "" : detail("○ passes, but earns " + withheld, Tone::warning);
  }

  std::string failure(const CheckResult& check) {
    if (check.id == course::kBuild) {
      const std::string output = output_text(result_.compiler_output, kMostCompilerLines, terminal_);
      return output.empty() ? quote(check.where) : output;
    }
    const std::vector<const grading::Hazard*> hazards = hazards_of(result_, check.id);
    if (!hazards.empty()) return hazard_list(hazards, check.message);
    if (check.id == course::kCorrect) return quote(check.where) + wrong_result(check);
    // With no figure to show, as for a question or a rule, the student needs to see what is asked.
    const std::string asked = check.measures.empty() ? detail(check.summary, Tone::faint) : "";
    const std::string why = result_.brief && !check.measures.empty() ? main_cause(check) : over_limit(check);
    return asked + why + detail(check.withheld, Tone::warning);
  }

  /// For a first-ever reader: what is asked in plain words, and one cause with no picture.
  std::string main_cause(const CheckResult& check) const {
    const std::string asked = check.summary.empty() ? "" : detail("Wanted: " + check.summary);
    if (check.diagnoses.empty()) return asked + quote(check.where);
    return asked + quote(check.diagnoses.front().where) + detail(check.diagnoses.front().message);
  }

  std::string hazard_list(const std::vector<const grading::Hazard*>& hazards, const std::string& said) const {
    std::string out;
    for (size_t i = 0; i < hazards.size() && i < kMostHazards; ++i) {
      const device::Finding& finding = hazards[i]->finding;
      if (i > 0) out += '\n';
      if (finding.other != finding.where) out += quote(finding.other);
      out += quote(finding.where);
      if (!contains(said, finding.message)) out += detail(finding.message);
      out += detail(hazard_context(*hazards[i], kernels_), Tone::faint);
    }
    if (hazards.size() > kMostHazards) {
      out += detail(warplab::format("… and {} more, which --html and --json have", hazards.size() - kMostHazards),
                    Tone::faint);
    }
    return out;
  }

  std::string wrong_result(const CheckResult& check) const {
    if (!result_.failed_case) return "";
    const grading::FailedCase& failed = *result_.failed_case;
    std::string out =
        contains(check.message, failed.name) && !failed.on_gpu ? "" : detail(failed_case_sentence(failed));
    // Values would push a race or a bad access off the screen, and those come first.
    const bool first = &check == result_.first_failure();
    const std::string values = first ? values_text(failed.values, terminal_) : "";
    if (!failed.mismatch) return out + values;
    const grading::Mismatch& mismatch = *failed.mismatch;
    if (!contains(check.message, mismatch.explanation)) out += detail(mismatch.explanation);
    if (first && values_show_mismatch(failed))
      return out + (mismatch.elements > kFewValues ? wrong_picture(mismatch.map, terminal_) : "") + values;
    Table examples{.heads = {"element", "expected", "found"}};
    for (const grading::WrongElement& element : mismatch.examples) {
      if (examples.rows.size() < 4)
        examples.rows.push_back({{printable(element.place), printable(element.expected), printable(element.actual)}});
    }
    if (!examples.rows.empty()) out += examples.text(terminal_, 4);
    return out + wrong_picture(mismatch.map, terminal_) + values;
  }

  /// "a.cu:14, 20 and 24: Stride, as under coalesced."
  std::string as_under(const std::vector<Repeat>& repeats) const {
    std::string out;
    for (const Repeat& repeat : repeats) {
      std::vector<std::string> places;
      const std::string* file = nullptr;
      for (const device::SourceLine& where : repeat.places) {
        if (where.line == 0) continue;
        places.push_back(file && *file == where.file ? std::to_string(where.line) : sources_.place(where));
        file = &where.file;
      }
      out += detail(warplab::format("{}{}, as under {}.", places.empty() ? "" : listed(places) + ": ",
                                    diagnosis::title(repeat.pattern), repeat.check));
    }
    return out;
  }

  std::string too_slow(const std::string& check, grading::BenchCase bench) {
    if (!speed_shown_under_.empty()) return detail("The reasons are under " + speed_shown_under_ + ".");
    speed_shown_under_ = check;
    // At the bench size a fault has other figures, but it is the same fault.
    std::vector<Repeat> repeats;
    std::erase_if(bench.diagnoses, [&](const Diagnosis& found) {
      const auto earlier = std::find_if(shown_.begin(), shown_.end(), [&](const auto& entry) {
        return entry.second.pattern == found.pattern && entry.second.where == found.where;
      });
      if (earlier != shown_.end()) add_repeat(repeats, found, earlier->first);
      return earlier != shown_.end();
    });
    const std::string out =
        detail(warplab::format("Tried with {}. {}", bench.name, bench_sentence(bench)), Tone::faint);
    if (repeats.empty() || !bench.totals.estimate) return out + bench_details(bench, sources_, terminal_);
    return out + estimate_text(*bench.totals.estimate, terminal_) + '\n' + as_under(repeats) +
           diagnoses_text(bench.diagnoses, bench.card, sources_, terminal_);
  }

  std::string over_limit(const CheckResult& check) {
    std::string out;
    for (const grading::Measure& measure : check.measures) {
      if (measure.met || contains(check.message, measure.text)) continue;
      const bool elsewhere = !measure.limit.on_speed() && measure.counted_case != check.measures.front().counted_case;
      out += detail(measure.text + (elsewhere ? " (with " + case_label(result_, measure.counted_case) + ")" : ""));
    }
    if (check.measures.empty()) return out + quote(check.where);
    if (check.measures.front().limit.on_speed() && result_.bench) return out + too_slow(check.id, *result_.bench);
    const size_t worst = check.measures.front().counted_case;
    const grading::CountedCase& counted = result_.counted.at(worst);
    out += detail(warplab::format("{} {}.", result_.counted.size() > 1 ? "Worst with" : "Counted with",
                                  case_label(result_, worst)),
                  Tone::faint);

    const std::vector<Diagnosis>& found = check.diagnoses;
    if (found.empty()) return out + quote(check.where);
    device::SourceLine quoted;
    std::vector<Repeat> repeats;
    std::string fresh;
    bool about_traffic = false, waves_drawn = false;
    for (Diagnosis next : found) {
      const auto earlier = std::find_if(shown_.begin(), shown_.end(),
                                        [&](const auto& entry) { return diagnosis::alike(entry.second, next); });
      if (earlier != shown_.end()) {
        add_repeat(repeats, next, earlier->first);
        continue;
      }
      shown_.emplace_back(check.id, next);
      fresh += '\n' + (next.where != quoted ? quote(next.where) : "");
      quoted = next.where;
      if (next.launch && std::exchange(waves_drawn, true)) next.launch = nullptr;
      fresh += diagnosis_text(next, counted.card, terminal_);
      about_traffic = about_traffic || next.pattern == Pattern::partial_sectors || next.pattern == Pattern::read_again;
    }
    out += as_under(repeats) + fresh;
    if (about_traffic && !std::exchange(traffic_drawn_, true)) {
      const diagnosis::Traffic traffic = diagnosis::traffic_of(record::fold(counted.launches));
      out += '\n' +
             traffic_picture(diagnosis::flows_of(traffic, counted.job_load_bytes, counted.job_write_bytes), terminal_);
    }
    return out;
  }

  std::string remarks() const {
    std::string out;
    const auto section = [&](std::string_view title, Tone tone, const std::string& body) {
      if (!body.empty()) out += terminal_.wrap(terminal_.paint(tone, title)) + body + '\n';
    };
    section("! Warnings, which cost no points", Tone::warning, hazard_list(hazards_of(result_, ""), ""));
    const CheckResult* build = result_.find_check(course::kBuild);
    if (!build || build->status != Status::fail) {
      section("! The compiler said", Tone::warning, output_text(result_.compiler_output, kMostOutputLines, terminal_));
    }
    std::string differences;
    for (const grading::Difference& difference : result_.differences)
      differences += detail(difference_sentence(difference));
    section("! The GPU and the emulator differ", Tone::warning, differences);
    section("Your code printed", Tone::faint,
            output_text(result_.program_output, result_.only_row.empty() ? kMostOutputLines : kMostLinesOfOneCase,
                        terminal_));
    return out;
  }

  std::string footer() const {
    const bool full = result_.full_marks();
    const std::string score = score_words(result_);
    std::string out = fact_text("Score",
                                !result_.only_row.empty() ? "none for one case, which " + score
                                : full                    ? score + ": full marks"
                                                          : score,
                                terminal_, full ? Tone::good : Tone::strong);
    const CheckResult* failed = result_.first_failure();
    if (failed && failed->id == course::kBuild)
      return out + fact_text("Next", "Mend the first error, and check again.", terminal_);
    for (const NextStep& step : next_steps(result_)) out += command_text(step.label, step.command, terminal_);
    return out;
  }

  const grading::Result& result_;
  const Terminal& terminal_;
  const Sources sources_;
  const names::KernelNames kernels_;
  size_t id_width_ = 0;
  std::vector<std::pair<std::string, Diagnosis>> shown_;  // With the check that each was shown under.
  bool traffic_drawn_ = false;
  std::string speed_shown_under_;
};

}  // namespace

std::string check_text(const grading::Result& result, const Terminal& terminal) {
  return CheckText(result, terminal).render();
}

}  // namespace warplab::report
