// term_page: what templates/term.mustache is filled with.

#include <algorithm>
#include <map>
#include <set>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/gradebooks/gradebook.hpp"
#include "grader/classroom/reports/class_files.hpp"
#include "grader/classroom/results/term.hpp"
#include "grader/report/page.hpp"
#include "grader/report/words.hpp"

namespace warplab::classroom {
namespace {

/// A relative address, with a slash at its end, so that the pages can be moved together.
std::string address_of(const fs::path& folder, const fs::path& from) {
  std::string address;
  for (const fs::path& part :
       fs::weakly_canonical(fs::absolute(folder)).lexically_relative(fs::weakly_canonical(fs::absolute(from)))) {
    if (!part.empty())
      address += (part == ".." || part == "." ? part.string() : report::percent_encoded(part.string())) + '/';
  }
  return address;
}

report::Fields about_lab(const GradedLab& lab, const std::string& address) {
  const ClassResult& result = lab.result;
  double sum = 0;
  size_t late = 0;
  for (const Entry& entry : result.entries) {
    sum += entry.mark.score.value_or(0);
    late += entry.mark.late ? 1 : 0;
  }
  const size_t graded = result.count(Status::graded);
  return {{"name", result.lab.name},
          {"link", report::render("student", {{"name", result.lab.name}, {"page", address + "class"}})},
          {"points", result.lab.max_score()},
          {"mean", report::per(sum, static_cast<double>(graded))},
          {"graded", graded},
          {"late", late},
          {"missing", result.count(Status::missing)},
          {"errors", result.count(Status::error)}};
}

report::Fields score_cell(const Entry* entry, const std::string& address) {
  if (entry == nullptr || !entry->mark.score) {
    const Status status = entry == nullptr ? Status::missing : entry->outcome();
    return {{"score", name_of(status)}, {"tone", status == Status::error ? "bad" : "faint"}};
  }
  std::vector<std::string> steps;
  for (const Adjustment& step : entry->mark.adjustments) {
    if (step.before != step.after) steps.push_back(step.text);
  }
  const report::Fields link{{"name", score_text(*entry->mark.score)},
                            {"page", address + "feedback/" + report::percent_encoded(entry->feedback)}};
  return {{"score", report::render("student", link)}, {"adjusted", join(steps, " ")}};
}

/// Something that students met, and in which labs.
struct Met {
  std::string what;
  std::set<size_t> rows, labs;
  size_t out_of = 0;
};

report::List ranking(const std::map<std::string, Met>& all, const Term& term) {
  std::vector<Met> ranked;
  ranked.reserve(all.size());
  for (const auto& entry : all) ranked.push_back(entry.second);
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const Met& a, const Met& b) { return a.rows.size() > b.rows.size(); });
  report::List rows;
  for (size_t i = 0; i < std::min(ranked.size(), kLongestRanking); ++i) {
    std::vector<std::string> labs;
    for (const size_t lab : ranked[i].labs) labs.push_back(term.labs[lab].result.lab.name);
    rows.emplace_back(report::Fields{{"what", ranked[i].what},
                                     {"where", join(labs, ", ")},
                                     {"share", share_cells(ranked[i].rows.size(), ranked[i].out_of)}});
  }
  return rows;
}

report::Fields what_students_met(const Term& term) {
  std::map<std::string, Met> failures, mistakes;
  for (size_t lab = 0; lab < term.labs.size(); ++lab) {
    const std::vector<Entry>& entries = term.labs[lab].result.entries;
    const size_t checked =
        std::count_if(entries.begin(), entries.end(), [](const Entry& e) { return e.verdict.has_value(); });
    for (size_t row = 0; row < term.rows.size(); ++row) {
      const Entry* entry = term.rows[row].entries[lab];
      if (entry == nullptr || !entry->verdict) continue;
      const auto count = [&](Met& met, const std::string& what, size_t out_of) {
        met.what = what;
        met.out_of = out_of;
        met.rows.insert(row);
        met.labs.insert(lab);
      };
      for (const Verdict::Check& check : entry->verdict->checks) {
        if (check.status == "fail") count(failures[warplab::format("{} {}", lab, check.id)], check.id, checked);
        for (const std::string& title : mistakes_in(check)) count(mistakes[title], title, term.rows.size());
      }
    }
  }
  return {{"any_failures", !failures.empty()},
          {"failures", ranking(failures, term)},
          {"mistakes", ranking(mistakes, term)}};
}

}  // namespace

std::string term_page(const Term& term, const fs::path& out) {
  std::vector<std::string> addresses;
  report::List labs, students, doubts;
  for (const GradedLab& lab : term.labs) {
    labs.emplace_back(about_lab(lab, addresses.emplace_back(address_of(lab.folder, out))));
  }
  for (const Term::Row& row : term.rows) {
    report::List cells;
    cells.reserve(term.labs.size());
    for (size_t lab = 0; lab < term.labs.size(); ++lab)
      cells.emplace_back(score_cell(row.entries[lab], addresses[lab]));
    students.emplace_back(report::Fields{{"student", row.student.label},
                                         {"cells", cells},
                                         {"total", score_text(row.total())},
                                         {"percent", report::percent(row.total() / std::max(term.max_total(), 1))}});
  }
  for (const std::string& doubt : term.doubts) doubts.emplace_back(report::Fields{{"text", doubt}});
  report::Fields fields = what_students_met(term);
  fields.insert(fields.end(), {{"size", counted(term.rows.size(), "student")},
                               {"lab_count", counted(term.labs.size(), "lab")},
                               {"max_total", term.max_total()},
                               {"any_doubts", !doubts.empty()},
                               {"doubts", doubts},
                               {"labs", labs},
                               {"students", students}});
  return report::page("Term results", report::render("term", fields), "class.css");
}

}  // namespace warplab::classroom
