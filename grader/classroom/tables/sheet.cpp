#include "grader/classroom/tables/sheet.hpp"

#include <csv.h>

#include <optional>
#include <utility>

#include "common/encoding.hpp"
#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/students/names.hpp"

namespace warplab::classroom {
namespace {

using namespace std::string_view_literals;

std::string in_quotes(std::string_view text) { return '"' + replace_all(text, "\"", "\"\"") + '"'; }

/// Puts an apostrophe wherever a formula could start: at the front, and after anything that might be taken for a
/// separator.
std::string defused(std::string_view text) {
  std::string result;
  bool at_start = true;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = static_cast<unsigned char>(text[i]) < 0x20 || text[i] == 0x7f ? ' ' : text[i];
    const std::string_view next = text.substr(i, 3);
    const bool full_width = next == "＝" || next == "＋" || next == "－" || next == "＠";
    if (at_start && (full_width || "=+-@"sv.find(c) != std::string_view::npos)) result += '\'';
    at_start = c == ';' || c == ',' || (at_start && (c == ' ' || c == '"'));
    result += c;
  }
  return result;
}

/// What libcsv made of one byte.
struct Reported {
  std::optional<std::string> field;
  bool row_ended = false;
};

void on_field(void* text, size_t size, void* reported) {
  static_cast<Reported*>(reported)->field = size == 0 ? "" : std::string(static_cast<const char*>(text), size);
}

void on_row_end(int /*ending*/, void* reported) { static_cast<Reported*>(reported)->row_ended = true; }

/// Whether a field lacks its closing quote, and so has taken in the fields that follow it.
bool ran_on(std::string_view raw, const std::string& field, char separator) {
  if (!raw.starts_with('"') || raw == in_quotes(field)) return false;
  return !raw.ends_with('"') || field.find_first_of({separator, '\n', '\r'}) != std::string::npos;
}

std::string tidied(const std::string& field) {
  return std::string(trim(replace_all(replace_all(field, "\u00a0", " "), "\0"sv, "")));
}

}  // namespace

Sheet::Sheet(std::string bytes, char separator)
    : bytes_(std::move(bytes)), encoding_(encoding_of(bytes_)), separator_(separator) {
  std::vector<size_t> origins;
  const std::string text = decode(bytes_, encoding_, &origins);
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, separator);

  // libcsv does not say where a field lay, but fed a byte at a time it reports each at the byte that ends it.
  size_t begin = text.starts_with("\ufeff") ? 3 : 0, line = 1, begun_on = 1;
  std::vector<Cell> row;
  for (size_t at = begin; at <= text.size(); ++at) {
    Reported reported;
    if (at < text.size()) csv_parse(&parser, &text[at], 1, on_field, on_row_end, &reported);
    if (at == text.size()) csv_fini(&parser, on_field, on_row_end, &reported);
    if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n')) ++line;
    if (const auto& field = reported.field) {
      const std::string_view raw = trim(std::string_view(text).substr(begin, at - begin));
      if (unclosed_line_ == 0 && ran_on(raw, *field, separator)) unclosed_line_ = begun_on;
      row.push_back({tidied(*field), origins[begin], origins[at], begun_on, raw.starts_with('"')});
    }
    if (reported.row_ended && !row.empty()) rows_.push_back(std::exchange(row, {}));
    if (reported.field || reported.row_ended) {
      begin = at + 1;
      begun_on = line;
    }
  }
  csv_free(&parser);
}

std::string Sheet::cell(size_t row, size_t column) const {
  return column < columns(row) ? rows_[row][column].text : "";
}

std::optional<size_t> Sheet::find_column(size_t row, std::string_view title) const {
  const std::string wanted = folded(title);
  for (size_t column = 0; column < columns(row) && !wanted.empty(); ++column) {
    if (folded(shortened(cell(row, column), 1000)) == wanted) return column;
  }
  return std::nullopt;
}

void Sheet::set(size_t row, size_t column, std::string ascii) { edits_[row][column] = std::move(ascii); }

std::string Sheet::bytes() const {
  std::string result;
  size_t copied = 0;
  for (const auto& [row, cells] : edits_) {
    size_t have = columns(row);
    for (const auto& [column, value] : cells) {
      const size_t end = rows_[row].back().end;
      const Cell old = column < columns(row) ? rows_[row][column] : Cell{.begin = end, .end = end};
      result.append(bytes_, copied, old.begin - copied);
      copied = old.end;
      std::string text;
      for (; have <= column; ++have) text += separator_;
      text += old.quoted || value.find(separator_) != value.npos ? in_quotes(value) : value;
      result += encode_ascii(text, encoding_);
    }
  }
  return result.append(bytes_, copied);
}

std::vector<Sheet> readings_of(const std::string& bytes) {
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
    throw Error("it is a spreadsheet's own file or an archive; save it as CSV");
  }
  if (bytes.size() > kLargestSheet) throw Error(warplab::format("it is over {} MiB", kLargestSheet >> 20));
  return {{bytes, ','}, {bytes, ';'}, {bytes, '\t'}, {bytes, '|'}};
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::string line;
  for (const std::string& cell : cells) {
    const std::string text = defused(cell);
    if (&cell != &cells.front()) line += ',';
    line += text.find_first_of(",;\"") == std::string::npos ? text : in_quotes(text);
  }
  return line + '\n';
}

}  // namespace warplab::classroom
