#include "grader/grading/doubts.hpp"

#include <algorithm>
#include <set>

#include "common/text.hpp"
#include "grader/grading/run_case.hpp"
#include "grader/grading/speed.hpp"

namespace warplab::grading {
namespace {

// In the emulator's units of work: a few seconds.
constexpr double kMostWorkOfDoubt = 1e9;

double work_of_all_blocks(const BenchCase& sample) {
  double work = 0;
  for (const auto& launch : sample.launches) work += static_cast<double>(launch->report.work) * launch->scale();
  return work;
}

double stored_bytes(const record::LaunchRecord& launch) {
  return static_cast<double>(launch.counters().value_or(device::Counters{})[device::Counter::global_store_bytes]) *
         launch.scale();
}

/// As with a grid that is sized for the card, and leaves one total for each block.
bool stored_as_much_before(const record::LaunchRecord& launch, std::span<const CountedCase> counted) {
  const auto as_much = [&](const auto& earlier) {
    return earlier->kernel.mangled == launch.kernel.mangled && earlier->grid.volume() >= launch.grid.volume() &&
           1.001 * stored_bytes(*earlier) >= stored_bytes(launch);
  };
  return stored_bytes(launch) > 0 && std::ranges::any_of(counted, [&](const CountedCase& run) {
           return std::ranges::any_of(run.launches, as_much);
         });
}

/// Whether one launch reads a summary that another made, such as the totals of tiles, and it is longer than in the
/// cases. The reader may then take only a part, or go round a loop that has never had a second turn.
bool hands_on_a_summary(const BenchCase& sample, std::span<const CountedCase> counted) {
  const double most_sectors = static_cast<double>(sample.job_load_bytes) / device::kSectorBytes / 4;
  std::set<std::string> summaries;
  for (const auto& launch : sample.launches) {
    bool reads = false;
    for (const device::Footprint& touched : launch->report.footprints) {
      if (touched.read_sectors > 0 && summaries.contains(touched.buffer)) return true;
      reads = reads || touched.read_sectors > 0;
    }
    if (stored_as_much_before(*launch, counted)) continue;
    for (const device::Footprint& touched : launch->report.footprints) {
      const double written = static_cast<double>(touched.written_sectors) * launch->scale();
      if (reads && written > 0 && written < most_sectors) summaries.insert(touched.buffer);
    }
  }
  return false;
}

bool runs_unchecked_lines(const BenchCase& sample, const LinesRun& checked) {
  LinesRun all = checked;
  add_lines_run(all, sample.launches);
  return all != checked;
}

template <class Test>
bool writes_any(const BenchCase& sample, Test test) {
  return std::any_of(sample.launches.begin(), sample.launches.end(), [&](const auto& launch) {
    return std::any_of(launch->report.footprints.begin(), launch->report.footprints.end(),
                       [&](const device::Footprint& touched) { return touched.written_sectors > 0 && test(touched); });
  });
}

/// As when the last block to finish adds up the others' sums. No sample has such a block.
bool leaves_an_output_alone(const BenchCase& sample, std::span<const course::Buffer> buffers) {
  return std::any_of(buffers.begin(), buffers.end(), [&](const course::Buffer& buffer) {
    return buffer.place == abi::Place::device && !buffer.after.empty() &&
           !writes_any(sample, [&](const device::Footprint& touched) { return touched.buffer == buffer.name; });
  });
}

/// A `__device__` array does not grow with the grid, and blocks that draw tickets reach only its start in a sample.
bool fills_a_fixed_array(const BenchCase& sample, std::span<const course::Buffer> buffers) {
  return writes_any(sample, [&](const device::Footprint& touched) {
    const bool allocated = contains(touched.buffer, " ") ||  // "allocation 3"
                           std::any_of(buffers.begin(), buffers.end(),
                                       [&](const course::Buffer& buffer) { return buffer.name == touched.buffer; });
    return !allocated && touched.last_written - touched.first_written >= sizeof(uint64_t);
  });
}

}  // namespace

bool deserves_whole_run(const BenchCase& sample, const Evidence& cases, std::span<const course::Buffer> buffers) {
  if (!sample.failure.empty() || sample.extrapolated || work_of_all_blocks(sample) > kMostWorkOfDoubt) return false;
  return has_memory_error(sample) || SpeedTrial::falls_short(sample) || hands_on_a_summary(sample, cases.counted) ||
         runs_unchecked_lines(sample, cases.lines_run) || leaves_an_output_alone(sample, buffers) ||
         fills_a_fixed_array(sample, buffers);
}

}  // namespace warplab::grading
