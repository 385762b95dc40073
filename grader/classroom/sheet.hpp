#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::classroom {

/// A CSV file that can be edited a cell at a time, with every other byte left as it was.
///
/// It never has to know the encoding, beyond how wide a character is: the separators are ASCII in every encoding
/// that spreadsheets write, and so is what we put in.
class Sheet {
 public:
  Sheet(std::string bytes, char separator);

  char separator() const { return separator_; }
  size_t rows() const { return rows_.size(); }
  size_t columns(size_t row) const { return rows_[row].size(); }
  /// The first line with a quotation that never closes, or 0.
  size_t unclosed_line() const { return unclosed_line_; }

  /// UTF-8, without quotes or the space around it. Empty beyond the end of a short row.
  std::string cell(size_t row, size_t column) const;
  void set(size_t row, size_t column, std::string ascii);

  std::string bytes() const;

 private:
  /// In characters, quotes included.
  struct Span {
    size_t begin = 0;
    size_t end = 0;
  };

  size_t detect_width();
  void parse(size_t start);
  size_t length() const { return bytes_.size() / width_; }
  char32_t at(size_t index) const;
  std::string widen(std::string_view ascii) const;

  std::string bytes_;
  char separator_;
  size_t width_ = 1;
  bool big_endian_ = false;
  size_t unclosed_line_ = 0;
  std::vector<std::vector<Span>> rows_;
  std::map<size_t, std::map<size_t, std::string>> edits_;
};

/// A line of a CSV file of our own. No cell can run as a formula, whichever separator the spreadsheet assumes.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace warplab::classroom
