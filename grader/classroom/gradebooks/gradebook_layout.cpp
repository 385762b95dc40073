#include "grader/classroom/gradebooks/gradebook_layout.hpp"

#include <algorithm>
#include <charconv>
#include <regex>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/students/names.hpp"

namespace warplab::classroom {
namespace {

constexpr const char* kDigits = "0123456789";

/// "100", "100.00" or "100,00".
std::optional<double> points_in(std::string cell) {
  std::replace(cell.begin(), cell.end(), ',', '.');
  double value = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  if (error != std::errc() || end != cell.data() + cell.size() || !(value >= 0 && value < 1e9)) return std::nullopt;
  return value;
}

void set_maximum(GradebookLayout& layout, const std::string& cell) {
  const size_t mark = cell.find_first_of(".,");
  layout.decimal_mark = mark != std::string::npos ? cell[mark] : layout.sheet.separator() == ';' ? ',' : '.';
  if (cell.empty()) return;
  layout.maximum = points_in(cell);
  // 1,000 is a thousand in one country and one in the next.
  if (!layout.maximum || (mark != std::string::npos && cell.size() - mark == 4)) {
    throw Error(warplab::format("cannot tell how many points \"{}\" is; write the maximum as a plain number", cell));
  }
  if (*layout.maximum == 0) layout.maximum.reset();
}

/// The columns whose caseless header fits `pattern`. Its groups are the title, the maximum, the display and the number.
std::vector<Assignment> assignments_in(const Sheet& sheet, size_t header, const std::regex& pattern) {
  std::vector<Assignment> assignments;
  for (size_t column = 0; column < sheet.columns(header); ++column) {
    const std::string text = caseless(shortened(sheet.cell(header, column), 1000));
    std::smatch parts;
    if (!std::regex_match(text, parts, pattern)) continue;
    assignments.push_back({column, sheet.cell(header, column), std::string(trim(parts.str(1))), parts.str(4),
                           parts.str(2), parts.str(3)});
  }
  return assignments;
}

/// Reads the cells of a row by their columns' titles.
class Titled {
 public:
  Titled(const Sheet& sheet, size_t header, const std::vector<std::string>& titles) : sheet_(sheet) {
    for (const std::string& title : titles) {
      if (const std::optional<size_t> column = sheet.find_column(header, title)) columns_.push_back(*column);
    }
  }

  bool found() const { return !columns_.empty(); }

  /// Those that are filled in, less the # that Brightspace puts before an ID.
  std::vector<std::string> cells(size_t row) const {
    std::vector<std::string> cells;
    for (const size_t column : columns_) {
      const std::string cell = sheet_.cell(row, column);
      if (cell.size() > (cell.starts_with('#') ? 1 : 0)) cells.push_back(plain_id(cell.substr(cell[0] == '#' ? 1 : 0)));
    }
    return cells;
  }

  std::string text(size_t row) const { return join(cells(row), " "); }

