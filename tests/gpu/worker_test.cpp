// What only a real GPU can show of its worker. Skipped where there is none.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "common/layout.hpp"
#include "common/wire/messages.hpp"
#include "grader/backend/worker.hpp"
#include "grader/device/stopwatch.hpp"
#include "grader/device/worker_setup.hpp"
#include "grader/toolchain/compile.hpp"

namespace warplab {
namespace {

using device::Address;
using device::Counter;
using device::Outcome;
using testing::HasSubstr;

constexpr uint32_t kWords = 1024;

class RealGpu : public testing::Test {
 protected:
  static void SetUpTestSuite() { worker = std::make_unique<backend::Worker>(backend::Worker::Kind::gpu); }
  static void TearDownTestSuite() { worker.reset(); }

  void SetUp() override {
    if (!worker->hello().reads_counters()) GTEST_SKIP() << worker->hello().reason;
    worker->set_deadline(std::chrono::seconds(60));
    reload();
  }

  void reload() {
    static const device::Image image = compile();
    module = gpu().load(image).value();
    words = gpu().allocate({.size = 4 * kWords}).value();
  }

  static device::Image compile() {
    const toolchain::Compiled compiled =
        toolchain::compile(toolchain::read_source(layout::data() / "tests/gpu/kernels.cu"),
                           {.architecture = static_cast<int>(worker->hello().arch), .confined = false});
    const std::string cubin = read_file(compiled.cubin);
    const auto bytes = std::as_bytes(std::span(cubin));
    return {.ptx = compiled.ptx, .cubin = {bytes.begin(), bytes.end()}};
  }

  static device::Device& gpu() { return worker->device(); }

  static device::LaunchReport run(const std::string& kernel, Address argument, bool counted = true) {
    device::Launch launch{.kernel = kernel, .grid = {kWords / 256}, .block = {256}, .read_counters = counted};
    launch.arguments.resize(sizeof argument);
    std::memcpy(launch.arguments.data(), &argument, sizeof argument);
    return gpu().launch(launch);
  }

  static uint32_t word_at(Address address) {
    uint32_t word = 0;
    gpu().download(std::as_writable_bytes(std::span(&word, 1)), address);
    return word;
  }

  void expect_a_good_launch_to_follow() {
    reload();
    EXPECT_EQ(run("increment", words).counters.value()[Counter::global_store_sectors], kWords / 8);
    EXPECT_EQ(word_at(words), 1U);
  }

  static inline std::unique_ptr<backend::Worker> worker;
  device::Module module;
  Address words = 0;
};

TEST_F(RealGpu, AKernelTakesEffectOnceHoweverOftenItIsReplayed) {
  for (const bool counted : {true, false, true}) {
    const device::LaunchReport report = run("announce", words, counted);
    ASSERT_EQ(report.counters.has_value(), counted);
    EXPECT_EQ(report.output, "launched\n");
    EXPECT_EQ(report.readings.size(), counted ? 3U : 0U);
  }
  EXPECT_EQ(word_at(words + 4 * (kWords - 1)), 3U);
  const auto launches = std::find_if(module.symbols.begin(), module.symbols.end(),
                                     [](const device::Symbol& symbol) { return symbol.name == "launches"; });
  ASSERT_NE(launches, module.symbols.end());
  EXPECT_EQ(word_at(launches->address), 3U);
}

TEST_F(RealGpu, CountsEachOfManyModulesInTurn) {
  for (int i = 0; i < 20; ++i) {
    reload();
    EXPECT_EQ(run("increment", words).counters.value()[Counter::global_store_bytes], 4 * kWords) << i;
  }
}

TEST_F(RealGpu, WorksInTheProgramsOwnMemory) {
  void* const view = mmap(nullptr, 4 * kWords, PROT_READ | PROT_WRITE, MAP_SHARED, worker->arena(), 0);
  ASSERT_NE(view, MAP_FAILED);
  const Address managed = gpu().allocate({.size = 4 * kWords, .host_address = wire::kArenaBase}).value();
  gpu().set(managed, std::byte{1}, 4 * kWords);
  static_cast<uint32_t*>(view)[5] = 41;
  EXPECT_TRUE(run("increment", managed).counters);
  EXPECT_EQ(static_cast<uint32_t*>(view)[5], 42U);
  EXPECT_EQ(word_at(managed), 0x01010102U);
  munmap(view, 4 * kWords);
}

TEST_F(RealGpu, AFaultFailsThatLaunchAlone) {
  const device::LaunchReport report = run("increment", 16);
  EXPECT_EQ(report.outcome, Outcome::fault);
  EXPECT_FALSE(report.counters);
  EXPECT_THAT(report.message, HasSubstr("illegal memory access"));
  expect_a_good_launch_to_follow();
}

TEST_F(RealGpu, AFailedAssertionIsQuoted) {
  const device::LaunchReport report = run("insist", words);
  EXPECT_EQ(report.outcome, Outcome::assertion);
  EXPECT_THAT(report.message, HasSubstr("words[0] == 7"));
  expect_a_good_launch_to_follow();
}

TEST_F(RealGpu, AnOverrunningKernelIsStopped) {
  worker->set_deadline(std::chrono::milliseconds(300));
  EXPECT_EQ(run("linger", words, false).outcome, Outcome::timeout);
  worker->set_deadline(std::chrono::seconds(60));
  expect_a_good_launch_to_follow();
}

TEST_F(RealGpu, ReplaysARecordingAfterItsMemoryWasReleased) {
  worker->stopwatch().start_recording();
  run("increment", words, false);
  gpu().release(words);
  worker->stopwatch().stop_recording();
  const device::Timing timing = worker->stopwatch().time_recording(1 << 20);
  EXPECT_EQ(timing.launches, 1U);
  EXPECT_GT(timing.work_seconds, 0);
  EXPECT_GT(timing.copy_seconds, 0);
}

}  // namespace
}  // namespace warplab

// Meson shows a test as skipped only by this exit status.
int main(int argc, char** argv) {
  constexpr int kSkipped = 77;
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  return status == 0 && testing::UnitTest::GetInstance()->successful_test_count() == 0 ? kSkipped : status;
}
