// Times the emulator, with its counters and hazard checks, beside plain loops and PoCL doing the same work. ratios.py
// turns the times into ratios.

#include <benchmark/benchmark.h>

#include <cstring>
#include <numeric>
#include <vector>

#include "benchmarks/emulator/workload.hpp"
#include "common/files.hpp"
#include "grader/emulator/emulator.hpp"

namespace warplab {
namespace {

/// Every iteration has a new emulator, so that it pays for translation and for its shadow memory as a user does.
void emulate(benchmark::State& state, const Workload& work) {
  const std::string cubin_file = read_file(KERNELS ".cubin");
  const auto cubin = std::as_bytes(std::span(cubin_file));
  const device::Image image{
      .ptx = read_file(KERNELS ".ptx"), .cubin = {cubin.begin(), cubin.end()}, .threads = work.cores};
  device::LaunchReport report;
  while (state.KeepRunning()) {
    state.PauseTiming();
    const auto emulator = emulator::make_emulator();
    emulator->load(image);
    device::Launch launch{work.kernel, work.grid, work.block, 0, std::vector<std::byte>(20)};
    for (const size_t offset : {0, 8}) {
      const device::Address buffer = emulator->allocate({"buffer", work.bytes}).value_or(0);
      emulator->set(buffer, std::byte{0x3c}, work.bytes);
      std::memcpy(&launch.arguments[offset], &buffer, sizeof buffer);
    }
    std::memcpy(&launch.arguments[16], &work.size, sizeof work.size);
    state.ResumeTiming();
    for (int i = 0; i < work.launches; ++i) report = emulator->launch(launch);
  }
  if (report.outcome != device::Outcome::completed || !report.findings.empty())
    state.SkipWithError("The kernel failed.");
  state.counters["threads_run"] = static_cast<double>(work.grid.volume() * work.block.volume());
  state.counters["instructions"] = static_cast<double>(report.thread_instructions);
  state.counters["work"] = static_cast<double>(report.work);
  state.counters["sectors"] =
      static_cast<double>(report.counters.value_or(device::Counters{})[device::Counter::global_load_sectors]);
}

template <class T, class Loop>
void add_plain(const std::string& name, size_t count, Loop loop) {
  benchmark::RegisterBenchmark((name + "/plain").c_str(), [=](benchmark::State& state) {
    std::vector<T> in(count, 1), out(count, 1);
    while (state.KeepRunning()) {
      loop(in.data(), out.data());
      benchmark::DoNotOptimize(out.data());
      benchmark::ClobberMemory();
    }
  });
}

void add(const std::string& name, const Workload& work) { benchmark::RegisterBenchmark(name.c_str(), emulate, work); }

Workload copy_of(uint32_t n, int launches = 1) {
  return {"offset_copy", {n / 256}, {256}, static_cast<int>(n), (n + 1) * sizeof(double), 1, launches};
}

Workload square(const char* kernel, uint32_t side, uint32_t cores = 1) {
  return {kernel, {side / 32, side / 32}, {32, 32}, static_cast<int>(side), uint64_t{side} * side * 4, cores};
}

void add_with_pocl(const std::string& name, const Workload& work) {
  add(name, work);
#ifdef OPENCL_KERNELS
  benchmark::RegisterBenchmark((name + "/pocl").c_str(), run_on_pocl, work)->UseRealTime();
#endif
}

void add_all() {
  constexpr uint32_t kCopied = 1 << 20, kSide = 1024, kProductSide = 512, kSummed = 1 << 22, kLooped = 1 << 25;
  add_with_pocl("offset_copy", copy_of(kCopied));
  add("offset_copy/ten_times", copy_of(10 * kCopied));
  add("launches", copy_of(4096, 1000));
  add("launches/ten_times", copy_of(4096, 10'000));
  add_with_pocl("padded_transpose", square("padded_transpose", kSide));
  add_with_pocl("tiled_product", square("tiled_product", kProductSide));
  add("tiled_product/two_cores", square("tiled_product", kProductSide, 2));
  // Two emulators that share nothing show what the machine's second core is worth.
  benchmark::RegisterBenchmark("tiled_product", emulate, square("tiled_product", kProductSide))->Threads(2);
  add_with_pocl("reduction", {"reduction", {kSummed / 256}, {256}, kSummed, kSummed * sizeof(unsigned)});
  add("one_thread", {"one_thread", {1}, {1}, kLooped, kLooped * sizeof(float)});

  add_plain<double>("offset_copy", kCopied + 1,
                    [](const double* in, double* out) { std::copy_n(in + 1, kCopied, out + 1); });
  add_plain<int>("padded_transpose", size_t{kSide} * kSide, [](const int* in, int* out) {
    for (uint32_t tile = 0; tile < kSide; tile += 8) {
      for (uint32_t x = 0; x < kSide; ++x) {
        for (uint32_t y = tile; y < tile + 8; ++y) out[x * kSide + y] = in[y * kSide + x];
      }
    }
  });
  add_plain<float>("tiled_product", size_t{kProductSide} * kProductSide, [](const float* in, float* out) {
    for (uint32_t row = 0; row < kProductSide * kProductSide; row += kProductSide) {
      for (uint32_t k = 0; k < kProductSide; ++k) {
        for (uint32_t col = 0; col < kProductSide; ++col) out[row + col] += in[row + k] * in[k * kProductSide + col];
      }
    }
  });
  add_plain<unsigned>("reduction", kSummed, [](const unsigned* in, unsigned* out) {
    for (uint32_t i = 0; i < kSummed; i += 256) out[i / 256] = std::accumulate(in + i, in + i + 256, 0U);
  });
  add_plain<float>("one_thread", kLooped, [](const float* in, float* out) {
    for (uint32_t i = 0; i < kLooped; ++i) out[i] += in[i];
  });
}

}  // namespace
}  // namespace warplab

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  warplab::add_all();
  benchmark::RunSpecifiedBenchmarks();
}
