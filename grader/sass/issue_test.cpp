#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "grader/sass/instruction.hpp"

// The encodings are ptxas 13.0's for sm_90, each beside what the disassembler makes of it.

namespace warplab::sass {
namespace {

constexpr Encoding kLoad{0x0000000404057981, 0x0000a2000c1e1900};           // LDG.E R5, desc[UR4][R4.64]
constexpr Encoding kKeeps{0x0000000b08497223, 0x060fe20000000049};          // FFMA R73, R8.reuse, R11, R73
constexpr Encoding kReuses{0x0000000d084d7223, 0x000fe4000000004d};         // FFMA R77, R8, R13, R77
constexpr Encoding kSwap{0x000000020603738d, 0x000e240001800003};           // ATOMS.CAST.SPIN R3, [R6], R2, R3
constexpr Encoding kIncrement{0x0000000008ff7f8c, 0x0001e4000d80003f};      // ATOMS.POPC.INC.32 RZ, [R8+URZ]
constexpr Encoding kAdd{0x0000000b08ff738c, 0x0001e40000000000};            // ATOMS.ADD RZ, [R8], R11
constexpr Encoding kSpill{0x0000580201007387, 0x0083e80000100a00};          // STL.64 [R1+0x58], R2
constexpr Encoding kAwait{0x000080c00000791a, 0x000fc80000000000};          // DEPBAR.LE SB0, 0x3
constexpr Encoding kDoubleProduct{0x0000000806067c28, 0x001fd40008000000};  // DMUL R6, R6, UR8

TEST(Issue, ReadsTheControlBits) {
  EXPECT_EQ(decode_issue(kLoad, {}, 90).pipe, Pipe::memory);
  EXPECT_EQ(decode_issue(kLoad, {}, 90).on_result, 2);
  EXPECT_EQ(decode_issue(kKeeps, {}, 90).awaits, 1 << 5);
  EXPECT_EQ(decode_issue(kKeeps, {}, 90).on_result, Issue::kNoScoreboard);
  EXPECT_EQ(decode_issue(kReuses, {}, 90).stall, 2);
  EXPECT_EQ(decode_issue(kAwait, {}, 90).groups_left, 3);
}

TEST(Issue, CountsAFusedOperationTwice) {
  EXPECT_EQ(decode_issue(kKeeps, {}, 90).flops, 2);
  EXPECT_EQ(decode_issue(kDoubleProduct, {}, 90).flops, 1);
  EXPECT_EQ(decode_issue(kDoubleProduct, {}, 90).pipe, Pipe::fp64);
}

TEST(Issue, AKeptOperandIsNotReadAgain) {
  EXPECT_THAT(decode_issue(kReuses, kLoad, 90).bank_reads, testing::ElementsAre(1, 2));
  EXPECT_THAT(decode_issue(kReuses, kKeeps, 90).bank_reads, testing::ElementsAre(0, 2));
}

TEST(Issue, TellsSharedAtomicsApart) {
  EXPECT_TRUE(decode(kSwap, 90).retries);
  EXPECT_TRUE(decode(kIncrement, 90).counts_lanes);
  EXPECT_FALSE(decode(kAdd, 90).retries || decode(kAdd, 90).counts_lanes);
}

TEST(Issue, ReadsALocalAccess) {
  const LocalAccess local = decode(kSpill, 90).local;
  EXPECT_TRUE(local.store);
  EXPECT_EQ(local.width, 8);
  EXPECT_EQ(local.offset, 0x58);
}

}  // namespace
}  // namespace warplab::sass
