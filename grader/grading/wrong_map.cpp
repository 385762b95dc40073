#include "grader/grading/wrong_map.hpp"

#include <algorithm>

namespace warplab::grading {
namespace {

constexpr uint64_t kMapRows = 32, kMapCols = 64;

uint64_t divided_up(uint64_t a, uint64_t b) { return (a + b - 1) / b; }

}  // namespace

WrongMap wrong_map(const Elements& elements, std::span<const uint32_t> wrong) {
  using Cell = WrongMap::Cell;
  WrongMap map{.wrapped = !elements.is_grid()};
  const uint64_t cols = elements.buffer().cols;
  if (map.wrapped) {
    map.cell_cols = divided_up(elements.size(), kMapRows / 4 * kMapCols);
    const uint64_t used = divided_up(elements.size(), map.cell_cols);
    map.cols = std::min(used, kMapCols);
    map.rows = divided_up(used, map.cols);
    map.cells.assign(used, Cell::right);
  } else {
    map.cell_rows = divided_up(elements.buffer().rows, kMapRows);
    map.cell_cols = divided_up(cols, kMapCols);
    map.rows = divided_up(elements.buffer().rows, map.cell_rows);
    map.cols = divided_up(cols, map.cell_cols);
  }
  map.cells.resize(size_t{map.rows} * map.cols, map.wrapped ? Cell::outside : Cell::right);
  for (const uint64_t index : wrong) {
    Cell& cell = map.cells[map.wrapped ? index / map.cell_cols
                                       : index / cols / map.cell_rows * map.cols + index % cols / map.cell_cols];
    cell = cell != Cell::wrong && elements.untouched(index) ? Cell::unwritten : Cell::wrong;
  }
  return map;
}

}  // namespace warplab::grading
