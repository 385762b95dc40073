#pragma once

#include <cuda.h>
#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>

#include <string>
#include <vector>

#include "grader/gpu/library.hpp"

namespace warplab::gpu {

/// CUPTI's profiling API.
struct Cupti {
  /// Looks in the toolkit, then wherever the loader does. Throws Unavailable.
  explicit Cupti(const std::string& toolkit);

  Library library;

  WARPLAB_IMPORT(cuptiGetResultString);
  WARPLAB_IMPORT(cuptiDeviceGetChipName);
  WARPLAB_IMPORT(cuptiProfilerInitialize);
  WARPLAB_IMPORT(cuptiProfilerGetCounterAvailability);
  WARPLAB_IMPORT(cuptiProfilerHostInitialize);
  WARPLAB_IMPORT(cuptiProfilerHostDeinitialize);
  WARPLAB_IMPORT(cuptiProfilerHostGetMetricProperties);
  WARPLAB_IMPORT(cuptiProfilerHostConfigAddMetrics);
  WARPLAB_IMPORT(cuptiProfilerHostGetConfigImageSize);
  WARPLAB_IMPORT(cuptiProfilerHostGetConfigImage);
  WARPLAB_IMPORT(cuptiProfilerHostGetNumOfPasses);
  WARPLAB_IMPORT(cuptiProfilerHostEvaluateToGpuValues);
  WARPLAB_IMPORT(cuptiRangeProfilerEnable);
  WARPLAB_IMPORT(cuptiRangeProfilerDisable);
  WARPLAB_IMPORT(cuptiRangeProfilerGetCounterDataSize);
  WARPLAB_IMPORT(cuptiRangeProfilerCounterDataImageInitialize);
  WARPLAB_IMPORT(cuptiRangeProfilerSetConfig);
  WARPLAB_IMPORT(cuptiRangeProfilerStart);
  WARPLAB_IMPORT(cuptiRangeProfilerStop);
  WARPLAB_IMPORT(cuptiRangeProfilerDecodeData);
  WARPLAB_IMPORT(cuptiRangeProfilerGetCounterDataInfo);

  /// Throws Unavailable, with the cause and its remedy, unless the call succeeded.
  void check(CUptiResult result) const;
};

/// How one kind of chip measures our metrics. This is the host API: it needs no GPU.
class MetricPlan {
 public:
  /// `availability` says which counters this process may read; null means all. Throws Unavailable.
  MetricPlan(const Cupti& cupti, const char* chip, const uint8_t* availability, std::vector<const char*> metrics);
  MetricPlan(const MetricPlan&) = delete;
  MetricPlan& operator=(const MetricPlan&) = delete;
  ~MetricPlan() { release(); }

  const std::vector<uint8_t>& configuration() const { return configuration_; }
  /// Those of the metrics that the chip has.
  const std::vector<const char*>& measured() const { return measured_; }
  size_t passes() const { return passes_; }

  /// A value for each metric, from the first range in `counter_data`. An optional one that the chip lacks is 0.
  std::vector<double> evaluate(const std::vector<uint8_t>& counter_data);

 private:
  bool chip_has(const char* metric) const;
  void configure(const char* chip);
  void release();

  const Cupti& cupti_;
  std::vector<const char*> metrics_, measured_;
  CUpti_Profiler_Host_Object* host_ = nullptr;
  std::vector<uint8_t> configuration_;
  size_t passes_ = 1;
};

}  // namespace warplab::gpu
