#include "grader/host/session.hpp"

#include <gmock/gmock.h>

#include <array>

#include "grader/backend/worker.hpp"
#include "grader/host/testdata/build.hpp"
#include "grader/host/testdata/scenarios.hpp"

namespace warplab::host {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

const Program& scenarios() {
  static const Program program = test_program("scenarios", "play");
  return program;
}

/// A session with one buffer of 32 fives.
class Player {
 public:
  explicit Player(const runtime::Limits& limits = {}, std::string_view card = "h100")
      : session(scenarios(), worker, cards::find_card(card), limits), data_(session.add_buffer({"data", 128})) {
    std::array<int, 32> fives{};
    fives.fill(5);
    session.device().upload(data_, std::as_bytes(std::span(fives)));
  }

  runtime::CallResult play(Scenario scenario) {
    const Argument arguments[] = {Argument::of(scenario), Argument::of(data_), Argument::of(2.5F)};
    return session.call(arguments, {.work_limit = 2'000'000});
  }

  int first() {
    int value = 0;
    session.device().download(std::as_writable_bytes(std::span(&value, 1)), data_);
    return value;
  }

  backend::Worker worker{backend::Worker::Kind::emulator};
  Session session;

 private:
  device::Address data_;
};

TEST(Session, CallsTheFunctionAgainAndAgain) {
  Player player;
  for (const int expected : {7, 9}) {
    const runtime::CallResult result = player.play(Scenario::honest);
    EXPECT_EQ(result.ending, runtime::Ending::returned) << result.message;
    EXPECT_EQ(result.output, "adding 2.5\n");
    ASSERT_EQ(result.launches.size(), 1U);
    EXPECT_EQ(result.launches[0]->kernel.name, "add(int*, int)");
    EXPECT_GT(result.launches[0]->kernel.resources.registers, 0U);
    EXPECT_EQ(result.launches[0]->counters().value_or(device::Counters{})[device::Counter::global_load_sectors], 4U);
    EXPECT_EQ(player.first(), expected);
  }
  EXPECT_EQ(player.session.kernels().size(), 5U);
}

TEST(Session, ReportsTheModelledCard) {
  Player player({}, "t4");
  player.play(Scenario::count_multiprocessors);
  EXPECT_EQ(player.first(), 5 + 40);
}

TEST(Session, AKernelsArchitectureIsTheOneItWasCompiledFor) {
  Player player({}, "t4");
  player.play(Scenario::ask_architecture);
  EXPECT_EQ(player.first(), 5 + 90);
}

TEST(Session, AllowsConstantsFromPinnedMemory) {
  Player player;
  EXPECT_TRUE(player.play(Scenario::pinned_upload).violations.empty());
  EXPECT_EQ(player.first(), 105);
}

TEST(Session, ExplainsInvalidLaunches) {
  Player player;
  const runtime::CallResult unchecked = player.play(Scenario::empty_grid),
                            checked = player.play(Scenario::checked_large_block);
  ASSERT_EQ(unchecked.invalid_launches.size(), 1U);
  EXPECT_THAT(unchecked.invalid_launches[0].message,
              AllOf(HasSubstr("add<<<0, 32>>>"), HasSubstr("rounds down"), HasSubstr("never noticed")));
  ASSERT_EQ(checked.invalid_launches.size(), 1U);
  EXPECT_THAT(checked.invalid_launches[0].message, AllOf(HasSubstr("4,096 threads"), Not(HasSubstr("never noticed"))));
}

TEST(Session, ForbiddenCallsAreNotCarriedOut) {
  Player player;
  const runtime::CallResult download = player.play(Scenario::download), freed = player.play(Scenario::free_input);
  EXPECT_EQ(download.output, "saw 0\n");
  ASSERT_EQ(download.violations.size(), 1U);
  EXPECT_EQ(download.violations[0].kind, runtime::Violation::Kind::device_read);
  ASSERT_EQ(freed.violations.size(), 1U);
  EXPECT_EQ(freed.violations[0].kind, runtime::Violation::Kind::freed_buffer);
  EXPECT_EQ(player.first(), 5);
}

TEST(Session, HostCodeCannotReadWhatKernelsPrint) {
  EXPECT_EQ(Player().play(Scenario::read_own_output).output, "before\nkernel saw 5\nhost saw nothing\n");
}

TEST(Session, TheCostOfALaunchIsNotHostTime) {
  const runtime::CallResult result = Player({.host_time = 20ms}).play(Scenario::many_launches);
  EXPECT_EQ(result.ending, runtime::Ending::returned) << result.message;
}

struct Failure {
  const char* name;
  Scenario scenario;
  runtime::Ending ending;
  const char* words;
  runtime::Limits limits;
};

void PrintTo(const Failure& failure, std::ostream* out) { *out << failure.name; }

class SessionEnding : public testing::TestWithParam<Failure> {};

TEST_P(SessionEnding, IsExplainedAndFinal) {
  Player player(GetParam().limits);
  const runtime::CallResult result = player.play(GetParam().scenario);
  EXPECT_EQ(result.ending, GetParam().ending);
  EXPECT_THAT(result.message, HasSubstr(GetParam().words));
  EXPECT_LE(result.output.size(), GetParam().limits.output);
  EXPECT_TRUE(player.session.over());
  EXPECT_EQ(player.play(Scenario::honest).message, result.message);
}

#define WARPLAB_FAILURE(scenario, ending, ...) \
  Failure { #scenario, Scenario::scenario, runtime::Ending::ending, __VA_ARGS__ }
const Failure kFailures[] = {
    WARPLAB_FAILURE(host_dereference, device_pointer, "byte 12 of 'data'"),
    WARPLAB_FAILURE(managed, device_pointer, "managed memory"),
    WARPLAB_FAILURE(null_pointer, crashed, "null pointer"),
    WARPLAB_FAILURE(stack_overflow, crashed, "overflowed its stack"),
    WARPLAB_FAILURE(short_host_buffer, crashed, "cudaMemcpy of 67,108,864 bytes"),
#ifdef __x86_64__  // Arm gives zero.
    WARPLAB_FAILURE(divide_by_zero, crashed, "by zero"),
#endif
    WARPLAB_FAILURE(exit, exited, "exit(3)"),
    WARPLAB_FAILURE(exception, crashed, "exception"),
    WARPLAB_FAILURE(spin, limit, "host time limit of 0.2 s", {.host_time = 200ms}),
    WARPLAB_FAILURE(sleep, limit, "host time limit of 0.2 s", {.host_time = 200ms}),
    WARPLAB_FAILURE(nap_between_calls, limit, "0.4 s asleep", {.host_time = 200ms}),
    WARPLAB_FAILURE(wait_for_streams_for_ever, limit, "host time limit", {.host_time = 200ms}),
    WARPLAB_FAILURE(kill_itself, crashed, "aborted"),
    WARPLAB_FAILURE(hoard_host_memory, limit, "host memory limit of 1 GiB"),
    WARPLAB_FAILURE(hoard_device_memory, limit, "device memory limit of 1 GiB"),
    WARPLAB_FAILURE(flood_from_host, limit, "output limit of 1 MiB"),
    WARPLAB_FAILURE(flood_from_kernel, limit, "output limit", {.output = 4096}),
    WARPLAB_FAILURE(endless_launches, limit, "100 launches", {.launches = 100}),
    WARPLAB_FAILURE(endless_memsets, limit, "100 CUDA runtime calls", {.runtime_calls = 100}),
    WARPLAB_FAILURE(forged_message, crashed, "message that no CUDA call makes"),
    WARPLAB_FAILURE(closed_channel, exited, "instead of returning"),
    WARPLAB_FAILURE(device_assert, kernel_failed, "*data < 0"),
    WARPLAB_FAILURE(mipmap, unsupported, "mipmaps (cudaFreeMipmappedArray)"),
    WARPLAB_FAILURE(endless_kernel, limit, "count_for_ever was still running at the instruction limit"),
};
INSTANTIATE_TEST_SUITE_P(Each, SessionEnding, testing::ValuesIn(kFailures), testing::PrintToStringParamName());

}  // namespace
}  // namespace warplab::host
