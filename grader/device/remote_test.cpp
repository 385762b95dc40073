#include "grader/device/remote.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <future>
#include <thread>

#include "common/descriptor.hpp"
#include "grader/device/codec.hpp"
#include "grader/device/fake_device.hpp"
#include "grader/device/serve.hpp"

namespace warplab::device {
namespace {

LaunchReport full_report() {
  LaunchReport report{.outcome = Outcome::assertion, .message = "why", .where = {"a.cu", 7}, .output = {"a\0b", 3}};
  report.counters.emplace()[Counter::global_lines] = uint64_t{1} << 40;
  report.sites.push_back({.space = Space::shared, .kind = AccessKind::atomic, .worst = {.buffer = "tile"}});
  report.sites[0].worst.offsets[31] = -12;
  report.findings.push_back({.kind = Hazard::inactive_lane, .other = {"b.cu", 9}, .thread = {1, 2, 3}});
  report.fill.timeline = {0.5F, 2};
  report.readings.push_back({"achieved_occupancy", 0.75});
  return report;
}

class RemoteTest : public testing::Test {
 protected:
  Remote& connect(std::function<Started(const device::Setup&)> start) {
    EXPECT_EQ(ftruncate(transfers_.get(), 1 << 16), 0);
    EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets_.data()), 0);
    worker_ = std::thread([this, start = std::move(start)] { serve(start, {sockets_[1], transfers_.get()}); });
    return remote_.emplace(Ends{sockets_[0], transfers_.get()}, device::Setup{.gpu = 3});
  }
  Remote& connect_fake(const std::function<LaunchReport(const Launch&)>& on_launch = {}) {
    return connect([=](const device::Setup&) { return Started{std::make_unique<FakeDevice>(on_launch)}; });
  }
  void TearDown() override {
    close(sockets_[0]);
    worker_.join();
    close(sockets_[1]);
  }

  std::array<int, 2> sockets_{};
  Descriptor transfers_{memfd_create("transfers", MFD_CLOEXEC)};
  std::thread worker_;
  std::optional<Remote> remote_;
};

TEST_F(RemoteTest, CarriesEveryKindOfReply) {
  Remote& remote = connect_fake([](const Launch& launch) {
    LaunchReport report = full_report();
    report.work = launch.grid.volume() + launch.arguments.size();
    return report;
  });
  EXPECT_FALSE(remote.load({.memory_limit = 0}));
  const Module module = remote.load({.ptx = "copy"}).value();
  EXPECT_EQ(module.kernels.at(0).name, "copy");
  EXPECT_EQ(module.kernels[0].parameters.at(1).offset, 8U);
  EXPECT_EQ(module.symbols.at(0).address, 64U);
  EXPECT_EQ(remote.allocate({.size = 16, .lead = 12}), 12U);
  EXPECT_FALSE(remote.allocate({.size = FakeDevice::kSize + 1}));

  const LaunchReport report = remote.launch({.grid = {2, 3, 4}, .arguments = std::vector<std::byte>(5)});
  EXPECT_EQ(report.work, 29U);
  EXPECT_EQ(report.output.size(), 3U);
  EXPECT_EQ(report.counters, full_report().counters);
  EXPECT_EQ(report.sites.at(0).worst.offsets[31], -12);
  EXPECT_EQ(report.findings.at(0).thread, (Dim3{1, 2, 3}));
  EXPECT_EQ(report.readings.at(0).value, 0.75);
}

TEST_F(RemoteTest, MovesBuffersOfManyPieces) {
  Remote& remote = connect_fake();
  std::vector<std::byte> sent(700'001), received(sent.size());
  for (size_t i = 0; i < sent.size(); ++i) sent[i] = static_cast<std::byte>(i % 251);
  remote.upload(3, sent);
  remote.set(3, std::byte{9}, 2);
  remote.copy(13, 3, 1);
  remote.download(received, 3);
  sent[0] = sent[1] = sent[10] = std::byte{9};
  EXPECT_TRUE(received == sent);
  EXPECT_TRUE(remote.take_written(0));
  EXPECT_FALSE(remote.take_written(0));
}

TEST_F(RemoteTest, StaysInStepAfterAnErrorInMidTransfer) {
  Remote& remote = connect_fake();
  std::vector<std::byte> too_large(2 * FakeDevice::kSize);
  EXPECT_THROW(remote.upload(0, too_large), Error);
  EXPECT_THROW(remote.download(too_large, 0), Error);
  EXPECT_THROW(remote.start_recording(), Error);
  EXPECT_TRUE(remote.usable());
  EXPECT_EQ(remote.allocate({.lead = 4}), 4U);
}

TEST_F(RemoteTest, GivesUpOnALaunchAtTheDeadline) {
  std::promise<void> released;
  Remote& remote = connect_fake([wait = released.get_future().share()](const Launch&) {
    wait.wait();
    return LaunchReport{};
  });
  remote.set_launch_deadline(std::chrono::milliseconds(20));
  EXPECT_EQ(remote.launch({}).outcome, Outcome::timeout);
  released.set_value();
  EXPECT_FALSE(remote.usable());
  EXPECT_THROW(remote.release(0), Error);
}

TEST_F(RemoteTest, AWorkersDeathIsOurFaultNotAnOutcome) {
  Remote& remote = connect_fake([this](const Launch&) {
    shutdown(sockets_[1], SHUT_RDWR);
    return LaunchReport{};
  });
  EXPECT_THROW(remote.launch({}), Error);
  EXPECT_FALSE(remote.usable());
}

TEST_F(RemoteTest, SaysWhyThereIsNoDevice) {
  Remote& remote = connect([](const device::Setup& setup) {
    return Started{.hello = {.obstacle = Obstacle::no_gpu, .reason = "there is no GPU " + std::to_string(setup.gpu)}};
  });
  EXPECT_EQ(remote.hello().reason, "there is no GPU 3");
  EXPECT_FALSE(remote.hello().runs_kernels());
  EXPECT_THROW(remote.load({}), Error);
}

TEST(Codec, RefusesWhatNoWriterMade) {
  const std::string whole = codec::encode(full_report());
  EXPECT_EQ(codec::encode(codec::decode<LaunchReport>(whole)), whole);
  for (size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THROW(codec::decode<LaunchReport>(whole.substr(0, size)), Error) << size;
  }
  EXPECT_THROW(codec::decode<LaunchReport>(whole + 'x'), Error);
  EXPECT_THROW(codec::decode<Outcome>("\x7f"), Error);
  EXPECT_THROW(codec::decode<bool>("\x02"), Error);
  EXPECT_THROW(codec::decode<std::vector<float>>(codec::encode(uint64_t{1} << 62)), Error);
}

}  // namespace
}  // namespace warplab::device
