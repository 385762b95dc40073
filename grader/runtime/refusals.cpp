#include "grader/runtime/refusals.hpp"

#include <cctype>

#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::runtime {
namespace {

struct Rule {
  std::string_view sign, words;
};

constexpr Rule kLibraries[] = {
    {"cublas", "cuBLAS"},     {"cufft", "cuFFT"}, {"curand", "cuRAND's host API"},
    {"cusparse", "cuSPARSE"}, {"cudnn", "cuDNN"}, {"cusolver", "cuSOLVER"},
    {"nccl", "NCCL"},         {"nvrtc", "NVRTC"}, {"nvml", "NVML"},
    {"nppi", "NPP"},          {"npps", "NPP"},    {"__cudaRegisterLinkedBinary", "separate compilation"},
};

constexpr Rule kFeatures[] = {
    {"Graphics", "graphics interoperation"},
    {"GL", "graphics interoperation"},
    {"Texture", "textures"},
    {"ChannelDesc", "textures"},
    {"Array", "textures and CUDA arrays"},
    {"Surface", "surfaces"},
    {"Graph", "CUDA graphs"},
    {"Capture", "CUDA graphs"},
    {"Cluster", "thread block clusters"},
    {"Ipc", "memory shared between processes"},
    {"MemPool", "memory pools of its own"},
    {"HostGetDevicePointer", "registered host memory in kernels (cudaHostAlloc's works)"},
};

// The first sign is in an error's line, and so is the second, if any.
struct Removed {
  std::string_view sign, second_sign, advice;
};

constexpr std::string_view kUseSync =
    "Shuffles and votes now take a mask of the lanes that take part: write __shfl_down_sync(0xffffffff, value, delta) "
    "for __shfl_down(value, delta), and likewise __shfl_sync, __any_sync, __all_sync and __ballot_sync.";
constexpr std::string_view kUseLocation =
    "Since CUDA 13, cudaMemPrefetchAsync and cudaMemAdvise take a cudaMemLocation in place of a device number: "
    "cudaMemPrefetchAsync(pointer, bytes, cudaMemLocation{cudaMemLocationTypeDevice, device}, 0, stream), with "
    "cudaMemLocationTypeHost for cudaCpuDeviceId.";
constexpr std::string_view kUseAttribute =
    "CUDA 13 removed clockRate, memoryClockRate, deviceOverlap, computeMode and a few more members of cudaDeviceProp. "
    "Ask for them with cudaDeviceGetAttribute(&value, cudaDevAttrClockRate, device) and the like.";
constexpr std::string_view kNoDynamicParallelism =
    "A kernel here launches another (dynamic parallelism), which warplab does not support. Launch both from the host.";

constexpr Removed kRemoved[] = {
    {"\"__shfl", "undefined", kUseSync},
    {"\"__any\"", "", kUseSync},
    {"\"__all\"", "", kUseSync},
    {"\"__ballot\"", "", kUseSync},
    {"without '.sync'", "", kUseSync},
    {"cudaMemLocation", "", kUseLocation},
    {"\"cudaDeviceProp\" has no member", "", kUseAttribute},
    {"cudaDeviceSynchronize", "__global__",
     "Since CUDA 12, a kernel cannot call cudaDeviceSynchronize. Put the work that waited into a second kernel, and "
     "launch that from the host."},
    {"kernel launch from __device__ or __global__", "", kNoDynamicParallelism},
    {"\"cudaThread", "undefined",
     "CUDA 13 removed the cudaThread calls: use cudaDeviceSynchronize for cudaThreadSynchronize, and cudaDeviceReset "
     "for cudaThreadExit."},
    {"texture is not a template", "",
     "CUDA 12 removed texture references in favour of texture objects, which warplab does not support. Read through a "
     "`const __restrict__` pointer or __ldg instead."},
    {"nvToolsExt.h", "No such file", "CUDA 12.9 removed <nvToolsExt.h>: include <nvtx3/nvToolsExt.h>."},
};

bool starts_a_name(std::string_view function, std::string_view prefix) {
  return function.size() > prefix.size() && function.starts_with(prefix) &&
         std::isupper(static_cast<unsigned char>(function[prefix.size()])) != 0;
}

std::string_view feature_of(std::string_view function) {
  for (const Rule& library : kLibraries) {
    if (function.starts_with(library.sign)) return library.words;
  }
  if (starts_a_name(function, "cu")) return "the CUDA driver API";
  if (!starts_a_name(function, "cuda")) return {};
  for (const Rule& feature : kFeatures) {
    if (contains(function, feature.sign)) return feature.words;
  }
  return "a part of the CUDA runtime";
}

}  // namespace

std::optional<std::string> refusal(std::string_view function) {
  // CUDA's functions are C's. One with parameters in its name is the user's own, whatever it is called.
  const std::string_view feature = contains(function, "(") ? "" : feature_of(function);
  if (feature.empty()) return std::nullopt;
  return warplab::format("This program uses {} ({}), which warplab does not support.", feature, function);
}

std::optional<std::string> replacement(std::string_view compiler_messages) {
  for (const std::string& line : split_lines(compiler_messages)) {
    if (!contains(line, "error")) continue;
    for (const Removed& removed : kRemoved) {
      if (contains(line, removed.sign) && contains(line, removed.second_sign)) return std::string(removed.advice);
    }
  }
  return std::nullopt;
}

}  // namespace warplab::runtime
