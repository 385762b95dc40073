#include "grader/report/html_parts.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/diagnosis/traffic.hpp"
#include "grader/report/estimate_facts.hpp"
#include "grader/report/figures.hpp"
#include "grader/report/page.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

std::string anchor(const device::SourceLine& where, const Sources& sources) {
  const Sources::File* file =
      where.file.empty() && !sources.files().empty() ? sources.files().data() : sources.find(where.file);
  if (!file || where.line < 1 || static_cast<size_t>(where.line) > file->lines.size()) return "";
  return warplab::format("line-{}-{}", file - sources.files().data(), where.line);
}

struct Annotation {
  std::vector<const device::Site*> sites;
  std::set<std::string> flags;
};

Fields counts_of(const device::Site& site, double dearest) {
  return {{"wasteful", wasteful(site)},
          {"space", name_of(site.space)},
          {"access", access_name(site)},
          {"requests", grouped(site.requests)},
          {"cost", grouped(diagnosis::cost(site))},
          {"per_request", per(diagnosis::cost(site), site.requests)},
          {"ideal", per(site.ideal, site.requests)},
          {"bar", bar(diagnosis::ratio(diagnosis::cost(site), dearest))}};
}

/// Where a trailing comment starts. It is set back, so that the code stands out.
size_t comment_start(std::string_view code) {
  const size_t slashes = std::min(code.find("//"), code.size());
  return std::count(code.begin(), code.begin() + slashes, '"') % 2 == 1 ? code.size() : slashes;
}

Fields source_row(const std::string& id, int number, std::string_view code, const Annotation& notes, double dearest,
                  size_t& figures_left) {
  List counts;
  Html figures;
  for (const device::Site* site : notes.sites) {
    counts.emplace_back(counts_of(*site, dearest));
    if (figures_left > 0) figures += request_figure(*site), --figures_left;
  }
  const Html cells = render("source_line", {{"number", number},
                                            {"code", code.substr(0, comment_start(code))},
                                            {"comment", code.substr(comment_start(code))},
                                            {"flags", List(notes.flags.begin(), notes.flags.end())},
                                            {"has_counts", !counts.empty()},
                                            {"counts", counts}});
  return {{"id", id}, {"cells", cells}, {"figures", figures}};
}

}  // namespace

std::string report_page(std::string_view title, const Html& body) {
  return page(title, render("report", {{"body", body}}), "report.css");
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
                {{"id", anchor(where, sources)}, {"place", sources.place(where)}, {"code", sources.quote(where)}});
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

Html source_view(const Sources& sources, const std::vector<device::Site>& sites, const std::vector<Flag>& flags) {
  constexpr size_t kWholeFile = 400;
  constexpr int kContext = 12;
  size_t figures_left = 300;  // Each is some 10 kB.
  std::map<std::string, Annotation> notes;
  double dearest = 0;
  for (const device::Site& site : sites) {
    notes[anchor(site.where, sources)].sites.push_back(&site);
    dearest = std::max<double>(dearest, diagnosis::cost(site));
  }
  for (const Flag& flag : flags) {
    Annotation& note = notes[anchor(flag.where, sources)];
    if (!flag.text.empty()) note.flags.insert(flag.text);
  }

  List files;
  for (const Sources::File& file : sources.files()) {
    const int length = static_cast<int>(file.lines.size());
    std::vector<bool> shown(length + 1, file.lines.size() <= kWholeFile && &file == sources.files().data());
    for (int number = 1; number <= length; ++number) {
      if (!notes.contains(anchor({file.name, number}, sources))) continue;
      std::fill(shown.begin() + std::max(1, number - kContext), shown.begin() + std::min(length, number + kContext) + 1,
                true);
    }
    List rows;
    for (int number = 1; number <= length; ++number) {
      const std::string id = anchor({file.name, number}, sources);
      const auto note = notes.find(id);
      if (shown[number]) {
        rows.emplace_back(source_row(id, number, file.lines[number - 1],
                                     note == notes.end() ? Annotation{} : note->second, dearest, figures_left));
      } else if (number == 1 || shown[number - 1]) {
        rows.emplace_back(Fields{{"gap", true}});
      }
    }
    if (std::find(shown.begin(), shown.end(), true) != shown.end())
      files.emplace_back(Fields{{"label", file.label}, {"rows", std::move(rows)}});
  }
  return render("source", {{"counted", !sites.empty()}, {"files", std::move(files)}});
}

}  // namespace warplab::report
