#include "grader/classroom/tables/typed_table.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/students/names.hpp"
#include "grader/classroom/tables/sheet.hpp"

namespace warplab::classroom {
namespace {

/// For each column's name, where its titles are.
using Places = std::map<std::string, std::vector<size_t>>;

std::optional<Places> places_in(const Sheet& sheet, size_t header, const std::vector<TypedColumn>& columns) {
  Places places;
  for (const TypedColumn& column : columns) {
    std::vector<size_t>& found = places[column.titles.front()];
    for (const std::string& title : column.titles) {
      if (const std::optional<size_t> at = sheet.find_column(header, title)) found.push_back(*at);
    }
    if (found.empty() && column.required) return std::nullopt;
  }
  return places;
}

std::vector<TypedRow> rows_below(const Sheet& sheet, size_t header, const Places& places, const std::string& file) {
  size_t width = sheet.columns(header);
  while (sheet.cell(header, width - 1).empty()) --width;
  std::vector<TypedRow> rows;
  for (size_t row = header + 1; row < sheet.rows(); ++row) {
    TypedRow typed{.place = warplab::format("{}:{}", file, sheet.line(row))};
    bool blank = true, repeats_header = true;
    for (const auto& [name, columns] : places) {
      std::string& text = typed.cells[name];
      for (const size_t column : columns) {
        if (text.empty()) text = sheet.cell(row, column);
        repeats_header &= sheet.cell(row, column) == sheet.cell(header, column);
      }
      blank &= text.empty();
    }
    if (blank || repeats_header) continue;
    // Else a score of 85,5 would be read as 85.
    for (size_t column = width; column < sheet.columns(row); ++column) {
      if (sheet.cell(row, column).empty()) continue;
      typed.refuse(warplab::format(
          "this line has more cells than the header. Put quotes around text with a '{}' in it.", sheet.separator()));
    }
    rows.push_back(std::move(typed));
  }
  return rows;
}

}  // namespace

void TypedRow::refuse(const std::string& message) const { throw Error(printable_line(place + ": " + message)); }

const std::string& TypedRow::filled(const std::string& column) const {
  if (cells.at(column).empty()) refuse(warplab::format("the column `{}` is empty.", column));
  return cells.at(column);
}

double TypedRow::number(const std::string& column, double most) const {
  const std::string text = replace_all(caseless(filled(column)), ",", ".");
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !(value >= 0 && value <= most)) {
    refuse(
        warplab::format("`{}` must be a number from 0 to {}, not '{}'.", column, most, shortened(filled(column), 80)));
  }
  if (const size_t mark = text.find('.'); mark != text.npos && text.size() - mark == 4 && all_digits(&text[mark + 1])) {
    refuse(warplab::format("'{}' could be thousands or decimals. Write at most two decimals.", filled(column)));
  }
  return value;
}

Moment TypedRow::moment(const std::string& column) const {
  const std::string& text = filled(column);
  try {
    return parse_moment(text);
  } catch (const Error& error) {
    refuse(error.what());
  }
}

std::vector<TypedRow> read_table(const fs::path& file, const std::vector<TypedColumn>& columns) {
  const std::string shown = printable_line(file.string()), bytes = read_file(file, kLargestSheet + 1);
  std::vector<Sheet> sheets;
  try {
    sheets = readings_of(bytes);
  } catch (const Error& error) {
    throw Error(warplab::format("{}: {}.", shown, error.what()));
  }
  for (const Sheet& sheet : sheets) {
    for (size_t header = 0; header < std::min(sheet.rows(), kMostTitleRows); ++header) {
      const std::optional<Places> places = places_in(sheet, header, columns);
      if (!places) continue;
      if (sheet.unclosed_line() != 0) {
        throw Error(
            warplab::format("{}:{}: the quotation that opens here never closes.", shown, sheet.unclosed_line()));
      }
      return rows_below(sheet, header, *places, shown);
    }
  }
  std::vector<std::string> required;
  for (const TypedColumn& column : columns) {
    if (column.required) required.push_back(column.titles.front());
  }
  throw Error(warplab::format("{} {} a header with the columns {}.", shown,
                              bytes.empty() ? "is empty. It needs" : "lacks", listed(required)));
}

}  // namespace warplab::classroom
