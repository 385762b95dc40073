#include <algorithm>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/cards/label.hpp"
#include "grader/device/counter_table.hpp"
#include "grader/report/check.hpp"
#include "grader/report/check_facts.hpp"
#include "grader/report/estimate_html.hpp"
#include "grader/report/figures.hpp"
#include "grader/report/html_parts.hpp"
#include "grader/report/picture_html.hpp"
#include "grader/report/source_view.hpp"
#include "grader/report/speed.hpp"
#include "grader/report/table.hpp"
#include "grader/report/values_view.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

using grading::CheckResult;
using grading::Status;

/// Another program's output, or nothing if it is only white space.
std::string_view unless_blank(std::string_view output) { return trim(output).empty() ? "" : output; }

class CheckPage {
 public:
  CheckPage(const grading::Result& result, const PageExtras& extras)
      : result_(result), extras_(extras), sources_(result.sources, result.file) {}

  std::string text() {
    List rows, failures;
    for (const CheckResult& check : result_.checks) {
      rows.emplace_back(row(check));
      if (check.status == Status::fail) failures.emplace_back(failure(check));
    }
    Fields fields = {{"title", result_.title.empty() ? result_.lab : result_.title},
                     {"full_marks", result_.full_marks()},
                     {"score", score_words(result_)},
                     {"one_case", !result_.only_row.empty()},
                     {"next", next()},
                     {"facts", facts()},
                     {"checks", rows},
                     {"failures", failures},
                     {"pictures", pictures_html(result_)},
                     {"remarks", remarks()},
                     {"speed", speed()},
                     {"attempts", attempts_html(extras_.attempts)},
                     {"record", record()}};
    add_source_and_counts(fields);
    return source_page(warplab::format("{}: {}", result_.lab, score_words(result_)), render("check", fields));
  }

 private:
  Html facts() const {
    std::vector<std::pair<std::string, std::string>> facts = {
        {"File", printable_line(result_.file)}, {"Case", result_.only_case}, {"Back end", backend_sentence(result_)}};
    for (const std::string& note : result_.notes) facts.emplace_back("Note", note);
    if (result_.cases_run > 0) {
      const std::string ran = kernel_list(result_, true);
      facts.emplace_back("Kernels run", ran.empty() ? "none" : ran);
      facts.emplace_back("Never launched", kernel_list(result_, false));
    }
    return facts_html(facts);
  }

  Fields next() const {
    List steps;
    for (const NextStep& step : next_steps(result_))
      steps.insert(steps.begin(), Fields{{"command", step.command}, {"purpose", step.purpose}});
    return steps.empty() ? Fields{} : Fields{{"steps", steps}};
  }

  static Fields row(const CheckResult& check) {
    return {{"id", check.id},
            {"status", grading::name_of(check.status)},
            {"pass", check.status == Status::pass},
            {"fail", check.status == Status::fail},
            {"points", check.max_points > 0 ? warplab::format("{}/{}", check.points, check.max_points) : ""},
            {"message", prose(check.message)},
            {"withheld", check.withheld}};
  }

  Fields failure(const CheckResult& check) {
    Fields fields = {{"id", check.id}, {"summary", prose(check.summary)}};
    if (const std::vector<const grading::Hazard*> hazards = hazards_of(result_, check.id); !hazards.empty()) {
      fields.push_back({"findings", hazard_cards(hazards)});
      return fields;
    }

    List messages;
    if (check.measures.empty() && !check.message.empty()) messages.emplace_back(prose(check.message));
    for (const grading::Measure& measure : check.measures) {
      if (measure.met) continue;
      messages.emplace_back(prose(warplab::format(
          "With {}: {}.",
          measure.limit.on_speed() && result_.bench ? result_.bench->name : case_label(result_, measure.counted_case),
          measure.text)));
    }
    fields.push_back({"messages", messages});

    if (const std::vector<diagnosis::Diagnosis>& found = check.diagnoses; !found.empty()) {
      for (const diagnosis::Diagnosis& next : found)
        flags_.push_back({next.where, std::string(diagnosis::title(next.pattern))});
      const grading::Measure& decides = check.measures.front();
      const cards::Card& card = decides.limit.on_speed() && result_.bench
                                    ? result_.bench->card
                                    : result_.counted.at(decides.counted_case).card;
      fields.push_back({"findings", diagnoses_html(found, card, sources_)});
      return fields;
    }

    flags_.push_back({check.where, check.id});
    fields.push_back({"findings", quote_html(check.where, sources_)});
    if (check.id == course::kBuild) fields.push_back({"compiler_output", unless_blank(result_.compiler_output)});
    if (check.id == course::kCorrect && result_.failed_case)
      fields.push_back({"wrong_result", wrong_result(*result_.failed_case, check.message)});
    return fields;
  }

  static Fields wrong_result(const grading::FailedCase& failed, const std::string& said) {
    List sentences;
    if (!contains(said, failed.name) || failed.on_gpu) sentences.emplace_back(prose(failed_case_sentence(failed)));
    const Html values = values_html(failed.values);
    if (!failed.mismatch) return {{"sentences", sentences}, {"values", values}};
    if (!contains(said, failed.mismatch->explanation)) sentences.emplace_back(prose(failed.mismatch->explanation));
    Table examples{.heads = {"element", "expected", "found"}};
    for (const grading::WrongElement& element : failed.mismatch->examples)
      examples.rows.push_back({{element.place, element.expected, element.actual}});
    return {{"sentences", sentences},
            {"figure", failed.mismatch->elements > 1 ? wrong_figure(*failed.mismatch) : Html{}},
            {"examples", examples.rows.empty() || values_show_mismatch(failed) ? Html{} : examples.html()},
            {"values", values}};
  }

