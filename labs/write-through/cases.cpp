#include <warplab/lab.hpp>

#include "write-through.hpp"

void warplab::make_case(Case& c) {
  const bool only_timed = c.only_timed();
  const int64_t count = c.parameter("count");
  const auto records = c.input<int>("records", {count, 32});
  const auto after = c.expect(records);
  c.job(64 * count, 64 * count);
  c.call<decltype(copy_halves)>(records, count);
  if (only_timed) return;

  for (int64_t record = 0; record < count; ++record) {
    for (int word = 0; word < 16; ++word) after[32 * record + word] = records[32 * record + 16 + word];
  }
}
