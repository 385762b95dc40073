#pragma once

#include <string>
#include <vector>

#include "grader/report/template.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::report {

/// Printable text in rows and columns, for a terminal or a page.
struct Table {
  static constexpr size_t kNarrowest = 16;

  struct Row {
    std::vector<std::string> cells;  ///< One cell alone runs across all the columns.
    Tone tone = Tone::plain;
  };

  std::vector<std::string> heads;  ///< A newline breaks a head in two.
  size_t text_columns = 1;         ///< How many, from the first, hold text rather than figures.
  size_t narrowest = kNarrowest;   ///< A text column is not clipped to less, while there are figures to move instead.
  std::vector<Row> rows;

  /// Text columns are clipped to fit the width. Figures never are: those that do not fit continue in a second table.
  std::string text(const Terminal& terminal, size_t indent) const;
  Html html() const;

  /// Drops the columns of figures in which every cell is 0 or a dash.
  void drop_empty_columns();
  void drop_columns(size_t first, size_t end);
};

}  // namespace warplab::report
