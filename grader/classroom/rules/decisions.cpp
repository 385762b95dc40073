#include "grader/classroom/rules/decisions.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/students/directory.hpp"
#include "grader/classroom/students/names.hpp"
#include "grader/classroom/tables/typed_table.hpp"

namespace warplab::classroom {
namespace {

class DecisionReader {
 public:
  DecisionReader(fs::path folder, const course::Lab& lab, const std::vector<std::string>& labs)
      : folder_(std::move(folder)), lab_(lab), labs_(labs) {}

  Decisions read() {
    for (const TypedRow& row :
         rows_of("extensions.csv", {{{"lab"}}, {{"due"}, false}, {{"days"}, false}, {{"reason"}, false}})) {
      if (row["lab"] == "*" || is_ours(row)) decisions_.extensions.push_back(extension_in(row));
    }
    for (const TypedRow& row : rows_of("overrides.csv", {{{"lab"}}, {{"score"}}, {{"reason"}}})) {
      if (!is_ours(row)) continue;
      decisions_.overrides.push_back({subject_of(row), row.number("score", lab_.max_score()), row.filled("reason")});
    }
    for (const TypedRow& row : rows_of("handed-in.csv", {{{"lab"}}, {{"time"}}})) {
      if (is_ours(row)) decisions_.hand_ins.push_back({subject_of(row), row.moment("time")});
    }
    for (const TypedRow& row : rows_of("matches.csv", {{{"login"}}})) {
      decisions_.identities.push_back({subject_of(row), row.filled("login")});
    }
    return std::move(decisions_);
  }

 private:
  std::vector<TypedRow> rows_of(const std::string& name, std::vector<TypedColumn> columns) {
    columns.insert(columns.begin(), TypedColumn{.titles = {"student"}});
    std::vector<TypedRow> rows;
    std::error_code unreadable;
    // A file that went unread for its capitals or its format would cost someone marks.
    for (const fs::path& file : fs::directory_iterator(folder_.empty() ? "." : folder_, unreadable)) {
      const std::string found = lower_case(file.filename().string());
      const bool saved_otherwise = found == replace_all(name, ".csv", ".xlsx") && !present(folder_ / name);
      if (found != name && !saved_otherwise) continue;
      decisions_.files.push_back(file.filename());
      for (TypedRow& row : read_table(folder_ / file.filename(), columns)) rows.push_back(std::move(row));
    }
    return rows;
  }

  bool is_ours(const TypedRow& row) const {
    const std::string typed = caseless(row.filled("lab"));
    if (typed == lab_.name) return true;
    if (std::find(labs_.begin(), labs_.end(), typed) != labs_.end()) return false;
    const auto is_meant = [&](const std::string& name) { return words_of(name) == words_of(typed); };
    if (std::none_of(labs_.begin(), labs_.end(), is_meant)) {
      row.refuse(warplab::format("there is no lab '{}'.{}", shortened(row["lab"], 80), did_you_mean(typed, labs_)));
    }
    return is_meant(lab_.name);
  }

  static Subject subject_of(const TypedRow& row) { return {row.place, row.filled("student")}; }

  static Extension extension_in(const TypedRow& row) {
    Extension extension{.subject = subject_of(row), .reason = row["reason"]};
    extension.subject.every_lab = row["lab"] == "*";
    if (row["due"].empty() == row["days"].empty()) row.refuse("an extension has either a `due` or a number of `days`.");
    if (!row["days"].empty()) {
      extension.days = row.number("days", 365);
    } else if (caseless(row["due"]) == "none") {
      extension.waived = true;
    } else {
      extension.due = row.moment("due");
    }
    return extension;
  }

  const fs::path folder_;
  const course::Lab& lab_;
  const std::vector<std::string>& labs_;
  Decisions decisions_;
};

}  // namespace

Decisions read_decisions(const fs::path& folder, const course::Lab& lab, const std::vector<std::string>& labs) {
  return DecisionReader(folder, lab, labs).read();
}

void apply_identities(const Decisions& decisions, std::vector<Student>& students) {
  for (Student& student : students) student.known_as.clear();
  const Directory directory(students);
  for (const Identity& identity : decisions.identities) {
    const std::vector<size_t> found = directory.find(typed_student(identity.subject.student));
    if (found.empty()) continue;
    Student& student = students[found[0]];
    if (found.size() > 1) {
      throw Error(
          printable_line(warplab::format("{}: '{}' could be '{}' or '{}'. Write one of those.", identity.subject.place,
                                         identity.subject.student, described(student), described(students[found[1]]))));
    }
    if (!student.known_as.empty() && caseless(student.known_as) != caseless(identity.login)) {
      throw Error(printable_line(warplab::format("{}: an earlier line says that {} is {}.", identity.subject.place,
                                                 described(student), student.known_as)));
    }
    student.known_as = identity.login;
  }
}

}  // namespace warplab::classroom
