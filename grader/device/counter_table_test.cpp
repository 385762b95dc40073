#include "grader/device/counter_table.hpp"

#include <gmock/gmock.h>

#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"

namespace warplab::device {
namespace {

TEST(CounterTable, IsTheOneThatTheManualGives) {
  std::string table = "| Counter | Counts | Hardware metric |\n|---|---|---|\n";
  for (const Counter counter : kCounters) {
    std::string terms;
    for (const HardwareMetric& metric : info(counter).hardware) {
      if (!terms.empty()) terms += metric.weight < 0 ? " − " : " + ";
      terms += warplab::format("{}`{}`", metric.weight > 1 ? std::to_string(metric.weight) + " × " : "", metric.name);
    }
    table += warplab::format("| `{}` | {} | {} |\n", info(counter).name, info(counter).meaning,
                             terms.empty() ? "None" : terms);
  }
  EXPECT_TRUE(contains(read_file(layout::data() / "docs/counters.md"), table + "\n")) << "It should have:\n" << table;
}

TEST(CounterTable, SumsTakeInAtomics) {
  using enum Counter;
  EXPECT_THAT(find_counter("global_write_sectors")->parts,
              testing::ElementsAre(global_store_sectors, global_atomic_sectors));
  EXPECT_THAT(find_counter("shared_wavefronts")->parts,
              testing::ElementsAre(shared_load_wavefronts, shared_store_wavefronts, shared_atomic_wavefronts));
  EXPECT_EQ(find_counter("global_sectors"), nullptr);
}

}  // namespace
}  // namespace warplab::device
