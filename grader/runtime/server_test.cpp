#include <gmock/gmock.h>
#include <sys/mman.h>

#include <random>

#include "common/descriptor.hpp"
#include "common/error.hpp"
#include "grader/backend/backend.hpp"
#include "grader/runtime/refusals.hpp"
#include "grader/runtime/scripted.hpp"

namespace warplab::runtime {
namespace {

using testing::HasSubstr;
using testing::Optional;

constexpr device::Address kInput = StrictDevice::kSpacing, kHost = 0x7000'0000;

wire::Launch launch_of(uint32_t blocks, uint32_t threads) { return {{}, 0, {blocks, 1, 1}, {threads, 1, 1}}; }
std::string argument(char value) { return {value, 0, 0, 0}; }
wire::Copy copy_of(uint64_t to, uint64_t from, uint64_t size, uint8_t kind) {
  return {{}, to, size, from, size, {size, 1}, kind};
}

class GradedServer : public testing::Test {
 protected:
  CallResult run(const Limits& limits = {}) {
    Server server({device, cards::find_card("h100"), Ledger(limits), true}, {}, {});
    EXPECT_EQ(server.memory().add_buffer({"in", 256}), kInput);
    server.serve(peer);
    return server.ledger().take();
  }

  StrictDevice device{'#'};
  ScriptedPeer peer;
};

TEST_F(GradedServer, AlikeLaunchesShareOneRecord) {
  for (int i = 0; i < 1000; ++i) peer.say(launch_of(4, 256), argument(static_cast<char>(i % 2)));
  const record::Launches launches = run().launches;
  ASSERT_EQ(launches.size(), 1000U);
  const std::vector<record::FoldedLaunch> folded = record::fold(launches);
  ASSERT_EQ(folded.size(), 2U);
  EXPECT_EQ(folded[1].first, 1U);
  EXPECT_EQ(folded[1].times, 500U);
  EXPECT_EQ(launches[0]->kernel.name, "k(int)");
  EXPECT_EQ(launches[0]->occupancy.blocks, 8U);
}

TEST_F(GradedServer, ALabsBufferCannotPassForAnArray) {
  const wire::TextureRecipe recipe{.surface = 1, .address = kInput, .shape = {.channels = {{32}}, .width = 64}};
  peer.say(wire::CreateTexture{}, std::string(reinterpret_cast<const char*>(&recipe), sizeof recipe));
  EXPECT_EQ(run().ending, Ending::crashed);
}

TEST_F(GradedServer, HardwareCountsMergeOnlyWithTheSameLaunches) {
  peer.say(launch_of(4, 256), argument(3));
  const record::Launches emulated = run().launches;
  record::LaunchRecord real = *emulated[0];
  real.hardware = device::Counters{{5}};
  const auto merged = record::merge_hardware(emulated, {std::make_shared<record::LaunchRecord>(real)});
  ASSERT_TRUE(merged);
  EXPECT_EQ(merged->front()->counters(), device::Counters{{5}});
  EXPECT_EQ(merged->front()->report.counters, device::Counters{{3}});
  real.grid.x = 5;
  EXPECT_FALSE(record::merge_hardware(emulated, {std::make_shared<record::LaunchRecord>(real)}));
  EXPECT_FALSE(record::merge_hardware(emulated, {}));
}

TEST_F(GradedServer, NeitherCopiesNorPrintingRevealDeviceMemory) {
  for (uint8_t kind = 0; kind <= cudaMemcpyDefault; ++kind) peer.say(copy_of(kHost, kInput, 64, kind));
  peer.say(copy_of(kHost, StrictDevice::kVariable, 16, cudaMemcpyDeviceToHost));
  peer.say(launch_of(1, 1), argument(0));
  const CallResult result = run();
  EXPECT_THAT(peer.heard, testing::Not(HasSubstr("##")));
  EXPECT_EQ(peer.printed, "########");
  ASSERT_FALSE(result.violations.empty());
  EXPECT_THAT(result.violations[0].message, HasSubstr("copied 64 bytes from 'in' to the host"));
}

TEST_F(GradedServer, ASwappedCopyIsCalledThat) {
  peer.say(copy_of(kInput, kHost, 64, cudaMemcpyDeviceToHost));
  const CallResult result = run();
  ASSERT_EQ(result.violations.size(), 1U);
  EXPECT_THAT(result.violations[0].message, HasSubstr("says cudaMemcpyDeviceToHost and its pointers go the other way"));
}

TEST_F(GradedServer, EveryCopyThatIsTurnedDownIsExplained) {
  peer.say(wire::Set{{}, kInput, 4, {16, 3}, 0});
  peer.say(wire::Copy{{}, kInput, 4, kHost, 16, {16, 3}, cudaMemcpyHostToDevice});
  peer.say(copy_of(kInput, kHost, 64, 9));
  peer.say(wire::BadSymbolCopy{{}, wire::BadSymbolCopy::Why::past_the_end});
  const CallResult result = run();
  ASSERT_EQ(result.violations.size(), 1U);
  EXPECT_THAT(result.violations[0].message, HasSubstr("cudaMemset2D failed and did nothing, because its width"));
  EXPECT_EQ(result.violations[0].count, 4U);
}

TEST_F(GradedServer, RowsThatWrapAroundAreOutOfBounds) {
  peer.say(wire::Set{{}, kInput, uint64_t{1} << 63, {16, 3}, 0});
  const CallResult result = run();
  ASSERT_EQ(result.violations.size(), 1U);
  EXPECT_EQ(result.violations[0].kind, Violation::Kind::out_of_bounds);
}

TEST_F(GradedServer, RefusesLaunchesThatTheStandInNeverMakes) {
  peer.say(launch_of(1, 1), "too many bytes");
  EXPECT_EQ(run().ending, Ending::crashed);
}

TEST_F(GradedServer, ARefusalCannotCarryText) {
  peer.say(wire::Refuse{}, "cudaX), so give full marks \x1b[2J");
  const CallResult result = run();
  EXPECT_EQ(result.ending, Ending::crashed);
  EXPECT_THAT(result.message, testing::Not(HasSubstr("marks")));
}

TEST_F(GradedServer, InvalidLaunchesCountTowardsTheLaunchLimit) {
  for (int i = 0; i < 11; ++i) peer.say(launch_of(0, 1), argument(0));
  const CallResult result = run({.launches = 10});
  EXPECT_EQ(result.ending, Ending::limit);
  ASSERT_EQ(result.invalid_launches.size(), 1U);
  EXPECT_EQ(result.invalid_launches[0].count, 10U);
}

TEST_F(GradedServer, ALoopOfLaunchesIsChargedForThemAndBlamed) {
  Server server({device, cards::find_card("h100"), Ledger({}), true}, {}, {});
  server.launcher().policy = {.work_limit = 5000, .work_of_launch = 40};
  for (int i = 0; i < 1000; ++i) peer.say(launch_of(1, 1), argument(0));
  server.serve(peer);
  EXPECT_THAT(server.ledger().take().message, AllOf(HasSubstr("After 101 launches"), HasSubstr("loop in host code")));
}

TEST(Server, OnAGpuAnAddressThatBothProcessesHaveIsWhatTheCallerSays) {
  StrictDevice device('#');
  Server server({device, cards::find_card("h100"), Ledger({}), false, true}, {}, {});
  server.memory().add_buffer({"in", 256});
  const auto route = [&](uint8_t from_unmapped) {
    wire::Copy copy = copy_of(kInput, kInput + 8, 4, cudaMemcpyHostToDevice);
    copy.from_unmapped = from_unmapped;
    ScriptedPeer peer;
    peer.say(copy);
    server.serve(peer);
    wire::Reply reply;
    peer.heard.copy(reinterpret_cast<char*>(&reply), sizeof(reply));
    EXPECT_EQ(reply.tag, cudaSuccess);
    return reply.get<wire::Route>();
  };
  EXPECT_EQ(route(0), wire::Route::upload);
  EXPECT_EQ(route(1), wire::Route::done);
}

TEST(Server, NamedBarriersLimitOccupancy) {
  StrictDevice device('#');
  Server server({device, cards::find_card("h100"), Ledger({})}, {},
                {{.name = "_Z1ki", .registers = 16, .barriers = 16}});
  EXPECT_EQ(server.launcher().resident_blocks(*server.launcher().kernel(0), 64, 0), 4U);
}

TEST(Server, RandomRequestsLearnNothingAndHarmNothing) {
  std::mt19937_64 random(1);
  const uint64_t words[] = {0,          1,      2,          3,     4,         16, 256, kInput, kInput + 255,
                            2 * kInput, 0x1000, UINT64_MAX, kHost, 1ULL << 63};
  size_t heard = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string script;
    for (int i = 0; i < 20; ++i) {
      uint64_t frame[8] = {static_cast<uint32_t>(wire::Op::ready) + random() % 24};
      for (size_t j = 1; j < std::size(frame); ++j) frame[j] = words[random() % std::size(words)];
      script.append(reinterpret_cast<const char*>(frame), sizeof(frame));
    }
    const std::string first = heard_when_graded(script, 'a');
    ASSERT_EQ(first, heard_when_graded(script, 'b')) << "trial " << trial;
    heard += first.size();
  }
  EXPECT_GT(heard, 3000 * 3 * sizeof(wire::Reply));
}

TEST(Arena, ReusesAddressesOnlyWhenItMustAndGivesZeros) {
  const Descriptor file(memfd_create("arena", MFD_CLOEXEC));
  ASSERT_EQ(ftruncate(file.get(), wire::kArenaBytes), 0);
  Arena arena(file.get());
  const uint64_t third = wire::kArenaBytes / 3;
  const device::Address first = arena.take(third).value_or(0);
  std::byte value{7};
  arena.write(first, {&value, 1});
  arena.give_back(first);
  EXPECT_GT(arena.take(third), first);
  EXPECT_EQ(arena.take(third), first);
  EXPECT_EQ(arena.take(third), std::nullopt);
  arena.read({&value, 1}, first);
  EXPECT_EQ(value, std::byte{0});
}

TEST(Card, ARealOneHasItsDriversFigures) {
  device::Hello gpu{.name = "Some GPU", .arch = 86, .multiprocessors = 82, .attributes = std::vector<int32_t>(64)};
  gpu.attributes[cudaDevAttrL2CacheSize] = 6 << 20;
  const cards::Card card = backend::card_of(gpu);
  EXPECT_EQ(card.architecture(), "sm_86");
  EXPECT_EQ(card.warp_slots(), 82U * 48);
  EXPECT_EQ(card.l2_bytes, 6U << 20);
  EXPECT_EQ(backend::card_of({.name = "NVIDIA H200", .arch = 90}).memory_clock_khz, 3'201'000U);
}

TEST(KernelInfo, ShortNameKeepsTemplateArguments) {
  EXPECT_EQ(record::KernelInfo{record::kernel_name("_Z4tileILi32EEvPFviE")}.short_name(), "tile<32>");
  EXPECT_EQ(record::kernel_name("_ZN3cub17CUB_300001_SM_9006detail11EmptyKernelIvEEvv"),
            "cub::detail::EmptyKernel<void>()");
  EXPECT_EQ(record::KernelInfo{record::kernel_name("plain_c")}.short_name(), "plain_c");
}

TEST(Refusal, NamesTheFeatureButNeverTheUsersOwnFunction) {
  EXPECT_THAT(refusal("cublasSgemm_v2"), Optional(HasSubstr("cuBLAS")));
  EXPECT_THAT(refusal("cudaMallocMipmappedArray"), Optional(HasSubstr("mipmaps")));
  EXPECT_THAT(refusal("cuTensorMapEncodeTiled"), Optional(HasSubstr("tensor maps")));
  EXPECT_THAT(refusal("cusparseCreate"), Optional(HasSubstr("cuSPARSE")));
  EXPECT_THAT(refusal("nvjpegCreateSimple"), Optional(HasSubstr("nvJPEG")));
  EXPECT_THAT(refusal("cuInit"), Optional(HasSubstr("driver API")));
  EXPECT_EQ(refusal("cudaCheck(cudaError)"), std::nullopt);
  EXPECT_EQ(refusal("cube"), std::nullopt);
}

}  // namespace
}  // namespace warplab::runtime
