#include "grader/runtime/launcher.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "common/format.hpp"
#include "grader/cards/speeds.hpp"

namespace warplab::runtime {
namespace {

using device::Outcome;

cards::Resources resources_of(const std::string& mangled, const std::vector<toolchain::KernelResources>& all) {
  const auto found = std::find_if(all.begin(), all.end(), [&](const auto& each) { return each.name == mangled; });
  if (found == all.end()) return {};
  return {static_cast<uint32_t>(found->registers), static_cast<uint32_t>(found->shared_bytes),
          static_cast<uint32_t>(found->stack_bytes), static_cast<uint32_t>(found->spill_store_bytes),
          static_cast<uint32_t>(found->barriers)};
}

/// 90 for code compiled for sm_90, whichever card it is run on. CUB picks among its compiled kernels by this.
uint32_t target_of(std::string_view ptx) {
  constexpr std::string_view kDirective = "\n.target sm_";
  uint32_t architecture = 0;
  if (const size_t at = ptx.find(kDirective); at != std::string_view::npos) {
    std::from_chars(ptx.data() + at + kDirective.size(), ptx.data() + ptx.size(), architecture);
  }
  return architecture;
}

size_t argument_bytes(const Launchable& kernel) {
  return kernel.parameters.empty() ? 0 : kernel.parameters.back().offset + kernel.parameters.back().size;
}

uint64_t left(uint64_t limit, uint64_t spent) { return limit == UINT64_MAX ? limit : limit - std::min(limit, spent); }

cudaError_t error_of(const device::LaunchReport& report) {
  switch (report.outcome) {
    case Outcome::assertion: return cudaErrorAssert;
    case Outcome::fault: return report.cuda_error != 0 ? static_cast<cudaError_t>(report.cuda_error) : cudaErrorUnknown;
    case Outcome::deadlock:
    case Outcome::timeout: return cudaErrorLaunchTimeout;
    default: return cudaErrorLaunchFailure;
  }
}

std::string work_limit_message(const record::KernelInfo& kernel, const device::LaunchReport& last,
                               const Ledger& ledger) {
  const bool spent_by_earlier_launches = last.work < ledger.work / 100;
  if (spent_by_earlier_launches) {
    return warplab::format(
        "After {} launches, the last of them {}, the call reached the instruction limit, which is far above what the "
        "job needs. Look for a loop in host code that does not end, or that does the whole job many times.",
        grouped(ledger.launches_made()), kernel.short_name());
  }
  const bool races = std::any_of(last.findings.begin(), last.findings.end(),
                                 [](const device::Finding& found) { return found.kind == device::Hazard::race; });
  return warplab::format(
      "The kernel {} was still running at the instruction limit, which is far above what the job needs. {} for a "
      "loop that does not end, or for a grid much larger than the data.",
      kernel.short_name(), races ? "Its races count towards that limit, so mend those first. Only then look" : "Look");
}

}  // namespace

void Launcher::start(const std::vector<device::Kernel>& kernels,
                     const std::vector<toolchain::KernelResources>& resources, std::string_view ptx) {
  architecture_ = target_of(ptx);
  kernels_.clear();
  for (const device::Kernel& kernel : kernels) {
    const record::KernelInfo info{record::kernel_name(kernel.name), kernel.name, kernel.where,
                                  resources_of(kernel.name, resources)};
    const uint32_t dynamic =
        cards::kSharedPerBlock - std::min(cards::kSharedPerBlock, info.resources.static_shared_bytes);
    kernels_.push_back({info, kernel.parameters, kernel.max_threads, dynamic});
  }
}

std::vector<record::KernelInfo> Launcher::kernels() const {
  std::vector<record::KernelInfo> all;
  all.reserve(kernels_.size());
  for (const Launchable& kernel : kernels_) all.push_back(kernel.info);
  return all;
}

Answer<uint64_t> Launcher::find(const std::string& mangled) const {
  for (size_t i = 0; i < kernels_.size(); ++i) {
    if (kernels_[i].info.mangled == mangled) return {cudaSuccess, i};
  }
  return {cudaErrorInvalidDeviceFunction};
}

Launchable* Launcher::kernel(uint64_t number) { return number < kernels_.size() ? &kernels_[number] : nullptr; }

wire::KernelFacts Launcher::describe(const Launchable& kernel) const {
  const cards::Resources& resources = kernel.info.resources;
  return {resources.static_shared_bytes, resources.local_bytes, max_block_threads(context_.card, kernel),
          resources.registers,           architecture_,         kernel.max_dynamic_shared_bytes};
}

cudaError_t Launcher::allow_shared(Launchable& kernel, uint64_t bytes) const {
  if (bytes > left(context_.card.shared_per_block_optin(), kernel.info.resources.static_shared_bytes)) {
    return cudaErrorInvalidValue;
  }
  kernel.max_dynamic_shared_bytes = bytes;
  return cudaSuccess;
}

uint32_t Launcher::resident_blocks(const Launchable& kernel, uint64_t block_threads, uint64_t shared_bytes) const {
  if (block_threads > cards::kMaxBlockThreads || shared_bytes > kernel.max_dynamic_shared_bytes) return 0;
  return cards::occupancy(context_.card, kernel.info.resources, block_threads, shared_bytes).blocks;
}

cudaError_t Launcher::check(const Launchable& kernel, const Configuration& configuration) {
  const auto rule = broken_rule(context_.card, kernel, configuration, context_.cuda_major);
  if (!rule) return cudaSuccess;
  context_.ledger.add(record::InvalidLaunch{
      kernel.info, configuration.grid, configuration.block, rule->error_name,
      warplab::format("{} did not run ({}). {}", spelling(kernel.info, configuration), rule->error_name, rule->why)});
  return rule->error;
}

Answer<std::string> Launcher::launch(const Launchable& kernel, const Configuration& configuration,
                                     std::span<const std::byte> arguments) {
  Ledger& ledger = context_.ledger;
  if (arguments.size() != argument_bytes(kernel)) ledger.stop_forged();
  if (!ledger.spend_launch()) return {};
  if (const cudaError_t error = check(kernel, configuration)) return {error};

  record::LaunchRecord record{kernel.info, configuration.grid, configuration.block,
                              static_cast<uint32_t>(configuration.dynamic_shared_bytes)};
  record.occupancy =
      cards::occupancy(context_.card, kernel.info.resources, record.block.volume(), record.dynamic_shared_bytes);
  const Treatment treatment = policy.before(kernel.info);
  // Blocks that wait for the whole grid cannot be sampled.
  const uint64_t sampled_blocks = configuration.cooperative || context_.on_gpu ? 0 : treatment.sampled_blocks;

  memory_.upload_managed();
  device::LaunchReport& report = record.report;
  const bool estimate = !context_.on_gpu && (treatment.estimate || context_.clock.watched());
  const auto speeds = estimate ? std::optional(cards::speeds_of(context_.card)) : std::nullopt;
  report = context_.device.launch({.kernel = kernel.info.mangled,
                                   .grid = record.grid,
                                   .block = record.block,
                                   .dynamic_shared_bytes = record.dynamic_shared_bytes,
                                   .arguments = {arguments.begin(), arguments.end()},
                                   .cooperative = configuration.cooperative,
                                   .read_counters = treatment.read_counters,
                                   .multiprocessors = context_.card.multiprocessors,
                                   .blocks_per_multiprocessor = record.occupancy.blocks,
                                   .work_limit = left(policy.work_limit, ledger.work),
                                   .output_limit = left(ledger.limits().output, ledger.printed),
                                   .sampled_blocks = sampled_blocks,
                                   .scales = treatment.scales,
                                   .find_races = treatment.find_races,
                                   .speeds = speeds,
                                   .order = treatment.order,
                                   .rehearse = treatment.rehearse,
                                   .texels_count_as_global = context_.graded});
  ledger.work += report.work + policy.work_of_launch;
  ledger.printed += report.output.size();
  act_on_outcome(kernel.info, report);
  policy.after(kernel.info, report);
  if (treatment.find_races) streams_.add(record);
  if (report.estimate) context_.clock.launched(report.estimate->time_us);

  std::string output = std::exchange(report.output, {});
  if (context_.on_gpu) record.hardware = std::exchange(report.counters, std::nullopt);
  record.sampled = report.scaled || (sampled_blocks != 0 && sampled_blocks < record.grid.volume());
  if (treatment.record) ledger.add(std::move(record));
  return {cudaSuccess, std::move(output)};
}

void Launcher::act_on_outcome(const record::KernelInfo& kernel, const device::LaunchReport& report) {
  Ledger& ledger = context_.ledger;
  const device::SourceLine& where = report.where.line != 0 ? report.where : kernel.where;
  switch (report.outcome) {
    case Outcome::completed: return memory_.download_managed();
    case Outcome::unsupported: return ledger.stop(Ending::unsupported, report.message, where);
    case Outcome::output_limit: return ledger.stop(Ending::limit, output_limit_message(ledger.limits()), where);
    case Outcome::work_limit: return ledger.stop(Ending::limit, work_limit_message(kernel, report, ledger), where);
    default:
      context_.sticky = error_of(report);
      if (!context_.graded) return;
      ledger.stop(report.outcome == Outcome::timeout ? Ending::limit : Ending::kernel_failed, report.message, where);
  }
}

}  // namespace warplab::runtime
