#pragma once

#include <driver_types.h>

#include <optional>
#include <string>

#include "grader/device/device.hpp"
#include "grader/record/launch_record.hpp"

namespace warplab::runtime {

inline constexpr device::Dim3 kMaxGrid{0x7fff'ffff, 65'535, 65'535};
inline constexpr device::Dim3 kMaxBlock{1024, 1024, 64};

/// What the driver knows of a kernel when it is asked to launch it.
struct Launchable {
  record::KernelInfo info;
  std::vector<device::Parameter> parameters;
  uint32_t launch_bound = cards::kMaxBlockThreads;
  uint32_t max_dynamic_shared_bytes = 0;
};

struct Configuration {
  device::Dim3 grid, block;
  uint64_t dynamic_shared_bytes = 0;
  bool cooperative = false;
};

struct BrokenRule {
  cudaError_t error = cudaSuccess;
  std::string error_name;
  std::string why;  ///< Whole sentences.
};

/// The first of CUDA's rules that a launch breaks, if any.
std::optional<BrokenRule> broken_rule(const cards::Card& card, const Launchable& kernel, const Configuration& launch,
                                      int cuda_major);

/// The largest block that its launch bound and its registers allow.
uint32_t max_block_threads(const cards::Card& card, const Launchable& kernel);

/// As the launch might have been written: "copy<<<(4, 2), 256>>>".
std::string spelling(const record::KernelInfo& kernel, const Configuration& launch);

}  // namespace warplab::runtime
