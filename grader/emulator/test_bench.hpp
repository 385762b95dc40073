#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "common/files.hpp"
#include "grader/emulator/emulator.hpp"

namespace warplab::emulator {

/// An emulator with a file of test kernels loaded. Each kernel takes `data`, which holds 0, 1, 2 and so on, `out`,
/// which holds zeros, and a number.
class TestBench : public testing::Test {
 protected:
  explicit TestBench(std::string stem = "test_kernels") : stem_(std::move(stem)) { reset(); }

  void reset(size_t words = 256, uint32_t threads = 1) {
    const std::string file = read_file(BUILT_KERNELS "/" + stem_ + ".cubin");
    const auto cubin = std::as_bytes(std::span(file));
    emulator->load({.ptx = read_file(BUILT_KERNELS "/" + stem_ + ".ptx"),
                    .cubin = {cubin.begin(), cubin.end()},
                    .poison = true,
                    .threads = threads});
    data = emulator->allocate({"data", words * 4}).value_or(0);
    out = emulator->allocate({"out", words * 4}).value_or(0);
    std::vector<int> values(words);
    emulator->upload(out, std::as_bytes(std::span(values)));
    std::iota(values.begin(), values.end(), 0);
    emulator->upload(data, std::as_bytes(std::span(values)));
  }

  device::LaunchReport run(const std::string& kernel, uint32_t blocks, uint32_t threads, int number = 0) {
    launch.kernel = kernel;
    launch.grid = {blocks};
    launch.block = {threads};
    launch.arguments.resize(20);
    std::memcpy(&launch.arguments[0], &data, 8);
    std::memcpy(&launch.arguments[8], &out, 8);
    std::memcpy(&launch.arguments[16], &number, 4);
    return emulator->launch(launch);
  }

  /// The kinds of all that a launch finds; it must run to its end.
  std::vector<device::Hazard> hazards(const std::string& kernel, uint32_t blocks, uint32_t threads, int number = 0) {
    const device::LaunchReport report = run(kernel, blocks, threads, number);
    EXPECT_EQ(report.outcome, device::Outcome::completed) << report.message;
    std::vector<device::Hazard> kinds;
    kinds.reserve(report.findings.size());
    for (const device::Finding& finding : report.findings) kinds.push_back(finding.kind);
    return kinds;
  }

  std::vector<int> output(size_t count) {
    std::vector<int> values(count);
    emulator->download(std::as_writable_bytes(std::span(values)), out);
    return values;
  }

  int line(const std::string& name) const {
    const std::string source = read_file(KERNEL_SOURCES "/" + stem_ + ".cu");
    const std::string before = source.substr(0, source.find("// at:" + name + "\n"));
    return 1 + static_cast<int>(std::count(before.begin(), before.end(), '\n'));
  }

  std::unique_ptr<device::Device> emulator = make_emulator();
  device::Launch launch{.work_limit = 50'000'000};
  device::Address data = 0, out = 0;

 private:
  std::string stem_;
};

class SyncBench : public TestBench {
 protected:
  SyncBench() : TestBench("sync_kernels") {}
};

}  // namespace warplab::emulator
