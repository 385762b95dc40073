#include "grader/gpu/cupti.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/format.hpp"
#include "grader/gpu/metrics.hpp"

namespace warplab::gpu {
namespace {

using device::Obstacle;

Library find_cupti(const std::string& toolkit) {
  constexpr std::array kNames = {"libcupti.so.13", "libcupti.so.12", "libcupti.so"};
  // NVIDIA's installers and wheels for 13, then its wheels for 12, conda and Debian.
  constexpr std::array kFolders = {
      "lib64", "lib", "extras/CUPTI/lib64", "../cuda_cupti/lib", "targets/x86_64-linux/lib", "targets/sbsa-linux/lib"};
  std::vector<std::string> prefixes;
  if (!toolkit.empty()) {
    for (const char* folder : kFolders) prefixes.push_back(warplab::format("{}/{}/", toolkit, folder));
  }
  prefixes.emplace_back();
  for (const std::string& prefix : prefixes) {
    for (const char* name : kNames) {
      Library library(prefix + name, Obstacle::no_cupti);
      if (!library) continue;
      // CUPTI opens these by bare name, which finds the right ones only if they are loaded already.
      for (const char* part : {"libnvperf_host.so", "libnvperf_target.so"}) {
        const Library loaded(prefix + part, Obstacle::no_cupti);
      }
      return library;
    }
  }
  throw Unavailable(Obstacle::no_cupti, "CUPTI, the library that reads the counters, was not found",
                    "Install the toolkit's CUPTI package (cuda-cupti, or nvidia-cuda-cupti with pip), or put the "
                    "folder that holds libcupti.so on LD_LIBRARY_PATH.");
}

struct KnownError {
  int code;
  Obstacle obstacle;
  const char* reason;
  const char* fix;
};

constexpr const char* kUseAnother = "Use the emulator's counts, which give the same grade, or another GPU.";

// By number, as older headers lack some of the names.
constexpr std::array<KnownError, 11> kKnownErrors = {{
    {26, Obstacle::busy, "a monitor such as DCGM holds the GPU's counters",
     "An administrator can pause it with `dcgmi profile --pause`."},
    {27, Obstacle::unsupported, "CUPTI does not support this GPU or set-up", kUseAnother},
    {33, Obstacle::unsupported, "this virtual GPU has no counters", kUseAnother},
    {35, Obstacle::no_permission, "the driver lets only administrators read the counters (ERR_NVGPUCTRPERM)",
     "An administrator can put `options nvidia NVreg_RestrictProfilingToAdminUsers=0` in a file in /etc/modprobe.d "
     "and reboot. A container needs `--cap-add SYS_ADMIN`. Under WSL, allow access to the GPU performance counters in "
     "the NVIDIA Control Panel."},
    {39, Obstacle::busy, "another profiler is attached", "Run warplab outside ncu, nsys and compute-sanitizer."},
    {40, Obstacle::no_permission, "profiling is switched off for this virtual GPU",
     "The host's administrator can enable profilers for this virtual machine."},
    {41, Obstacle::unsupported, "counters cannot be read in confidential computing mode", kUseAnother},
    {42, Obstacle::unsupported, "mining (CMP) cards have no counters", kUseAnother},
    {43, Obstacle::unsupported, "counters cannot be read on this MIG instance", kUseAnother},
    {44, Obstacle::unsupported, "counters cannot be read while SLI is on", kUseAnother},
    {45, Obstacle::unsupported, "counters cannot be read under this version of WSL", kUseAnother},
}};

}  // namespace

Cupti::Cupti(const std::string& toolkit) : library(find_cupti(toolkit)) {}

void Cupti::check(CUptiResult result) const {
  if (result == CUPTI_SUCCESS) return;
  for (const KnownError& known : kKnownErrors) {
    if (known.code == result) throw Unavailable(known.obstacle, known.reason, known.fix);
  }
  const char* name = nullptr;
  if (cuptiGetResultString(result, &name) != CUPTI_SUCCESS) name = "an unknown error";
  throw Unavailable(Obstacle::unsupported, warplab::format("CUPTI failed with {} ({})", name, static_cast<int>(result)),
                    "Check that the driver is at least as new as the toolkit, and that no other profiler is running.");
}

MetricPlan::MetricPlan(const Cupti& cupti, const char* chip, const uint8_t* availability,
                       std::vector<const char*> metrics)
    : cupti_(cupti), metrics_(std::move(metrics)) {
  CUpti_Profiler_Host_Initialize_Params initialize{.structSize = CUpti_Profiler_Host_Initialize_Params_STRUCT_SIZE,
                                                   .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER,
                                                   .pChipName = chip,
                                                   .pCounterAvailabilityImage = availability};
  cupti.check(cupti.cuptiProfilerHostInitialize(&initialize));
  host_ = initialize.pHostObject;
  try {
    configure(chip);
  } catch (...) {
    release();
    throw;
  }
}

bool MetricPlan::chip_has(const char* metric) const {
  CUpti_Profiler_Host_GetMetricProperties_Params properties{
      .structSize = CUpti_Profiler_Host_GetMetricProperties_Params_STRUCT_SIZE,
      .pHostObject = host_,
      .pMetricName = metric};
  return cupti_.cuptiProfilerHostGetMetricProperties(&properties) == CUPTI_SUCCESS;
}

void MetricPlan::configure(const char* chip) {
  measured_ = metrics_;
  std::erase_if(measured_, [&](const char* metric) { return is_optional(metric) && !chip_has(metric); });
  // In one call, or each metric gets a pass of its own.
  CUpti_Profiler_Host_ConfigAddMetrics_Params add{.structSize = CUpti_Profiler_Host_ConfigAddMetrics_Params_STRUCT_SIZE,
                                                  .pHostObject = host_,
                                                  .ppMetricNames = measured_.data(),
                                                  .numMetrics = measured_.size()};
  const CUptiResult added = cupti_.cuptiProfilerHostConfigAddMetrics(&add);
  if (added == CUPTI_ERROR_INVALID_METRIC_NAME) {
    throw Unavailable(Obstacle::unsupported, warplab::format("the {} chip lacks one of the counters", chip),
                      kUseAnother);
  }
  cupti_.check(added);

  CUpti_Profiler_Host_GetConfigImageSize_Params size{
      .structSize = CUpti_Profiler_Host_GetConfigImageSize_Params_STRUCT_SIZE, .pHostObject = host_};
  cupti_.check(cupti_.cuptiProfilerHostGetConfigImageSize(&size));
  configuration_.resize(size.configImageSize);
  CUpti_Profiler_Host_GetConfigImage_Params image{.structSize = CUpti_Profiler_Host_GetConfigImage_Params_STRUCT_SIZE,
                                                  .pHostObject = host_,
                                                  .configImageSize = configuration_.size(),
                                                  .pConfigImage = configuration_.data()};
  cupti_.check(cupti_.cuptiProfilerHostGetConfigImage(&image));

  CUpti_Profiler_Host_GetNumOfPasses_Params passes{.structSize = CUpti_Profiler_Host_GetNumOfPasses_Params_STRUCT_SIZE,
                                                   .configImageSize = configuration_.size(),
                                                   .pConfigImage = configuration_.data()};
  cupti_.check(cupti_.cuptiProfilerHostGetNumOfPasses(&passes));
  passes_ = std::max<size_t>(passes.numOfPasses, 1);
}

void MetricPlan::release() {
  CUpti_Profiler_Host_Deinitialize_Params params{.structSize = CUpti_Profiler_Host_Deinitialize_Params_STRUCT_SIZE,
                                                 .pHostObject = host_};
  cupti_.cuptiProfilerHostDeinitialize(&params);
}

std::vector<double> MetricPlan::evaluate(const std::vector<uint8_t>& counter_data) {
  std::vector<double> values(measured_.size(), std::nan(""));
  CUpti_Profiler_Host_EvaluateToGpuValues_Params params{
      .structSize = CUpti_Profiler_Host_EvaluateToGpuValues_Params_STRUCT_SIZE,
      .pHostObject = host_,
      .pCounterDataImage = counter_data.data(),
      .counterDataImageSize = counter_data.size(),
      .ppMetricNames = measured_.data(),
      .numMetrics = measured_.size(),
      .pMetricValues = values.data()};
  cupti_.check(cupti_.cuptiProfilerHostEvaluateToGpuValues(&params));
  for (auto metric = metrics_.begin(); metric != metrics_.end(); ++metric) {
    if (std::find(measured_.begin(), measured_.end(), *metric) != measured_.end()) continue;
    values.insert(values.begin() + (metric - metrics_.begin()), 0);
  }
  return values;
}

}  // namespace warplab::gpu
