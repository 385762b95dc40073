#include "grader/grading/debug.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/grading/build.hpp"
#include "grader/grading/replay.hpp"
#include "grader/grading/traced_element.hpp"
#include "grader/names/kernels.hpp"
#include "grader/trace/hazards.hpp"

namespace warplab::grading {
namespace {

constexpr size_t kMostLaunchesListed = 6, kMostHazardsOfAKind = 2;

std::string extent_text(const device::Dim3& extent) {
  if (extent.volume() == extent.x) return std::to_string(extent.x);
  return extent.z == 1 ? warplab::format("({}, {})", extent.x, extent.y)
                       : warplab::format("({}, {}, {})", extent.x, extent.y, extent.z);
}

std::vector<std::string> launch_list(const record::Launches& launches, const trace::Calls& calls) {
  std::vector<std::string> list;
  for (size_t i = 0; i < std::min(launches.size(), kMostLaunchesListed); ++i) {
    const record::LaunchRecord& launch = *launches[i];
    list.push_back(
        warplab::format("{}<<<{}, {}{}>>>", names::brief_kernel_name(launch.kernel.short_name()),
                        extent_text(launch.grid), extent_text(launch.block),
                        launch.dynamic_shared_bytes == 0 ? "" : warplab::format(", {}", launch.dynamic_shared_bytes)));
    if (const auto where = calls.launch_of(launch.kernel.short_name()))
      list.back() += warplab::format(", on line {}", where->line);
  }
  if (launches.size() > list.size()) list.push_back(grouped(launches.size() - list.size()) + " more");
  return list;
}

std::vector<trace::Given> given_to(const course::Case& task) {
  using Start = trace::Given::Start;
  std::vector<trace::Given> given;
  given.reserve(task.buffers.size());
  for (const course::Buffer& buffer : task.buffers) {
    given.push_back({array_of(buffer), buffer.rows > 1 ? buffer.cols / buffer.components : 0,
                     buffer.is_input()                  ? Start::input
                     : buffer.start == abi::Start::zero ? Start::zeros
                                                        : Start::poison});
  }
  return given;
}

TracedHazard traced(const record::Hazard& hazard, const Replay& replay, trace::Flow& flow,
                    const trace::Wording& wording) {
  const record::Launches& launches = replay.run.call.launches;
  TracedHazard result{hazard.finding, record::KernelInfo{hazard.kernel}.short_name()};
  for (uint32_t i = 0; i < std::min(launches.size(), replay.journal.launches.size()); ++i) {
    for (const device::Finding& finding : launches[i]->report.findings) {
      if (finding.message != hazard.finding.message || launches[i]->kernel.mangled != replay.journal.launches[i].kernel)
        continue;
      if (finding.kind == device::Hazard::race) result.notes = trace::explain_race(flow, wording, i, finding);
      if (device::is_memory_error(finding.kind)) result.notes = trace::explain_bad_access(flow, wording, i, finding);
      return result;
    }
  }
  return result;
}

/// Memory errors, then races, the furthest first. Warnings only if they may explain a wrong result that nothing else
/// does.
std::vector<TracedHazard> traced_hazards(const Replay& replay, trace::Flow& flow, const trace::Wording& wording) {
  std::vector<record::Hazard> hazards = replay.run.call.hazards;
  const auto rank = [](const record::Hazard& h) {
    return std::pair(!device::is_memory_error(h.finding.kind), -static_cast<int>(h.finding.reach));
  };
  std::stable_sort(hazards.begin(), hazards.end(), [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  std::vector<TracedHazard> all;
  for (const record::Hazard& hazard : hazards) {
    const device::Hazard kind = hazard.finding.kind;
    const bool explains = kind == device::Hazard::inactive_lane && !replay.run.right();
    const auto alike =
        std::count_if(all.begin(), all.end(), [&](const TracedHazard& h) { return h.finding.kind == kind; });
    if ((explains || !device::is_warning(kind)) && static_cast<size_t>(alike) < kMostHazardsOfAKind)
      all.push_back(traced(hazard, replay, flow, wording));
  }
  return all;
}

/// What went wrong besides the values of the buffers.
std::vector<trace::Note> failure_notes(const Replay& replay, trace::History& history, const trace::Calls& calls) {
  const runtime::CallResult& call = replay.run.call;
  if (call.ending == runtime::Ending::unsupported) throw Error(printable(call.message));
  std::vector<trace::Note> notes;
  notes.reserve(call.violations.size() + call.invalid_launches.size());
  for (const runtime::Violation& violation : call.violations) notes.push_back({violation.message});
  for (const record::InvalidLaunch& launch : call.invalid_launches)
    notes.push_back({launch.message, calls.launch_of(launch.kernel.short_name()).value_or(launch.kernel.where)});
  if (call.ending != runtime::Ending::returned) notes.push_back({call.message, call.where});
  if (replay.run.rejection) notes.push_back({*replay.run.rejection});
  const device::Outcome outcome =
      call.launches.empty() ? device::Outcome::completed : call.launches.back()->report.outcome;
  if (outcome == device::Outcome::work_limit || outcome == device::Outcome::deadlock) {
    const std::vector<trace::Note> more = trace::explain_endless(history);
    notes.insert(notes.end(), more.begin(), more.end());
  }
  return notes;
}

/// The first case that is shown and has the element, starting with the one preferred.
course::OneCase case_with(const course::Lab& lab, const std::string& preferred,
                          const std::optional<ElementName>& element) {
  course::OneCase chosen = course::one_case(lab, preferred.empty() ? course::row_of(lab.cases.front()) : preferred);
  if (!element) return chosen;
  const course::CaseMaker maker(lab);
  if (!lacks_element(maker.make(chosen.spec, 0), *element)) return chosen;
  for (const course::CaseSpec& spec : lab.cases) {
    if (!spec.hidden && !lacks_element(maker.make(spec, 0), *element))
      return course::one_case(lab, course::row_of(spec));
  }
  return chosen;
}

void explain(Replay& replay, const std::optional<ElementName>& element, Debugging& found) {
  found.case_name = replay.task().spec.name();
  found.row = course::row_of(replay.task().spec);
  trace::Calls calls;
  for (const SourceFile& file : found.sources) calls.add(file.name, file.text);
  found.launches = launch_list(replay.run.call.launches, calls);
  found.faulty = replay.faulty();
  if (!replay.circumstance.empty()) found.notes.push_back(replay.circumstance);

  add_untouched_buffers(replay);
  trace::History history(replay.journal);
  trace::Flow flow(history);
  const trace::Wording wording(replay.journal, calls, given_to(replay.task()));
  found.failure = failure_notes(replay, history, calls);
  found.hazards = traced_hazards(replay, flow, wording);
  if (replay.run.call.ending == runtime::Ending::returned)
    found.element = traced_element(replay, element, flow, wording);
}

}  // namespace

Debugging debug(const course::Lab& lab, const toolchain::Source& source, const GradeOptions& options,
                const std::optional<std::string>& row, const std::optional<std::string>& element) {
  const std::optional<ElementName> name = element ? std::optional(ElementName(*element)) : std::nullopt;
  std::optional<course::OneCase> chosen = row ? std::optional(course::one_case(lab, *row)) : std::nullopt;
  const cards::Card card = cards::chosen_card(options.device);
  backend::Backend backend(backend::BackendRequest::emulator);
  Debugging found{lab.name, source.main.path, sources_of(source)};

  if (options.on_progress) options.on_progress("Compiling " + found.file);
  const Build built = build(lab, source, card);
  if (built.problem) {
    found.unbuilt = {built.problem->message, {source.main.name, built.problem->line}};
    found.compiler_output = built.messages;
    return found;
  }

  std::string failing;
  if (!chosen) {
    course::Lab common = lab;
    common.checks.resize(course::kCommonChecks.size());
    const Result result = grade(common, source, backend, options);
    const CheckResult* failure = result.first_failure();
    if (failure != nullptr) failing = failure->row;
    if (failure != nullptr && failing.empty()) {
      found.faulty = true;
      found.failure = {{failure->message}};
    }
    if (failing.empty() && !name) return found;
    chosen = case_with(lab, failing, name);
  }

  if (options.on_progress) options.on_progress("Tracing " + chosen->spec.name());
  const Replayer replayer{lab, built.program, card, backend.emulator(), options.seed.value_or(kStudySeed), source.hash};
  Replay replay = replayer.alone(*chosen);
  if (!replay.faulty() && (!name || failing == course::row_of(chosen->spec)))
    replay = replayer.in_other_ways(*chosen, std::move(replay));
  if (!chosen->listed) found.notes.emplace_back(kUnlistedNote);
  explain(replay, name, found);
  return found;
}

}  // namespace warplab::grading
