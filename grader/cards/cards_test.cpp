#include <cuda.h>
#include <gmock/gmock.h>

#include "common/error.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/cards/occupancy.hpp"

namespace warplab::cards {
namespace {

TEST(Card, HasTheWarpSlotsOfItsDataSheet) {
  EXPECT_EQ(find_card("t4").warp_slots(), 40U * 32);
  EXPECT_EQ(find_card("a100").warp_slots(), 108U * 64);
  EXPECT_EQ(find_card("h100").warp_slots(), 132U * 64);
  EXPECT_THROW(find_card("h10"), Error);
  EXPECT_EQ(nearest_card(8, 7).id, "rtx3060");
  EXPECT_EQ(nearest_card(8, 9).id, "rtx4090");
  EXPECT_EQ(nearest_card(9, 0).id, "h100");
  EXPECT_EQ(nearest_card(10, 3).id, "b200");
  EXPECT_EQ(nearest_card(12, 1).id, "rtx5090");
  EXPECT_EQ(nearest_card(5, 0).id, "t4");
}

TEST(Card, OccupancyNamesItsLimit) {
  const Card& card = find_card("h100");
  EXPECT_EQ(occupancy(card, {.registers = 32}, 256, 0).fraction, 1);
  EXPECT_EQ(occupancy(card, {.registers = 64}, 256, 0).limited_by, "registers");
  EXPECT_EQ(occupancy(card, {.registers = 16}, 256, 100 << 10).blocks, 2U);
  for (const Card& each : all()) {
    if (CUDA_VERSION < 12080 && each.major >= 10) continue;  // Its occupancy calculator does not know them.
    EXPECT_EQ(occupancy(each, {.registers = 16}, 32, 0).blocks, each.blocks_per_multiprocessor) << each.id;
    EXPECT_EQ(occupancy(each, {.registers = 16}, 32, each.shared_per_block_optin()).blocks, 1U) << each.id;
  }
}

/// The T4's file with one change, as `--device` would read it.
Card edited(std::string_view from, std::string_view to) {
  const ScratchDirectory folder;
  write_file(folder / "mine.toml", replace_all(read_file(layout::data() / "cards/t4.toml"), from, to));
  return chosen_card((folder / "mine.toml").string());
}

TEST(CardFile, DescribesACardOfOnesOwn) {
  const Card card = edited("multiprocessors = 40", "multiprocessors = 20");
  EXPECT_EQ(card.id, "mine.toml");
  EXPECT_EQ(card.architecture(), "sm_75");
  EXPECT_EQ(card.warp_slots(), 20U * 32);
  EXPECT_EQ(card.l2_bytes, 4U << 20);
  EXPECT_EQ(edited("\n", "\r\n").memory, uint64_t{15} << 30);
}

TEST(CardFile, AMistakeIsNamed) {
  const auto says = [](const char* words) { return testing::ThrowsMessage<Error>(testing::HasSubstr(words)); };
  EXPECT_THAT([] { edited("multiprocessors = 40", "multiprocessors = 0"); }, says("must be from 1 to 1024"));
  EXPECT_THAT([] { edited("l2_kib", "l2_kb"); }, says("Did you mean 'l2_kib'?"));
  EXPECT_THAT([] { edited("format = 1", "format = 2"); }, says("reads only `format = 1`"));
  EXPECT_THAT([] { chosen_card("absent.toml"); }, says("absent.toml"));
}

}  // namespace
}  // namespace warplab::cards
