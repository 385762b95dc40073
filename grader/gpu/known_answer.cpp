#include "grader/gpu/known_answer.hpp"

#include "common/format.hpp"
#include "grader/device/counter_table.hpp"
#include "grader/gpu/metrics.hpp"

namespace warplab::gpu {
namespace {

using device::Obstacle;

// Thread i loads word 2i, passes it through shared memory with a two-way conflict, and stores and adds to word i of
// two further pages. The PTX version is old so that any driver with the range profiler compiles it.
constexpr const char* kKernel = R"(
.version 6.4
.target sm_75
.address_size 64
.visible .entry known_answer(.param .u64 buffer) {
  .shared .align 4 .b8 tile[256];
  .reg .b32 %i, %value, %slot, %other;
  .reg .b64 %base, %at;
  ld.param.u64 %base, [buffer];
  cvta.to.global.u64 %base, %base;
  mov.u32 %i, %tid.x;
  mad.wide.u32 %at, %i, 8, %base;
  ld.global.u32 %value, [%at];
  mov.u32 %slot, tile;
  xor.b32 %other, %i, 1;
  mad.lo.u32 %other, %other, 8, %slot;
  mad.lo.u32 %slot, %i, 8, %slot;
  st.shared.u32 [%slot], %value;
  bar.sync 0;
  ld.shared.u32 %value, [%other];
  mad.wide.u32 %at, %i, 4, %base;
  st.global.u32 [%at+4096], %value;
  red.global.add.u32 [%at+8192], %value;
  ret;
}
)";

// For one warp, of the first counters in the order of device::Counter.
constexpr std::array<uint64_t, 11> kExpected = {1, 8, 128, 1, 4, 128, 1, 4, 4, 2, 2};

// More than any card has multiprocessors, so that counting only some of them shows.
constexpr unsigned kBlocks = 1024;

std::vector<double> measure(const Driver& driver, const LoadedModule& module, Profiler& profiler) {
  CUfunction kernel = module.kernel("known_answer");
  const DeviceBuffer buffer(driver, 3 * 4096);
  device::Address address = buffer.address();
  if (address == 0) throw Error("The GPU's memory is full.");
  void* argument = &address;
  CUresult result = CUDA_SUCCESS;
  std::vector<double> values = profiler.measure([&] {
    result = driver.cuLaunchKernel(kernel, kBlocks, 1, 1, device::kWarpSize, 1, 1, 0, nullptr, &argument, nullptr);
    if (result == CUDA_SUCCESS) result = driver.cuCtxSynchronize();
  });
  driver.check(result, "run a kernel");
  return values;
}

}  // namespace

std::unique_ptr<LoadedModule> check_known_answer(const Driver& driver, Profiler& profiler) {
  std::unique_ptr<LoadedModule> module;
  std::optional<device::Counters> counters;
  try {
    module = std::make_unique<LoadedModule>(driver, kKernel);
    counters = counters_from(measure(driver, *module, profiler));
  } catch (const Unavailable&) {
    throw;
  } catch (const Error& error) {
    throw Unavailable(Obstacle::wrong_counts, "the kernel that tests the counters did not run", error.what());
  }
  if (!counters) {
    throw Unavailable(Obstacle::wrong_counts, "the counters hold no numbers, as on a shared MIG instance",
                      "Use a whole GPU, or a MIG instance that has one compute instance.");
  }
  for (size_t i = 0; i < kExpected.size(); ++i) {
    if (counters->values[i] == kExpected[i] * kBlocks) continue;
    throw Unavailable(Obstacle::wrong_counts,
                      warplab::format("a test kernel counted {} {}, not {}", grouped(counters->values[i]),
                                      device::counter_table()[i].name, grouped(kExpected[i] * kBlocks)),
                      "If other programs are using this GPU, try again when it is idle.");
  }
  return module;
}

}  // namespace warplab::gpu
