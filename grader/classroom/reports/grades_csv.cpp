#include <map>

#include "common/text.hpp"
#include "grader/classroom/gradebooks/gradebook.hpp"
#include "grader/classroom/reports/class_files.hpp"
#include "grader/classroom/tables/sheet.hpp"

namespace warplab::classroom {
namespace {

std::vector<std::string> grades_row(const Entry& entry, const course::Lab& lab) {
  const Student& student = entry.student;
  const Mark& mark = entry.mark;
  const Verdict verdict = entry.verdict.value_or(Verdict{});
  std::vector<std::string> cells{student.label,
                                 std::string(name_of(entry.outcome())),
                                 mark.score ? score_text(*mark.score) : "",
                                 std::to_string(mark.max_score),
                                 student.name,
                                 student.id,
                                 student.email,
                                 mark.late ? "late" : "",
                                 entry.path,
                                 entry.note(),
                                 join(verdict.failed(), " ")};
  // By id, as a result that was kept may be from before the lab changed.
  std::map<std::string, std::string> points;
  for (const Verdict::Check& check : verdict.checks) points[check.id] = std::to_string(check.points);
  for (const course::Check& check : lab.checks) {
    if (check.points > 0) cells.push_back(points[check.id]);
  }
  std::vector<std::string> adjustments;
  adjustments.reserve(mark.adjustments.size());
  for (const Adjustment& step : mark.adjustments) adjustments.push_back(step.text);
  cells.insert(cells.end(),
               {entry.verdict ? lab.name : "", verdict.backend, verdict.seed, verdict.source_hash, verdict.lab_hash,
                verdict.warplab_version, verdict.nvcc_version, entry.verdict ? std::to_string(verdict.score) : "",
                student.group, mark.handed_in, mark.due, join(adjustments, " ")});
  for (std::string& cell : cells) cell = printable_line(cell);
  return cells;
}

}  // namespace

std::string grades_csv(const ClassResult& result) {
  std::vector<std::string> header{"student", "status", "score", "max_score", "name",  "id",
                                  "email",   "late",   "file",  "note",      "failed"};
  for (const course::Check& check : result.lab.checks) {
    if (check.points > 0) header.push_back(check.id);
  }
  header.insert(header.end(), {"lab", "backend", "seed", "source_hash", "lab_hash", "warplab_version", "nvcc_version",
                               "checked_score", "group", "handed_in", "due", "adjustments"});
  std::string csv = csv_line(header);
  for (const Entry& entry : result.entries) csv += csv_line(grades_row(entry, result.lab));
  return csv;
}

}  // namespace warplab::classroom
