#include "grader/report/check_facts.hpp"

#include <algorithm>
#include <map>

#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/cards/label.hpp"

namespace warplab::report {

std::string backend_sentence(std::string_view backend, const std::string& device, const std::string& gpu) {
  if (backend == "gpu") return warplab::format("gpu: hardware counters of the {}", gpu);
  return warplab::format("emulator, modelling the {}{}", device, gpu.empty() ? "" : "; results from the " + gpu);
}

std::string backend_sentence(const grading::Result& result) {
  // A result has the card itself only with what was counted on it.
  std::string card = cards::is_bundled(result.device) ? result.device : "card in " + result.device;
  for (const grading::CountedCase& counted : result.counted) {
    if (counted.card.id == result.device) card = cards::label_with_file(counted.card);
  }
  return backend_sentence(result.backend, card, result.gpu);
}

names::KernelNames kernel_names(const grading::Result& result) {
  std::vector<std::string> all;
  all.reserve(result.kernels.size());
  for (const grading::KernelUse& use : result.kernels) all.push_back(use.kernel.short_name());
  return names::KernelNames(all);
}

names::KernelNames kernel_names(const record::Run& run, const std::vector<record::KernelInfo>& defined) {
  std::vector<std::string> all;
  all.reserve(defined.size());
  for (const record::KernelInfo& kernel : defined) all.push_back(kernel.short_name());
  for (const record::FoldedLaunch& launch : record::fold(run.launches))
    all.push_back(launch.record->kernel.short_name());
  for (const record::InvalidLaunch& launch : run.invalid_launches) all.push_back(launch.kernel.short_name());
  return names::KernelNames(all);
}

std::string kernel_list(const grading::Result& result, bool launched) {
  std::map<std::string, int> overloads;
  for (const grading::KernelUse& use : result.kernels) ++overloads[use.kernel.short_name()];
  std::vector<names::ListedKernel> kernels;
  for (const grading::KernelUse& use : result.kernels) {
    // Libraries define kernels that they never use.
    if ((use.launches > 0) != launched || (!launched && use.kernel.where.file.starts_with('/'))) continue;
    const std::string name = use.kernel.short_name();
    kernels.push_back({name, overloads[name] > 1 ? use.kernel.name.substr(name.size()) : ""});
  }
  return kernel_names(result).list(kernels);
}

std::vector<const grading::Hazard*> hazards_of(const grading::Result& result, std::string_view check) {
  std::vector<const grading::Hazard*> found;
  for (const grading::Hazard& hazard : result.hazards) {
    if (hazard.check == check) found.push_back(&hazard);
  }
  return found;
}

std::string hazard_context(const grading::Hazard& hazard, const names::KernelNames& kernels) {
  const uint64_t count = hazard.finding.count;
  return warplab::format(
      "First seen{} with {}{}.",
      hazard.kernel.empty() ? "" : " in " + kernels.brief(record::KernelInfo{hazard.kernel}.short_name()),
      hazard.case_name, count > 1 ? warplab::format("; {} times in all", grouped(count)) : "");
}

std::string failed_case_sentence(const grading::FailedCase& failed) {
  std::string text = warplab::format("Smallest failing case: {}.", failed.name);
  if (failed.on_gpu) text += " It is right on the emulator but not on the GPU.";
  return text;
}

Mark mark_of(const grading::CheckResult& check) {
  if (check.status == grading::Status::fail) return {"✗", Tone::bad};
  if (check.status == grading::Status::skipped) return {"–", Tone::faint};
  return check.withheld.empty() ? Mark{"✓", Tone::good} : Mark{"○", Tone::warning};
}

std::string case_label(const grading::Result& result, size_t counted_case) {
  const grading::CountedCase& counted = result.counted.at(counted_case);
  const bool several = std::any_of(result.counted.begin(), result.counted.end(),
                                   [&](const auto& other) { return other.card.id != counted.card.id; });
  const std::string card = cards::label(counted.card);
  return several && !contains(counted.name, card) ? counted.name + ", on the " + card : counted.name;
}

std::string difference_sentence(const grading::Difference& difference) {
  return warplab::format("With {}, the GPU counted {} {} and the emulator {}. The GPU's count decides.",
                         difference.case_name, grouped(difference.gpu), difference.counter,
                         grouped(difference.emulator));
}

std::string score_words(const grading::Result& result) {
  if (result.only_row.empty()) return warplab::format("{}/{}", result.score, result.max_score);
  return result.full_marks() ? "passes" : "fails";
}

bool values_show_mismatch(const grading::FailedCase& failed) {
  return std::any_of(failed.values.begin(), failed.values.end(), [&](const grading::Values& values) {
    return failed.mismatch && values.buffer == failed.mismatch->buffer;
  });
}

std::vector<NextStep> next_steps(const grading::Result& result) {
  const auto command = [&](std::string_view name, const std::string& words) {
    return warplab::format("{} {} {}", layout::command_name(), name, words.empty() ? result.lab : words);
  };
  const bool whole = result.only_row.empty();
  const grading::CheckResult* failed = result.first_failure();
  const NextStep check{"Next", command("check", result.words.run), "runs every case, and gives a score"};
  if (failed == nullptr) return whole ? std::vector<NextStep>{} : std::vector{check};
  if (failed->id == course::kBuild) return {};
  // By default a hint is for the file of the last whole check.
  NextStep hint{"Next", command("hint", whole ? result.words.lab : result.words.run), "gives a hint"};
  if (failed->row.empty()) return {hint};
  hint.label = "Hint";
  return {
      hint,
      {"Next", command("debug", result.words.run) + " --case " + failed->row, "follows the fault back to its cause"}};
}

}  // namespace warplab::report
