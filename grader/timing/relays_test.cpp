#include "grader/timing/relays.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>

namespace warplab::timing {
namespace {

constexpr uint64_t kBlocks = 10;

/// A launch in which each block does this. The flag of turn t is at address t.
template <class Kernel>
Relays relays_of(Kernel kernel) {
  Relays relays;
  for (uint64_t turn = 0; turn < kBlocks; ++turn) {
    Relays::Block block{turn};
    kernel(relays, block);
  }
  return relays;
}

TEST(Relays, BlocksThatWaitBeforeTheySignalGoOneAtATime) {
  const auto chained = [](Relays& relays, Relays::Block& block) {
    relays.wait(block, 0, block.turn - 1, 1, false);
    relays.signal(block, 0, block.turn);
  };
  EXPECT_EQ(relays_of(chained).legs(), kBlocks - 1);
}

TEST(Relays, SoDoTheTilesOfBlocksThatTakeSeveral) {
  Relays relays;
  std::array<Relays::Block, 3> blocks{{{0}, {1}, {2}}};
  for (uint64_t tile = 0; tile < 30; ++tile) {
    relays.wait(blocks[tile % 3], 0, tile - 1, 1, false);
    relays.signal(blocks[tile % 3], 0, tile);
  }
  EXPECT_EQ(relays.legs(), 29U);
}

TEST(Relays, LookingBackIsQuickerWithMoreLanesAndNoFence) {
  const auto legs_with = [](uint32_t lanes, bool fence) {
    const Relays found = relays_of([&](Relays& relays, Relays::Block& block) {
      relays.signal(block, 0, block.turn);
      relays.wait(block, 0, block.turn - 1, std::min<uint32_t>(lanes, block.turn), false);
      if (fence) block.pass_fence();
      relays.signal(block, 0, block.turn);
    });
    EXPECT_EQ(found.legs(), 0U);
    EXPECT_EQ(found.blocks_looking_back(), kBlocks - 1);
    return found.legs_of_look_back(1600, found.window());
  };
  EXPECT_DOUBLE_EQ(legs_with(32, false), 10);
  EXPECT_DOUBLE_EQ(legs_with(2, false), 40);
  EXPECT_DOUBLE_EQ(legs_with(2, true), 120);
}

TEST(Relays, ABarrierOfTheWholeGridIsNeither) {
  const Relays found = relays_of([](Relays& relays, Relays::Block& block) {
    for (int round = 0; round < 2; ++round) {
      relays.signal(block, 0, 0);
      relays.wait(block, 0, 0, 1, false);
    }
  });
  EXPECT_EQ(found.legs() + found.blocks_looking_back(), 0U);
}

TEST(Relays, AnotherWarpIsHeldUpOnlyByABarrier) {
  for (const bool barrier : {false, true}) {
    const auto two_warps = [&](Relays& relays, Relays::Block& block) {
      relays.wait(block, 0, block.turn - 1, 1, false);
      if (barrier) block.pass_barrier();
      relays.signal(block, 7, block.turn);
    };
    EXPECT_EQ(relays_of(two_warps).legs(), barrier ? kBlocks - 1 : 0);
  }
}

TEST(Relays, ALockIsNoRelayButATurnstileIs) {
  for (const bool swaps : {false, true}) {
    const auto one_word = [&](Relays& relays, Relays::Block& block) {
      relays.wait(block, 0, 0, 1, swaps);
      relays.signal(block, 0, 0);
    };
    EXPECT_EQ(relays_of(one_word).legs(), swaps ? 1 : kBlocks - 1);
  }
}

}  // namespace
}  // namespace warplab::timing
