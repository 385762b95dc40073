#include "grader/gpu/timing.hpp"

#include <algorithm>
#include <vector>

namespace warplab::gpu {
namespace {

class Event {
 public:
  explicit Event(const Driver& driver) : driver_(driver) {
    driver.check(driver.cuEventCreate(&event_, CU_EVENT_DEFAULT), "create an event");
  }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { driver_.cuEventDestroy(event_); }

  void record() const { driver_.check(driver_.cuEventRecord(event_, nullptr), "record an event"); }
  double seconds_since(const Event& earlier) const {
    float milliseconds = 0;
    driver_.check(driver_.elapsed_time(&milliseconds, earlier.event_, event_), "read its clock");
    return milliseconds / 1e3;
  }

 private:
  const Driver& driver_;
  CUevent event_ = nullptr;
};

/// The runs follow one another with no gap, after one that is not timed. So each pays for the dirty cache lines of its
/// own kind and no other's, and none for the delay of a first launch.
double seconds_a_run(const Driver& driver, const std::function<void()>& enqueue, uint32_t runs) {
  const Event start(driver), stop(driver);
  enqueue();
  start.record();
  for (uint32_t i = 0; i < runs; ++i) enqueue();
  stop.record();
  driver.check(driver.cuCtxSynchronize(), "repeat the kernels");
  return stop.seconds_since(start) / runs;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

}  // namespace

device::Timing time_against_copy(const Driver& driver, const std::function<void()>& enqueue, uint64_t copy_bytes) {
  const DeviceBuffer from(driver, copy_bytes), to(driver, copy_bytes);
  if (from.address() == 0 || to.address() == 0)
    throw Error("The GPU has no room for the copy that bench compares with.");
  const auto copy = [&] {
    driver.check(driver.cuMemcpyAsync(to.address(), from.address(), copy_bytes, nullptr), "copy memory");
  };

  constexpr double kRoundSeconds = 0.01;
  constexpr uint32_t kMostRuns = 20;
  const double estimate = std::max(seconds_a_run(driver, enqueue, 1), kRoundSeconds / kMostRuns);
  const auto runs = std::max(1U, static_cast<uint32_t>(kRoundSeconds / estimate));
  const uint32_t rounds = estimate < 0.1 ? 11 : 1;
  std::vector<double> work, copies;
  for (uint32_t round = 0; round < rounds; ++round) {
    copies.push_back(seconds_a_run(driver, copy, kMostRuns));
    work.push_back(seconds_a_run(driver, enqueue, runs));
  }
  return {.work_seconds = median(work), .copy_seconds = median(copies), .repeats = rounds * runs};
}

}  // namespace warplab::gpu
