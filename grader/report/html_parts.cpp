#include "grader/report/html_parts.hpp"

#include <utility>

#include "common/text.hpp"
#include "grader/report/estimate_facts.hpp"
#include "grader/report/figures.hpp"
#include "grader/report/page.hpp"
#include "grader/report/prism.hpp"
#include "grader/report/source_view.hpp"

namespace warplab::report {
std::string report_page(std::string_view title, const Html& body) {
  return page(title, render("report", {{"body", body}}), "report.css");
}

std::string source_page(std::string_view title, const Html& body) {
  const Html script{std::string(kPrism) + asset("report.js").markup};
  return page(title, render("report", {{"body", body}}), "report.css", script);
}

Html prose(std::string_view message) {
  std::vector<std::string> texts = split(message, '`');
  if (texts.size() % 2 == 0) texts = {std::string(message)};
  List parts;
  for (size_t i = 0; i < texts.size(); ++i) parts.emplace_back(Fields{{"code", i % 2 == 1}, {"text", texts[i]}});
  return render("prose", {{"parts", parts}});
}

Html facts_html(const std::vector<std::pair<std::string, std::string>>& facts) {
  List shown;
  for (const auto& [label, text] : facts) {
    if (!text.empty()) shown.emplace_back(Fields{{"label", label}, {"text", text}});
  }
  return render("facts", {{"facts", shown}});
}

Html quote_html(const device::SourceLine& where, const Sources& sources) {
  if (where.line < 1) return {};
  return render("quote",
                {{"id", line_anchor(where, sources)}, {"place", sources.place(where)}, {"code", sources.quote(where)}});
}

Html diagnoses_html(const std::vector<diagnosis::Diagnosis>& diagnoses, const cards::Card& card,
                    const Sources& sources) {
  List lines, findings;
  const record::LaunchRecord* drawn = nullptr;
  for (size_t i = 0; i < diagnoses.size(); ++i) {
    const diagnosis::Diagnosis& found = diagnoses[i];
    const bool new_launch = found.launch && std::exchange(drawn, found.launch) != found.launch;
    findings.emplace_back(Fields{{"title", diagnosis::title(found.pattern)},
                                 {"message", prose(found.message)},
                                 {"cost", cost_sentence(found)},
                                 {"request_figure", found.site ? request_figure(*found.site) : Html{}},
                                 {"waves_figure", new_launch ? waves_figure(*found.launch, card) : Html{}}});
    if (i + 1 == diagnoses.size() || diagnoses[i + 1].where != found.where)
      lines.emplace_back(
          Fields{{"quote", quote_html(found.where, sources)}, {"findings", std::exchange(findings, {})}});
  }
  return render("diagnoses", {{"lines", lines}});
}

Html hazard_html(std::string_view title, const device::SourceLine& where, const device::SourceLine& other,
                 std::string_view message, std::string_view context, const Sources& sources) {
  return render("hazard", {{"other_quote", other != where ? quote_html(other, sources) : Html{}},
                           {"quote", quote_html(where, sources)},
                           {"title", title},
                           {"message", prose(message)},
                           {"context", prose(context)}});
}

}  // namespace warplab::report
