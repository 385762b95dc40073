// read_saved_profile: from the JSON of `warplab profile` back to launches.

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/cards/label.hpp"
#include "grader/cards/speeds.hpp"
#include "grader/comparison/comparison.hpp"
#include "grader/device/counter_table.hpp"
#include "grader/record/launch_log.hpp"

namespace warplab::comparison {
namespace {

using nlohmann::json;

/// A figure that warplab could have written. Throws as the JSON library does, if it is not a number.
double figure_at(const json& object, const std::string& key) {
  return std::clamp(object.at(key).get<double>(), 0.0, 1e18);
}

device::Dim3 dimensions_of(const json& list) { return {list.at(0), list.at(1), list.at(2)}; }

device::Estimate estimate_of(const json& saved) {
  device::Estimate estimate{.time_us = std::max(figure_at(saved, "time_us"), 1e-3)};
  for (size_t i = 0; i < device::kBoundNames.size(); ++i) {
    const std::string id(device::kBoundNames[i].id);
    if (saved.at("bound") == id) estimate.bound = static_cast<device::Bound>(i);
    if (i < device::kUnits) estimate.shares[i] = saved.at("share_of_peak").value(id, 0.0);
  }
  estimate.achieved_occupancy = figure_at(saved, "achieved_occupancy");
  estimate.l1_hit_rate = figure_at(saved, "l1_hit_rate");
  estimate.l2_hit_rate = figure_at(saved, "l2_hit_rate");
  estimate.l2_read_sectors = figure_at(saved, "l2_read_sectors");
  estimate.l2_write_sectors = figure_at(saved, "l2_write_sectors");
  estimate.dram_read_bytes = figure_at(saved, "dram_read_bytes");
  estimate.dram_write_bytes = figure_at(saved, "dram_write_bytes");
  estimate.peak_fp32_flops = std::max(figure_at(saved.at("peaks"), "fp32_flops"), 1.0);
  estimate.peak_fp64_flops = std::max(figure_at(saved.at("peaks"), "fp64_flops"), 1.0);
  estimate.peak_dram_bytes = figure_at(saved.at("peaks"), "dram_bytes");
  return estimate;
}

record::LaunchRecord launch_of(const json& saved, std::set<device::Counter>& uncounted) {
  record::LaunchRecord launch{.kernel = {.name = saved.at("kernel"), .mangled = saved.at("kernel")},
                              .grid = dimensions_of(saved.at("grid")),
                              .block = dimensions_of(saved.at("block")),
                              .occupancy = {.fraction = figure_at(saved, "occupancy")},
                              .sampled = !saved.at("sampled_blocks").is_null()};
  if (launch.sampled) launch.report.blocks_run = saved.at("sampled_blocks");
  launch.report.scaled = saved.value("scaled", false);
  device::Counters& counters = launch.report.counters.emplace();
  for (const device::Counter counter : device::kCounters) {
    const std::string& name = device::info(counter).name;
    if (saved.at("counters").contains(name)) {
      counters[counter] = saved.at("counters").at(name);
    } else {
      uncounted.insert(counter);
    }
  }
  if (saved.contains("estimate")) launch.report.estimate = estimate_of(saved.at("estimate"));
  return launch;
}

Version version_in(const json& profile) {
  Version version{.device = profile.at("gpu").is_null() ? profile.at("device") : profile.at("gpu")};
  // A profile keeps only the file of a card of one's own, and not its name.
  const bool by_file = profile.at("gpu").is_null() && !cards::is_bundled(version.device);
  version.card = by_file ? "the card in " + version.device : version.device;
  for (const cards::Card& card : cards::all()) {
    if (card.id == version.device) version.unchecked = !cards::is_calibrated(card);
  }
  std::map<std::string, uint32_t> registers;
  for (const json& kernel : profile.at("kernels")) {
    registers[kernel.at("name")] = kernel.at("registers");
    for (const json& found : kernel.at("diagnoses")) {
      version.findings.push_back(
          {found.at("title"), found.at("message"), found.at("line").is_null() ? 0 : found.at("line").get<int>()});
    }
  }
  record::LaunchLog log;
  for (const json& saved : profile.at("launches")) {
    record::LaunchRecord launch = launch_of(saved, version.uncounted);
    launch.kernel.resources.registers = registers[launch.kernel.name];
    log.add(std::move(launch));
  }
  version.add_launches(log.take());
  if (version.totals.launches == 0) version.failure = "The profile has no launches.";
  if (version.totals.estimate) version.time_us = version.totals.estimate->time_us;
  return version;
}

}  // namespace

Version read_saved_profile(const fs::path& file) {
  const std::string name = printable_line(file.string());
  const json profile = json::parse(decode_text(read_file(file)).value_or(""), nullptr, /*allow_exceptions=*/false);
  const std::string advice = "Save one with `warplab profile FILE.cu --json FILE.json`.";
  if (profile.is_discarded()) throw Error(warplab::format("{} is not JSON, or is cut short. {}", name, advice));
  try {
    if (profile.at("format") != 1)
      throw Error(name + " is from a later warplab. Upgrade, or profile the program again.");
    Version version = version_in(profile);
    version.file = file.string();
    return version;
  } catch (const json::exception&) {
    throw Error(warplab::format("{} is not a saved profile. {}", name, advice));
  }
}

}  // namespace warplab::comparison
