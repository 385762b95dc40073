// Each expectation is what ptxas 13.0 made of the same pattern for sm_90, as nvdisasm shows it.
#include "grader/ptx/rewrites/rewrites.hpp"

#include <gtest/gtest.h>

#include "common/format.hpp"
#include "grader/ptx/parser.hpp"

namespace warplab::ptx {
namespace {

/// %a is 16 bytes a lane into `tile`, %own is a lane's own place in global memory and %all is one for all lanes.
Module kernel_with(const std::string& body, const std::string& before_tile = "") {
  return parse(R"(.version 8.0
.target sm_90
.address_size 64
.shared .align 4 .b8 unused[20];
.extern .shared .align 16 .b8 dynamic[];
.entry k(.param .u64 out) {
.reg .b32 %t, %a, %b, %n, %r<9>; .reg .b64 %all, %own, %d<3>; .reg .pred %p;
)" + before_tile +
               R"(.shared .align 4 .b8 tile[1024];
ld.param.u64 %all, [out]; mov.u32 %t, %tid.x; mov.u32 %n, %ntid.x; mad.wide.u32 %own, %t, 4, %all;
mov.u32 %b, tile; mad.lo.s32 %a, %t, 16, %b;
)" + body + "ret; }");
}

/// What each instruction with this opcode becomes, when all the results are used: "16 - -" is three merged into one.
std::string fate(const std::string& opcode, const std::string& body, const std::string& before_tile = "") {
  const Module module = restructured(kernel_with(body + "st.local.v4.b32 [%t], {%r0, %r1, %r2, %r3};", before_tile));
  const std::vector<Rewrite> found = rewrites(module, 0, shared_layout(module, 0));
  std::string text;
  for (size_t i = 0; i < found.size(); ++i) {
    if (!module.functions[0].body[i].spelling().starts_with(opcode)) continue;
    const Rewrite& rewrite = found[i];
    std::string word = rewrite.uncounted ? "-" : rewrite.merged_width != 0 ? std::to_string(rewrite.merged_width) : "";
    if (rewrite.merged_offset != 0) word += warplab::format("@{}", rewrite.merged_offset);
    if (rewrite.second_offset != 0) word += warplab::format("&{}", rewrite.second_offset);
    if (rewrite.aggregated) word += "one";
    if (rewrite.fused_multiply >= 0)
      word += warplab::format("{}fma{}", rewrite.fused_negated ? "-" : "", rewrite.fused_operand);
    text += (text.empty() ? "" : " ") + (word.empty() ? "=" : word);
  }
  return text;
}

std::string load(int word) { return warplab::format("ld.shared.f32 %r{}, [%a+{}];", word, 4 * word); }
std::string store(int word) { return warplab::format("st.shared.f32 [%a+{}], %t;", 4 * word); }

TEST(Rewrites, SharedLoadsMergeWhenThreeWordsOfFourAreWanted) {
  EXPECT_EQ(fate("ld.shared", load(0) + load(1) + load(2) + load(3)), "16 - - -");
  EXPECT_EQ(fate("ld.shared", load(1) + load(2) + load(3)), "16@-4 - -");
  EXPECT_EQ(fate("ld.shared", load(2) + load(3)), "8 -");
  EXPECT_EQ(fate("ld.shared", load(1) + "ld.shared.v2.f32 {%r2, %r3}, [%a+8];"), "16@-4 -");
  EXPECT_EQ(fate("ld.shared", load(1) + load(2)), "= =");
}

TEST(Rewrites, SharedStoresMergeOnlyWhenWhole) {
  EXPECT_EQ(fate("st.shared", store(0) + store(1) + store(2) + store(3)), "- - - 16@-12");
  EXPECT_EQ(fate("st.shared", store(0) + store(1) + store(2)), "- 8@-4 =");
  EXPECT_EQ(fate("st.shared", store(0) + "st.shared.f32 [%t], %t;" + store(1)), "= = =");
}

TEST(Rewrites, NothingMergesAcrossABarrierAStoreOrADivision) {
  for (const char* between : {"bar.warp.sync -1;", "st.shared.f32 [%t], %t;", "div.rn.f32 %r8, %r0, %r1;"}) {
    EXPECT_EQ(fate("ld.shared", load(0) + load(1) + between + load(2) + load(3)), "8 - 8 -") << between;
  }
  EXPECT_EQ(fate("ld.shared", load(0) + load(1) + "st.global.f32 [%own], %t;" + load(2) + load(3)), "16 - - -");
}

TEST(Rewrites, AlignmentComesFromWhereTheVariableLies) {
  const std::string four = load(0) + load(1) + load(2) + load(3);
  EXPECT_EQ(fate("ld.shared", four, ".shared .align 4 .b8 first[132];"), "= = = =");
  EXPECT_EQ(fate("ld.shared", four, ".shared .align 4 .b8 first[136];"), "8 - 8 -");

  const Module module = kernel_with("mov.u32 %r0, dynamic;", ".shared .align 1 .b8 first[3];");
  std::vector<uint64_t> offsets;
  for (const SharedLayout::Placement& placed : shared_layout(module, 0).placements) offsets.push_back(placed.offset);
  EXPECT_EQ(offsets, (std::vector<uint64_t>{0, 4, 1040}));
}

TEST(Rewrites, ALoopIsUnrolledAsFourTwoAndOneAndItsLoadsMergeInPairs) {
  const auto loop = [](const std::string& pragma, int step) {
    return warplab::format(
        "mov.u32 %r4, %a; mov.u32 %r5, 0; top: {} ld.shared.f32 %r6, [%r4]; add.f32 %r0, %r0, %r6;"
        "add.s32 %r4, %r4, {}; add.s32 %r5, %r5, 1; setp.lt.s32 %p, %r5, %n; @%p bra top;",
        pragma, step);
  };
  EXPECT_EQ(fate("ld.shared", loop("", 4)), "8 - 8 - 8 - =");
  EXPECT_EQ(fate("ld.shared", loop("", 128)), "= = = = = = =");
  EXPECT_EQ(fate("ld.shared", loop(".pragma \"nounroll\";", 4)), "=");
  EXPECT_EQ(fate("ld.shared", loop("bar.sync 0;", 4)), "=");
}

TEST(Rewrites, TwoCheapConditionsBecomeOneBranch) {
  const auto either = [](const std::string& second) {
    return ".reg .pred %q; setp.eq.u32 %p, %t, 0; @%p bra then;" + second +
           "setp.ne.u32 %q, %r4, 31; @%q bra over; then: st.global.u32 [%own], %t; over:";
  };
  EXPECT_EQ(fate("bra", either("and.b32 %r4, %t, 31;")), "=");
  EXPECT_EQ(fate("bra", either("ld.global.u32 %r4, [%own];")), "= =");
}

TEST(Rewrites, LoadsShrinkToWhatIsUsed) {
  EXPECT_EQ(fate("ld.global", "ld.global.v4.f32 {%r0, %r4, %r1, %r2}, [%own];"), "=");
  EXPECT_EQ(fate("ld.global", "ld.global.v4.f32 {%r4, %r5, %r0, %r1}, [%own];"), "8@8");
  EXPECT_EQ(fate("ld.global", "ld.global.v4.f32 {%r4, %r0, %r1, %r5}, [%own];"), "4@4&4");
  EXPECT_EQ(fate("ld.global", "ld.global.u64 %d0, [%own]; cvt.u32.u64 %r0, %d0;"), "4");
  EXPECT_EQ(fate("ld.global", "ld.global.u32 %r4, [%own]; add.s32 %r5, %r4, 1;"), "-");
  EXPECT_EQ(fate("ld.volatile", "ld.volatile.global.u32 %r4, [%own];"), "=");
  EXPECT_EQ(fate("ld.global", "ld.global.nc.u32 %r0, [%own]; st.global.u32 [%all], %t; ld.global.nc.u32 %r1, [%own];"),
            "= -");
  EXPECT_EQ(fate("ld.global",
                 "mov.u64 %d0, %own; ld.global.nc.u32 %r0, [%d0]; add.s64 %d0, %d0, 4; ld.global.nc.u32 %r1, [%d0];"),
            "= =");
}

TEST(Rewrites, IntegerAtomicsAtOneAddressAreCombined) {
  EXPECT_EQ(fate("atom", "atom.global.add.u32 %r0, [%all], %t;"), "one");
  EXPECT_EQ(fate("atom", "atom.global.add.u32 %r0, [%own], %t;"), "=");
  EXPECT_EQ(fate("atom", "atom.global.add.f32 %r4, [%all], %t;"), "=");
  EXPECT_EQ(fate("atom", "atom.global.max.s32 %r4, [%all], %t; atom.global.max.s32 %r0, [%all], %t;"), "one =");
  EXPECT_EQ(fate("atom", "atom.global.add.u64 %d0, [%all], 1; atom.global.add.u64 %d1, [%all], %own;"), "one =");
  EXPECT_EQ(fate("atom",
                 "mov.u64 %d0, %all; setp.eq.u32 %p, %t, 0; @%p bra join; add.s64 %d0, %all, 4;"
                 "join: atom.global.add.u32 %r4, [%d0], 1;"),
            "=");
}

TEST(Rewrites, AProductIsFusedIfOnlyAdditionsUseIt) {
  const std::string product = "mul.f32 %r4, %t, %n;";
  EXPECT_EQ(fate("add", product + "add.f32 %r0, %n, %r4; add.f32 %r1, %r4, %t;"), "fma2 fma1");
  EXPECT_EQ(fate("add", product + "mul.f32 %r5, %t, %t; add.f32 %r0, %r5, %r4;"), "fma1");
  EXPECT_EQ(fate("add", product + "neg.f32 %r5, %r4; add.f32 %r0, %r5, %t;"), "-fma1");
  EXPECT_EQ(fate("add", product + "add.f32 %r0, %r4, %t; max.f32 %r1, %r4, %t;"), "=");
  EXPECT_EQ(fate("add", product + "add.rn.f32 %r0, %r4, %t;"), "=");
  EXPECT_EQ(fate("add", product + "@%p bra over; add.f32 %r0, %r4, %t; over:"), "=");
  EXPECT_EQ(fate("add", "mul.f32 %r4, %t, 0f3F400000; @%p bra over; add.f32 %r0, %r4, %t; over:"), "fma1");
}

}  // namespace
}  // namespace warplab::ptx
