#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "common/text.hpp"
#include "grader/classroom/downloads/archive.hpp"
#include "grader/classroom/gradebooks/gradebook.hpp"
#include "grader/classroom/reports/class_files.hpp"
#include "grader/classroom/students/names.hpp"
#include "grader/report/page.hpp"

namespace warplab::classroom {
namespace {

std::string feedback_json(const Entry& entry, const course::Lab& lab) {
  using Json = nlohmann::ordered_json;
  std::string checked = entry.verdict && entry.job ? read_file(entry.job->json()) : "";
  if (entry.mark.adjustments.empty()) return checked;
  Json result = checked.empty()
                    ? Json{{"format", 1}, {"lab", lab.name}, {"score", nullptr}, {"max_score", entry.mark.max_score}}
                    : Json::parse(checked);
  result["final_score"] = entry.mark.score.value_or(0);
  for (const Adjustment& step : entry.mark.adjustments) {
    result["adjustments"].push_back({{"kind", step.kind},
                                     {"message", step.text},
                                     {"before", step.before ? Json(*step.before) : Json()},
                                     {"after", step.after}});
  }
  return result.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string feedback_page(const Entry& entry, const course::Lab& lab) {
  std::string checked = entry.verdict && entry.job ? read_file(entry.job->html()) : "";
  if (entry.mark.adjustments.empty()) return checked;
  report::List steps;
  for (const Adjustment& step : entry.mark.adjustments) {
    steps.emplace_back(report::Fields{{"text", step.text},
                                      {"before", step.before ? score_text(*step.before) : "–"},
                                      {"after", score_text(step.after)}});
  }
  const report::Html card = report::render("adjustments", {{"lab", lab.title},
                                                           {"score", score_text(entry.mark.score.value_or(0))},
                                                           {"max_score", entry.mark.max_score},
                                                           {"checked", !checked.empty()},
                                                           {"steps", steps}});
  // The report is another run's, perhaps another release's, so the card goes into it as it stands.
  constexpr std::string_view kMain = "<main>";
  const size_t top = checked.find(kMain);
  if (top == std::string::npos) return report::page(lab.title, card, "class.css");
  return checked.insert(top + kMain.size(), card.markup);
}

/// A group has one name to send a page back under, so that page has only the adjustments that all its members share.
std::vector<Packed> pages_to_return(const ClassResult& result, const fs::path& folder) {
  std::map<std::string, std::vector<const Entry*>> by_prefix;
  for (const Entry& entry : result.entries) {
    if (!entry.student.return_prefix.empty()) by_prefix[entry.student.return_prefix].push_back(&entry);
  }
  std::vector<Packed> pages;
  for (const auto& [prefix, readers] : by_prefix) {
    const Entry& first = *readers.front();
    bool alike = true;
    for (const Entry* reader : readers) alike &= reader->mark.adjustments == first.mark.adjustments;
    const std::string name = prefix + result.lab.name + "-feedback.html";
    if (alike && first.mark.score) pages.push_back({name, folder / (first.feedback + ".html")});
    if (!alike && first.verdict && first.job) pages.push_back({name, first.job->html()});
  }
  return pages;
}

}  // namespace

void name_feedback(ClassResult& result) {
  std::set<std::string> taken;
  for (Entry& entry : result.entries)
    entry.feedback = entry.mark.score ? fresh_file_name(entry.student.label, taken) : "";
}

bool write_feedback(const ClassResult& result, const fs::path& out) {
  const fs::path folder = out / "feedback", record = out / "work" / "feedback-written";
  std::set<std::string> stale;
  for (const std::string& name : split_lines(read_file_if_present(record).value_or(""))) stale.insert(name);
  std::vector<std::string> written;
  for (const Entry& entry : result.entries) {
    if (entry.feedback.empty()) continue;
    stale.erase(entry.feedback);
    written.push_back(entry.feedback);
  }
  for (const std::string& name : stale) {
    for (const char* extension : {".json", ".html"}) fs::remove(folder / (file_name(name) + extension));
  }
  write_file(record, join(written, "\n"));

  for (const Entry& entry : result.entries) {
    if (entry.feedback.empty()) continue;
    write_file(folder / (entry.feedback + ".json"), feedback_json(entry, result.lab));
    write_file(folder / (entry.feedback + ".html"), feedback_page(entry, result.lab));
  }
  const std::vector<Packed> returned = pages_to_return(result, folder);
  if (!returned.empty()) pack(out / "feedback.zip", returned);
  return !returned.empty();
}

}  // namespace warplab::classroom
