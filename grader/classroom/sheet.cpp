#include "grader/classroom/sheet.hpp"

#include <algorithm>

#include "common/text.hpp"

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

}  // namespace

Sheet::Sheet(std::string bytes, char separator) : bytes_(std::move(bytes)), separator_(separator) {
  parse(detect_width());
}

/// Returns where the text starts, after any byte-order mark.
size_t Sheet::detect_width() {
  const std::string_view start = bytes_;
  if (start.starts_with("\xef\xbb\xbf")) return 3;
  if (start.starts_with("\xff\xfe\0\0"sv) || start.starts_with("\0\0\xfe\xff"sv)) {
    width_ = 4;
    big_endian_ = start[0] == 0;
    return 1;
  }
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    width_ = 2;
    big_endian_ = start[0] == '\xfe';
    return 1;
  }
  // UTF-16 with no mark has a zero byte in every separator and digit.
  const std::string_view sample = start.substr(0, 400);
  if (std::count(sample.begin(), sample.end(), '\0') > 8) {
    width_ = 2;
    big_endian_ = sample.find('\0') % 2 == 0;
  }
  return 0;
}

char32_t Sheet::at(size_t index) const {
  if (index >= length()) return 0;
  char32_t value = 0;
  for (size_t i = 0; i < width_; ++i) {
    value = value << 8 | static_cast<unsigned char>(bytes_[index * width_ + (big_endian_ ? i : width_ - 1 - i)]);
  }
  return value;
}

void Sheet::parse(size_t start) {
  const auto separator = static_cast<char32_t>(separator_);
  size_t line = 1;
  for (size_t i = start; i < length(); ++line) {
    std::vector<Span>& row = rows_.emplace_back();
    while (true) {
      const size_t begin = i;
      while (at(i) == ' ') ++i;
      const size_t opened_on = line;
      // A doubled quote closes the quotation and at once opens another.
      while (at(i) == '"') {
        for (++i; i < length() && at(i) != '"'; ++i) line += at(i) == '\n' ? 1 : 0;
        if (i == length()) unclosed_line_ = opened_on;
        i = std::min(i + 1, length());
      }
      while (i < length() && at(i) != separator && at(i) != '\n' && at(i) != '\r') ++i;
      row.push_back({begin, i});
      if (at(i) != separator) break;
      ++i;
    }
    while (at(i) == '\r' && (at(i + 1) == '\n' || (at(i + 1) == '\r' && at(i + 2) == '\n'))) ++i;
    ++i;
  }
}

std::string Sheet::cell(size_t row, size_t column) const {
  if (column >= columns(row)) return "";
  const Span span = rows_[row][column];
  std::string raw;
  if (width_ == 1) {
    raw = bytes_.substr(span.begin, span.end - span.begin);
  } else {
    raw = "\xff\xfe";
    const auto add = [&](char32_t unit) { raw += {static_cast<char>(unit), static_cast<char>(unit >> 8)}; };
    for (size_t i = span.begin; i < span.end; ++i) {
      const char32_t c = at(i);
      if (c > 0xffff) add(0xd7c0 + (c >> 10));
      add(c > 0xffff ? 0xdc00 + (c & 0x3ff) : c);
    }
  }
  std::string text(trim(replace_all(decode_text(raw).value_or(""), "\u00a0", " ")));
  if (!text.starts_with('"')) return text;
  std::string plain;
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '"' && (++i == text.size() || text[i] != '"')) break;
    plain += text[i];
  }
  return std::string(trim(plain));
}

void Sheet::set(size_t row, size_t column, std::string ascii) { edits_[row][column] = std::move(ascii); }

std::string Sheet::widen(std::string_view ascii) const {
  std::string wide(ascii.size() * width_, '\0');
  for (size_t i = 0; i < ascii.size(); ++i) wide[i * width_ + (big_endian_ ? width_ - 1 : 0)] = ascii[i];
  return wide;
}

std::string Sheet::bytes() const {
  std::string result;
  size_t copied = 0;
  for (const auto& [row, cells] : edits_) {
    size_t have = columns(row);
    for (const auto& [column, value] : cells) {
      const size_t end = rows_[row].back().end;
      const Span span = column < columns(row) ? rows_[row][column] : Span{end, end};
      result.append(bytes_, copied, span.begin * width_ - copied);
      copied = span.end * width_;
      for (; have <= column; ++have) result += widen({&separator_, 1});
      const bool quote = (span.end > span.begin && at(span.begin) == '"') || value.find(separator_) != value.npos;
      result += widen(quote ? in_quotes(value) : value);
    }
  }
  return result.append(bytes_, copied);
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
