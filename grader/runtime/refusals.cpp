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
    {"cublasLt", "cuBLASLt"},
    {"cublasGemmEx", "cuBLAS on a rare type"},
    {"cublas", "a part of cuBLAS"},
    {"cufft", "cuFFT"},
    {"curand", "cuRAND's host API"},
    {"cusparse", "cuSPARSE"},
    {"cudnn", "cuDNN"},
    {"cusolver", "cuSOLVER"},
    {"cutensor", "cuTENSOR"},
    {"nvjpeg", "nvJPEG"},
    {"cuTensorMap", "tensor maps"},
    {"nccl", "NCCL"},
    {"nvrtc", "NVRTC"},
    {"nvml", "NVML"},
    {"nppi", "NPP"},
    {"npps", "NPP"},
    {"__cudaRegisterLinkedBinary", "CUDA code that was compiled beforehand"},
};

constexpr Rule kFeatures[] = {
    {"Graphics", "graphics interoperation"},
    {"GL", "graphics interoperation"},
    {"Mipmap", "mipmaps"},
    {"ResourceView", "a texture's resource view"},
    {"Array", "sparse, unmapped or video CUDA arrays"},
    {"GraphAddMemAlloc", "memory that outlives a graph's launch"},
    {"GraphAddMemFree", "memory that outlives a graph's launch"},
    {"GraphAddKernelNode", "a kernel node's `extra` arguments"},
    {"Graph", "a part of CUDA graphs"},
    {"Capture", "a part of CUDA graphs"},
    {"UserObject", "a part of CUDA graphs"},
    {"StreamSetAttribute", "a stream's priority or memory domain as an attribute"},
    {"StreamGetAttribute", "a stream's memory domain"},
    {"Cluster", "thread block clusters"},
    {"Ipc", "memory shared between processes"},
    {"MemPool", "memory pools of its own"},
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

std::optional<std::string> device_refusal(std::string_view function) {
  if (!starts_a_name(function, "cuda") && !starts_a_name(function, "__cuda")) return std::nullopt;
  return warplab::format(
      "This program uses dynamic parallelism: a kernel calls the CUDA runtime ({}), which warplab does not support.",
      function);
}

}  // namespace warplab::runtime
