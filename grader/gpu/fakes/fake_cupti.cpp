// A CUPTI that gives every launch the counts of the known-answer kernel, as an H100 measured them.
#include <algorithm>
#include <array>
#include <cmath>

#include "grader/gpu/cupti.hpp"
#include "grader/gpu/fakes/fake.hpp"

using warplab::gpu::fakes::setting;

// CUPTI tells the versions of a struct apart by this size, which is not always sizeof.
#define REQUIRE_SIZE(params, Params) \
  if ((params)->structSize != Params##_STRUCT_SIZE) return CUPTI_ERROR_INVALID_PARAMETER

#define FAKE(name, Params)                                                    \
  CUptiResult name(Params* params) { /* NOLINT(bugprone-macro-parentheses) */ \
    REQUIRE_SIZE(params, Params);                                             \
    return static_cast<CUptiResult>(setting("FAKE_" #name));                  \
  }

extern "C" {

FAKE(cuptiProfilerInitialize, CUpti_Profiler_Initialize_Params)
FAKE(cuptiProfilerGetCounterAvailability, CUpti_Profiler_GetCounterAvailability_Params)
FAKE(cuptiProfilerHostInitialize, CUpti_Profiler_Host_Initialize_Params)
FAKE(cuptiProfilerHostDeinitialize, CUpti_Profiler_Host_Deinitialize_Params)
FAKE(cuptiProfilerHostGetMetricProperties, CUpti_Profiler_Host_GetMetricProperties_Params)
FAKE(cuptiProfilerHostConfigAddMetrics, CUpti_Profiler_Host_ConfigAddMetrics_Params)
FAKE(cuptiProfilerHostGetConfigImageSize, CUpti_Profiler_Host_GetConfigImageSize_Params)
FAKE(cuptiProfilerHostGetConfigImage, CUpti_Profiler_Host_GetConfigImage_Params)
FAKE(cuptiRangeProfilerEnable, CUpti_RangeProfiler_Enable_Params)
FAKE(cuptiRangeProfilerDisable, CUpti_RangeProfiler_Disable_Params)
FAKE(cuptiRangeProfilerGetCounterDataSize, CUpti_RangeProfiler_GetCounterDataSize_Params)
FAKE(cuptiRangeProfilerCounterDataImageInitialize, CUpti_RangeProfiler_CounterDataImage_Initialize_Params)
FAKE(cuptiRangeProfilerSetConfig, CUpti_RangeProfiler_SetConfig_Params)
FAKE(cuptiRangeProfilerStart, CUpti_RangeProfiler_Start_Params)
FAKE(cuptiRangeProfilerStop, CUpti_RangeProfiler_Stop_Params)

CUptiResult cuptiGetResultString(CUptiResult, const char** text) {
  *text = "CUPTI_ERROR_FAKE";
  return CUPTI_SUCCESS;
}

CUptiResult cuptiDeviceGetChipName(CUpti_Device_GetChipName_Params* params) {
  REQUIRE_SIZE(params, CUpti_Device_GetChipName_Params);
  params->pChipName = "FK100";
  return CUPTI_SUCCESS;
}

CUptiResult cuptiProfilerHostGetNumOfPasses(CUpti_Profiler_Host_GetNumOfPasses_Params* params) {
  REQUIRE_SIZE(params, CUpti_Profiler_Host_GetNumOfPasses_Params);
  params->numOfPasses = setting("FAKE_passes", 1);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerDecodeData(CUpti_RangeProfiler_DecodeData_Params* params) {
  REQUIRE_SIZE(params, CUpti_RangeProfiler_DecodeData_Params);
  params->numOfRangeDropped = setting("FAKE_dropped");
  return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerGetCounterDataInfo(CUpti_RangeProfiler_GetCounterDataInfo_Params* params) {
  REQUIRE_SIZE(params, CUpti_RangeProfiler_GetCounterDataInfo_Params);
  params->numTotalRanges = setting("FAKE_ranges", 1);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiProfilerHostEvaluateToGpuValues(CUpti_Profiler_Host_EvaluateToGpuValues_Params* params) {
  REQUIRE_SIZE(params, CUpti_Profiler_Host_EvaluateToGpuValues_Params);
  constexpr std::array<double, 14> kCounts = {1024, 8192, 131072, 1024, 4096, 131072, 0,
                                              1024, 0,    4096,   4096, 2048, 0,      2048};
  constexpr std::array<double, 3> kReadings = {70, 80, 50};
  double* const values = params->pMetricValues;
  std::fill_n(values, params->numMetrics, 0);
  std::copy(kCounts.begin(), kCounts.end(), values);
  std::copy(kReadings.begin(), kReadings.end(), values + params->numMetrics - kReadings.size());
  values[1] += setting("FAKE_extra_sectors");
  if (setting("FAKE_nan") != 0) values[12] = std::nan("");
  return CUPTI_SUCCESS;
}
}
