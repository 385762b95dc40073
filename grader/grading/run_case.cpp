#include "grader/grading/run_case.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/grading/elements.hpp"
#include "grader/grading/mismatch.hpp"
#include "grader/grading/pictures.hpp"
#include "grader/grading/placed_case.hpp"
#include "grader/grading/values.hpp"

namespace warplab::grading {
namespace {

std::string wrong_return(const Elements& elements) {
  std::string found, due;
  for (size_t i = 0; i < elements.size(); ++i) {
    found += (i == 0 ? "" : ", ") + elements.text(elements.actual(i));
    due += (i == 0 ? "" : ", ") + elements.text(elements.expected(i));
  }
  return warplab::format("The function returned {}, but `{}` is {}.", found, elements.buffer().name, due);
}

void inspect_buffer(const course::Case& task, size_t index, PlacedCase& placed, bool explain, CaseRun& run) {
  if (placed.is_exact(index)) return;
  const course::Buffer& buffer = task.buffers[index];
  const std::span<const std::byte> actual = placed.contents(index);
  const Elements elements(buffer, actual);
  if (is_right(buffer, actual)) {
    // An integer that is off by 1 is as near as it can be without being exact.
    for (size_t i = 0; buffer.is_floating() && i < elements.size(); ++i) {
      const double used = elements.tolerance_used(i);
      if (used > run.tolerance_use.share) run.tolerance_use = {used, buffer.name, task.spec.name()};
    }
  } else if (buffer.place == abi::Place::returned) {
    run.rejection = wrong_return(elements);
  } else {
    run.mismatch = explain ? compare(buffer, actual, task.buffers) : Mismatch{.buffer = buffer.name};
  }
}

void inspect(const course::Case& task, PlacedCase& placed, const RunOptions& options, CaseRun& run) {
  const auto wrong = [&] { return run.mismatch || run.rejection; };
  for (const bool outputs : {true, false}) {
    for (size_t i = 0; i < task.buffers.size() && !wrong(); ++i) {
      if (task.buffers[i].after.empty() != outputs) inspect_buffer(task, i, placed, options.explain, run);
    }
  }
  if (task.checker && !wrong()) {
    std::vector<std::span<const std::byte>> contents;
    contents.reserve(task.buffers.size());
    for (size_t i = 0; i < task.buffers.size(); ++i) contents.push_back(placed.contents(i));
    run.rejection = task.rejection(contents);
  }
  if (wrong() && options.explain) run.values = values_of(task, placed, options.most_values);
  for (size_t i = 0; options.read_back && i < task.buffers.size(); ++i) options.read_back(placed.contents(i));
  for (size_t i = 0; options.pictures && i < task.buffers.size(); ++i) {
    if (!task.buffers[i].picture) continue;
    for (Picture& picture : pictures_of(task.buffers[i], placed.contents(i)))
      run.pictures.push_back(std::move(picture));
  }
}

/// Values that nothing else explains, after a kernel has read global memory that held poison.
void blame_unwritten_memory(const runtime::CallResult& call, Mismatch& mismatch) {
  using enum Wrongness;
  const record::Hazard* read = first_hazard(call, device::Hazard::uninitialised_global);
  if (read == nullptr || !(mismatch.kind == other || mismatch.kind == uninitialised || mismatch.kind == not_a_number))
    return;
  mismatch.kind = never_cleared;
  mismatch.explanation = warplab::format(
      "The scratch memory in {} was never cleared: line {} uses it before anything has written it. Fresh memory holds "
      "poison here, and on a "
      "card whatever was left in it. Clear it with cudaMemset first, or write every element that is read.",
      contains(read->finding.name(), " ") ? read->finding.name() : "`" + read->finding.name() + "`",
      read->finding.where.line);
}

/// An atomic on the buffer, if nothing else in the call writes to it.
const device::Site* atomic_on_unset(const runtime::CallResult& call, const std::string& buffer) {
  if (call.transfer_us > 0) return nullptr;
  const device::Site* atomic = nullptr;
  for (const auto& launch : call.launches) {
    for (const device::Site& site : launch->report.sites) {
      if (site.worst.buffer != buffer) continue;
      if (site.kind == device::AccessKind::store) return nullptr;
      if (site.kind == device::AccessKind::atomic) atomic = &site;
    }
  }
  return atomic;
}

/// Tells NaN that was poison, in shared memory or in the output, from NaN that the kernels made, as by overflow.
void blame_source_of_nan(const runtime::CallResult& call, Mismatch& mismatch) {
  if (mismatch.kind != Wrongness::not_a_number) return;
  const std::string where = mismatch.explanation.substr(0, mismatch.explanation.find(". ") + 1);
  if (const record::Hazard* read = first_hazard(call, device::Hazard::uninitialised_shared)) {
    mismatch.explanation = warplab::format(
        "{} Shared memory starts as NaN here, and line {} reads a part of it that no thread has written. Even 0 times "
        "NaN is NaN.",
        where, read->finding.where.line);
    return;
  }
  if (const device::Site* atomic = atomic_on_unset(call, mismatch.buffer)) {
    mismatch.explanation = warplab::format(
        "{} Line {} updates `{}` with an atomic, but no kernel or cudaMemset has set it first. Outputs start as NaN "
        "here, so clear it before the launch.",
        where, atomic->where.line, mismatch.buffer);
    return;
  }
  const auto may_read_poison = [&](const auto& launch) {
    const std::vector<device::Footprint>& touched = launch->report.footprints;
    return touched.empty() ||
           std::any_of(touched.begin(), touched.end(),
                       [&](const device::Footprint& footprint) {
                         return footprint.buffer == mismatch.buffer && footprint.read_sectors > 0;
                       }) ||
           launch->report.counters.value_or(device::Counters{})[device::Counter::global_atomic_requests] > 0;
  };
  if (!call.hazards.empty() || std::any_of(call.launches.begin(), call.launches.end(), may_read_poison)) return;
  mismatch.explanation = where +
                         " No kernel read memory that was never written, so look for a variable with no starting "
                         "value, or for arithmetic that overflows: infinity / infinity, infinity - infinity and 0 / 0 "
                         "are all NaN.";
}

}  // namespace

const record::Hazard* first_hazard(const runtime::CallResult& call, device::Hazard kind) {
  const auto found = std::find_if(call.hazards.begin(), call.hazards.end(),
                                  [&](const record::Hazard& hazard) { return hazard.finding.kind == kind; });
  return found == call.hazards.end() ? nullptr : &*found;
}

bool has_memory_error(const record::Run& call) {
  return std::any_of(call.hazards.begin(), call.hazards.end(),
                     [](const record::Hazard& hazard) { return device::is_memory_error(hazard.finding.kind); });
}

bool CaseRun::right() const {
  return call.ending == runtime::Ending::returned && call.violations.empty() && call.invalid_launches.empty() &&
         !mismatch && !rejection;
}

CaseRun run_case(host::Session& session, const course::Case& task, const RunOptions& options) {
  PlacedCase placed(session, task);
  if (options.before_call) options.before_call();
  CaseRun run{placed.call(options.call)};
  if (run.call.ending != runtime::Ending::returned) return run;
  if (options.after_call) options.after_call();
  if (options.inspect) inspect(task, placed, options, run);
  if (run.mismatch && options.explain) {
    blame_unwritten_memory(run.call, *run.mismatch);
    blame_source_of_nan(run.call, *run.mismatch);
  }
  session.release_buffers();
  return run;
}

}  // namespace warplab::grading
