#pragma once

#include <string>
#include <vector>

#include "common/text.hpp"
#include "grader/diagnosis/diagnosis.hpp"
#include "grader/diagnosis/traffic.hpp"
#include "grader/profiling/profile.hpp"
#include "grader/report/metrics.hpp"
#include "grader/report/series.hpp"
#include "grader/report/sources.hpp"
#include "grader/report/table.hpp"

/// A profile gathered by kernel, as every rendering shows it.
namespace warplab::report {

struct KernelSummary : diagnosis::KernelReview {
  std::vector<std::string> labels;  ///< For each of `launches`, which launches it stands for: "3-5,7-9,… (×12)".
  std::vector<Series> sweeps;       ///< The figures that change from launch to launch.
  std::string brief;                ///< Its name without parameters, cut down if it is long.
  std::string origin;               ///< " in left.cu", if another file has a kernel of the same name.

  std::string name(size_t most) const { return shortened(kernel->name, most) + origin; }
  std::string short_name(size_t most) const { return shortened(brief, most) + origin; }
};

/// A table of kernels continues in a second one rather than clip their names below this width.
inline constexpr size_t kKernelColumn = 44;

/// A hazard, a launch that stopped early or one that CUDA refused. Repeats are folded.
struct Warning {
  std::string kind;  ///< As in JSON: "race", "deadlock", "invalid-launch".
  std::string kernel;
  device::SourceLine where, other;
  std::string message;
  uint64_t count = 1;
};

/// In order of first launch.
std::vector<KernelSummary> summarise(const profiling::Profile& profile, const std::vector<Metric>& metrics);
std::vector<Warning> warnings_of(const profiling::Profile& profile);

/// The heading, as labels with their text: the back end, launches, kernels never launched, sampling, notes.
std::vector<std::pair<std::string, std::string>> profile_facts(const profiling::Profile& profile);
/// "16 registers, 4,224 bytes of shared memory, occupancy 100%".
std::string resources_sentence(const record::LaunchRecord& launch);
/// "launch 3-5: grid 64, block 256", for the kernel's distinct launch of that index.
std::string launch_label(const KernelSummary& kernel, size_t index);

Table kernels_table(const std::vector<KernelSummary>& kernels);
/// A row for each distinct launch, with the counts of one.
Table launches_table(const KernelSummary& kernel, const cards::Card& card, size_t most_rows);
/// The counts of instructions, flops, branches and local memory, for the busiest lines. No rows if there are none.
Table instructions_table(const diagnosis::Traffic& traffic, const Sources& sources, size_t most_rows);
/// "7  out[i] = in[i];", with the file's name unless it is the main file.
std::string line_cell(const device::SourceLine& where, const Sources& sources);
Table metrics_table(const record::LaunchRecord& launch, const cards::Card& card, const std::vector<Metric>& metrics);

}  // namespace warplab::report
