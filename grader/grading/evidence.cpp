#include "grader/grading/evidence.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/course/one_case.hpp"
#include "grader/device/counter_table.hpp"
#include "grader/grading/measure.hpp"
#include "grader/grading/other_orders.hpp"

namespace warplab::grading {
namespace {

constexpr size_t kMostHazards = 32;
constexpr size_t kMostOutput = 16 << 10;
constexpr std::string_view kUndisclosed = "The details of a hidden case are not shown.";

std::string check_failed_by(device::Hazard kind) {
  if (device::is_warning(kind)) return "";
  return std::string(device::is_memory_error(kind) ? course::kMemorySafe : course::kRaceFree);
}

std::string row_to_debug(const Evidence::Call& call) {
  return call.task.spec.hidden || call.on_gpu || !call.index ? "" : course::row_of(call.task.spec);
}

bool refused_for_size(const runtime::CallResult& call) {
  // The driver's errors for too much shared memory, too many registers, and too large a cooperative grid.
  constexpr int kInvalidValue = 1, kOutOfResources = 701, kCooperativeLaunchTooLarge = 720;
  if (call.ending != runtime::Ending::kernel_failed || call.launches.empty()) return false;
  const int error = call.launches.back()->report.cuda_error;
  return error == kInvalidValue || error == kOutOfResources || error == kCooperativeLaunchTooLarge;
}

/// The rule that a call broke comes before the wrong result that follows from it.
std::optional<Failure> failure_of(const CaseRun& run, const trace::Calls& calls) {
  const runtime::CallResult& call = run.call;
  if (!call.violations.empty()) return Failure{call.violations.front().message};
  if (!call.invalid_launches.empty()) {
    const record::InvalidLaunch& launch = call.invalid_launches.front();
    return Failure{launch.message, calls.launch_of(launch.kernel.short_name()).value_or(launch.kernel.where)};
  }
  if (call.ending != runtime::Ending::returned) return Failure{call.message, call.where};
  if (run.rejection) return Failure{*run.rejection + (call.launches.empty() ? " No kernel was launched." : "")};
  if (!run.mismatch) return std::nullopt;
  const Mismatch& mismatch = *run.mismatch;
  const std::string subject = mismatch.elements == 1
                                  ? mismatch.buffer
                                  : warplab::format("{} of the {} elements of {}", grouped(mismatch.wrong),
                                                    grouped(mismatch.elements), mismatch.buffer);
  const char* fault = mismatch.kind == Wrongness::must_not_change ? "changed"
                      : mismatch.wrong == 1                       ? "is wrong"
                                                                  : "are wrong";
  const char* cause = call.launches.empty()    ? " No kernel was launched."
                      : has_memory_error(call) ? " A bad access was not carried out, so mend memory-safe first."
                      : first_hazard(call, device::Hazard::race) ? " A race may be the cause, so mend race-free first."
                      : mismatch.kind == Wrongness::never_cleared
                          ? " Memory that was never cleared went into the result."
                          : "";
  return Failure{warplab::format("{} {}.{}", subject, fault, cause)};
}

/// The line that stores most to the buffer.
device::SourceLine writer_of(const std::string& buffer, const record::Launches& launches) {
  const device::Site* busiest = nullptr;
  for (const auto& launch : launches) {
    for (const device::Site& site : launch->report.sites) {
      if (site.space != device::Space::global || site.kind == device::AccessKind::load) continue;
      if (site.worst.buffer == buffer && (busiest == nullptr || site.bytes > busiest->bytes)) busiest = &site;
    }
  }
  if (busiest != nullptr) return busiest->where;
  return launches.empty() ? device::SourceLine{} : launches.back()->kernel.where;
}

std::string why_unmeasured(const runtime::CallResult& call, bool same_launches) {
  if (!same_launches) return "the program made other launches on the GPU";
  if (call.launches.size() > host::kMeasuredLaunches) {
    return warplab::format("a GPU measures only the first {} launches of a call", host::kMeasuredLaunches);
  }
  return call.output.empty() ? "" : "a GPU would count printf's own stores";
}

}  // namespace

bool Evidence::would_show(const course::Case& task) const {
  return !failed_case || std::pair(task.spec.hidden, task.bytes()) < shown_size_;
}

bool Evidence::has_errors() const {
  return bad_transfer || std::any_of(hazards.begin(), hazards.end(), [](const Hazard& h) { return !h.check.empty(); });
}

void Evidence::add(const Call& call, const CaseRun& run) {
  const bool hidden = call.task.spec.hidden;
  if (run.call.ending == runtime::Ending::unsupported) {
    const device::SourceLine& where = run.call.where;
    throw Error(
        warplab::format("{}{} There is no grade: this is a gap in warplab, not a mistake of yours.",
                        where.line == 0 ? "" : warplab::format("{}:{}: ", printable_line(where.file), where.line),
                        printable(run.call.message)));
  }
  if (call.on_gpu && refused_for_size(run.call)) gpu_too_small = true;
  if (!run.call.launches.empty() && run.call.launches.back()->report.outcome == device::Outcome::timeout)
    gpu_too_slow = true;
  if (call.index) cases_run.insert(*call.index);
  if (!call.on_gpu) add_hazards(call, run);
  add_details(call, run);
  if (!call.on_gpu && !hidden && call.order.is_usual()) {
    for (const auto& launch : run.call.launches) ++launches[launch->kernel.mangled];
    timed_itself = timed_itself || run.call.timed_itself;
    if (output.size() < kMostOutput) output = shortened(output + run.call.output, kMostOutput);
  }

  std::optional<Failure> failure = failure_of(run, calls);
  if (run.call.ending != runtime::Ending::returned) {
    stop = {warplab::format("With {}: {}", call.name, hidden ? "it did not finish." : run.call.message),
            run.call.where};
  } else if (call.counted) {
    add_counts(call, run);
    const std::optional<std::string> missing = call.on_gpu || failure ? std::nullopt : shortfall(counted.back());
    if (missing) failure = {"The result is right, but " + *missing + ". The work must be done by kernels."};
  }
  if (failure) {
    add_failure(call, run, *failure);
  } else if (!call.on_gpu) {
    right_before_.insert(call.name);
  }
}

void Evidence::add(BenchCase call) {
  if (call.invalid_launches.empty()) {
    bench = std::move(call);
    return;
  }
  bench.reset();
  failed_case = {call.name};
  wrong = {warplab::format("With {}: {}", call.name, call.failure), call.where};
}

bool Evidence::add_faults_at_bench_size(const course::Case& task, const CaseRun& run) {
  // To be stopped, or refused a copy, is to pass a limit that was set for speed's sake. It is no wrong result.
  const auto is_overrun = [](const runtime::Violation& violation) {
    return violation.kind == runtime::Violation::Kind::out_of_bounds;
  };
  if (run.call.ending != runtime::Ending::returned ||
      !std::all_of(run.call.violations.begin(), run.call.violations.end(), is_overrun) ||
      (run.right() && !has_memory_error(run.call))) {
    return false;
  }
  const Call call{.task = task, .name = task.spec.name()};
  bench.reset();
  add_hazards(call, run);
  if (const std::optional<Failure> failure = failure_of(run, calls)) add_failure(call, run, *failure);
  return true;
}

void Evidence::add_details(const Call& call, const CaseRun& run) {
  if (!call.on_gpu) add_lines_run(lines_run, run.call.launches);
  if (run.tolerance_use.share > tolerance_use.share) tolerance_use = run.tolerance_use;
  const std::pair size(!run.right(), call.task.bytes());
  if (run.pictures.empty() || size <= pictured_size_) return;
  pictures = run.pictures;
  pictured_case = call.name;
  pictured_size_ = size;
}

void Evidence::add_hazards(const Call& call, const CaseRun& run) {
  const bool hidden = call.task.spec.hidden;
  for (const runtime::Violation& violation : run.call.violations) {
    if (violation.kind != runtime::Violation::Kind::out_of_bounds || bad_transfer) continue;
    bad_transfer = {
        warplab::format("With {}: {}", call.name, hidden ? kUndisclosed : violation.message), {}, row_to_debug(call)};
  }
  for (const record::Hazard& hazard : run.call.hazards) add_hazard(call, hazard.finding, hazard.kernel);
}

void Evidence::add_hazard(const Call& call, const device::Finding& finding, const std::string& kernel) {
  const bool hidden = call.task.spec.hidden;
  const auto known = std::find_if(hazards.begin(), hazards.end(),
                                  [&](const Hazard& hazard) { return record::same_hazard(hazard.finding, finding); });
  if (known != hazards.end()) {
    if (hidden) return;
    const uint64_t count = known->finding.count + (call.order.is_usual() ? finding.count : 0);
    if (finding.reach > known->finding.reach) *known = {finding, known->check, kernel, call.name, row_to_debug(call)};
    known->finding.count = count;
    return;
  }
  // The cap is for each kind, so that a flood of warnings cannot crowd out an error.
  const auto alike = [&](const Hazard& hazard) { return hazard.finding.kind == finding.kind; };
  if (static_cast<size_t>(std::count_if(hazards.begin(), hazards.end(), alike)) == kMostHazards) return;
  const device::Finding bare{finding.kind, finding.where, finding.other, std::string(kUndisclosed)};
  hazards.push_back({hidden ? bare : finding, check_failed_by(finding.kind), kernel, call.name, row_to_debug(call)});
}

void Evidence::add_counts(const Call& call, const CaseRun& run) {
  const course::Case& task = call.task;
  if (!call.on_gpu) {
    counted.push_back(counted_case(task, run.call));
    counted.back().name = call.name;
    add_up(counted.back(), inputs_of(task));
    return;
  }
  CountedCase& emulated = counted.at(gpu_counted_++);
  if (std::any_of(emulated.launches.begin(), emulated.launches.end(),
                  [](auto& launch) { return launch->report.polls; })) {
    unmeasured.push_back(
        {call.name, "a kernel waits on a flag or a lock, and how often it tries on a GPU depends on timing"});
    return;
  }
  const std::optional<record::Launches> merged = record::merge_hardware(emulated.launches, run.call.launches);
  CountedCase measured = emulated;
  if (merged) measured.launches = *merged;
  add_up(measured, inputs_of(task));
  if (!measured.totals.from_hardware()) {
    if (!emulated.launches.empty()) unmeasured.push_back({call.name, why_unmeasured(run.call, merged.has_value())});
    return;
  }
  for (const device::Counter counter : device::kCounters) {
    const uint64_t ours = emulated.totals.counters[counter], theirs = measured.totals.counters[counter];
    if (ours != theirs) differences.push_back({call.name, device::info(counter).name, ours, theirs});
  }
  emulated = std::move(measured);
}

void Evidence::add_failure(const Call& call, const CaseRun& run, Failure failure) {
  const bool hidden = call.task.spec.hidden;
  const bool wrong_on_emulator = call.index && !cases_wrong.insert(*call.index).second;
  if (!would_show(call.task) || (call.on_gpu && wrong_on_emulator)) return;

  const bool only_wrong = run.mismatch && run.call.violations.empty() && run.call.invalid_launches.empty();
  failed_case = {call.name, hidden, call.on_gpu, only_wrong && !hidden ? run.mismatch : std::nullopt};
  if (!hidden) failed_case->values = run.values;
  for (const record::Hazard& hazard : run.call.hazards) {
    if (!hidden && device::is_warning(hazard.finding.kind)) failed_case->warnings.push_back(hazard.finding);
  }
  shown_size_ = {hidden, call.task.bytes()};
  if (only_wrong) failure.where = writer_of(run.mismatch->buffer, run.call.launches);
  const record::Hazard* unwritten = first_hazard(run.call, device::Hazard::uninitialised_global);
  if (only_wrong && unwritten && run.mismatch->kind == Wrongness::never_cleared)
    failure.where = unwritten->finding.where;
  if (hidden) {
    failure.message =
        warplab::format("{} {}", only_wrong ? run.mismatch->buffer + " is wrong." : "It failed.", kUndisclosed);
  } else if (call.on_gpu) {
    failure.message += " That was on the GPU; on the emulator it was right.";
  } else if (!call.index) {
    failure.message += " That is the bench size, and every smaller case was right.";
  } else if (call.order.is_usual() && right_before_.contains(call.name)) {
    failure.message +=
        " An earlier call of the same size was right: look for something kept from one call to the next.";
  }
  if (!call.order.is_usual()) {
    device::SourceLine contended = failure.where;
    failure.message += blame_order(call.order, run.call.launches, contended);
    if (only_wrong) failure.where = contended;
  }
  wrong = {warplab::format("With {}: {}", call.name, failure.message), failure.where,
           run.right() ? "" : row_to_debug(call)};
}

}  // namespace warplab::grading
