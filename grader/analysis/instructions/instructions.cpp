#include "grader/analysis/instructions/instructions.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace warplab::analysis {
namespace {

using device::Counter;

constexpr int kLanesOfSector = device::kSectorBytes / 4;

uint64_t on_cue(uint64_t passes, const ptx::Cue& cue) { return (passes + cue.period / 2) / cue.period; }

}  // namespace

int local_sectors(const Shape& shape, Address address) {
  int sectors = 0;
  for (int first = 0; first < kWarpSize; first += kLanesOfSector) {
    std::array<Address, kLanesOfSector> words{};
    auto end = words.begin();
    for (const int lane : Lanes(shape.active & 0xffU << first)) {
      const Address word = (address + shape.offsets[lane]) / 4;
      if (std::find(words.begin(), end, word) == end) *end++ = word;
    }
    sectors += static_cast<int>(end - words.begin());
  }
  return sectors * static_cast<int>((shape.width + 3) / 4);
}

void Instructions::Passes::add_part(Mask active) {
  ++parts;
  lanes += std::popcount(active);
  for (int first = 0; first < kWarpSize; first += kLanesOfSector) quarters += (active >> first & 0xff) != 0;
}

bool Instructions::begin(const Context& context) {
  scene_ = &context.scene;
  passes_.assign(scene_->marks, {});
  local_sectors_.assign(scene_->sites.size(), 0);
  return true;
}

void Instructions::merge(Instructions& other) {
  for (size_t i = 0; i < passes_.size(); ++i) {
    for (const auto count :
         {&Passes::whole_warps, &Passes::diverged, &Passes::parts, &Passes::lanes, &Passes::quarters}) {
      passes_[i].*count += other.passes_[i].*count;
    }
  }
  for (size_t i = 0; i < local_sectors_.size(); ++i) local_sectors_[i] += other.local_sectors_[i];
}

void Instructions::report(device::LaunchReport& report) {
  std::map<std::pair<uint32_t, int>, device::Counters> lines;
  const auto at = [&](ptx::Location where) -> device::Counters& { return lines[{where.file, where.line}]; };
  const auto lanes_of = [&](const ptx::Cue& cue) {
    return on_cue(passes_[cue.mark].whole_warps * kWarpSize + passes_[cue.mark].lanes, cue);
  };
  const auto warps_of = [&](const ptx::Cue& cue) {
    return on_cue(passes_[cue.mark].whole_warps + passes_[cue.mark].parts, cue);
  };
  const auto sectors = [](bool store) { return store ? Counter::local_store_sectors : Counter::local_load_sectors; };
  bool keeps_locals = scene_->stretches.empty();
  for (const ptx::Stretch& stretch : scene_->stretches) {
    const Passes& passes = passes_[stretch.cue.mark];
    const uint64_t warps = warps_of(stretch.cue), lanes = lanes_of(stretch.cue);
    for (const ptx::MachineStep& step : stretch.steps) {
      const sass::Instruction& instruction = step.instruction;
      keeps_locals |= instruction.local.width != 0 && !step.spill;
      if (warps == 0) continue;
      device::Counters& line = at(step.where);
      line[Counter::warp_instructions] += warps;
      line[Counter::lane_instructions] += lanes;
      line[instruction.issue.pipe == sass::Pipe::fp64 ? Counter::fp64_flops : Counter::fp32_flops] +=
          instruction.issue.flops * lanes_of(step.active);
      if (is_tensor(instruction.issue.pipe)) line[Counter::tensor_instructions] += warps_of(step.active);
      if (!step.spill) continue;
      const Passes& active = passes_[step.active.mark];
      line[sectors(instruction.local.store)] +=
          on_cue(active.whole_warps * 4 + active.quarters, step.active) * ((instruction.local.width + 3) / 4);
    }
    // Lanes that exit take no branch.
    const ptx::MachineStep& last = stretch.steps.back();
    if (stretch.marked_at_end && last.instruction.kind == sass::Instruction::Kind::branch && passes.diverged != 0) {
      at(last.where)[Counter::divergent_branches] += on_cue(passes.diverged, stretch.cue);
    }
  }
  // ptxas may have put the PTX's local arrays into registers after all.
  for (size_t i = 0; i < local_sectors_.size() && keeps_locals; ++i) {
    const AccessSite& site = scene_->sites[i];
    if (local_sectors_[i] != 0) at(site.where)[sectors(site.kind != AccessKind::load)] += local_sectors_[i];
  }

  if (!report.counters) report.counters.emplace();
  for (const auto& [where, counters] : lines) {
    report.lines.push_back({scene_->line_of({where.first, where.second}), counters});
    *report.counters += counters;
  }
}

}  // namespace warplab::analysis
