// class_page: what templates/class.mustache is filled with.

#include <algorithm>
#include <map>
#include <set>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/gradebooks/gradebook.hpp"
#include "grader/classroom/reports/class_files.hpp"
#include "grader/report/page.hpp"
#include "grader/report/words.hpp"

namespace warplab::classroom {
namespace {

using report::Fields;
using report::List;

/// An entry that has a verdict.
struct Checked {
  const Entry* entry;
  const Verdict* verdict;
};

report::Html link_to(const Entry& entry) {
  return report::render(
      "student", {{"name", entry.student.label},
                  {"page", entry.feedback.empty() ? "" : "feedback/" + report::percent_encoded(entry.feedback)}});
}

List without_a_score(const ClassResult& result) {
  List rows;
  for (const Status status : {Status::error, Status::missing}) {
    for (const Entry& entry : result.entries) {
      if (entry.outcome() != status) continue;
      rows.emplace_back(Fields{{"student", link_to(entry)},
                               {"tone", status == Status::error ? "bad" : "warning"},
                               {"status", name_of(status)},
                               {"why", entry.note()}});
    }
  }
  return rows;
}

Fields spread_of_scores(const ClassResult& result) {
  std::vector<double> all;
  std::map<double, size_t, std::greater<>> counts;
  double sum = 0;
  for (const Entry& entry : result.entries) {
    if (!entry.mark.score) continue;
    sum += all.emplace_back(*entry.mark.score);
    ++counts[all.back()];
  }
  if (all.empty()) return {};
  std::sort(all.begin(), all.end());
  List rows;
  rows.reserve(counts.size());
  for (const auto& [score, count] : counts) {
    rows.emplace_back(Fields{{"score", score_text(score)}, {"share", share_cells(count, all.size())}});
  }
  return {{"median", score_text((all[all.size() / 2] + all[(all.size() - 1) / 2]) / 2)},
          {"mean", warplab::format("{:.1f}", sum / static_cast<double>(all.size()))},
          {"max_score", result.lab.max_score()},
          {"rows", rows}};
}

/// A check can pass and earn nothing: a kernel with no shared memory has no bank conflicts.
List pass_rates(const course::Lab& lab, const std::vector<Checked>& checked) {
  std::map<std::string, size_t> passed, earned;
  for (const Checked& one : checked) {
    for (const Verdict::Check& check : one.verdict->checks) {
      passed[check.id] += check.status == "pass" ? 1 : 0;
      earned[check.id] += check.earned() ? 1 : 0;
    }
  }
  List rows;
  for (const course::Check& check : lab.checks) {
    rows.emplace_back(Fields{{"check", check.id},
                             {"points", check.points},
                             {"share", share_cells(passed[check.id], checked.size())},
                             {"earned", check.points > 0 ? std::to_string(earned[check.id]) : ""}});
  }
  return rows;
}

List commonest_diagnoses(const std::vector<Checked>& checked) {
  struct Tally {
    const Verdict::Check* check;
    const Entry* example;
    std::string title;
    size_t students = 0;
  };
  std::map<std::pair<std::string, std::string>, Tally> tallies;
  for (const Checked& one : checked) {
    for (const Verdict::Check& check : one.verdict->checks) {
      for (const std::string& title : mistakes_in(check)) {
        ++tallies.try_emplace({check.id, title}, Tally{&check, one.entry, title}).first->second.students;
      }
    }
  }
  std::vector<Tally> ranked;
  ranked.reserve(tallies.size());
  for (const auto& entry : tallies) ranked.push_back(entry.second);
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const Tally& a, const Tally& b) { return a.students > b.students; });
  List rows;
  rows.reserve(kLongestRanking);
  for (size_t i = 0; i < std::min(ranked.size(), kLongestRanking); ++i) {
    rows.emplace_back(Fields{{"count", ranked[i].students},
                             {"check", ranked[i].check->id},
                             {"diagnosis", ranked[i].title},
                             {"student", link_to(*ranked[i].example)},
                             {"message", shortened(ranked[i].check->message, 200)}});
  }
  return rows;
}

