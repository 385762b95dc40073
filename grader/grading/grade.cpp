#include "grader/grading/grade.hpp"

#include <algorithm>
#include <chrono>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/hash.hpp"
#include "common/layout.hpp"
#include "grader/cards/label.hpp"
#include "grader/grading/build.hpp"
#include "grader/grading/doubts.hpp"
#include "grader/grading/judge.hpp"
#include "grader/grading/kept_results.hpp"
#include "grader/grading/measure.hpp"
#include "grader/grading/ptx_hash.hpp"
#include "grader/grading/speed.hpp"
#include "grader/grading/trial.hpp"
#include "grader/sandbox/confinement.hpp"

namespace warplab::grading {
namespace {

using Clock = std::chrono::steady_clock;

// Elements of a buffer that is shown in full.
constexpr size_t kMostValuesOfOneCase = 300, kMostValues = 40;

Timing since(Clock::time_point start, const char* phase) {
  return {phase, std::chrono::duration<double>(Clock::now() - start).count()};
}

Result start_result(const course::Lab& lab, const toolchain::Source& source, const GradeOptions& options) {
  Result result{.lab = lab.name, .title = lab.title, .file = source.main.path};
  result.sources = sources_of(source);
  result.backend = "emulator";
  result.brief = lab.brief;
  result.max_score = options.only ? 0 : lab.max_score();
  result.cases = options.only ? 1 : lab.cases.size();
  if (options.only) {
    result.only_case = options.only->spec.name();
    result.only_row = course::row_of(options.only->spec);
    if (!options.only->listed) result.notes.emplace_back(kUnlistedNote);
  }
  // 32 bits: easy to type, and exact in any reader of JSON.
  result.seed = options.seed.value_or(hash64(source.hash) >> 32);
  result.source_hash = source.hash;
  result.lab_hash = course::content_hash(lab);
  result.warplab_version = layout::version();
  return result;
}

void record_confinement(Result& result, const GradeOptions& options) {
  const std::vector<fs::path>& tools = toolchain::toolkit().directories;
  const std::string warning = sandbox::confinement_warning(tools);
  if (!warning.empty() && options.require_confinement) throw Error(warning);
  if (!warning.empty()) result.notes.push_back(warning);
  if (sandbox::file_guard(tools) != sandbox::FileGuard::none) {
    result.compile_confinement.push_back(sandbox::name(sandbox::file_guard(tools)));
  }
  if (sandbox::can_filter_system_calls()) {
    result.compile_confinement.emplace_back("seccomp");
    result.run_confinement.emplace_back("seccomp");
  }
}

/// The second run, on a GPU: its results must be right too, and its counts decide.
void run_on_gpu(const Trial& trial, const toolchain::Source& source, const Build& emulated, backend::Backend& backend,
                const GradeOptions& options, Evidence& evidence, Result& result) {
  const backend::BackendChoice& choice = backend.choice();
  if (evidence.stop || evidence.has_errors()) {
    result.notes.emplace_back("Not run on the GPU: the emulator found a fault that could hang or upset it.");
    return;
  }
  std::optional<Build> rebuilt;
  if (choice.gpu->architecture() != trial.card.architecture()) rebuilt = build(trial.lab, source, *choice.gpu);
  // A file that is right for the modelled card must not lose by being graded beside a lesser one.
  const auto do_without = [&](const std::string& why) {
    const std::string reason = warplab::format("the file suits the modelled {}, but {}", cards::label(trial.card), why);
    if (options.require_counters)
      throw Error("No counts from the GPU: " + reason + ". Use --backend auto, or another --device.");
    result.notes.push_back("Not run on the GPU: " + reason + ".");
  };
  if (rebuilt && rebuilt->problem) return do_without("does not compile for the " + choice.gpu->name);
  Evidence with_gpu = evidence;
  {
    const auto turn = backend.take_turn_on_gpu();
    trial.run(rebuilt ? rebuilt->program : emulated.program, backend.gpu(), with_gpu);
  }
  if (with_gpu.gpu_too_small) return do_without("makes a launch that is too large for the " + choice.gpu->name);
  if (with_gpu.gpu_too_slow)
    return do_without("a launch ran out of time on the " + choice.gpu->name + ", which may be busy");
  evidence = std::move(with_gpu);
  result.gpu = choice.gpu->name;
  if (!choice.hardware_counters) return;

  for (const Evidence::Unmeasured& call : evidence.unmeasured) {
    if (call.reason.empty() && options.require_counters) {
      throw Error("The GPU's counters could not be read with " + call.name + ". Try again, or use --backend auto.");
    }
    result.notes.push_back(warplab::format("With {}, the counts are the emulator's: {}.", call.name,
                                           call.reason.empty() ? "the GPU's could not be read" : call.reason));
  }
  if (evidence.unmeasured.empty()) result.backend = "gpu";
}

/// Whether the sample's speed is within every limit on it.
bool meets_limits(const course::Lab& lab, const BenchCase& sample) {
  for (const course::Check& check : lab.checks) {
    for (const course::Limit& limit : check.limits) {
      if (limit.on_speed() && !measure(limit, sample).met) return false;
    }
  }
  return true;
}

/// A sample of blocks can pass a file, but never costs it a point: for that, every block must have run.
void estimate_speed(const SpeedTrial& trial, const course::Case& any_case, backend::Worker& emulator,
                    const GradeOptions& options, Evidence& evidence) {
  const auto tell = [&](const char* doing) {
    if (options.on_progress) options.on_progress(doing + trial.lab.bench.value_or(course::CaseSpec{}).name());
  };
  tell("Estimating the speed with ");
  const BenchCase sample = trial.sample(emulator);
  // Host code learns nothing from kernels but their time, so short of that no skipped block can change its launches.
  if (!sample.invalid_launches.empty() && !sample.timed_itself) return evidence.add(sample);

  const bool usable = SpeedTrial::representative(sample);
  if (usable) evidence.add(sample);
  const bool partial = sample.extrapolated || (sample.totals.sampled && !meets_limits(trial.lab, sample));
  const bool needs_time =
      (!usable || partial) && speed_decides(trial.lab, judge(trial.lab, evidence), usable && !sample.extrapolated);
  if (!needs_time && !deserves_whole_run(sample, evidence, any_case.buffers)) return;
  tell("Running every block with ");
  WholeRun whole = trial.whole(emulator, needs_time ? &sample : nullptr);
  if (!evidence.add_faults_at_bench_size(whole.task, whole.run) && needs_time) evidence.add(std::move(whole.bench));
}

/// The file as compiled for `wanted`. If it does not compile for that, the program that was built for `card` serves.
host::Program program_for(const cards::Card& wanted, const course::Lab& lab, const toolchain::Source& source,
                          const host::Program& program, const cards::Card& card) {
  if (wanted.architecture() == card.architecture()) return program;
  const Build rebuilt = build(lab, source, wanted);
  return rebuilt.problem ? program : rebuilt.program;
}

void mark_answers(const Trial& trial, const toolchain::Source& source, backend::Worker& emulator, Evidence& evidence) {
  for (const course::Check& check : trial.lab.checks) {
    if (!check.question) continue;
    if (trial.on_progress) trial.on_progress("Working out " + check.id);
    const Truth truth = true_answer(trial.lab, *check.question, trial.cases.maker(), emulator, trial.card);
    evidence.answers[check.id] = mark_answer(check.id, *check.question, source.main, truth);
  }
}

void take_evidence(Evidence evidence, Result& result) {
  for (record::KernelInfo& kernel : evidence.kernels) {
    const uint64_t launches = evidence.launches[kernel.mangled];
    result.kernels.push_back({std::move(kernel), launches});
  }
  result.hazards = std::move(evidence.hazards);
  std::stable_partition(result.hazards.begin(), result.hazards.end(), [](const Hazard& h) { return !h.check.empty(); });
  result.program_output = std::move(evidence.output);
  result.failed_case = std::move(evidence.failed_case);
  result.cases_run = evidence.cases_run.size();
  result.cases_right = evidence.cases_run.size() - evidence.cases_wrong.size();
  result.counted = std::move(evidence.counted);
  result.bench = std::move(evidence.bench);
  result.differences = std::move(evidence.differences);
  result.pictures = std::move(evidence.pictures);
  result.pictured_case = std::move(evidence.pictured_case);
  result.tolerance_use = std::move(evidence.tolerance_use);
}

/// Fills in all of the result that depends on the student's code.
void build_and_judge(const course::Lab& lab, const toolchain::Source& source, const CaseQueue& cases,
                     const cards::Card& card, backend::Backend& backend, const GradeOptions& options, Result& result) {
  const Clock::time_point start = Clock::now();
  if (options.on_progress) options.on_progress("Compiling " + result.file);
  const Build built = build(lab, source, card);
  result.compiler_output = built.messages;
  result.timings.push_back(since(start, "compile"));

  if (built.problem) {
    const int line = built.problem->line;
    result.checks = judge_unbuilt(lab, {built.problem->message, {line == 0 ? "" : source.main.name, line}});
    result.backend = backend.choice().name();
  } else {
    result.ptx_hash = ptx_hash(built.program.compiled.ptx);
    result.image = built.program.image();
    const Trial trial{
        lab, cases, card, options.on_progress, result.seed, options.only ? kMostValuesOfOneCase : kMostValues};
    Evidence evidence;
    for (const SourceFile& file : result.sources) evidence.calls.add(file.name, file.text);
    Clock::time_point phase = Clock::now();
    trial.run(built.program, backend.emulator(), evidence);
    evidence.broken_rules = broken_rules(lab, built.program.compiled, evidence);
    mark_answers(trial, source, backend.emulator(), evidence);
    result.timings.push_back(since(phase, "emulator"));
    if (backend.choice().gpu) {
      phase = Clock::now();
      run_on_gpu(trial, source, built, backend, options, evidence, result);
      result.timings.push_back(since(phase, "gpu"));
    }
    if (lab.limits_speed() && !evidence.wrong && !evidence.has_errors()) {
      phase = Clock::now();
      const cards::Card& timed = lab.speed_card.empty() ? card : cards::find_card(lab.speed_card);
      const host::Program program = program_for(timed, lab, source, built.program, card);
      if (timed.id != card.id) result.notes.push_back("This lab's speed is always estimated for the " + timed.id + ".");
      estimate_speed({lab, cases.maker(), program, timed}, cases[0], backend.emulator(), options, evidence);
      result.timings.push_back(since(phase, "speed"));
    }
    if (evidence.timed_itself) result.notes.push_back(record::estimated_events_note(card));
    result.checks = judge(lab, evidence);
    take_evidence(std::move(evidence), result);
  }

  cases.require_all();
  for (const CheckResult& check : result.checks) result.score += check.points;
}

}  // namespace

Result grade(const course::Lab& whole_lab, const toolchain::Source& source, backend::Backend& backend,
             const GradeOptions& options) {
  const Clock::time_point start = Clock::now();
  const cards::Card card = cards::chosen_card(options.device);
  const course::Lab lab = options.only ? course::narrowed(whole_lab, *options.only) : whole_lab;
  Result result = start_result(whole_lab, source, options);
  result.device = card.id;
  result.nvcc_version = toolchain::toolkit().version;
  record_confinement(result, options);

  // Only while someone studies. A class is graded with a seed of its own, and every file of it runs.
  const auto kept = result.seed == kStudySeed ? std::optional(KeptResult(whole_lab, result, card)) : std::nullopt;
  std::optional<Result> earlier = kept ? kept->find() : std::nullopt;
  if (earlier && !backend.choice().gpu) {
    result = std::move(*earlier);
    // They name the file as it was spelt then. The compile is cached.
    if (!result.compiler_output.empty()) result.compiler_output = build(lab, source, card).messages;
  } else {
    const CaseQueue cases(lab, result.seed, source.hash,
                          options.only ? std::optional(options.only->index) : std::nullopt);
    build_and_judge(lab, source, cases, card, backend, options, result);
    if (kept && !backend.choice().gpu) kept->keep(result, cases.maker());
  }
  if (!backend.choice().reason.empty()) result.notes.insert(result.notes.begin(), backend.choice().reason);
  result.timings.push_back(since(start, "total"));
  return result;
}

}  // namespace warplab::grading
