#include "grader/cli/bench/compare.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/text.hpp"
#include "grader/backend/backend.hpp"
#include "grader/cli/bench/bench.hpp"
#include "grader/cli/check.hpp"
#include "grader/cli/destinations.hpp"
#include "grader/report/speed.hpp"

namespace warplab::cli {
namespace {

const std::vector<std::string> kCompareReports = {"--json", "--html"};

bool is_json(const std::string& word) { return lower_case(word).ends_with(".json"); }

comparison::Comparison compare_profiles(const std::vector<std::string>& files) {
  std::vector<comparison::Version> versions;
  versions.reserve(files.size());
  for (const std::string& file : files) versions.push_back(comparison::read_saved_profile(file));
  return comparison::compare(std::move(versions));
}

/// The estimate still gives the bound and the counts.
void take_time_from_gpu(comparison::Version& version, const grading::BenchCase& measured) {
  if (!measured.failure.empty()) version = {.file = version.file, .failure = measured.failure};
  version.device = version.card = measured.card.name;
  version.estimated = false;
  if (!measured.failure.empty()) return;
  version.time_us = measured.time_us;
  version.share_of_copy = measured.share_of_copy;
}

comparison::Comparison compare_sources(const course::Lab& lab, const std::vector<std::string>& files,
                                       const Arguments& arguments) {
  // All are read first, so that a slip in the last name does not come to light after the others have run.
  std::vector<toolchain::Source> sources;
  sources.reserve(files.size());
  for (const std::string& file : files) sources.push_back(toolchain::read_source(file));

  std::optional<backend::Worker> gpu;
  if (arguments.text("--backend") == "gpu") open_gpu_to_time(arguments, gpu);
  const cards::Card card = gpu ? backend::card_of(gpu->hello()) : cards::chosen_card(arguments.text("--device"));
  backend::Worker emulator(backend::Worker::Kind::emulator);
  std::vector<comparison::Version> versions;
  for (const toolchain::Source& source : sources) {
    comparison::Version& version =
        versions.emplace_back(comparison::version_of(bench_with_progress(lab, source, emulator, card)));
    if (gpu && version.failure.empty()) take_time_from_gpu(version, bench_with_progress(lab, source, *gpu, card).call);
  }
  comparison::Comparison compared = comparison::compare(std::move(versions));
  compared.lab = lab.name;
  compared.case_name = lab.bench.value_or(course::CaseSpec{}).name();
  return compared;
}

}  // namespace

int compare(const Arguments& arguments) {
  const std::string first = arguments.text("LAB");
  std::vector<std::string> files = arguments.all("FILE");
  const bool saved = is_json(first);
  if (saved) files.insert(files.begin(), first);
  const auto is_cuda = [](const std::string& word) { return lower_case(word).ends_with(".cu"); };
  if (files.size() < 2 || std::any_of(files.begin(), files.end(), saved ? +is_cuda : is_json) || is_cuda(first)) {
    throw Error(
        "Name a lab and two or more versions of its file, or else two or more saved profiles:\n"
        "  warplab compare transpose naive.cu tiled.cu\n  warplab compare before.json after.json");
  }
  if (saved && (arguments.has("--device") || arguments.has("--backend"))) {
    throw Error("A saved profile has its card already. Give --device or --backend to `warplab profile` instead.");
  }
  for (const std::string& file : files) refuse_bad_destinations(arguments, kCompareReports, file);

  const comparison::Comparison compared =
      saved ? compare_profiles(files) : compare_sources(catalog_for(arguments).find(first), files, arguments);
  if (!takes_standard_output(arguments, kCompareReports)) {
    const report::Terminal terminal = report::Terminal::of(1);
    terminal.print(report::comparison_text(compared, terminal));
  }
  if (arguments.has("--json")) write_report(arguments.text("--json"), report::comparison_json(compared));
  if (arguments.has("--html")) write_report(arguments.text("--html"), report::comparison_html(compared));
  const auto failed = [](const comparison::Version& version) { return !version.failure.empty(); };
  return std::any_of(compared.versions.begin(), compared.versions.end(), failed) ? kFailure : kSuccess;
}

}  // namespace warplab::cli
