#include "grader/classroom/class_files.hpp"

#include <set>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/archive.hpp"
#include "grader/classroom/sheet.hpp"

namespace warplab::classroom {
namespace {

/// A name that any file system takes, and that differs from those `taken` even where case does not count.
std::string fresh_file_name(const std::string& label, std::set<std::string>& taken) {
  std::string base = shortened(printable_line(label), 150);
  for (char& c : base) {
    if (contains("/\\:*?\"<>|", {&c, 1})) c = '_';
  }
  if (base.empty() || base[0] == '.' || base[0] == '-') base.insert(0, "_");
  std::string name = base;
  for (int n = 2; !taken.insert(lower_case(name)).second; ++n) name = warplab::format("{} ({})", base, n);
  return name;
}

}  // namespace

bool write_feedback(ClassResult& result, const fs::path& out) {
  const fs::path folder = out / "feedback", record = out / "work" / "feedback-written";
  std::set<std::string> taken, stale;
  for (const std::string& name : split_lines(read_file_if_present(record).value_or(""))) stale.insert(name);
  std::vector<std::string> written;
  for (Entry& entry : result.entries) {
    if (!entry.verdict) continue;
    entry.feedback = fresh_file_name(entry.student.label, taken);
    stale.erase(entry.feedback);
    written.push_back(entry.feedback);
  }
  for (const std::string& name : stale) {
    for (const char* extension : {".json", ".html"}) fs::remove(folder / (file_name(name) + extension));
  }
  write_file(record, join(written, "\n"));

  std::vector<Packed> returned;
  for (const Entry& entry : result.entries) {
    if (!entry.verdict || !entry.job) continue;
    write_file(folder / (entry.feedback + ".json"), read_file(entry.job->json()));
    write_file(folder / (entry.feedback + ".html"), read_file(entry.job->html()));
    if (entry.student.return_prefix.empty()) continue;
    returned.push_back({entry.student.return_prefix + result.lab.name + "-feedback.html", entry.job->html()});
  }
  if (!returned.empty()) pack(out / "feedback.zip", returned);
  return !returned.empty();
}

std::string grades_csv(const ClassResult& result) {
  std::vector<std::string> header{"student", "status", "score", "max_score", "name",
                                  "id",      "email",  "late",  "file",      "note"};
  header.emplace_back("failed");
  for (const course::Check& check : result.lab.checks) {
    if (check.points > 0) header.push_back(check.id);
  }
  header.insert(header.end(), {"lab", "backend", "seed", "source_hash", "lab_hash", "warplab_version", "nvcc_version"});
  std::string csv = csv_line(header);
  for (const Entry& entry : result.entries) {
    const Student& student = entry.student;
    std::vector<std::string> cells{student.label,
                                   std::string(name_of(entry.status)),
                                   entry.verdict ? std::to_string(entry.verdict->score) : "",
                                   std::to_string(result.lab.max_score()),
                                   student.name,
                                   student.id,
                                   student.email,
                                   student.late ? "late" : "",
                                   entry.path,
                                   join(student.notes, "; ")};
    if (const auto& verdict = entry.verdict) {
      cells.push_back(join(verdict->failed(), " "));
      for (const Verdict::Check& check : verdict->checks) {
        if (check.max_points > 0) cells.push_back(std::to_string(check.points));
      }
      cells.insert(cells.end(), {result.lab.name, verdict->backend, verdict->seed, verdict->source_hash,
                                 verdict->lab_hash, verdict->warplab_version, verdict->nvcc_version});
    }
    cells.resize(header.size());
    for (std::string& cell : cells) cell = printable_line(cell);
    csv += csv_line(cells);
  }
  return csv;
}

}  // namespace warplab::classroom
