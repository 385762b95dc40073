#include "grader/timing/line_sample.hpp"

#include <algorithm>
#include <bit>
#include <random>
#include <tuple>
#include <vector>

#include "grader/device/launch.hpp"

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
  SampledCache(size_t lines, double weight) : room_(lines), weight_(weight) {}

  void use(uint64_t address, const LineSample::Entry& entry) {
    DramTraffic& traffic = traffic_[entry.buffer];
    Line& line = find(address, entry.buffer);
    line.scattered |= entry.scattered;
    uint32_t bursts = 0;
    for (uint32_t sector = 0; sector < 4; ++sector) {
      if (entry.readers[sector] == 0) continue;
      const bool misses = (line.valid >> sector & 1) == 0;
      bursts |= (misses ? 3U : 0U) << (sector & 2);
      moment_[entry.buffer].read += entry.readers[sector];
      moment_[entry.buffer].late += misses ? entry.readers[sector] : 0;
    }
    traffic.read_bytes += std::popcount(bursts) * kSectorBytes * weight_;
    traffic.lone_reads += (entry.scattered && std::popcount(bursts) * kSectorBytes == kBurstBytes) * weight_;
    line.valid |= bursts;
    for (uint32_t sector = 0; sector < 4; ++sector) {
      line.written[sector] |= entry.written[sector];
      line.valid |= uint32_t{line.written[sector] == UINT32_MAX} << sector;
    }
  }

  void end_moment() {
    for (const auto& [buffer, sectors] : moment_) {
      traffic_[buffer].late_sectors += sectors.late * weight_;
      traffic_[buffer].lateness += sectors.late * weight_ * sectors.late / sectors.read;
    }
    moment_.clear();
  }

  /// What is still in the cache is not written, but its gaps have been asked for.
  std::map<uint32_t, DramTraffic> finish() {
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

  Line& find(uint64_t address, uint32_t buffer) {
    const auto [known, is_new] = places_.try_emplace(address);
    traffic_[buffer].touched_bytes += is_new * kLineBytes * weight_;
    size_t& place = known->second;
    if (is_new || lines_[place].address != address) {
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
    const auto bytes = [&](uint32_t sectors) { return std::popcount(sectors) * kSectorBytes * weight_; };
    const auto unpaired = [](uint32_t sectors) { return (sectors ^ sectors >> 1) & 0b0101; };
    DramTraffic& traffic = traffic_[line.buffer];
    traffic.read_bytes += bytes(gaps);
    traffic.fills += std::popcount(gaps) * weight_;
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
  std::unordered_map<uint64_t, size_t> places_;  ///< Where each line is, or last was.
  std::minstd_rand random_;
  uint32_t uses_ = 0;
  std::map<uint32_t, Sectors> moment_;
  std::map<uint32_t, DramTraffic> traffic_;
};

}  // namespace

void LineSample::add(const Use& use) {
  Entry& entry = entries_[{use.moment, use.line}];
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
  std::erase_if(entries_, [&](const auto& entry) { return !follows(entry.first.line); });
  while (entries_.size() > kMostEntries) {
    limit_ /= 2;
    std::erase_if(entries_, [&](const auto& entry) { return limit_ == 0 || !follows(entry.first.line); });
  }
}

void LineSample::merge(LineSample& other) {
  limit_ = std::min(limit_, other.limit_);
  for (const auto& [key, from] : other.entries_) {
    Entry& to = entries_[key];
    to.buffer = from.buffer;
    to.scattered |= from.scattered;
    for (size_t sector = 0; sector < 4; ++sector) {
      to.written[sector] |= from.written[sector];
      to.readers[sector] += from.readers[sector];
    }
  }
  thin();
}

std::map<uint32_t, DramTraffic> LineSample::simulate(double cache_bytes) const {
  std::vector<std::pair<Key, const Entry*>> uses;
  uses.reserve(entries_.size());
  for (const auto& [key, entry] : entries_) uses.emplace_back(key, &entry);
  // Within a moment there is no order, so none that favours one buffer is taken.
  std::sort(uses.begin(), uses.end(), [](const auto& a, const auto& b) {
    return std::tuple(a.first.moment, hash(a.first.line), a.first.line) <
           std::tuple(b.first.moment, hash(b.first.line), b.first.line);
  });
  const double weight = 0x1p32 / (limit_ + 1.0);
  SampledCache cache(std::max<size_t>(1, static_cast<size_t>(cache_bytes / kLineBytes / weight)), weight);
  for (size_t i = 0; i < uses.size(); ++i) {
    if (i > 0 && uses[i].first.moment != uses[i - 1].first.moment) cache.end_moment();
    cache.use(uses[i].first.line, *uses[i].second);
  }
  return cache.finish();
}

}  // namespace warplab::timing
