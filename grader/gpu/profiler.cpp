#include "grader/gpu/profiler.hpp"

#include "grader/gpu/metrics.hpp"

namespace warplab::gpu {
namespace {

MetricPlan plan_for(const Cupti& cupti, CUcontext context, uint32_t gpu) {
  CUpti_Profiler_Initialize_Params initialize{.structSize = CUpti_Profiler_Initialize_Params_STRUCT_SIZE};
  cupti.check(cupti.cuptiProfilerInitialize(&initialize));

  CUpti_Device_GetChipName_Params chip{.structSize = CUpti_Device_GetChipName_Params_STRUCT_SIZE, .deviceIndex = gpu};
  cupti.check(cupti.cuptiDeviceGetChipName(&chip));

  // The first call gives the size.
  CUpti_Profiler_GetCounterAvailability_Params query{
      .structSize = CUpti_Profiler_GetCounterAvailability_Params_STRUCT_SIZE, .ctx = context};
  cupti.check(cupti.cuptiProfilerGetCounterAvailability(&query));
  std::vector<uint8_t> availability(query.counterAvailabilityImageSize);
  query.pCounterAvailabilityImage = availability.data();
  cupti.check(cupti.cuptiProfilerGetCounterAvailability(&query));

  return {cupti, chip.pChipName, availability.data(), metric_names()};
}

}  // namespace

Profiler::Profiler(CUcontext context, uint32_t gpu, const std::string& toolkit)
    : cupti_(toolkit), plan_(plan_for(cupti_, context, gpu)) {
  CUpti_RangeProfiler_Enable_Params enable{.structSize = CUpti_RangeProfiler_Enable_Params_STRUCT_SIZE, .ctx = context};
  cupti_.check(cupti_.cuptiRangeProfilerEnable(&enable));
  object_ = enable.pRangeProfilerObject;
}

Profiler::~Profiler() {
  CUpti_RangeProfiler_Disable_Params disable{.structSize = CUpti_RangeProfiler_Disable_Params_STRUCT_SIZE,
                                             .pRangeProfilerObject = object_};
  cupti_.cuptiRangeProfilerDisable(&disable);
}

std::vector<double> Profiler::measure(const std::function<void()>& launch) {
  clear_data();
  start();
  launch();
  finish();
  return plan_.evaluate(data_);
}

void Profiler::clear_data() {
  if (data_.empty()) {
    std::vector<const char*> names = plan_.measured();
    CUpti_RangeProfiler_GetCounterDataSize_Params size{
        .structSize = CUpti_RangeProfiler_GetCounterDataSize_Params_STRUCT_SIZE,
        .pRangeProfilerObject = object_,
        .pMetricNames = names.data(),
        .numMetrics = names.size(),
        .maxNumOfRanges = 1,
        .maxNumRangeTreeNodes = 1};
    cupti_.check(cupti_.cuptiRangeProfilerGetCounterDataSize(&size));
    data_.resize(size.counterDataSize);
  }
  CUpti_RangeProfiler_CounterDataImage_Initialize_Params clear{
      .structSize = CUpti_RangeProfiler_CounterDataImage_Initialize_Params_STRUCT_SIZE,
      .pRangeProfilerObject = object_,
      .counterDataSize = data_.size(),
      .pCounterData = data_.data()};
  cupti_.check(cupti_.cuptiRangeProfilerCounterDataImageInitialize(&clear));
}

void Profiler::start() {
  CUpti_RangeProfiler_SetConfig_Params config{.structSize = CUpti_RangeProfiler_SetConfig_Params_STRUCT_SIZE,
                                              .pRangeProfilerObject = object_,
                                              .configSize = plan_.configuration().size(),
                                              .pConfig = plan_.configuration().data(),
                                              .counterDataImageSize = data_.size(),
                                              .pCounterDataImage = data_.data(),
                                              .range = CUPTI_AutoRange,
                                              .replayMode = CUPTI_KernelReplay,
                                              .maxRangesPerPass = 1,
                                              .numNestingLevels = 1,
                                              .minNestingLevel = 1,
                                              .targetNestingLevel = 1};
  cupti_.check(cupti_.cuptiRangeProfilerSetConfig(&config));
  CUpti_RangeProfiler_Start_Params start{.structSize = CUpti_RangeProfiler_Start_Params_STRUCT_SIZE,
                                         .pRangeProfilerObject = object_};
  cupti_.check(cupti_.cuptiRangeProfilerStart(&start));
}

void Profiler::finish() {
  CUpti_RangeProfiler_Stop_Params stop{.structSize = CUpti_RangeProfiler_Stop_Params_STRUCT_SIZE,
                                       .pRangeProfilerObject = object_};
  cupti_.check(cupti_.cuptiRangeProfilerStop(&stop));
  CUpti_RangeProfiler_DecodeData_Params decode{.structSize = CUpti_RangeProfiler_DecodeData_Params_STRUCT_SIZE,
                                               .pRangeProfilerObject = object_};
  cupti_.check(cupti_.cuptiRangeProfilerDecodeData(&decode));
  CUpti_RangeProfiler_GetCounterDataInfo_Params info{
      .structSize = CUpti_RangeProfiler_GetCounterDataInfo_Params_STRUCT_SIZE,
      .pCounterDataImage = data_.data(),
      .counterDataImageSize = data_.size()};
  cupti_.check(cupti_.cuptiRangeProfilerGetCounterDataInfo(&info));
  if (decode.numOfRangeDropped != 0 || info.numTotalRanges != 1) {
    throw Unavailable(device::Obstacle::wrong_counts, "CUPTI dropped a launch's counts");
  }
}

}  // namespace warplab::gpu
