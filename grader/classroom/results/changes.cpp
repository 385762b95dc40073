#include "grader/classroom/results/changes.hpp"

#include <algorithm>
#include <map>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/gradebooks/gradebook.hpp"
#include "grader/classroom/students/directory.hpp"
#include "grader/classroom/tables/sheet.hpp"

namespace warplab::classroom {
namespace {

std::string standing_of(const Entry& entry) {
  if (!entry.mark.score) return std::string(name_of(entry.outcome()));
  return warplab::format("{}/{}", score_text(*entry.mark.score), entry.mark.max_score);
}

void compare_checks(const Verdict& before, const Verdict& after, Change& change) {
  std::map<std::string, std::pair<int, int>> points;
  for (const Verdict::Check& check : before.checks) points[check.id].first = check.points;
  for (const Verdict::Check& check : after.checks) points[check.id].second = check.points;
  for (const auto& [id, moved] : points) {
    if (moved.first == moved.second) continue;
    change.checks.push_back(id);
    change.reasons.push_back(warplab::format("{} {} to {}", id, moved.first, moved.second));
  }
}

/// What the student is told of that kind of adjustment, or nothing.
std::string told_of(const Entry& entry, const std::string& kind) {
  for (const Adjustment& step : entry.mark.adjustments) {
    if (step.kind == kind) return kind == "override" ? step.text + score_text(step.after) : step.text;
  }
  return "";
}

Change change_of(const Entry& before, const Entry& after) {
  Change change{after.student.label, standing_of(before), standing_of(after)};
  if (work_of(before) != work_of(after)) {
    change.reasons.emplace_back(!after.job ? "no file" : before.job ? "a different file" : "a new file");
  }
  if (before.verdict && after.verdict) compare_checks(*before.verdict, *after.verdict, change);
  if (before.mark.max_score != after.mark.max_score) change.reasons.emplace_back("the lab's points");
  for (const std::string kind : {"extension", "late", "override"}) {
    const std::string was = told_of(before, kind), is = told_of(after, kind);
    if (was == is) continue;
    change.reasons.push_back(warplab::format("{} {}", kind == "late" ? "late penalty" : kind,
                                             was.empty()  ? "added"
                                             : is.empty() ? "removed"
                                                          : "changed"));
  }
  return change;
}

}  // namespace

std::vector<Change> changes_between(const ClassResult& before, const ClassResult& after) {
  const Directory directory(students_of(before.entries));
  std::vector<bool> seen(before.entries.size());
  std::vector<Change> changes;
  for (const Entry& entry : after.entries) {
    std::vector<size_t> found = directory.find(entry.student);
    if (found.size() > 1) {
      std::erase_if(found, [&](size_t i) { return before.entries[i].student.label != entry.student.label; });
    }
    const Entry nobody{.mark = {.max_score = entry.mark.max_score}};
    const Entry& earlier = found.empty() ? nobody : before.entries[found[0]];
    if (!found.empty()) seen[found[0]] = true;
    if ((earlier.mark.score || entry.mark.score) && standing_of(earlier) != standing_of(entry)) {
      changes.push_back(change_of(earlier, entry));
    }
  }
  for (size_t i = 0; i < before.entries.size(); ++i) {
    const Entry& entry = before.entries[i];
    if (seen[i] || !entry.mark.score) continue;
    changes.push_back({entry.student.label, standing_of(entry), "missing", {}, {"no longer in the class"}});
  }
  return changes;
}

std::string changes_csv(const std::vector<Change>& changes) {
  std::string csv = csv_line({"student", "before", "after", "max_before", "max_after", "checks", "why"});
  for (const Change& change : changes) {
    // A spreadsheet would take 5/10 for a date.
    const std::vector<std::string> before = split(change.before + '/', '/'), after = split(change.after + '/', '/');
    csv += csv_line({printable_line(change.student), before[0], after[0], before[1], after[1], join(change.checks, " "),
                     join(change.reasons, "; ")});
  }
  return csv;
}

}  // namespace warplab::classroom
