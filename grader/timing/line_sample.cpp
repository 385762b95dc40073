#include "grader/timing/line_sample.hpp"

#include <algorithm>
#include <bit>
#include <memory_resource>
#include <random>
#include <unordered_map>
#include <utility>
#include <vector>

#include "grader/timing/trace.hpp"

namespace warplab::timing {
namespace {

using device::kLineBytes;
using device::kSectorBytes;

/// A card's L2 does not always drop its oldest line: a sweep a little too large for it still finds much of itself
/// there.
constexpr int kCandidates = 3;
constexpr size_t kMostEntries = 40'000;
/// DRAM is read two sectors at a time.
constexpr int kBurstBytes = 64;

class SampledCache {
 public:
  SampledCache(size_t lines, double weight, size_t buffers, size_t uses)
      : room_(lines), weight_(weight), known_(uses, &memory_), moment_(buffers), traffic_(buffers) {
    lines_.reserve(std::min(lines, uses));
  }

  void use(const LineSample::Entry& entry) {
    DramTraffic& traffic = traffic_[entry.buffer];
    Known& known = known_[entry.line];
    Line& line = find(known.place, entry.line, entry.buffer);
    line.scattered |= entry.scattered;
    for (uint32_t half = 0; half < 2; ++half) {
      const uint32_t first = 2 * half, uses = entry.readers[first] | entry.readers[first + 1] | entry.written[first] |
                                              entry.written[first + 1];
      if (uses != 0 && !std::exchange(known.touched[half], true)) traffic.touched_bytes += kBurstBytes * weight_;
    }
    uint32_t bursts = 0;
    for (uint32_t sector = 0; sector < 4; ++sector) {
      if (entry.readers[sector] == 0) continue;
      const bool misses = (line.valid >> sector & 1) == 0;
      bursts |= (misses ? 3U : 0U) << (sector & 2);
      moment_[entry.buffer].read += entry.readers[sector];
      moment_[entry.buffer].late += misses ? entry.readers[sector] : 0;
    }
    traffic.read_bytes += count_of(bursts) * kSectorBytes * weight_;
    traffic.lone_reads += (entry.scattered && count_of(bursts) * kSectorBytes == kBurstBytes) * weight_;
    line.valid |= bursts;
    for (uint32_t sector = 0; sector < 4; ++sector) {
      line.written[sector] |= entry.written[sector];
      line.valid |= uint32_t{line.written[sector] == UINT32_MAX} << sector;
    }
  }

  void end_moment() {
    for (size_t buffer = 0; buffer < moment_.size(); ++buffer) {
      const Sectors sectors = std::exchange(moment_[buffer], {});
      if (sectors.late == 0) continue;
      traffic_[buffer].late_sectors += sectors.late * weight_;
      traffic_[buffer].lateness += sectors.late * weight_ * sectors.late / sectors.read;
    }
  }

  /// What is still in the cache is not written, but its gaps have been asked for.
  std::vector<DramTraffic> finish() {
    end_moment();
    for (const Line& line : lines_) settle(line, /*leaves=*/false);
    return std::move(traffic_);
  }

 private:
  struct Line {
    uint64_t address = 0;
    uint32_t buffer = 0;
    uint32_t valid = 0;
    uint32_t used = 0;
    bool scattered = false;
    std::array<uint32_t, 4> written{};
  };

  struct Sectors {
    double read = 0, late = 0;
  };

  struct Known {
    size_t place = SIZE_MAX;        ///< Where the line is, or last was.
    std::array<bool, 2> touched{};  ///< Each half of it.
  };

  Line& find(size_t& place, uint64_t address, uint32_t buffer) {
    if (place == SIZE_MAX || lines_[place].address != address) {
      place = make_room();
      lines_[place] = {address, buffer};
    }
    lines_[place].used = ++uses_;
    return lines_[place];
  }

  size_t make_room() {
    if (lines_.size() < room_) {
      lines_.emplace_back();
      return lines_.size() - 1;
    }
    size_t place = random_() % room_;
    for (int i = 1; i < kCandidates; ++i) {
      const size_t other = random_() % room_;
      if (lines_[other].used < lines_[place].used) place = other;
    }
    settle(lines_[place], /*leaves=*/true);
    return place;
  }