List same_ptx(const std::vector<Checked>& checked) {
  std::map<std::string, std::vector<Checked>> by_hash;
  std::set<std::string> groups;
  for (const Checked& one : checked) {
    // A group's members are meant to be alike, so its first stands for it.
    const std::string& group = one.entry->student.group;
    if (one.verdict->ptx_hash.empty() || (!group.empty() && !groups.insert(group + one.verdict->ptx_hash).second))
      continue;
    by_hash[one.verdict->ptx_hash].push_back(one);
  }
  std::vector<std::vector<Checked>> sets;
  for (const auto& entry : by_hash) {
    if (entry.second.size() > 1) sets.push_back(entry.second);
  }
  std::stable_sort(sets.begin(), sets.end(), [](const auto& a, const auto& b) { return a.size() < b.size(); });
  List rows;
  for (const std::vector<Checked>& alike : sets) {
    List who;
    std::set<std::string> texts, scores;
    for (const Checked& one : alike) {
      who.emplace_back(
          Fields{{"later", !who.empty()}, {"student", link_to(*one.entry)}, {"group", one.entry->student.group}});
      texts.insert(one.verdict->source_hash);
      scores.insert(std::to_string(one.verdict->score));
    }
    rows.emplace_back(Fields{{"count", alike.size()},
                             {"texts", texts.size()},
                             {"score", join({scores.begin(), scores.end()}, ", ")},
                             {"who", who}});
  }
  return rows;
}

List every_student(const ClassResult& result) {
  List rows;
  for (const Entry& entry : result.entries) {
    std::vector<std::string> notes;
    if (!entry.student.group.empty()) notes.push_back("with " + entry.student.group);
    if (entry.mark.late && entry.mark.adjustments.empty()) notes.emplace_back("late");
    if (!entry.note().empty()) notes.push_back(entry.note());
    List failed, steps;
    for (const std::string& id : entry.verdict.value_or(Verdict{}).failed()) {
      failed.emplace_back(Fields{{"later", !failed.empty()}, {"check", id}});
    }
    for (const Adjustment& step : entry.mark.adjustments) steps.emplace_back(Fields{{"text", step.text}});
    const bool moved = entry.verdict && entry.mark.score != entry.verdict->score;
    rows.emplace_back(
        Fields{{"student", link_to(entry)},
               {"score", entry.mark.score ? score_text(*entry.mark.score) : std::string(name_of(entry.outcome()))},
               {"before", moved ? std::to_string(entry.verdict->score) : ""},
               {"failed", failed},
               {"notes", join(notes, "; ")},
               {"steps", steps}});
  }
  return rows;
}

Fields about_the_checks(const course::Lab& lab, const std::vector<Checked>& checked) {
  if (checked.empty()) return {};
  // A file with a hazard never reaches the GPU, so one result does not speak for the class.
  const bool on_gpu =
      std::any_of(checked.begin(), checked.end(), [](const Checked& one) { return one.verdict->backend == "gpu"; });
  const List diagnoses = commonest_diagnoses(checked), alike = same_ptx(checked);
  return {{"pass_rates", pass_rates(lab, checked)},
          {"any_diagnoses", !diagnoses.empty()},
          {"diagnoses", diagnoses},
          {"any_alike", !alike.empty()},
          {"alike", alike},
          {"warplab", checked[0].verdict->warplab_version},
          {"nvcc", checked[0].verdict->nvcc_version},
          {"backend", on_gpu ? "gpu" : "emulator"}};
}

}  // namespace

std::set<std::string> mistakes_in(const Verdict::Check& check) {
  if (check.status != "fail") return {};
  if (check.diagnoses.empty()) return {check.id == course::kBuild ? "Does not build" : "Other"};
  return {check.diagnoses.begin(), check.diagnoses.end()};
}

report::Html share_cells(size_t part, size_t whole) {
  const double share = static_cast<double>(part) / static_cast<double>(whole);
  return report::render("share", {{"count", part}, {"percent", report::percent(share)}, {"bar", report::bar(share)}});
}

std::string class_page(const ClassResult& result) {
  std::vector<Checked> checked;
  for (const Entry& entry : result.entries) {
    if (entry.verdict) checked.push_back({&entry, &*entry.verdict});
  }
  const std::string title = result.lab.name + ": class results";
  const List unscored = without_a_score(result);
  const Fields fields{{"title", title},
                      {"size", counted(result.entries.size(), "student")},
                      {"graded", result.count(Status::graded)},
                      {"missing", result.count(Status::missing)},
                      {"errors", counted(result.count(Status::error), "error")},
                      {"any_unscored", !unscored.empty()},
                      {"unscored", unscored},
                      {"unclaimed", list_of(result.unclaimed, 100)},
                      {"scores", spread_of_scores(result)},
                      {"checks", about_the_checks(result.lab, checked)},
                      {"students", every_student(result)}};
  return report::page(title, report::render("class", fields), "class.css");
}

}  // namespace warplab::classroom
