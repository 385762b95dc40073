#include "grader/report/values_view.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::report {
namespace {

/// Strips of values under a row of indices.
struct ValueGrid {
  struct Cell {
    std::string text;
    bool wrong = false;
  };
  struct Strip {
    std::string label;
    std::vector<Cell> cells;
  };

  std::string head;
  int64_t first = 0;
  std::vector<Strip> strips;

  size_t length() const { return strips.front().cells.size(); }
  std::string index(size_t place) const { return std::to_string(first + static_cast<int64_t>(place)); }
};

ValueGrid::Strip strip_of(std::string label, const grading::Values& values, const std::vector<std::string>& texts,
                          size_t begin, size_t length) {
  ValueGrid::Strip strip{std::move(label)};
  for (size_t i = begin; i < begin + length; ++i) {
    strip.cells.push_back({printable(texts[i]),
                           &texts == &values.found && std::binary_search(values.wrong.begin(), values.wrong.end(), i)});
  }
  return strip;
}

void add_matrix(std::vector<ValueGrid>& grids, const grading::Values& values, const std::vector<std::string>& texts,
                const char* role) {
  if (texts.empty()) return;
  ValueGrid& grid = grids.emplace_back(ValueGrid{printable_line(values.buffer) + role});
  for (size_t begin = 0; begin < texts.size(); begin += values.cols)
    grid.strips.push_back(strip_of(warplab::format("row {}", begin / values.cols), values, texts, begin, values.cols));
}

std::vector<ValueGrid> value_grids(const std::vector<grading::Values>& buffers) {
  std::vector<ValueGrid> inputs, outputs;
  for (const grading::Values& values : buffers) {
    if (values.cols > 0) {
      add_matrix(inputs, values, values.input, "");
      add_matrix(outputs, values, values.expected, ", expected");
      add_matrix(outputs, values, values.found, ", found");
      continue;
    }
    const auto whole = [&](const char* label, const std::vector<std::string>& texts) {
      return strip_of(label, values, texts, 0, texts.size());
    };
    const std::string name = printable_line(values.buffer);
    if (!values.input.empty()) inputs.push_back({name, values.first, {whole("input", values.input)}});
    if (values.found.empty()) continue;
    ValueGrid& grid = outputs.emplace_back(ValueGrid{name, values.first});
    if (!values.expected.empty()) grid.strips.push_back(whole("expected", values.expected));
    grid.strips.push_back(whole("found", values.found));
  }
  inputs.insert(inputs.end(), outputs.begin(), outputs.end());
  return inputs;
}

bool any_value_wrong(const std::vector<grading::Values>& buffers) {
  return std::any_of(buffers.begin(), buffers.end(),
                     [](const grading::Values& values) { return !values.wrong.empty(); });
}

/// In as many pieces as the width asks for.
std::string value_grid_text(const ValueGrid& grid, const Terminal& terminal) {
  size_t label_width = columns(grid.head),
         cell_width = std::max(grid.index(0).size(), grid.index(grid.length() - 1).size());
  for (const ValueGrid::Strip& strip : grid.strips) {
    label_width = std::max(label_width, columns(strip.label));
    for (const ValueGrid::Cell& cell : strip.cells) cell_width = std::max(cell_width, columns(cell.text));
  }
  const size_t across =
      std::max<size_t>(1, (terminal.width - std::min(terminal.width, 5 + label_width)) / (cell_width + 2));

  std::string out;
  for (size_t begin = 0; begin < grid.length(); begin += across) {
    const size_t end = std::min(grid.length(), begin + across);
    std::string line = padded_right(grid.head, label_width);
    for (size_t i = begin; i < end; ++i) line += padded_left(grid.index(i), cell_width + 2);
    out += warplab::format("    {}\n", terminal.paint(Tone::faint, line));
    for (const ValueGrid::Strip& strip : grid.strips) {
      line = padded_right(strip.label, label_width) + ' ';
      for (size_t i = begin; i < end; ++i) {
        const std::string text = padded_left(strip.cells[i].text, cell_width + 1);
        line += strip.cells[i].wrong ? terminal.paint(Tone::bad, text + '*') : text + ' ';
      }
      line.erase(line.find_last_not_of(' ') + 1);
      out += warplab::format("    {}\n", line);
    }
  }
  return out;
}

}  // namespace

std::string values_text(const std::vector<grading::Values>& buffers, const Terminal& terminal) {
  std::string out;
  for (const ValueGrid& grid : value_grids(buffers)) out += '\n' + value_grid_text(grid, terminal);
  return out + (any_value_wrong(buffers) ? terminal.wrap(terminal.paint(Tone::faint, "* is wrong"), 4) : "");
}

Html values_html(const std::vector<grading::Values>& buffers) {
  List grids;
  for (const ValueGrid& grid : value_grids(buffers)) {
    List indices, strips;
    for (size_t i = 0; i < grid.length(); ++i) indices.emplace_back(grid.index(i));
    for (const ValueGrid::Strip& strip : grid.strips) {
      List cells;
      for (const ValueGrid::Cell& cell : strip.cells)
        cells.emplace_back(Fields{{"text", cell.text}, {"wrong", cell.wrong}});
      strips.emplace_back(Fields{{"label", strip.label}, {"cells", cells}});
    }
    grids.emplace_back(Fields{{"head", grid.head}, {"indices", indices}, {"strips", strips}});
  }
  return render("values", {{"grids", grids}, {"any_wrong", any_value_wrong(buffers)}});
}

}  // namespace warplab::report
