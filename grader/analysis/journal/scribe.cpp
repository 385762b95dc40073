#include "grader/analysis/journal/scribe.hpp"

#include <map>
#include <utility>

#include "grader/device/codec.hpp"
#include "grader/device/journal.hpp"

namespace warplab::analysis {

using device::Journal;

struct Scribe::State {
  static constexpr int64_t kMostBytes = 256 << 20;

  /// False once the journal is full.
  bool spend(size_t bytes) {
    room -= static_cast<int64_t>(bytes);
    journal.full = room < 0;
    return !journal.full;
  }

  Journal::Row row_of(const Words& words, Mask lanes) {
    const int low = first_lane(lanes);
    const Mask rest = lanes & (lanes - 1);
    const uint32_t stride =
        rest == 0 ? 0 : static_cast<int32_t>(words[first_lane(rest)] - words[low]) / (first_lane(rest) - low);
    const Journal::Row line{words[low] - low * stride, stride};
    bool straight = true;
    for (const int lane : Lanes(rest)) straight = straight && words[lane] == line.first + lane * stride;
    if (straight) return line;
    spend(sizeof words);
    journal.words.insert(journal.words.end(), words.begin(), words.end());
    return {.table = static_cast<uint32_t>(journal.words.size() - words.size())};
  }

  void add_access(uint32_t site, uint32_t buffer, AccessKind kind, uint32_t width, const Words& offsets, Mask lanes) {
    if (!spend(sizeof(Journal::Access))) return;
    const auto steps = static_cast<uint32_t>(journal.warps[warp].steps.size());
    journal.accesses.push_back({warp, steps, site, buffer, kind, width, lanes, row_of(offsets, lanes)});
  }

  Journal journal{.buffers = {{"local memory", device::Space::local}, {"a call's parameters", device::Space::local}}};
  int64_t room = kMostBytes;
  uint32_t registers = 0, warp = 0;
  std::map<Address, uint32_t> buffers;  ///< Shared variables are forgotten at each launch.
  std::map<std::pair<uint64_t, uint32_t>, uint32_t> warps;
};

Scribe::Scribe() = default;
Scribe::~Scribe() = default;
Scribe::Scribe(Scribe&&) noexcept = default;

void Scribe::start() { state_ = std::make_unique<State>(); }

std::string Scribe::finish() {
  const std::unique_ptr<State> state = std::move(state_);
  return state ? device::codec::encode(state->journal) : "";
}

Journal& Scribe::journal() { return state_->journal; }

uint32_t Scribe::number_registers(size_t count) { return std::exchange(state_->registers, state_->registers + count); }

uint32_t Scribe::number_of(const Buffer& buffer) {
  std::vector<Journal::Buffer>& all = state_->journal.buffers;
  const auto [known, fresh] = state_->buffers.try_emplace(buffer.begin, all.size());
  if (fresh) {
    const Place place = buffer.place(buffer.begin);
    all.push_back({buffer.name, buffer.space, place.begin, place.end, buffer.variable});
  }
  return known->second;
}

bool Scribe::begin(const Context& context) {
  if (!state_) return false;
  State& state = *state_;
  const Scene& scene = context.scene;
  state.warps.clear();
  std::erase_if(state.buffers,
                [&](const auto& entry) { return state.journal.buffers[entry.second].space == device::Space::shared; });
  if (!state.spend(sizeof(Journal::Launch) + scene.aliases.size() * sizeof(Journal::Alias))) return false;
  Journal::Launch& launch =
      state.journal.launches.emplace_back(Journal::Launch{scene.launch.kernel, scene.launch.grid, scene.launch.block});
  launch.aliases.reserve(scene.aliases.size());
  for (const Alias& alias : scene.aliases)
    launch.aliases.push_back({std::string(alias.buffer), alias.shared, alias.placed()});
  return true;
}

void Scribe::switch_to(const RunningBlock& block, uint32_t warp) {
  State& state = *state_;
  if (state.journal.full) return;
  const auto [known, fresh] = state.warps.try_emplace({block.linear_index, warp}, state.journal.warps.size());
  state.warp = known->second;
  if (!fresh) return;
  state.spend(sizeof(Journal::Warp));
  state.journal.warps.push_back({static_cast<uint32_t>(state.journal.launches.size() - 1), block.linear_index, warp});
}

void Scribe::access(const Access& access) {
  if (access.site.starts_copy) return;  // No byte has moved yet.
  const auto first = static_cast<uint32_t>(access.buffer.place(access.address).offset);
  Words offsets;
  for (int lane = 0; lane < kWarpSize; ++lane) offsets[lane] = first + access.shape.offset_of(lane);
  state_->add_access(access.index, number_of(access.buffer), access.site.kind, access.site.width, offsets,
                     access.shape.active);
}

void Scribe::release(const Buffer& buffer) {
  if (state_) state_->buffers.erase(buffer.begin);
}

void Scribe::own_access(uint32_t buffer, AccessKind kind, uint32_t width, const Words& offsets, Mask lanes) {
  state_->add_access(Journal::kNone, buffer, kind, width, offsets, lanes);
}

void Scribe::step(uint32_t instruction, Mask lanes, uint32_t depth) {
  Journal& journal = state_->journal;
  if (!state_->spend(sizeof(Journal::Step))) return;
  journal.warps[state_->warp].steps.push_back({instruction, lanes, depth, static_cast<uint32_t>(journal.rows.size())});
}

void Scribe::result(const Words& words, Mask lanes) {
  if (state_->spend(sizeof(Journal::Row))) state_->journal.rows.push_back(state_->row_of(words, lanes));
}

void Scribe::transfer(const char* call, const Buffer& buffer, Address to, uint64_t size, const Buffer* source,
                      Address from) {
  if (!state_->spend(sizeof(Journal::Transfer))) return;
  state_->journal.transfers.push_back({call, static_cast<uint32_t>(state_->journal.accesses.size()), number_of(buffer),
                                       buffer.place(to).offset, static_cast<int64_t>(size),
                                       source ? number_of(*source) : Journal::kNone,
                                       source ? source->place(from).offset : 0});
}

void Scribe::download(const Buffer& buffer, Address from, uint64_t size) {
  if (!state_->spend(sizeof(Journal::Download))) return;
  const Journal::Download piece{number_of(buffer), buffer.place(from).offset, static_cast<int64_t>(size)};
  std::vector<Journal::Download>& all = state_->journal.downloads;
  // A large copy comes in pieces.
  if (!all.empty() && all.back().buffer == piece.buffer && all.back().offset + all.back().size == piece.offset) {
    all.back().size += piece.size;
  } else {
    all.push_back(piece);
  }
}

}  // namespace warplab::analysis
