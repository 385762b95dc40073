#include <warplab/lab.hpp>

#include "layout.hpp"
#include "spmv.hpp"

void warplab::make_case(Case& c) {
  const int64_t n = c.parameter("n");
  Layout layout(n);
  const auto row_starts = c.input<int>("row_starts", n + 1);
  layout.fill_row_starts(c.parameter("typical"), c.parameter("longest"), c.parameter("percent_empty"),
                         row_starts.begin());
  const auto columns = c.input<int>("columns", row_starts[n]);
  layout.fill_columns(row_starts.begin(), columns.begin());

  // The speed depends on the indices, but not on the values.
  const bool only_timed = c.only_timed();
  const auto values = c.input<float>("values", columns.size()), x = c.input<float>("x", n);
  const auto y = c.output<float>("y", n);
  int64_t filled_rows = 0;
  for (int64_t row = 0; row < n; ++row) filled_rows += row_starts[row + 1] > row_starts[row];
  c.job(columns.bytes() + values.bytes() + 4 * filled_rows, 4 * filled_rows);
  c.call<decltype(spmv)>(row_starts, columns, values, x, y, n);
  if (only_timed) return;

  // Quarters from -2 to 2, and never 0. A float holds every sum of up to 2^18 of their products exactly.
  const auto factor = [&] {
    const int64_t quarters = c.random_integer(-8, 7);
    return static_cast<float>(quarters < 0 ? quarters : quarters + 1) / 4;
  };
  for (float& value : values) value = factor();
  for (float& value : x) value = factor();
  for (int64_t row = 0; row < n; ++row) {
    float sum = 0;
    for (int64_t i = row_starts[row]; i < row_starts[row + 1]; ++i) sum += values[i] * x[columns[i]];
    y[row] = sum;
  }
}
