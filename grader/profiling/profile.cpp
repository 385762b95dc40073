#include "grader/profiling/profile.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/cards/label.hpp"
#include "grader/profiling/run_program.hpp"
#include "grader/project/build.hpp"

namespace warplab::profiling {
namespace {

/// After a run on a GPU, the emulator gets some seconds to attribute the counts to lines.
constexpr uint64_t kDetailWork = 2'000'000'000;
constexpr std::chrono::seconds kDetailHostTime{20};

/// Why a request can only be met by the emulator, if so.
std::string needs_emulator(const Request& request) {
  if (request.options.sampled_blocks != 0) return "--sample-blocks is for the emulator";
  if (request.options.quick) return "--quick is for the emulator";
  if (request.card && request.backend == backend::BackendRequest::automatic) return "--device names a modelled card";
  return "";
}

cards::Card choose_card(const Request& request, const backend::BackendChoice& choice) {
  if (choice.gpu && request.card && request.card->architecture() != choice.gpu->architecture()) {
    throw Error(warplab::format("--device {} is an {} card, and this GPU is {}. Leave out --device or --backend gpu.",
                                cards::label(*request.card), request.card->architecture(), choice.gpu->architecture()));
  }
  if (request.card) return *request.card;
  if (choice.gpu) return *choice.gpu;
  const std::optional<int> named = request.plan.architecture;
  return named ? cards::nearest_card(*named / 10, *named % 10) : cards::find_card(cards::kDefaultCard);
}

bool matches(const std::string& pattern, const record::KernelInfo& kernel) {
  if (pattern.find_first_of("*?[") != std::string::npos &&
      fnmatch(pattern.c_str(), kernel.short_name().c_str(), 0) == 0) {
    return true;
  }
  // The whole name, or one without its parameters, template arguments or namespaces.
  const std::string name = kernel.short_name();
  const std::string bare = name.substr(0, name.find('<'));
  return pattern == kernel.name || pattern == name || pattern == bare || bare.ends_with("::" + pattern);
}

std::function<bool(const record::KernelInfo&)> filter(const std::vector<std::string>& patterns,
                                                      const toolchain::Compiled& compiled) {
  if (patterns.empty()) return {};
  for (const std::string& pattern : patterns) {
    std::vector<std::string> names;
    bool found = false;
    for (const toolchain::KernelResources& defined : compiled.kernels) {
      const record::KernelInfo kernel{record::kernel_name(defined.name)};
      found = found || matches(pattern, kernel);
      names.push_back(kernel.short_name());
    }
    if (found) continue;
    std::sort(names.begin(), names.end());
    throw Error(warplab::format("No kernel matches --kernel '{}'. The program defines {}.", printable_line(pattern),
                                names.empty() ? "none" : shortened(listed(names), 600)));
  }
  return [patterns](const record::KernelInfo& kernel) {
    return std::any_of(patterns.begin(), patterns.end(), [&](const auto& pattern) { return matches(pattern, kernel); });
  };
}

/// The emulator goes on past a bad access that stops a card, and the report must say how the launch really ended.
std::shared_ptr<const record::LaunchRecord> ending_as(const device::LaunchReport& on_gpu,
                                                      std::shared_ptr<const record::LaunchRecord> detailed) {
  if (on_gpu.outcome == device::Outcome::completed) return detailed;
  const auto record = std::make_shared<record::LaunchRecord>(*detailed);
  record->report.outcome = on_gpu.outcome;
  record->report.message = on_gpu.message;
  record->report.where = on_gpu.where;
  return record;
}

void note_lost_counts(Profile& measured) {
  const auto lost = std::count_if(measured.launches.begin(), measured.launches.end(),
                                  [](const auto& launch) { return !launch->hardware; });
  if (lost == 0) return;
  measured.notes.push_back(warplab::format(
      "The GPU gave no counts for {} of the launches. Any shown for those are the emulator's.", grouped(lost)));
}

/// A GPU gives totals. Lines, patterns and hazards come from running the program again, unseen, on the emulator.
void add_detail(Profile& measured, const host::Program& program, backend::Worker& emulator, ProfileOptions options) {
  options.on_launch = {};
  options.quiet = true;
  // Where every launch is wanted, so is what follows the last: host code may read its result too soon.
  options.stop_after_count = options.stop_after_count || measured.launches_run > measured.launches.size();
  options.launch_count = measured.launches.size();
  options.work_limit = kDetailWork;
  options.host_time = kDetailHostTime;
  Profile second = run_program(program, emulator, measured.card, options);
  record::Launches& emulated = second.launches;
  if (!emulated.empty() && emulated.back()->report.outcome != device::Outcome::completed) emulated.pop_back();

  const auto covered = measured.launches.begin() + static_cast<ptrdiff_t>(emulated.size());
  const auto merged = record::merge_hardware(emulated, {measured.launches.begin(), covered});
  if (merged) measured.hazards = std::move(second.hazards);
  const size_t detailed = merged ? merged->size() : 0;
  for (size_t i = 0; i < detailed; ++i) measured.launches[i] = ending_as(measured.launches[i]->report, (*merged)[i]);
  if (detailed == measured.launches.size()) return;
  measured.notes.push_back(warplab::format(
      "Only {} of the {} launches have source lines and hazards. Those come from a second run on the "
      "emulator, which is short, reads no input and writes no files. For all of them, use --backend emulator.",
      grouped(detailed), grouped(measured.launches.size())));
}

}  // namespace

Profile profile(Request request) {
  const std::string forced = needs_emulator(request);
  if (!forced.empty() && request.backend == backend::BackendRequest::gpu)
    throw Error(forced + ": leave out --backend gpu.");
  backend::Backend backend(forced.empty() ? request.backend : backend::BackendRequest::emulator);
  backend::BackendChoice choice = backend.choice();
  if (!forced.empty() && request.backend == backend::BackendRequest::automatic) choice.reason = forced;
  // Unlike a lab's cases, a program can be run in earnest only once: it reads its input and writes its files. On a GPU
  // that cannot count, that run would leave nothing to report.
  if (!choice.hardware_counters) choice.gpu.reset();

  const cards::Card card = choose_card(request, choice);
  backend::Worker& worker = choice.gpu ? backend.gpu() : backend.emulator();
  const host::Program program = project::build(
      request.plan, {card.compute_capability(), request.options.threads, request.on_stage, request.on_compiler_output});
  request.options.wanted = filter(request.kernels, program.compiled);

  Profile result = run_program(program, worker, card, request.options);
  if (choice.gpu && !result.launches.empty()) {
    request.on_stage("Attributing the counts to lines");
    add_detail(result, program, backend.emulator(), request.options);
    note_lost_counts(result);
  }
  result.reviews = diagnosis::review_kernels(result);
  result.image = program.image();
  result.files = program.main_files;
  result.file = result.files.front();
  result.backend = std::move(choice);
  result.notes.insert(result.notes.end(), request.plan.notes.begin(), request.plan.notes.end());
  return result;
}

}  // namespace warplab::profiling
