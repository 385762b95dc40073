#include "grader/analysis/timing/timing.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "grader/analysis/counts/rules.hpp"
#include "grader/analysis/timing/requests.hpp"
#include "grader/timing/estimate.hpp"
#include "grader/timing/work_queue.hpp"

namespace warplab::analysis {
namespace {

using device::kLineBytes;

/// Instructions are summed as whole numbers of these parts, so that the sum does not depend on its order.
constexpr uint64_t kPartsOfInstruction = 240;
/// Room for the instructions, requests and lines of all traced warps together. Tracing is several times as slow as
/// emulating, so the room grows with the number of blocks for each that is traced.
constexpr uint64_t kLeastRoom = 120'000, kRoomOfUntraced = 50'000, kMostRoom = 3'000'000;
/// A moment of the L2's time is so long that the whole card touches one of this many parts of the cache.
constexpr double kMomentsInCache = 8;
/// The sample of lines starts with the share that about so many of the launch's warps are.
constexpr uint64_t kWarpsToFollow = 4096;
/// Lanes that lie within this much of each other find few rows of DRAM to open.
constexpr int64_t kScatteredBytes = 32 << 10;

bool draws_tickets(const AccessSite& site) { return site.kind == AccessKind::atomic && site.observes && !site.swaps; }
bool reads_flag(const AccessSite& site) { return site.uses_flag && site.observes; }

}  // namespace

bool Timing::begin(const Context& context) {
  const Scene& scene = context.scene;
  if (!scene.launch.speeds || scene.stretches.empty()) return false;
  *this = {};
  scene_ = &scene;
  card_ = &*scene.launch.speeds;
  lengths_.resize(scene.marks);
  cued_.resize(scene.marks);
  for (uint32_t i = 0; i < scene.stretches.size(); ++i) {
    const ptx::Cue& cue = scene.stretches[i].cue;
    lengths_[cue.mark] += scene.stretches[i].steps.size() * kPartsOfInstruction / cue.period;
    cued_[cue.mark].push_back(i);
  }
  const timing::Spread spread(scene.launch, scene.blocks);
  traced_turns_ = spread.turns_to_trace();
  const uint64_t room = std::clamp(kRoomOfUntraced * spread.blocks / traced_turns_.size(), kLeastRoom,
                                   scene.blocks < spread.blocks ? kMostRoom / 4 : kMostRoom);
  room_of_warp_ = room / (traced_turns_.size() * spread.warps);
  wave_ = spread.wave();
  may_draw_tickets_ = std::any_of(scene.sites.begin(), scene.sites.end(), draws_tickets);
  has_flags_ = std::any_of(scene.sites.begin(), scene.sites.end(), reads_flag);
  const auto warps_at_once = static_cast<double>(std::min(spread.blocks, wave_) * spread.warps);
  const double lines_of_cache = timing::usable_l2_bytes(*card_) / kLineBytes;
  lines_of_moment_ = std::max<uint64_t>(1, static_cast<uint64_t>(lines_of_cache / kMomentsInCache / warps_at_once));
  evidence_.lines =
      timing::LineSample(std::min<uint64_t>(std::bit_width(scene.blocks * spread.warps / kWarpsToFollow), 5));
  return true;
}

void Timing::start_block(const RunningBlock& block) {
  if (blocks_.size() <= block.slot) blocks_.resize(block.slot + 1);
  WatchedBlock& watched = blocks_[block.slot];
  watched.turn = block.turn;
  watched.relay = {block.turn};
  watched.warps.resize(scene_->warps_per_block());
  ++evidence_.blocks;
  const bool listed = std::binary_search(traced_turns_.begin(), traced_turns_.end(), block.turn);
  if (!listed && (block.turn != 0 || !may_draw_tickets_)) return;
  timing::BlockTrace& trace = traces_[block.turn] = {block.turn, std::vector<timing::WarpTrace>(watched.warps.size())};
  for (size_t i = 0; i < watched.warps.size(); ++i) {
    watched.warps[i] = {.trace = &trace.warps[i], .passes = std::vector<uint32_t>(scene_->marks)};
  }
}

void Timing::note_longest(uint64_t instructions, uint64_t turn) {
  // Of equals, the first.
  if (std::pair(instructions, evidence_.longest_turn) <= std::pair(longest_, turn)) return;
  longest_ = instructions;
  evidence_.longest_turn = turn;
}

void Timing::end_item(WatchedBlock& block) {
  for (WatchedWarp& warp : block.warps) {
    const uint64_t item = warp.instructions - std::exchange(warp.at_ticket, warp.instructions);
    evidence_.longest_item = std::max(evidence_.longest_item, static_cast<double>(item) / kPartsOfInstruction);
  }
}

void Timing::retire(WatchedBlock& block) {
  for (const WatchedWarp& warp : block.warps) {
    instructions_ += warp.instructions;
    note_longest(warp.instructions, block.turn);
  }
  block.warps.clear();
}

bool Timing::has_room(const timing::WarpTrace& trace) const {
  return trace.kept_instructions == trace.instructions &&
         trace.instructions + trace.requests.size() + trace.lines.size() < room_of_warp_;
}

void Timing::trace_pass(uint32_t mark) {
  timing::WarpTrace& trace = *warp_->trace;
  const uint32_t passes = warp_->passes[mark]++;
  for (const uint32_t index : cued_[mark]) {
    const ptx::Stretch& stretch = scene_->stretches[index];
    if (passes % stretch.cue.period != stretch.cue.phase) continue;
    if (has_room(trace) || trace.visits.empty()) {
      trace.visits.push_back(index);
      trace.kept_instructions += stretch.steps.size();
    }
    trace.instructions += stretch.steps.size();
  }
}

void Timing::trace_request(const Access& request) {
  timing::WarpTrace& trace = *warp_->trace;
  // The stretch that is under way keeps its requests, even past the room.
  const bool open = trace.kept_instructions == trace.instructions && trace.requests.size() < 2 * room_of_warp_;
  if (open) add_to_trace(request, trace);
}

void Timing::follow(const Access& request) {
  const Shape& shape = request.shape;
  const Buffer& buffer = request.buffer;
  if (evidence_.buffer_bytes.size() <= buffer.id) evidence_.buffer_bytes.resize(buffer.id + 1);
  evidence_.buffer_bytes[buffer.id] = buffer.size;
  if (request.site.kind == AccessKind::atomic) note_atomic(request);
  if (request.site.texel && request.site.kind == AccessKind::store && !scene_->launch.texels_count_as_global) {
    evidence_.stored_sectors += global_cost(as_issued(request)).sectors;
  }
  if (has_flags_ && request.site.is_strong()) note_flags(request);

  timing::LineSample& sample = evidence_.lines;
  const uint64_t first = (request.address + shape.low) / kLineBytes, last = (request.address + shape.high) / kLineBytes;
  const uint64_t clock = warp_->lines;
  warp_->lines += std::min<uint64_t>(last - first + 1, std::max<uint64_t>(shape.run_count, shape.width / 4 + 1));
  if (last - first < 2 && !sample.follows(first) && !sample.follows(last)) return;

  LinesTouched touched;
  if (shape.scattered()) {
    Mask followed = 0;
    for (int lane = 0; lane < kWarpSize; ++lane) {
      followed |= Mask{sample.follows((request.address + shape.offsets[lane]) / kLineBytes)} << lane;
    }
    for (const int lane : Lanes(followed & shape.active))
      touched.add(request.address + shape.offsets[lane], shape.width);
  } else {
    for (const Run& run : shape.runs()) {
      touched.add(request.address + shape.offset_of(run.lane), shape.width * (run.repeated ? 1 : run.lanes));
    }
  }
  for (const LinesTouched::Line& line : touched.all()) {
    if (!sample.follows(line.line)) continue;
    sample.add({.line = line.line,
                .moment = turn_ / wave_ << 32 | std::min<uint64_t>(clock / lines_of_moment_, UINT32_MAX),
                .block = turn_,
                .buffer = buffer.id,
                .reads = request.site.kind != AccessKind::store,
                .writes = request.site.kind != AccessKind::load,
                .scattered = shape.high - shape.low > kScatteredBytes,
                .bytes = line.bytes});
  }
}

void Timing::note_atomic(const Access& request) {
  const WarpAccess access = as_issued(request);
  if (request.site.swaps && request.site.observes) evidence_.hot_spots.add_swap(request.address);
  if (draws_tickets(request.site)) end_item(*block_);
  evidence_.tickets += draws_tickets(request.site);
  evidence_.first_block_tickets += draws_tickets(request.site) && turn_ == 0;
  std::array<Address, kWarpSize> sorted;
  auto end = sorted.begin();
  for (const int lane : Lanes(access.active)) *end++ = access.addresses[lane];
  if (!std::is_sorted(sorted.begin(), end)) std::sort(sorted.begin(), end);
  for (auto next = sorted.begin(); next != end;) {
    const Address sector = *next / device::kSectorBytes;
    uint32_t passes = 0;
    while (next != end && *next / device::kSectorBytes == sector) {
      const auto others = std::upper_bound(next, end, *next);
      passes = std::max<uint32_t>(passes, others - next);
      next = others;
    }
    evidence_.hot_spots.add(sector, passes, !ptx::is_integer(request.site.type), *card_);
  }
}

void Timing::note_flags(const Access& request) {
  const auto warp = static_cast<uint32_t>(warp_ - block_->warps.data());
  const auto lanes = static_cast<uint32_t>(std::popcount(request.shape.active));
  for (const int lane : Lanes(request.shape.active)) {
    const Address address = request.address + request.shape.offsets[lane];
    // Any look at a flag counts: the first turn of a waiting loop may stand outside it, and is the only one run here.
    if (!request.site.observes) {
      evidence_.relays.signal(block_->relay, warp, address);
    } else if (evidence_.relays.wait(block_->relay, warp, address, lanes, request.site.swaps)) {
      waits_at_ = request.site.where;
    }
  }
}

void Timing::merge(Timing& other) {
  traces_.merge(other.traces_);
  instructions_ += other.instructions_;
  note_longest(other.longest_, other.evidence_.longest_turn);
  evidence_.blocks += other.evidence_.blocks;
  evidence_.longest_item = std::max(evidence_.longest_item, other.evidence_.longest_item);
  evidence_.stored_sectors += other.evidence_.stored_sectors;
  evidence_.lines.merge(other.evidence_.lines);
  evidence_.hot_spots.merge(other.evidence_.hot_spots);
  const std::vector<uint64_t>& more = other.evidence_.buffer_bytes;
  std::vector<uint64_t>& sizes = evidence_.buffer_bytes;
  sizes.resize(std::max(sizes.size(), more.size()));
  for (size_t id = 0; id < more.size(); ++id) sizes[id] = std::max(sizes[id], more[id]);
  other = {};
}

void Timing::report(device::LaunchReport& report) {
  for (WatchedBlock& block : blocks_) retire(block);
  if (may_draw_tickets_ && traces_.contains(0)) evidence_.first_block = traces_[0];
  if (traced_turns_.front() != 0 && traces_.size() > 1) traces_.erase(0);
  for (auto& [turn, trace] : traces_) evidence_.traces.push_back(std::move(trace));
  evidence_.instructions = static_cast<double>(instructions_) / kPartsOfInstruction;
  evidence_.longest_warp = static_cast<double>(longest_) / kPartsOfInstruction;
  using enum device::Counter;
  const device::Counters counters = report.counters.value_or(device::Counters{});
  evidence_.atomic_sectors = static_cast<double>(counters[global_atomic_sectors]);
  evidence_.stored_sectors += static_cast<double>(counters[global_store_sectors] + counters[local_store_sectors]);

  const timing::Steps steps(scene_->stretches);
  timing::Spread spread(scene_->launch, std::max<uint64_t>(evidence_.blocks, 1));
  timing::share_out_work_queue(evidence_, spread);
  const timing::Estimated estimated = timing::estimate(evidence_, spread, steps, *card_, scene_->shared_bytes());
  report.estimate = estimated.estimate;
  std::map<std::pair<uint32_t, int>, double> shares;
  for (size_t i = 0; i < estimated.step_shares.size(); ++i) {
    shares[{steps.all[i]->where.file, steps.all[i]->where.line}] += estimated.step_shares[i];
  }
  if (estimated.waiting_share > 0) shares[{waits_at_.file, waits_at_.line}] += estimated.waiting_share;
  for (const auto& [where, share] : shares) {
    const device::SourceLine source = scene_->line_of({where.first, where.second});
    const auto line =
        std::find_if(report.lines.begin(), report.lines.end(), [&](auto& l) { return l.where == source; });
    if (line != report.lines.end()) line->time_share += share;
  }
  *this = {};
}

}  // namespace warplab::analysis
