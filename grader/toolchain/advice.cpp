#include "grader/toolchain/advice.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/toolchain/nvcc_output.hpp"

namespace warplab::toolchain {
namespace {

struct Lookalike {
  std::u32string_view characters;
  std::string_view what;
  std::string_view remedy;
};

constexpr Lookalike lookalikes[] = {
    {U"“”„‟″«»", "a typographic (smart) quote", "Retype it as \""},
    {U"‘’‚‛′´", "a typographic (smart) quote", "Retype it as '"},
    {U"‐‑‒–—−", "a typographic dash", "Retype it as - (or --)"},
    {U"×∗", "a multiplication sign", "Retype it as *"},
    {U"≤≥≠", "a mathematical sign", "Retype it as <=, >= or !="},
    {U"…", "an ellipsis", "Retype it as three dots"},
    {U"；，：（）｛｝［］＜＞＝！\u037e", "a full-width or foreign punctuation mark", "Retype it in ASCII"},
    {U"\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", "a special space", "Replace it with an ordinary space"},
    {U"\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "an invisible character", "Retype the line"},
};

struct Pointer {
  /// Any of these, separated by |, in the error's text.
  std::string_view errors;
  /// If not empty, any of these on the line of source too.
  std::string_view code;
  std::string_view advice;
};

constexpr Pointer pointers[] = {
    {R"("__shfl"|"__shfl_up"|"__shfl_down"|"__shfl_xor"|'shfl' without '.sync')", "",
     "Shuffles without _sync are gone. Use __shfl_sync, __shfl_up_sync, __shfl_down_sync or __shfl_xor_sync, whose "
     "first argument is the mask of lanes that take part: __shfl_down_sync(0xffffffff, value, 1)."},
    {R"("__any"|"__all"|"__ballot"|'vote' without '.sync')", "",
     "Votes without _sync are gone. Use __any_sync, __all_sync or __ballot_sync, whose first argument is the mask of "
     "lanes that take part: __ballot_sync(0xffffffff, predicate)."},
    {"cudaMemLocation|too few arguments", "cudaMemPrefetchAsync",
     "Since CUDA 13 cudaMemPrefetchAsync takes a location and flags: cudaMemPrefetchAsync(p, bytes, "
     "cudaMemLocation{cudaMemLocationTypeDevice, device}, 0, stream), or cudaMemLocationTypeHost for cudaCpuDeviceId."},
    {"cudaMemLocation", "",
     "Since CUDA 13 cudaMemAdvise and cudaMemPrefetchAsync take cudaMemLocation{cudaMemLocationTypeDevice, device} in "
     "place of a device number."},
    {R"(function("cudaDeviceSynchronize")|"cudaDeviceSynchronize" is undefined in device code)", "",
     "Since CUDA 12 a kernel cannot call cudaDeviceSynchronize. Use __syncthreads() within a block; to wait for a "
     "whole grid, end the kernel and launch the next from the host."},
    {"Unresolved extern function", "",
     "Device code that calls into another file needs separate compilation: under `warplab profile`, name both files "
     "and add -rdc=true."},
    {"requires separate compilation mode", "",
     "Launching a kernel from a kernel (dynamic parallelism) is not supported. Launch it from the host."},
    {R"(no member "clockRate")", "",
     "CUDA 13 removed this field. Use cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, device)."},
    {R"(no member "memoryClockRate")", "",
     "CUDA 13 removed this field. Use cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, device)."},
    {R"(no member "deviceOverlap")", "", "CUDA 13 removed this field. Use asyncEngineCount > 0."},
    {R"(no member "kernelExecTimeoutEnabled")", "",
     "CUDA 13 removed this field. Use cudaDeviceGetAttribute(&enabled, cudaDevAttrKernelExecTimeout, device)."},
    {R"(no member "computeMode")", "",
     "CUDA 13 removed this field. Use cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, device)."},
    {R"(no member "maxTexture1DLinear"|no member "singleToDoublePrecisionPerfRatio")", "",
     "CUDA 13 removed this field. Ask cudaDeviceGetAttribute for it."},
    {R"("cudaThreadSynchronize")", "", "CUDA 13 removed cudaThreadSynchronize. Use cudaDeviceSynchronize."},
    {R"("cudaThreadExit")", "", "CUDA 13 removed cudaThreadExit. Use cudaDeviceReset."},
    {R"("cudaThreadSetLimit"|"cudaThreadGetLimit"|"cudaThreadSetCacheConfig"|"cudaThreadGetCacheConfig")", "",
     "CUDA 13 removed the cudaThread functions. Use the cudaDevice function with the same ending."},
    {R"(texture is not a template|surface is not a template|"cudaBindTexture|"cudaUnbindTexture)", "",
     "CUDA 12 removed texture references. Make a texture object with cudaCreateTextureObject and pass it to the "
     "kernel. For cached reads of an array, a const __restrict__ pointer is enough."},
    {R"(no member "Sum"|no member "Max"|no member "Min")",
     "cub::", "CUDA 13 removed CUB's function objects. Use cuda::std::plus<>, cuda::maximum<> or cuda::minimum<>."},
    {"unary_function|binary_function|not a class or struct name", "thrust::unary_function|thrust::binary_function",
     "CUDA 13 removed thrust::unary_function and thrust::binary_function. Delete the base class; nothing needs it."},
    {R"(identifier "cublas|identifier "CUBLAS|'cublas|'CUBLAS|cublas.h: No such)", "",
     "warplab has only a part of cuBLAS, from cublas_v2.h: the common calls of level 1, gemv, ger, geam and gemm."},
    {"nvToolsExt.h: No such", "", "CUDA 12.9 removed this header. Include <nvtx3/nvToolsExt.h>."},
    {"helper_cuda.h: No such|helper_functions.h: No such|helper_math.h: No such|helper_timer.h: No such", "",
     "That header belongs to NVIDIA's cuda-samples, not to the toolkit. Copy it beside the file and include it in "
     "quotes, or under `warplab profile` pass -I with the samples' Common folder."},
    {"cutil.h: No such|cutil_inline.h: No such", "",
     "The cutil library left with CUDA 5. Check each call's cudaError_t yourself in place of its macros."},
    {"indows.h: No such|conio.h: No such|stdafx.h: No such|pch.h: No such", "",
     "That header exists only on Windows or in Visual Studio. Remove the line."},
    {"", "```", "The ``` marks come from Markdown and are not code. Remove those lines."},
    {"", "%%writefile|%%cu", "A line that starts with %% is for a notebook and is not code. Remove it."},
    {"", "<<<<<<< |>>>>>>> ", "This is a merge conflict that Git left. Keep one version and remove the marks."},
    {"", "&lt;|&gt;|&amp;&amp;", "&lt;, &gt; and &amp; come from a web page. Write <, > and &."},
};

/// Features that nvcc turns down before warplab can: they need other flags, a newer card, or a header that is missing.
struct LeftOut {
  std::string_view errors, name;
};

constexpr LeftOut left_out[] = {
    {"Instruction 'wgmma|Feature 'wgmma", "wgmma"},
    {"Instruction 'tcgen05|Feature 'tcgen05", "tcgen05"},
    {"'cp.async.bulk.tensor|'cp.reduce.async.bulk.tensor|Instruction 'tensormap", "tensor maps"},
    {"__cluster_dims__ is not supported", "thread block clusters"},
    {"requires separate compilation mode", "dynamic parallelism"},
    {"cublasLt.h: No such", "cuBLASLt"},
    {"cufft.h: No such|cufftXt.h: No such", "cuFFT"},
    {"curand.h: No such", "cuRAND's host API"},
    {"cusparse.h: No such|cusparse_v2.h: No such", "cuSPARSE"},
    {"cusolverDn.h: No such|cusolverSp.h: No such", "cuSOLVER"},
    {"cudnn.h: No such", "cuDNN"},
    {"cutensor.h: No such", "cuTENSOR"},
    {"nccl.h: No such", "NCCL"},
    {"npp.h: No such|nppi.h: No such", "NPP"},
    {"nvjpeg.h: No such", "nvJPEG"},
    {"nvrtc.h: No such", "NVRTC"},
    {"nvml.h: No such", "NVML"},
};

bool has_any(std::string_view text, std::string_view alternatives) {
  const std::vector<std::string> parts = split(alternatives, '|');
  return std::any_of(parts.begin(), parts.end(), [&](const std::string& part) { return contains(text, part); });
}

/// The first lookalike that is outside the line's strings and comments, where it would do no harm.
std::optional<std::string> describe_lookalike(std::string_view code) {
  bool in_string = false;
  while (!code.empty() && (in_string || !code.starts_with("//"))) {
    if (!in_string && code.starts_with("/*")) code.remove_prefix(std::min(code.find("*/"), code.size() - 1));
    if (code.starts_with("\\\"")) code.remove_prefix(2);
    const char32_t character = code.empty() ? 0 : take_character(code).value_or(0);
    if (character == '"') in_string = !in_string;
    // A string that opens with a plain quote and closes with a smart one never ends.
    if (in_string && contains(code, "\"")) continue;
    for (const Lookalike& kind : lookalikes) {
      if (kind.characters.find(character) == std::u32string_view::npos) continue;
      return warplab::format("{}, {} (U+{:04X}), probably pasted from a document or a web page. {}.", kind.what,
                             to_utf8(character), static_cast<unsigned>(character), kind.remedy);
    }
  }
  return std::nullopt;
}

/// An error with the line of the user's code that it is about.
struct Located {
  Diagnostic error;
  std::string place;
  std::string code;
  int main_line = 0;
};

Located locate(const Diagnostic& error, const std::vector<SourceFile>& files) {
  for (const SourceFile& file : files) {
    if (fs::path(error.file).lexically_normal() != fs::path(file.name).lexically_normal()) continue;
    const std::vector<std::string> lines = split_lines(file.text);
    if (error.line < 1 || static_cast<size_t>(error.line) > lines.size()) break;
    return {error, warplab::format("{}:{}: ", file.path, error.line), lines[error.line - 1],
            &file == &files.front() ? error.line : 0};
  }
  return {error};
}

std::optional<std::string_view> pointer_for(const Located& at, bool confined) {
  for (const Pointer& pointer : pointers) {
    if (has_any(at.error.text, pointer.errors) && has_any(at.code, pointer.code)) return pointer.advice;
  }
  if (confined && has_any(at.error.text, ": No such file or directory|: Permission denied")) {
    return "A submission may include the standard and CUDA headers and, in quotes, its own .h, .hpp or .cuh files from "
           "its folder or below.";
  }
  return std::nullopt;
}

/// Only if the user's own lines have no other error. ptxas's further errors tend to follow from the same instruction.
std::optional<Problem> refusal_in(const std::vector<Diagnostic>& errors, const std::vector<SourceFile>& files) {
  std::optional<Problem> refusal;
  for (const Diagnostic& error : errors) {
    const Located at = locate(error, files);
    const auto* const feature = std::find_if(std::begin(left_out), std::end(left_out),
                                             [&](const LeftOut& each) { return has_any(error.text, each.errors); });
    if (feature == std::end(left_out)) {
      if (!at.place.empty()) return std::nullopt;
    } else if (!refusal) {
      refusal = {warplab::format("{}This program uses {}, which warplab does not support.", at.place, feature->name),
                 at.main_line, true};
    }
  }
  return refusal;
}

}  // namespace

Problem explain_compile_errors(std::string_view nvcc_output, const std::vector<SourceFile>& files, bool confined) {
  std::vector<Diagnostic> errors = errors_in(nvcc_output);
  if (errors.empty()) return {files.front().path + " does not compile."};
  errors.resize(std::min<size_t>(errors.size(), 100));
  if (const std::optional<Problem> refusal = refusal_in(errors, files)) return *refusal;
  const Located first = locate(errors.front(), files);
  if (const auto lookalike = describe_lookalike(first.code)) {
    return {first.place + "this line has " + *lookalike, first.main_line};
  }

  std::string message = first.place + printable_line(shortened(first.error.text, 300));
  if (!message.ends_with('.')) message += '.';
  std::vector<std::string_view> given;
  for (const Diagnostic& error : errors) {
    const Located at = locate(error, files);
    const auto advice = pointer_for(at, confined);
    if (!advice || std::find(given.begin(), given.end(), *advice) != given.end()) continue;
    given.push_back(*advice);
    message += (at.place == first.place ? " " : "\n" + at.place) + std::string(*advice);
  }
  return {message, first.main_line};
}

}  // namespace warplab::toolchain
