#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "grader/record/launch_record.hpp"

/// Made-up launches for tests, counted the slow and obvious way.
namespace warplab::examples {

struct Instruction {
  std::function<int64_t(int lane)> offset;
  device::AccessKind kind = device::AccessKind::load;
  device::Space space = device::Space::global;
  uint32_t width = 4;
  uint32_t active = UINT32_MAX;
  uint64_t requests = 1000;  ///< All of the same shape.
  int line = 2;
  std::string buffer = "data";
};

inline std::function<int64_t(int)> strided(int64_t step, int64_t start = 0) {
  return [=](int lane) { return start + lane * step; };
}

/// Shared accesses are right for up to 4 bytes a lane.
inline device::Site site_of(const Instruction& instruction) {
  device::Site site{
      {"a.cu", instruction.line}, instruction.space, instruction.kind, instruction.width, instruction.requests};
  site.worst = {.buffer = instruction.buffer, .active = instruction.active};
  std::set<int64_t> bytes, sectors, lines;
  std::map<int64_t, std::set<int64_t>> banks;
  size_t ways = 0;
  for (int lane = 0; lane < device::kWarpSize; ++lane) {
    if (!(instruction.active >> lane & 1)) continue;
    const int64_t at = site.worst.offsets[lane] = instruction.offset(lane);
    for (uint32_t byte = 0; byte < instruction.width; ++byte) bytes.insert(at + byte);
    sectors.insert(at >> 5);
    lines.insert(at >> 7);
    banks[at >> 2 & 31].insert(at >> 2);
    ways = std::max(ways, banks[at >> 2 & 31].size());
    site.active_lanes += site.requests;
  }
  site.bytes = bytes.size() * site.requests;
  if (instruction.space == device::Space::shared) {
    site.wavefronts = ways * site.requests;
    site.ideal = site.requests;
  } else {
    site.sectors = sectors.size() * site.requests;
    site.lines = lines.size() * site.requests;
    site.ideal = (bytes.size() + 31) / 32 * site.requests;
  }
  return site;
}

/// A launch on an h100. Unless `footprints` say otherwise, it touches each byte once.
inline std::shared_ptr<record::LaunchRecord> launch_of(const std::vector<Instruction>& instructions,
                                                       const std::vector<device::Footprint>& footprints = {},
                                                       device::Dim3 block = {256}, uint32_t blocks = 1056) {
  using device::Counter;
  auto launch = std::make_shared<record::LaunchRecord>();
  launch->kernel = {.name = "copy(const float*, float*)", .mangled = "_Z4copyPKfPf", .where = {"a.cu", 1}};
  launch->grid = {blocks};
  launch->block = block;
  launch->occupancy = cards::occupancy(cards::find_card("h100"), {.registers = 16}, block.volume(), 0);
  device::Counters& counters = launch->report.counters.emplace();
  device::Footprint once{"data"};
  for (const Instruction& instruction : instructions) {
    const device::Site& site = launch->report.sites.emplace_back(site_of(instruction));
    const bool load = site.kind == device::AccessKind::load;
    if (site.space == device::Space::shared) {
      counters[load ? Counter::shared_load_requests : Counter::shared_store_requests] += site.requests;
      counters[load ? Counter::shared_load_wavefronts : Counter::shared_store_wavefronts] += site.wavefronts;
      continue;
    }
    counters[load ? Counter::global_load_requests : Counter::global_store_requests] += site.requests;
    counters[load ? Counter::global_load_sectors : Counter::global_store_sectors] += site.sectors;
    counters[load ? Counter::global_load_bytes : Counter::global_store_bytes] += site.bytes;
    (load ? once.read_sectors : once.written_sectors) += site.bytes / 32;
  }
  launch->report.footprints = footprints.empty() ? std::vector{once} : footprints;
  return launch;
}

}  // namespace warplab::examples
