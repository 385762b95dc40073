#include "grader/classroom/gradebook_layout.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::classroom {
namespace {

constexpr const char* kDigits = "0123456789";

bool all_digits(std::string_view text) { return !text.empty() && text.find_first_not_of(kDigits) == text.npos; }

/// Only the letters and digits, in lower case, so that "Lab 2: Offset copy" mentions "offset-copy".
std::string folded(std::string_view text) {
  std::string result = lower_case(text);
  std::erase_if(result, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  return result;
}

/// Undoes what a spreadsheet does to a whole number: '1234, ="1234", 1,234 and 1234.00. Anything else is kept.
std::string plain_id(const std::string& cell) {
  std::string id = cell;
  std::erase_if(id, [](char c) { return c == '\'' || c == '=' || c == '"' || c == ' '; });
  for (const std::string_view ending : {".0", ",0", ".00", ",00"}) {
    if (id.ends_with(ending)) id.resize(id.size() - ending.size());
  }
  for (size_t group = 4; id.size() > group && (id[id.size() - group] == ',' || id[id.size() - group] == '.');) {
    id.erase(id.size() - group, 1);
    group += 3;
  }
  return all_digits(id) ? id : cell;
}

/// "100", "100.00" or "100,00".
std::optional<double> points_in(std::string cell) {
  std::replace(cell.begin(), cell.end(), ',', '.');
  double value = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  if (error != std::errc() || end != cell.data() + cell.size() || !(value >= 0 && value < 1e9)) return std::nullopt;
  return value;
}

std::optional<size_t> find_column(const Sheet& sheet, size_t header, std::string_view title) {
  for (size_t column = 0; column < sheet.columns(header); ++column) {
    if (folded(sheet.cell(header, column)) == folded(title)) return column;
  }
  return std::nullopt;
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

/// The number in Canvas's "Title (123)", or nothing.
std::string assignment_number(const std::string& title) {
  const size_t open = title.rfind('(');
  if (open == std::string::npos || !title.ends_with(')')) return "";
  const std::string number = title.substr(open + 1, title.size() - open - 2);
  return all_digits(number) ? number : "";
}

size_t canvas_column(const Sheet& sheet, size_t header, const std::string& choice, const std::string& lab) {
  std::vector<size_t> all, fitting;
  std::vector<std::string> titles;
  for (size_t column = 0; column < sheet.columns(header); ++column) {
    const std::string title = sheet.cell(header, column);
    const std::string number = assignment_number(title);
    const bool whole_title = !choice.empty() && folded(title) == folded(choice);
    if (number.empty() && !whole_title) continue;
    all.push_back(column);
    titles.push_back('"' + title + '"');
    const std::string words = folded(title.substr(0, title.rfind('(')));
    if (choice.empty() ? words.find(folded(lab)) != std::string::npos
                       : whole_title || number == choice || words == folded(choice)) {
      fitting.push_back(column);
    }
  }
  if (fitting.size() == 1) return fitting[0];
  if (choice.empty() && all.size() == 1) return all[0];
  if (all.empty()) throw Error("it has no assignment column; create the assignment in Canvas and export it again");
  throw Error(warplab::format("cannot tell which column is {}; give --column one of: {}",
                              choice.empty() ? "for " + lab : '"' + choice + '"', list_of(titles, 40)));
}

std::optional<GradebookLayout> as_canvas(const Sheet& sheet, size_t header, const std::string& choice,
                                         const std::string& lab) {
  const auto id = find_column(sheet, header, "ID");
  auto name = find_column(sheet, header, "Student");
  if (!name) name = find_column(sheet, header, "LastName");
  if (!id || !name) return std::nullopt;
  GradebookLayout layout{.sheet = sheet, .platform = Platform::canvas, .header = header};
  layout.grade_column = canvas_column(sheet, header, choice, lab);
  set_maximum(layout, "");
  for (size_t row = header + 1; row < sheet.rows(); ++row) {
    GradebookLayout::Line line{.row = row, .name = sheet.cell(row, *name), .id = plain_id(sheet.cell(row, *id))};
    if (line.id.empty()) {
      // The row is "Points Possible", in the instructor's language.
      const std::string cell = sheet.cell(row, layout.grade_column);
      if (layout.lines.empty() && cell.find_first_of(kDigits) == 0) set_maximum(layout, cell);
      continue;
    }
    if (line.id == sheet.cell(header, *id)) continue;
    for (const char* title : {"SIS User ID", "SIS Login ID", "Integration ID"}) {
      const auto column = find_column(sheet, header, title);
      if (column) line.aliases.push_back(lower_case(plain_id(sheet.cell(row, *column))));
    }
    layout.lines.push_back(std::move(line));
  }
  return layout;
}

/// The number in "Participant 12", whatever the language calls a participant.
std::string participant_number(const std::string& cell) {
  const size_t start = cell.find_last_not_of(kDigits) + 1;
  return start == 0 ? "" : cell.substr(start);
}

/// Moodle translates its headers, but the grade always comes just before its maximum, which is the same on every line.
size_t moodle_column(const GradebookLayout& layout, const std::string& choice) {
  const Sheet& sheet = layout.sheet;
  if (const auto named = find_column(sheet, layout.header, choice.empty() ? "Grade" : choice)) return *named;
  std::vector<size_t> fitting;
  std::vector<std::string> titles{'"' + sheet.cell(layout.header, 0) + '"'};
  for (size_t column = 1; column < sheet.columns(layout.header); ++column) {
    titles.push_back('"' + sheet.cell(layout.header, column) + '"');
    const auto maximum = points_in(sheet.cell(layout.lines[0].row, column));
    const auto fits = [&](const GradebookLayout::Line& line) {
      const std::string grade = sheet.cell(line.row, column - 1);
      return points_in(sheet.cell(line.row, column)) == maximum &&
             (grade.empty() || (points_in(grade) && points_in(grade) <= maximum));
    };
    if (maximum && std::all_of(layout.lines.begin(), layout.lines.end(), fits)) fitting.push_back(column - 1);
  }
  if (choice.empty() && fitting.size() == 1) return fitting[0];
  throw Error(
      warplab::format("cannot tell which column takes the grade; give --column one of: {}", list_of(titles, 40)));
}

std::optional<GradebookLayout> as_moodle(const Sheet& sheet, size_t header, const std::string& choice) {
  const auto identifier = find_column(sheet, header, "Identifier");
  const size_t id = identifier.value_or(0);
  if (sheet.columns(header) < 3 || (!identifier && (sheet.cell(header, 0).empty() || sheet.cell(header, 1).empty()))) {
    return std::nullopt;
  }
  GradebookLayout layout{.sheet = sheet, .platform = Platform::moodle, .header = header};
  const size_t name = find_column(sheet, header, "Full name").value_or(id + 1);
  for (size_t row = header + 1; row < sheet.rows(); ++row) {
    const std::string cell = sheet.cell(row, id);
    GradebookLayout::Line line{.row = row, .name = sheet.cell(row, name), .id = participant_number(cell)};
    if (line.id.empty() && !cell.empty() && layout.lines.empty()) return std::nullopt;
    if (line.id.empty()) continue;
    for (size_t column = 0; column < sheet.columns(row); ++column) {
      const std::string text = sheet.cell(row, column), title = folded(sheet.cell(header, column));
      const bool address = text.find('@') != std::string::npos && text.find(' ') == std::string::npos;
      if ((address && (column <= name + 3 || title == "emailaddress")) || title == "username" || title == "idnumber") {
        line.aliases.push_back(lower_case(plain_id(text)));
      }
    }
    layout.lines.push_back(std::move(line));
  }
  if (layout.lines.empty() || !participant_number(sheet.cell(header, id)).empty()) return std::nullopt;
  // Moodle's own worksheets have eight columns or more; fewer, under other headers, is some other table.
  if (!identifier && sheet.columns(header) < 6) return std::nullopt;
  if (find_column(sheet, header, "Scale")) throw Error("the assignment is graded on a scale; warplab gives points");
  layout.grade_column = moodle_column(layout, choice);
  const auto titled = find_column(sheet, header, "Maximum Grade");
  std::string maximum;
  for (const GradebookLayout::Line& line : layout.lines) {
    const std::string cell = sheet.cell(line.row, titled.value_or(layout.grade_column + 1));
    if (titled && !maximum.empty() && !cell.empty() && points_in(cell) != points_in(maximum)) {
      throw Error(warplab::format(R"(the maximum grade is "{}" on one line and "{}" on another)", maximum, cell));
    }
    if (maximum.empty()) maximum = cell;
  }
  set_maximum(layout, titled || points_in(maximum) ? maximum : "");
  return layout;
}

}  // namespace

GradebookLayout read_gradebook(const std::string& bytes, const std::string& column, const std::string& lab) {
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
    throw Error("it is a spreadsheet's own file or an archive; save it as CSV");
  }
  for (const bool canvas : {true, false}) {
    for (const char separator : {',', ';', '\t', '|'}) {
      const Sheet sheet(bytes, separator);
      // Someone may have typed a title above the header.
      for (size_t header = 0; header < std::min<size_t>(sheet.rows(), 10); ++header) {
        auto layout = canvas ? as_canvas(sheet, header, column, lab) : as_moodle(sheet, header, column);
        if (!layout) continue;
        if (sheet.unclosed_line() != 0) {
          throw Error(warplab::format("the quotation that opens on line {} never closes", sheet.unclosed_line()));
        }
        return std::move(*layout);
      }
    }
  }
  throw Error(
      "it is neither a Canvas gradebook (with the columns Student and ID) nor a Moodle offline grading worksheet (with "
      "a column of \"Participant 123\")");
}

}  // namespace warplab::classroom