  Html hazard_cards(const std::vector<const grading::Hazard*>& hazards) {
    const names::KernelNames kernels = kernel_names(result_);
    Html cards;
    for (const grading::Hazard* hazard : hazards) {
      const device::Finding& finding = hazard->finding;
      const std::string title = as_title(name_of(finding.kind));
      flags_.push_back({finding.where, title});
      flags_.push_back({finding.other, title});
      cards += hazard_html(title, finding.where, finding.other, kernels.briefly(finding.message),
                           hazard_context(*hazard, kernels), sources_);
    }
    return cards;
  }

  Fields remarks() {
    const Html hazards = hazard_cards(hazards_of(result_, ""));
    List differences;
    for (const grading::Difference& difference : result_.differences)
      differences.emplace_back(prose(difference_sentence(difference)));
    const CheckResult* build = result_.find_check(course::kBuild);
    const std::string_view warnings =
                               build && build->status == Status::fail ? "" : unless_blank(result_.compiler_output),
                           printed = unless_blank(result_.program_output);
    if (hazards.empty() && differences.empty() && warnings.empty() && printed.empty()) return {};
    return {{"hazards", hazards}, {"differences", differences}, {"compiler_warnings", warnings}, {"printed", printed}};
  }

  /// The counted case to show in full: the one that the first unmet limit was worst on.
  size_t telling_case() const {
    for (const CheckResult& check : result_.checks) {
      if (check.status == Status::fail && !check.measures.empty()) return check.measures.front().counted_case;
    }
    return 0;
  }

  /// Last, as the source view shows the flags of all that comes before it.
  void add_source_and_counts(Fields& fields) const {
    if (result_.counted.empty()) return fields.push_back({"source", source_view(sources_, {flags_}, extras_.listing)});
    const grading::CountedCase& counted = result_.counted.at(telling_case());
    const diagnosis::Traffic traffic = diagnosis::traffic_of(record::fold(counted.launches));
    const diagnosis::Flows flows = diagnosis::flows_of(traffic, counted.job_load_bytes, counted.job_write_bytes);
    const List cards = waves();
    const LineFacts lines{flags_, traffic, line_times()};
    fields.push_back({"source", source_view(sources_, lines, extras_.listing)});
    fields.push_back({"timed_case", lines.timed.empty() || !result_.bench ? "" : result_.bench->name});
    fields.push_back({"counts", Fields{{"case", case_label(result_, telling_case())},
                                       {"traffic", traffic_figure(flows)},
                                       {"has_waves", !cards.empty()},
                                       {"waves", cards},
                                       {"counters", counters()}}});
  }

  /// Only the call at the bench size has an estimate. If it was stopped part-way, its lines are scaled as it was.
  std::vector<diagnosis::LineTotal> line_times() const {
    if (!result_.bench || !result_.bench->totals.estimate) return {};
    const double whole_us = result_.bench->totals.estimate->time_us;
    diagnosis::Traffic traffic = diagnosis::traffic_of(record::fold(result_.bench->launches));
    if (!traffic.estimate) return {};
    const double scale = diagnosis::ratio(whole_us, traffic.estimate->time_us);
    for (diagnosis::LineTotal& line : traffic.lines) line.time_us *= scale;
    return std::move(traffic.lines);
  }

  /// For a lab that grades fill: on each card, the launch that takes longest.
  List waves() const {
    const auto on_fill = [](const CheckResult& check) {
      return std::any_of(check.measures.begin(), check.measures.end(),
                         [](const auto& measure) { return measure.limit.counter == "fill"; });
    };
    if (std::none_of(result_.checks.begin(), result_.checks.end(), on_fill)) return {};
    List cards;
    for (const grading::CountedCase& counted : result_.counted) {
      const auto longest = std::max_element(
          counted.launches.begin(), counted.launches.end(),
          [](const auto& a, const auto& b) { return a->report.fill.duration < b->report.fill.duration; });
      if (longest == counted.launches.end()) continue;
      cards.emplace_back(Fields{{"card", cards::label(counted.card)},
                                {"fill", warplab::format("{:.2f}", counted.fill)},
                                {"figure", waves_figure(**longest, counted.card)}});
    }
    return cards;
  }

  Fields speed() const {
    const std::optional<grading::BenchCase>& bench = result_.bench;
    if (!bench || !bench->totals.estimate) return {};
    return {{"case", bench->name},
            {"sentence", bench_sentence(*bench)},
            {"estimate", estimate_html(*bench->totals.estimate)},
            {"roofline", bench->extrapolated ? Html{} : roofline_figure({{result_.lab, bench->totals}})}};
  }

  Html counters() const {
    Table table{.heads = {"counter"}};
    for (size_t i = 0; i < result_.counted.size(); ++i) table.heads.push_back(case_label(result_, i));
    for (const device::Counter counter : device::kCounters) {
      Table::Row& row = table.rows.emplace_back(Table::Row{{device::info(counter).name}});
      for (const grading::CountedCase& counted : result_.counted)
        row.cells.push_back(grouped(counted.totals.counters[counter]));
    }
    return table.html();
  }

  Html record() const {
    return facts_html({{"Lab", result_.lab},
                       {"Seed", std::to_string(result_.seed)},
                       {"Source hash", result_.source_hash},
                       {"Lab hash", result_.lab_hash},
                       {"warplab", result_.warplab_version},
                       {"nvcc", result_.nvcc_version}});
  }

  const grading::Result& result_;
  const PageExtras& extras_;
  const Sources sources_;
  std::vector<Flag> flags_;  // Gathered on the way to the source view.
};

}  // namespace

std::string check_html(const grading::Result& result, const PageExtras& extras) {
  return CheckPage(result, extras).text();
}

}  // namespace warplab::report
