#include "grader/report/table.hpp"

#include <algorithm>
#include <numeric>

#include "common/text.hpp"

namespace warplab::report {

std::string Table::text(const Terminal& terminal, size_t indent) const {
  constexpr size_t kGap = 2;
  std::vector<Row> lines(2, {std::vector<std::string>(heads.size()), Tone::faint});
  for (size_t column = 0; column < heads.size(); ++column) {
    const std::vector<std::string> parts = split(heads[column], '\n');
    if (parts.size() > 1) lines[0].cells[column] = parts.front();
    if (!parts.empty()) lines[1].cells[column] = parts.back();
  }
  lines.insert(lines.end(), rows.begin(), rows.end());

  std::vector<size_t> widths(heads.size());
  for (const Row& row : lines) {
    if (row.cells.size() != heads.size()) continue;
    for (size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], columns(row.cells[i]));
  }
  const size_t total = std::accumulate(widths.begin(), widths.end(), indent + kGap * (widths.size() - 1));
  if (total > terminal.width && text_columns > 0) {
    size_t& widest = *std::max_element(widths.begin(), widths.begin() + text_columns);
    const size_t over = total - terminal.width, spare = widest - std::min(widest, narrowest);
    if (over > spare && heads.size() > text_columns + 1) {
      const size_t half = (text_columns + heads.size() + 1) / 2;
      Table left = *this, right = *this;
      left.drop_columns(half, heads.size());
      right.drop_columns(text_columns, half);
      return left.text(terminal, indent) + '\n' + right.text(terminal, indent);
    }
    widest -= std::min(over, widest - std::min(widest, kNarrowest));
  }

  std::string out;
  for (const Row& row : lines) {
    std::string line;
    if (row.cells.size() != heads.size()) line = clipped(row.cells.front(), terminal.width - indent);
    for (size_t i = 0; i < widths.size() && row.cells.size() == heads.size(); ++i) {
      line += i < text_columns ? padded_right(clipped(row.cells[i], widths[i]), widths[i])
                               : padded_left(row.cells[i], widths[i]);
      line.append(kGap, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    if (!line.empty()) out += std::string(indent, ' ') + terminal.paint(row.tone, line) + '\n';
  }
  return out;
}

Html Table::html() const {
  List head_cells, body;
  for (size_t i = 0; i < heads.size(); ++i) {
    const std::vector<std::string> parts = split(heads[i], '\n');
    head_cells.emplace_back(Fields{{"number", i >= text_columns},
                                   {"upper", parts.size() > 1 ? parts.front() : ""},
                                   {"lower", parts.empty() ? "" : parts.back()}});
  }
  for (const Row& row : rows) {
    List cells;
    for (size_t i = 0; i < heads.size() && row.cells.size() == heads.size(); ++i)
      cells.emplace_back(Fields{{"number", i >= text_columns}, {"text", row.cells[i]}});
    body.emplace_back(Fields{{"bad", row.tone == Tone::bad},
                             {"faint", row.tone == Tone::faint},
                             {"cells", std::move(cells)},
                             {"across", row.cells.front()}});
  }
  return render("table", {{"heads", std::move(head_cells)}, {"columns", heads.size()}, {"rows", std::move(body)}});
}

void Table::drop_empty_columns() {
  for (size_t column = heads.size(); column-- > std::max<size_t>(text_columns, 2);) {
    const auto holds_figure = [&](const Row& row) {
      return row.cells.size() > 1 && row.cells[column] != "0" && row.cells[column] != "–";
    };
    if (std::none_of(rows.begin(), rows.end(), holds_figure)) drop_columns(column, column + 1);
  }
}

void Table::drop_columns(size_t first, size_t end) {
  heads.erase(heads.begin() + first, heads.begin() + end);
  for (Row& row : rows) {
    if (row.cells.size() > 1) row.cells.erase(row.cells.begin() + first, row.cells.begin() + end);
  }
}

}  // namespace warplab::report
