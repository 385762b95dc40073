#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/files.hpp"
#include "grader/classroom/tables/moment.hpp"

/// A CSV file that an instructor types, or saves from a spreadsheet.
namespace warplab::classroom {

struct TypedColumn {
  /// Its name, then others that it may have. Where a file has several of them, the first that is filled in counts.
  std::vector<std::string> titles;
  bool required = true;
};

/// Whatever is wrong with a row is thrown as an Error that starts "FILE:LINE: ".
struct TypedRow {
  std::string place;
  std::map<std::string, std::string> cells;  ///< By the name of each column that was asked for.

  const std::string& operator[](const std::string& column) const { return cells.at(column); }
  /// Refuses an empty cell.
  const std::string& filled(const std::string& column) const;
  /// From 0 to `most`, with a decimal point or a decimal comma.
  double number(const std::string& column, double most) const;
  Moment moment(const std::string& column) const;
  [[noreturn]] void refuse(const std::string& message) const;
};

/// The rows below the header, less the empty ones. Columns may come in any order, among others, below a title.
std::vector<TypedRow> read_table(const fs::path& file, const std::vector<TypedColumn>& columns);

}  // namespace warplab::classroom