 private:
  const Sheet& sheet_;
  std::vector<size_t> columns_;
};

void add_line(GradebookLayout& layout, size_t row, Student student) {
  student.platform = layout.platform;
  if (student.name.empty()) student.name = detail_of(student);
  layout.students.push_back(std::move(student));
  layout.rows.push_back(row);
}

std::optional<GradebookLayout> as_canvas(const Sheet& sheet, size_t header, const ColumnWanted& wanted) {
  static const std::regex pattern(R"((.*)()()\((\d+)\))");
  const Titled id(sheet, header, {"ID"}), name(sheet, header, {"Student", "FirstName", "LastName"});
  if (!id.found() || !name.found()) return std::nullopt;
  const Titled number(sheet, header, {"SIS User ID"}), login(sheet, header, {"SIS Login ID"}),
      aliases(sheet, header, {"SIS Login ID", "SIS User ID", "Integration ID"});
  std::vector<Assignment> assignments = assignments_in(sheet, header, pattern);
  // A column with no number, which the instructor added, becomes a new assignment when Canvas imports it.
  if (const auto own = sheet.find_column(header, wanted.choice); own && !sheet.cell(header, *own).ends_with(')')) {
    assignments = {{.column = *own, .header = wanted.choice}};
  }
  GradebookLayout layout{.sheet = sheet, .platform = Platform::canvas, .header = header};
  layout.grade_column = choose_column(assignments, wanted).column;
  set_maximum(layout, "");
  for (size_t row = header + 1; row < sheet.rows(); ++row) {
    Student student{.name = name.text(row), .id = id.text(row), .aliases = aliases.cells(row)};
    if (student.id.empty()) {
      // The row is "Points Possible", in the instructor's language.
      const std::string cell = caseless(sheet.cell(row, layout.grade_column));
      if (layout.students.empty() && cell.find_first_of(kDigits) == 0) set_maximum(layout, cell);
      continue;
    }
    if (student.id == id.text(header)) continue;
    // In any language the Test Student comes last, with a hash for a login and no student number.
    const std::string hash = login.text(row);
    const bool has_hash = hash.size() == 40 && hash.find_first_not_of("0123456789abcdef") == std::string::npos;
    if (number.text(row).empty() && (is_test_student_name(student.name) || (has_hash && row + 1 == sheet.rows()))) {
      layout.test_ids.push_back(student.id);
    } else {
      add_line(layout, row, std::move(student));
    }
  }
  return layout;
}

/// Brightspace and Blackboard both put a column's maximum in its header.
GradebookLayout with_maximum_in_header(const Sheet& sheet, size_t header, Platform platform, const Assignment& chosen) {
  GradebookLayout layout{.sheet = sheet, .platform = platform, .header = header, .grade_column = chosen.column};
  set_maximum(layout, chosen.maximum);
  const Titled name(sheet, header, {"First Name", "Last Name"}), username(sheet, header, {"Username"}),
      aliases(sheet, header, {"Username", "OrgDefinedId", "Student ID"}), email(sheet, header, {"Email"});
  for (size_t row = header + 1; row < sheet.rows(); ++row) {
    if (aliases.cells(row).empty() || aliases.cells(row) == aliases.cells(header)) continue;
    // Brightspace's downloads go by a number that its gradebooks do not hold.
    add_line(layout, row,
             {.label = platform == Platform::blackboard ? username.text(row) : "",
              .name = name.text(row),
              .id = platform == Platform::blackboard ? username.text(row) : "",
              .email = email.text(row),
              .aliases = aliases.cells(row)});
  }
  return layout;
}

std::optional<GradebookLayout> as_brightspace(const Sheet& sheet, size_t header, const ColumnWanted& wanted) {
  static const std::regex pattern(R"((.*) points grade(?: *<numeric maxpoints: *([\d.,]+)[^>]*>)?()())");
  if (!Titled(sheet, header, {"OrgDefinedId", "Username"}).found()) return std::nullopt;
  const std::vector<Assignment> assignments = assignments_in(sheet, header, pattern);
  if (assignments.empty() && !sheet.find_column(header, "End-of-Line Indicator")) return std::nullopt;
  return with_maximum_in_header(sheet, header, Platform::brightspace, choose_column(assignments, wanted));
}

std::optional<GradebookLayout> as_blackboard(const Sheet& sheet, size_t header, const ColumnWanted& wanted) {
  // A calculated column, such as the total, has "up to" before its points, and so does not fit.
  static const std::regex pattern(
      R"((.*)\[[^:\]]*: *([\d.,]+) *(?:(percentage|letter|text|complete/incomplete)|[^\]]*)\] *\|(\d+))");
  if (!sheet.find_column(header, "Username")) return std::nullopt;
  const std::vector<Assignment> assignments = assignments_in(sheet, header, pattern);
  if (assignments.empty() && !sheet.find_column(header, "Last Access")) return std::nullopt;
  return with_maximum_in_header(sheet, header, Platform::blackboard, choose_column(assignments, wanted));
}

/// The number in "Participant 12", whatever the language calls a participant.
std::string participant_number(const std::string& cell) {
  const size_t start = cell.find_last_not_of(kDigits) + 1;
  return start == 0 ? "" : cell.substr(start);
}

/// Moodle translates its headers, but the grade always comes just before its maximum, which is the same on every line.
size_t moodle_column(const GradebookLayout& layout, const std::string& choice) {
  const Sheet& sheet = layout.sheet;
  if (const auto named = sheet.find_column(layout.header, choice.empty() ? "Grade" : choice)) return *named;
  std::vector<size_t> fitting;
  std::vector<std::string> titles{'"' + sheet.cell(layout.header, 0) + '"'};
  for (size_t column = 1; column < sheet.columns(layout.header); ++column) {
    titles.push_back('"' + sheet.cell(layout.header, column) + '"');
    const auto maximum = points_in(sheet.cell(layout.rows[0], column));
    const auto fits = [&](size_t row) {
      const std::string grade = sheet.cell(row, column - 1);
      return points_in(sheet.cell(row, column)) == maximum &&
             (grade.empty() || (points_in(grade) && points_in(grade) <= maximum));
    };
    if (maximum && std::all_of(layout.rows.begin(), layout.rows.end(), fits)) fitting.push_back(column - 1);
  }
  if (choice.empty() && fitting.size() == 1) return fitting[0];
  throw Error(
      warplab::format("cannot tell which column takes the grade; give --column one of: {}", list_of(titles, 40)));
}

void set_moodle_maximum(GradebookLayout& layout) {
  const auto titled = layout.sheet.find_column(layout.header, "Maximum Grade");
  std::string maximum;
  for (const size_t row : layout.rows) {
    const std::string cell = layout.sheet.cell(row, titled.value_or(layout.grade_column + 1));
    if (titled && !maximum.empty() && !cell.empty() && points_in(cell) != points_in(maximum)) {
      throw Error(warplab::format(R"(the maximum grade is "{}" on one line and "{}" on another)", maximum, cell));
    }
    if (maximum.empty()) maximum = cell;
  }
  set_maximum(layout, titled || points_in(maximum) ? maximum : "");
}

std::optional<GradebookLayout> as_moodle(const Sheet& sheet, size_t header, const ColumnWanted& wanted) {
  const auto identifier = sheet.find_column(header, "Identifier");
  const size_t id = identifier.value_or(0);
  // Moodle's own worksheets have eight columns or more; fewer, under other headers, is some other table.
  if (sheet.columns(header) < (identifier ? 3 : 6) || !participant_number(sheet.cell(header, id)).empty() ||
      (!identifier && (sheet.cell(header, 0).empty() || sheet.cell(header, 1).empty()))) {
    return std::nullopt;
  }
  GradebookLayout layout{.sheet = sheet, .platform = Platform::moodle, .header = header};
  const std::optional<size_t> full_name = sheet.find_column(header, "Full name");
  const size_t name = full_name.value_or(id + 1);
  const Titled aliases(sheet, header, {"Username", "ID number"}), email(sheet, header, {"Email address"}),
      modified(sheet, header, {"Last modified (submission)"});
  for (size_t row = header + 1; row < sheet.rows(); ++row) {
    const std::string cell = sheet.cell(row, id);
    // Blind marking leaves the names out.
    Student student{.name = identifier && !full_name ? cell : sheet.cell(row, name),
                    .id = participant_number(cell),
                    .email = email.text(row),
                    .aliases = aliases.cells(row)};
    if (student.id.empty() && !cell.empty() && layout.students.empty()) return std::nullopt;
    if (student.id.empty()) continue;
    for (size_t column = name + 1; column <= name + 3 && !email.found(); ++column) {
      const std::string text = sheet.cell(row, column);
      if (contains(text, "@") && !contains(text, " ")) student.email = text;
    }
    if (modified.text(row).size() > 1) student.handed_in = moment_in(modified.text(row));
    add_line(layout, row, std::move(student));
  }
  if (layout.students.empty()) return std::nullopt;
  if (sheet.find_column(header, "Scale")) throw Error("the assignment is graded on a scale; warplab gives points");
  layout.grade_column = moodle_column(layout, wanted.choice);
  set_moodle_maximum(layout);
  return layout;
}

}  // namespace

bool is_test_student_name(const std::string& name) {
  const std::string plain = folded(name);
  return plain == "studenttest" || plain == "teststudent";
}

GradebookLayout read_gradebook(const std::string& bytes, const ColumnWanted& wanted) {
  const std::vector<Sheet> sheets = readings_of(bytes);
  for (const auto reader : {as_canvas, as_brightspace, as_blackboard, as_moodle}) {
    for (const Sheet& sheet : sheets) {
      for (size_t header = 0; header < std::min(sheet.rows(), kMostTitleRows); ++header) {
        auto layout = reader(sheet, header, wanted);
        if (!layout) continue;
        if (sheet.unclosed_line() != 0) {
          throw Error(warplab::format("the quotation that opens on line {} never closes", sheet.unclosed_line()));
        }
        return std::move(*layout);
      }
    }
  }
  throw Error(
      "it is neither a Canvas gradebook (with the columns Student and ID), a Moodle offline grading worksheet (with a "
      "column of \"Participant 123\"), nor a Brightspace or Blackboard gradebook (with Username or OrgDefinedId, and "
      "the assignment's header as exported)");
}

}  // namespace warplab::classroom
