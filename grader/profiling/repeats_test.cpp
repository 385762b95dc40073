#include "grader/profiling/repeats.hpp"

#include <gtest/gtest.h>

#include "grader/device/fake_device.hpp"

namespace warplab::profiling {
namespace {

/// A kernel that reads `in` and writes `out`. The fake device puts an allocation at its lead.
class RepeatsTest : public testing::Test {
 protected:
  static constexpr uint32_t kIn = 1000, kOut = 2000, kOther = 3000, kVariable = 64;

  void start(const std::string& ptx = "", device::Address in_on_host = 0) {
    repeats.load({.ptx = ptx});
    repeats.allocate({.name = "in", .size = 32, .lead = kIn, .host_address = in_on_host});
    repeats.allocate({.name = "out", .size = 32, .lead = kOut});
    repeats.allocate({.name = "other", .size = 32, .lead = kOther});
  }

  /// How many of that many launches reach the emulator.
  int runs_among(int launches, const device::Launch& launch = {}) {
    runs = 0;
    for (int i = 0; i < launches; ++i) EXPECT_EQ(repeats.launch(launch).work, report.work);
    return runs;
  }

  device::LaunchReport report{.footprints = {{"in", 1, 0}, {"out", 0, 1, kOut, kOut + 31}}, .work = 1000};
  int runs = 0;
  bool counts_up = false;
  device::FakeDevice emulator{[this](const device::Launch&) {
    ++runs;
    emulator.set(kOut, static_cast<std::byte>(counts_up ? runs : 1), 32);
    return report;
  }};
  Repeats repeats{emulator};
};

TEST_F(RepeatsTest, ALaunchRunsAgainOnlyAfterAChangeThatConcernsIt) {
  start();
  EXPECT_EQ(runs_among(5), 1);
  repeats.set(kOther, std::byte{1}, 4);
  repeats.release(kOther);
  EXPECT_EQ(runs_among(5), 0);
  for (const uint32_t address : {kIn + 31, kOut, kVariable}) {
    repeats.set(address, std::byte{1}, 1);
    EXPECT_EQ(runs_among(5), 1) << address;
  }
  EXPECT_EQ(runs_among(5, {.arguments = {std::byte{1}}}), 1);
  EXPECT_EQ(runs_among(5), 1);
}

TEST_F(RepeatsTest, OneThatReadsItsOutputMustBeSeenToChangeNothing) {
  start();
  report.footprints[1].read_sectors = 1;
  EXPECT_EQ(runs_among(5), 2);
  counts_up = true;
  repeats.set(kOut, std::byte{0}, 32);
  EXPECT_EQ(runs_among(5), 5);
}

TEST_F(RepeatsTest, TheHostMayChangeSharedMemoryUnseen) {
  start("", kIn);
  EXPECT_EQ(runs_among(5), 1);
  emulator.set(kIn + 7, std::byte{1}, 1);
  EXPECT_EQ(runs_among(5), 1);
}

TEST_F(RepeatsTest, NoneIsSparedWithAHeapOrATextureOrAHazard) {
  start("call.uni (retval0), malloc, (param0);");
  EXPECT_EQ(runs_among(5), 5);
  start();
  repeats.create_texture({});
  EXPECT_EQ(runs_among(5), 5);
  start();
  report.findings.emplace_back();
  EXPECT_EQ(runs_among(5), 5);
}

}  // namespace
}  // namespace warplab::profiling
