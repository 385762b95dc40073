#include "grader/grading/speed.hpp"

#include <algorithm>
#include <map>

#include "common/error.hpp"
#include "common/format.hpp"
#include "grader/diagnosis/review.hpp"
#include "grader/diagnosis/time_cost.hpp"
#include "grader/grading/measure.hpp"
#include "grader/grading/run_case.hpp"
#include "grader/grading/trial.hpp"

namespace warplab::grading {
namespace {

using device::Counter;

constexpr uint64_t kSampledBlocks = 8, kFewestSampledBlocks = 2, kMostSampledBlocks = 96;
// In the emulator's units of work: about a tenth of a second, or 64 launches.
constexpr uint64_t kWorkOfSample = 24'000'000, kWorkOfSampledLaunch = kWorkOfSample / 64;
// The inputs are the same for every file, so that two files' estimates differ only by their code.
constexpr uint64_t kBenchSeed = 0;

// Several times any card's L2, so that the copy runs at the speed of its memory.
constexpr uint64_t kCopyBytes = 256 << 20;
constexpr std::chrono::seconds kLongestKernel{20};

bool ran_out_of_work(const runtime::CallResult& call) {
  return !call.launches.empty() && call.launches.back()->report.outcome == device::Outcome::work_limit;
}

/// Why the call has no time, if it has none. Running out of work is no such reason.
std::optional<Failure> why_not_timed(const CaseRun& run) {
  const runtime::CallResult& call = run.call;
  if (!call.invalid_launches.empty()) {
    return Failure{call.invalid_launches.front().message, call.invalid_launches.front().kernel.where};
  }
  if (!call.violations.empty()) return Failure{call.violations.front().message};
  if (call.ending != runtime::Ending::returned && !ran_out_of_work(call)) return Failure{call.message, call.where};
  if (run.mismatch) return Failure{warplab::format("`{}` is wrong at this size.", run.mismatch->buffer)};
  if (run.rejection) return Failure{*run.rejection};
  if (call.launches.empty()) return Failure{"No kernel was launched."};
  return std::nullopt;
}

/// The grid's blocks for each that started. When a launch is stopped, one has started and not ended.
double scale_of(const record::LaunchRecord& launch) {
  if (launch.report.outcome == device::Outcome::completed) return launch.scale();
  return std::max(1.0, static_cast<double>(launch.grid.volume()) / static_cast<double>(launch.report.blocks_run + 1));
}

/// The model plays the blocks of one SM. A launch that is stopped before the first of those has only DRAM's time.
bool was_played(const record::LaunchRecord& launch) {
  return launch.report.estimate && launch.report.estimate->share(device::Bound::issue) > 0;
}

double distinct_bytes(const record::LaunchRecord& launch, uint64_t device::Footprint::*sectors) {
  double bytes = 0;
  for (const device::Footprint& footprint : launch.report.footprints)
    bytes += static_cast<double>(footprint.*sectors) * device::kSectorBytes;
  return bytes;
}

/// The emulator runs one block at a time, so if blocks take their work from a queue, the first takes that of all. Only
/// a whole run shows how much there is to share out, and how large the largest item is.
bool shares_a_queue(const BenchCase& sample) {
  return std::any_of(sample.launches.begin(), sample.launches.end(), [&](const auto& launch) {
    const double read = distinct_bytes(*launch, &device::Footprint::read_sectors);
    // One atomic for each warp is how results are added up. A queue takes more.
    const uint64_t atomics = launch->counters().value_or(device::Counters{})[Counter::global_atomic_requests];
    const bool again_and_again = atomics > std::max<uint64_t>(launch->report.blocks_run, 1) * launch->warps_in_block();
    return launch->sampled && again_and_again && read * scale_of(*launch) > 4.0 * sample.job_load_bytes;
  });
}

/// Whether one warp of a sample loads far more than the rest, as for the longest row of a sparse matrix. The sample
/// cannot tell how many more there are like it.
bool is_uneven(const record::LaunchRecord& launch) {
  constexpr uint64_t kTimesTheAverage = 4, kManyRequests = 1000;
  // All of a sample's blocks start at once, so the model of fill lasts as long as the busiest warp.
  const device::Fill& fill = launch.report.fill;
  return launch.sampled && fill.duration > kManyRequests &&
         fill.duration * launch.report.blocks_run * launch.warps_in_block() > kTimesTheAverage * fill.requests;
}

/// The global load requests of an average block, by kernel and line, in the sampled launches that wait for each other.
std::map<std::pair<std::string, int>, double> loads_of_waiting_blocks(const BenchCase& sample) {
  std::map<std::pair<std::string, int>, double> loads;
  for (const auto& launch : sample.launches) {
    const device::LaunchReport& report = launch->report;
    if (!launch->sampled || !report.polls || report.blocks_run == 0) continue;
    for (const device::Site& site : report.sites) {
      if (site.space != device::Space::global || site.kind != device::AccessKind::load) continue;
      loads[{launch->kernel.mangled, site.where.line}] += static_cast<double>(site.requests) / report.blocks_run;
    }
  }
  return loads;
}

/// Blocks that draw tickets are the first of the job, wherever in the grid they stand. So a sample misses work that
/// grows with the ticket, as when each block adds up the totals of all before it. A larger sample shows that.
bool work_grows(const BenchCase& few, const BenchCase& many) {
  const auto before = loads_of_waiting_blocks(few), after = loads_of_waiting_blocks(many);
  return std::any_of(after.begin(), after.end(), [&](const auto& line) {
    const auto earlier = before.find(line.first);
    return earlier == before.end() || line.second > 1.5 * earlier->second;
  });
}

void add_findings(BenchCase& bench) {
  constexpr size_t kMostFindings = 4;
  double longest = -1;
  for (const diagnosis::KernelReview& kernel : diagnosis::review_kernels(bench)) {
    bench.diagnoses.insert(bench.diagnoses.end(), kernel.diagnoses.begin(), kernel.diagnoses.end());
    for (const diagnosis::LineTotal& line : kernel.traffic.lines) {
      if (line.time_us > std::exchange(longest, std::max(longest, line.time_us))) bench.where = line.where;
    }
  }
  diagnosis::order_by_time(bench.diagnoses);
  const double least_us = 0.05 * bench.totals.estimate.value_or(device::Estimate{}).time_us;
  std::erase_if(bench.diagnoses, [&](const diagnosis::Diagnosis& found) { return found.time_us < least_us; });
  if (bench.diagnoses.size() > kMostFindings) bench.diagnoses.resize(kMostFindings);
}

/// Scales the estimates of a call that was stopped, once it had moved so many bytes, to the whole job.
void extrapolate(BenchCase& bench, double moved) {
  if (!bench.totals.estimate) return;
  device::Estimate& estimate = *bench.totals.estimate;
  const auto job_bytes = static_cast<double>(bench.job_load_bytes + bench.job_write_bytes);
  const double times = std::max(1.0, job_bytes / moved);
  // Blocks that overdo the job seem to the model to find its bytes in L2.
  estimate.time_us = std::max(times * estimate.time_us, 1e6 * job_bytes / estimate.copy_bytes);
  for (uint64_t* amount :
       {&estimate.l2_read_sectors, &estimate.l2_write_sectors, &estimate.dram_read_bytes, &estimate.dram_write_bytes}) {
    *amount = static_cast<uint64_t>(times * static_cast<double>(*amount));
  }
  for (diagnosis::Diagnosis& found : bench.diagnoses) found.time_us = times * found.time_us.value_or(0);
}

CaseRun emulate(const SpeedTrial& trial, backend::Worker& emulator, const course::Case& task,
                const RunOptions& options) {
  host::Session session(trial.program, emulator, trial.card);
  emulator.set_deadline(kEmulatorDeadline);
  return run_case(session, task, options);
}

BenchCase estimate_of(const course::Case& task, const CaseRun& run, const RunOptions& options) {
  BenchCase bench{counted_case(task, run.call)};
  if (options.call.sampled_blocks != 0 && run.call.read_back) {
    bench.invalid_launches.clear();
    bench.failure = "Host code reads what the kernels wrote, so a sample of their blocks would mislead it.";
    return bench;
  }
  // A sample may reach what no real run does, and so is not held to this.
  if (run.call.ending == runtime::Ending::unsupported && options.inspect) throw Error(run.call.message);
  if (const std::optional<Failure> failure = why_not_timed(run)) {
    bench.failure = failure->message;
    bench.where = failure->where;
    return bench;
  }

  bench.extrapolated = ran_out_of_work(run.call);
  if (bench.extrapolated && !was_played(*bench.launches.back())) {
    // The launches before it can stand for the call only if they did most of its work.
    const uint64_t stopped = bench.launches.back()->report.work;
    uint64_t work = 0;
    for (const auto& launch : bench.launches) work += launch->report.work;
    if (2 * stopped > work) {
      bench.failure = run.call.message;
      bench.where = run.call.where;
      return bench;
    }
    bench.launches.pop_back();
  }
  bench.totals = record::totals_of(record::fold(bench.launches));
  double moved = 0;
  for (const auto& launch : bench.launches) {
    moved += scale_of(*launch) * (distinct_bytes(*launch, &device::Footprint::read_sectors) +
                                  distinct_bytes(*launch, &device::Footprint::written_sectors));
  }
  if (!bench.totals.estimate || (bench.extrapolated && moved == 0)) {
    bench.failure = run.call.message.empty() ? "The launches have no estimate." : run.call.message;
    bench.where = run.call.where;
    return bench;
  }
  add_findings(bench);
  if (bench.extrapolated) extrapolate(bench, moved);
  bench.time_us = bench.totals.estimate->time_us + bench.transfer_us;
  bench.share_of_copy = bench.bytes_a_second() / bench.totals.estimate->copy_bytes;
  return bench;
}

BenchCase estimate(const SpeedTrial& trial, backend::Worker& emulator, const course::Case& task,
                   const RunOptions& options) {
  return estimate_of(task, emulate(trial, emulator, task, options), options);
}

}  // namespace

BenchCase SpeedTrial::sample(backend::Worker& emulator) const {
  const course::Case task = maker.make(lab.bench.value_or(course::CaseSpec{}), kBenchSeed, true);
  host::CallOptions call{.work_limit = kWorkOfSample,
                         .work_of_launch = kWorkOfSampledLaunch,
                         .estimate = true,
                         .find_races = false,
                         .sampled_blocks = kSampledBlocks};
  BenchCase sample = estimate(*this, emulator, task, {.call = call, .inspect = false});
  if (shares_a_queue(sample)) {
    sample.failure = "Blocks take their work from a queue, so a sample of them would mislead.";
    return sample;
  }
  if (representative(sample) && !sample.extrapolated && !loads_of_waiting_blocks(sample).empty()) {
    call.sampled_blocks = kMostSampledBlocks;
    if (work_grows(sample, estimate(*this, emulator, task, {.call = call, .inspect = false})))
      sample.failure = "A block has more to do the later it starts, so a sample of the first would mislead.";
  }
  if (!sample.extrapolated || !sample.totals.sampled) return sample;
  // Long blocks, as in a large product: fewer that reach their end say more than these do.
  call.sampled_blocks = kFewestSampledBlocks;
  BenchCase fewer = estimate(*this, emulator, task, {.call = call, .inspect = false});
  return !fewer.extrapolated && representative(fewer) ? fewer : sample;
}

bool SpeedTrial::representative(const BenchCase& sample) {
  if (!sample.failure.empty()) return false;
  if (sample.extrapolated) return true;
  return !falls_short(sample) &&
         std::none_of(sample.launches.begin(), sample.launches.end(), [](const auto& one) { return is_uneven(*one); });
}

bool SpeedTrial::falls_short(const BenchCase& sample) {
  // Then the work is in blocks that did not run, or is not done at this size at all.
  const device::Counters& scaled = sample.totals.scaled;
  const double loaded = static_cast<double>(scaled[Counter::global_load_sectors]) * device::kSectorBytes;
  const double written =
      static_cast<double>(scaled[Counter::global_store_sectors] + scaled[Counter::global_atomic_sectors]) *
      device::kSectorBytes;
  // Tiles load the job's bytes many times over, so those would not show that part of a product is left out.
  constexpr double kFlopsOfTensorInstruction = 2 * 16 * 8 * 16;
  const double flops = static_cast<double>(scaled[Counter::fp32_flops] + scaled[Counter::fp64_flops]) +
                       static_cast<double>(scaled[Counter::tensor_instructions]) * kFlopsOfTensorInstruction;
  if (flops < 0.95 * static_cast<double>(sample.job_flops)) return true;
  return loaded < 0.75 * sample.job_load_bytes || written < 0.75 * sample.job_write_bytes;
}

WholeRun SpeedTrial::whole(backend::Worker& emulator, const BenchCase* sample) const {
  course::Case task = maker.make(lab.bench.value_or(course::CaseSpec{}), kBenchSeed);
  host::CallOptions call = budget_for(task);
  call.estimate = sample != nullptr;
  call.find_races = false;
  CaseRun run = emulate(*this, emulator, task, {.call = call});
  BenchCase bench = estimate_of(task, run, {.call = call});
  if (sample && bench.extrapolated && !sample->extrapolated && representative(*sample)) bench = *sample;
  return {std::move(task), std::move(run), std::move(bench)};
}

BenchCase SpeedTrial::measure(backend::Worker& gpu) const {
  const course::Case task = maker.make(lab.bench.value_or(course::CaseSpec{}), kBenchSeed);
  host::Session session(program, gpu, card);
  gpu.set_deadline(kLongestKernel);
  const CaseRun run = run_case(session, task,
                               {.call = {.read_counters = false},
                                .explain = false,
                                .before_call = [&] { gpu.stopwatch().start_recording(); },
                                .after_call = [&] { gpu.stopwatch().stop_recording(); }});
  if (run.call.ending == runtime::Ending::unsupported) throw Error(run.call.message);
  BenchCase bench{counted_case(task, run.call)};
  bench.estimated = false;
  bench.totals = record::totals_of(record::fold(bench.launches));
  if (const std::optional<Failure> failure = why_not_timed(run)) {
    bench.failure = failure->message;
    return bench;
  }
  const device::Timing timing = gpu.stopwatch().time_recording(kCopyBytes);
  bench.time_us = 1e6 * timing.work_seconds;
  bench.share_of_copy = bench.bytes_a_second() / (2.0 * kCopyBytes / timing.copy_seconds);
  return bench;
}

}  // namespace warplab::grading
