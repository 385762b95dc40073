#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::classroom {

/// A CSV file that can be edited a cell at a time, with every other byte left as it was.
/// Blank lines are not rows.
class Sheet {
 public:
  Sheet(std::string bytes, char separator);

  char separator() const { return separator_; }
  size_t rows() const { return rows_.size(); }
  size_t columns(size_t row) const { return rows_[row].size(); }
  /// The line of the file that the row starts on, from 1.
  size_t line(size_t row) const { return rows_[row].front().line; }
  /// The first line with a quotation that never closes, or 0.
  size_t unclosed_line() const { return unclosed_line_; }

  /// UTF-8, without quotes or the space around it. Empty beyond the end of a short row.
  std::string cell(size_t row, size_t column) const;
  /// The first cell of the row that has this title, whatever its case and punctuation.
  std::optional<size_t> find_column(size_t row, std::string_view title) const;
  void set(size_t row, size_t column, std::string ascii);

  std::string bytes() const;

 private:
  struct Cell {
    std::string text;
    size_t begin = 0, end = 0;  ///< In the file's bytes, quotes included.
    size_t line = 0;
    bool quoted = false;
  };

  std::string bytes_, encoding_;
  char separator_;
  size_t unclosed_line_ = 0;
  std::vector<std::vector<Cell>> rows_;
  std::map<size_t, std::map<size_t, std::string>> edits_;
};

inline constexpr size_t kLargestSheet = 8 << 20;
/// Someone may have typed a title above the header.
inline constexpr size_t kMostTitleRows = 10;

/// The file as it reads with each separator. Throws an Error, worded to follow its name, if it cannot be CSV.
std::vector<Sheet> readings_of(const std::string& bytes);

/// A line of a CSV file of our own. No cell can run as a formula, whichever separator the spreadsheet assumes.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace warplab::classroom