  void settle(const Line& line, bool leaves) {
    uint32_t dirty = 0;
    for (uint32_t sector = 0; sector < 4; ++sector) dirty |= uint32_t{line.written[sector] != 0} << sector;
    const uint32_t gaps = dirty & ~line.valid;
    const auto bytes = [&](uint32_t sectors) { return count_of(sectors) * kSectorBytes * weight_; };
    const auto unpaired = [](uint32_t sectors) { return (sectors ^ sectors >> 1) & 0b0101; };
    DramTraffic& traffic = traffic_[line.buffer];
    traffic.read_bytes += bytes(gaps);
    traffic.fills += count_of(gaps) * weight_;
    traffic.idle_fill_bytes += bytes(unpaired(gaps));
    traffic.dirtied_bytes += bytes(dirty);
    traffic.lone_writes += (line.scattered && std::has_single_bit(gaps)) * weight_;
    if (!leaves) return;
    traffic.write_bytes += bytes(dirty);
    traffic.idle_write_bytes += bytes(unpaired(dirty));
  }

  size_t room_;
  double weight_;
  std::vector<Line> lines_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<uint64_t, Known> known_;
  std::minstd_rand random_;
  uint32_t uses_ = 0;
  std::vector<Sectors> moment_;
  std::vector<DramTraffic> traffic_;
};

}  // namespace

uint32_t& LineSample::slot_of(uint64_t moment, uint64_t line) {
  size_t at = (line + moment * 0x632be5ab) * 0xd6e8feb86659fd93 >> (64 - std::countr_zero(slots_.size()));
  while (slots_[at] != 0 && (entries_[slots_[at] - 1].line != line || entries_[slots_[at] - 1].moment != moment)) {
    at = (at + 1) & (slots_.size() - 1);
  }
  return slots_[at];
}

void LineSample::index(size_t slots) {
  slots_.assign(slots, 0);
  for (uint32_t i = 0; i < entries_.size(); ++i) slot_of(entries_[i].moment, entries_[i].line) = i + 1;
}

LineSample::Entry& LineSample::entry_of(uint64_t moment, uint64_t line) {
  if (2 * entries_.size() >= slots_.size()) index(std::max<size_t>(1024, 4 * slots_.size()));
  uint32_t& slot = slot_of(moment, line);
  if (slot == 0) {
    entries_.push_back({moment, line});
    slot = entries_.size();
  }
  return entries_[slot - 1];
}

void LineSample::add(const Use& use) {
  Entry& entry = entry_of(use.moment, use.line);
  const uint32_t block = static_cast<uint32_t>(use.block) + 1;
  entry.buffer = use.buffer;
  entry.scattered |= use.scattered;
  for (size_t sector = 0; sector < 4; ++sector) {
    if (use.writes) entry.written[sector] |= use.bytes[sector];
    if (!use.reads || use.bytes[sector] == 0 || entry.last_reader[sector] == block) continue;
    entry.last_reader[sector] = block;
    ++entry.readers[sector];
  }
  if (entries_.size() > kMostEntries) thin();
}

void LineSample::thin() {
  std::erase_if(entries_, [&](const Entry& entry) { return !follows(entry.line); });
  while (entries_.size() > kMostEntries) {
    limit_ /= 2;
    std::erase_if(entries_, [&](const Entry& entry) { return limit_ == 0 || !follows(entry.line); });
  }
  index(slots_.size());
}

void LineSample::merge(LineSample& other) {
  limit_ = std::min(limit_, other.limit_);
  for (const Entry& from : other.entries_) {
    Entry& to = entry_of(from.moment, from.line);
    to.buffer = from.buffer;
    to.scattered |= from.scattered;
    for (size_t sector = 0; sector < 4; ++sector) {
      to.written[sector] |= from.written[sector];
      to.readers[sector] += from.readers[sector];
    }
  }
  thin();
}

std::vector<DramTraffic> LineSample::simulate(double cache_bytes) const {
  // Within a moment there is no order, so none that favours one buffer is taken.
  struct Turn {
    uint64_t moment, order;
    const Entry* entry;
  };
  std::vector<Turn> turns;
  turns.reserve(entries_.size());
  uint32_t buffers = 0;
  for (const Entry& entry : entries_) {
    turns.push_back({entry.moment, uint64_t{hash(entry.line)} << 32 | entry.line >> 32, &entry});
    buffers = std::max(buffers, entry.buffer + 1);
  }
  std::sort(turns.begin(), turns.end(), [](const Turn& a, const Turn& b) {
    return a.moment != b.moment ? a.moment < b.moment : a.order < b.order;
  });
  const double weight = 0x1p32 / (limit_ + 1.0);
  SampledCache cache(std::max<size_t>(1, static_cast<size_t>(cache_bytes / kLineBytes / weight)), weight, buffers,
                     turns.size());
  for (size_t i = 0; i < turns.size(); ++i) {
    if (i > 0 && turns[i].moment != turns[i - 1].moment) cache.end_moment();
    cache.use(*turns[i].entry);
  }
  return cache.finish();
}

}  // namespace warplab::timing
