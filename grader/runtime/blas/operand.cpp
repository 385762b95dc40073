#include "grader/runtime/blas/operand.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "grader/runtime/blas/elements.hpp"

namespace warplab::runtime {

std::optional<Operand> Operand::at(device::Address address, const wire::Matrix& layout, int64_t rows, int64_t columns) {
  const int64_t size = wire::size_of(layout.element);
  const auto reach = [](int64_t count, int64_t step) { return std::abs(static_cast<double>(step) * count); };
  if (std::max(reach(rows, layout.row_step), reach(columns, layout.column_step)) > 1e17) return std::nullopt;
  const int64_t down = (rows - 1) * layout.row_step * size, across = (columns - 1) * layout.column_step * size;
  Operand operand;
  operand.layout_ = layout;
  operand.layout_.address = address;
  operand.rows_ = rows;
  operand.columns_ = columns;
  operand.bytes_.begin = address + std::min<int64_t>(down, 0) + std::min<int64_t>(across, 0);
  operand.bytes_.end = operand.bytes_.begin + std::abs(down) + std::abs(across) + size;
  return operand;
}

std::pair<wire::Rows, uint64_t> Operand::runs() const {
  const uint64_t size = wire::size_of(layout_.element);
  // A count and a step. The inner one is that along which elements lie closer.
  std::pair<uint64_t, uint64_t> inner(rows_, std::abs(layout_.row_step)),
      outer(columns_, std::abs(layout_.column_step));
  if (inner.first == 1 || (outer.first > 1 && outer.second < inner.second)) std::swap(inner, outer);
  if (inner.first > 1 && inner.second != 1) return {{size, inner.first}, inner.second * size};
  if (outer.first == 1 || outer.second == inner.first) return {{inner.first * outer.first * size, 1}, 0};
  return {{inner.first * size, outer.first}, outer.second * size};
}

// A few rows at a time, so that a transpose stays in the cache.
template <class Visit>
void Operand::each(Visit visit) const {
  const int64_t size = wire::size_of(layout_.element), first = layout_.address - bytes_.begin;
  const int64_t band = std::abs(layout_.row_step) > 1 ? 16 : rows_;
  for (int64_t top = 0; top < rows_; top += band) {
    for (int64_t column = 0; column < columns_; ++column) {
      for (int64_t row = top; row < std::min(top + band, rows_); ++row) {
        visit(column * rows_ + row, first + (row * layout_.row_step + column * layout_.column_step) * size);
      }
    }
  }
}

template <class Real>
std::vector<Real> Operand::load(device::Device& device) const {
  std::vector<std::byte> raw(bytes_.end - bytes_.begin);
  device.download(raw, bytes_.begin);
  std::vector<Real> values(rows_ * columns_);
  each([&](int64_t i, int64_t offset) { values[i] = static_cast<Real>(read_element(layout_.element, &raw[offset])); });
  return values;
}

template <class Real>
void Operand::store(device::Device& device, const std::vector<Real>& values) const {
  std::vector<std::byte> raw(bytes_.end - bytes_.begin);
  if (runs().first.width != raw.size()) device.download(raw, bytes_.begin);
  each([&](int64_t i, int64_t offset) { write_element(layout_.element, &raw[offset], values[i]); });
  device.upload(bytes_.begin, raw);
}

template std::vector<float> Operand::load(device::Device&) const;
template std::vector<double> Operand::load(device::Device&) const;
template void Operand::store(device::Device&, const std::vector<float>&) const;
template void Operand::store(device::Device&, const std::vector<double>&) const;

}  // namespace warplab::runtime
