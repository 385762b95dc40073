#include "grader/classroom/results/term.hpp"

#include <algorithm>
#include <map>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/gradebooks/gradebook.hpp"
#include "grader/classroom/students/directory.hpp"
#include "grader/classroom/tables/sheet.hpp"

namespace warplab::classroom {
namespace {

/// What is true of a student all term.
Student lasting(Student student) {
  // Moodle numbers the participants afresh for each assignment.
  if (student.platform == Platform::moodle) student.id.clear();
  student.label.clear();
  return student;
}

void learn_more(Student& known, const Student& more) {
  if (known.listed_name.empty()) known.listed_name = more.listed_name;
  if (known.email.empty()) known.email = more.email;
  if (known.aliases.empty()) known.aliases = more.aliases;
  if (known.id.empty()) known.id = more.id;
}

void join_lab(Term& term, size_t lab, Directory& directory) {
  const ClassResult& result = term.labs[lab].result;
  std::vector<std::vector<size_t>> found;
  std::map<size_t, size_t> claims;
  for (const Entry& entry : result.entries) {
    found.push_back(directory.find(lasting(entry.student)));
    if (found.back().size() == 1) ++claims[found.back()[0]];
  }
  for (size_t i = 0; i < found.size(); ++i) {
    const Entry& entry = result.entries[i];
    const Student student = lasting(entry.student);
    const bool certain = found[i].size() == 1 && claims[found[i][0]] == 1;
    if (!certain && !found[i].empty()) {
      std::vector<std::string> others;
      for (const size_t row : found[i]) others.push_back(described(term.rows[row].student));
      term.doubts.push_back(
          warplab::format("{} in {} could be {}", entry.student.label, result.lab.name, listed(others, "or")));
    }
    if (!certain) term.rows.push_back({student, std::vector<const Entry*>(term.labs.size())});
    const size_t row = certain ? found[i][0] : term.rows.size() - 1;
    term.rows[row].entries[lab] = &entry;
    learn_more(term.rows[row].student, student);
    directory.add(row, student);
  }
}

}  // namespace

double Term::Row::total() const {
  double sum = 0;
  for (const Entry* entry : entries) sum += entry == nullptr ? 0 : entry->mark.score.value_or(0);
  return sum;
}

int Term::max_total() const {
  int sum = 0;
  for (const GradedLab& lab : labs) sum += lab.result.lab.max_score();
  return sum;
}

Term join_labs(const std::vector<GradedLab>& labs) {
  Term term{.labs = labs};
  Directory directory;
  for (size_t lab = 0; lab < labs.size(); ++lab) join_lab(term, lab, directory);
  std::vector<Student*> students;
  students.reserve(term.rows.size());
  for (Term::Row& row : term.rows) {
    row.student.label = row.student.listed_name;
    students.push_back(&row.student);
  }
  assign_labels(students);
  std::sort(term.rows.begin(), term.rows.end(),
            [](const Term::Row& a, const Term::Row& b) { return by_label(a.student, b.student); });
  return term;
}

std::string term_csv(const Term& term) {
  std::vector<std::string> header{"student", "id", "login", "email"};
  for (const GradedLab& lab : term.labs) header.push_back(lab.result.lab.name);
  header.insert(header.end(), {"total", "max_total", "note"});
  std::string csv = csv_line(header);
  for (const Term::Row& row : term.rows) {
    const Student& student = row.student;
    std::vector<std::string> cells{student.label, student.id, student.aliases.empty() ? "" : student.aliases[0],
                                   student.email};
    std::vector<std::string> notes;
    for (size_t lab = 0; lab < term.labs.size(); ++lab) {
      const Entry* entry = row.entries[lab];
      const std::string& name = term.labs[lab].result.lab.name;
      const Mark mark = entry == nullptr ? Mark{} : entry->mark;
      cells.push_back(mark.score ? score_text(*mark.score) : "");
      if (!mark.score) {
        notes.push_back(
            warplab::format("{}: {}", name, name_of(entry == nullptr ? Status::missing : entry->outcome())));
      }
      for (const Adjustment& step : mark.adjustments) notes.push_back(warplab::format("{}: {}", name, step.kind));
    }
    cells.insert(cells.end(), {score_text(row.total()), std::to_string(term.max_total()), join(notes, "; ")});
    for (std::string& cell : cells) cell = printable_line(cell);
    csv += csv_line(cells);
  }
  return csv;
}

}  // namespace warplab::classroom
