#include <algorithm>
#include <bit>
#include <map>

#include "common/format.hpp"
#include "common/unicode.hpp"
#include "grader/diagnosis/request.hpp"
#include "grader/report/figures.hpp"
#include "grader/report/svg.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

using device::kSectorBytes;
using device::kWarpSize;

// Both pictures are 32 cells wide: a 128-byte line has 32 words, as shared memory has 32 banks.
constexpr double kLanesLeft = 116, kCell = 24, kRow = 20, kBox = 17, kSectorGap = 4, kTop = 58;
constexpr size_t kLongestRun = 8;

void draw_warp(Svg& svg, uint32_t active, double gap) {
  svg.text("end note", kLanesLeft - 10, 2 + kBox / 2, "the warp's lanes");
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const bool on = active >> lane & 1;
    const int sector = lane / 8;
    const double x = kLanesLeft + lane * kCell + sector * gap;
    svg.rect(on ? "used" : "empty", x + 1, 2, kCell - 2, kBox);
    svg.text(on ? "middle inside" : "middle note", x + kCell / 2, 2 + kBox / 2, std::to_string(lane));
  }
}

std::string origin(const device::Site& site) {
  const device::Sample& sample = site.worst;
  return warplab::format("One {}{}, by warp {} of block ({}, {}, {})", name_of(site.kind),
                         sample.buffer.empty() ? ""
                                               : (site.kind == device::AccessKind::load ? " from " : " to ") +
                                                     shortened(sample.name(), 80),
                         sample.warp, sample.block.x, sample.block.y, sample.block.z);
}

/// Long lists of rows all look alike, so the middle of one is folded into a note.
bool folded(size_t row, size_t rows) { return rows > kLongestRun + 2 && row >= kLongestRun && row + 1 < rows; }

Html sectors_figure(const device::Site& site) {
  const std::vector<diagnosis::SectorUse> sectors = diagnosis::sectors_of(site);
  std::map<int64_t, std::vector<const diagnosis::SectorUse*>> lines;
  uint64_t used = 0;
  for (const diagnosis::SectorUse& sector : sectors) {
    lines[sector.line].push_back(&sector);
    used += std::popcount(sector.bytes);
  }
  std::map<int64_t, uint32_t> lanes_at;
  for (const int lane : diagnosis::lanes_in(site.worst.active)) lanes_at[site.worst.offsets[lane]] |= 1U << lane;

  Svg svg;
  draw_warp(svg, site.worst.active, kSectorGap);
  constexpr double kSector = 8 * kCell, kByte = kCell / 4;
  const auto sector_x = [](int place) { return kLanesLeft + place * (kSector + kSectorGap); };
  svg.text("end note", kLanesLeft - 10, kTop - 12, "line at byte");
  for (int place = 0; place < 4; ++place)
    svg.text("middle note", sector_x(place) + kSector / 2, kTop - 12, warplab::format("sector {}", place));

  double y = kTop;
  size_t number = 0;
  for (const auto& line : lines) {
    if (folded(number++, lines.size())) {
      if (number + 1 < lines.size()) continue;
      svg.text("middle note", kLanesLeft + 16 * kCell, y + kBox / 2,
               warplab::format("⋮  {} more lines", lines.size() - kLongestRun - 1));
      y += kRow;
      continue;
    }
    const diagnosis::SectorUse& first = *line.second.front();
    svg.text("end", kLanesLeft - 10, y + kBox / 2, signed_grouped(first.offset - first.place * kSectorBytes));
    for (int place = 0; place < 4; ++place) svg.rect("empty", sector_x(place), y, kSector, kBox);
    for (const diagnosis::SectorUse* sector : line.second) {
      if (sector->bytes != UINT32_MAX) svg.rect("waste", sector_x(sector->place), y, kSector, kBox);
      for (auto at = lanes_at.lower_bound(sector->offset); at != lanes_at.lower_bound(sector->offset + kSectorBytes);
           ++at) {
        const double x = sector_x(sector->place) + (at->first - sector->offset) * kByte, width = site.width * kByte;
        svg.rect("used", x + 0.5, y, width - 1, kBox,
                 warplab::format("Lane {}: byte {}", lane_list(at->second, 100), signed_grouped(at->first)));
        if (site.width >= 4)
          svg.text("middle inside", x + width / 2, y + kBox / 2, lane_list(at->second, site.width - 1));
      }
    }
    y += kRow;
  }
  const uint64_t moved = sectors.size() * kSectorBytes;
  return svg.figure(
      "sectors", y + 2,
      warplab::format(
          "{}: {} in {}. {}", origin(site), counted(sectors.size(), "sector"), counted(lines.size(), "line"),
          used == moved
              ? warplab::format("All {} bytes moved are used.", moved)
              : warplab::format("Of the {} bytes moved, the lanes use {} (solid); the rest (hatched) is waste.",
                                grouped(moved), used)));
}

Html banks_figure(const device::Site& site) {
  const diagnosis::BankUse banks = diagnosis::banks_of(site);
  Svg svg;
  draw_warp(svg, site.worst.active, 0);
  svg.text("end note", kLanesLeft - 10, kTop - 12, "bank");
  for (int bank = 0; bank < device::kBanks; ++bank) {
    svg.text(banks.ways() > 1 && bank == banks.fullest ? "middle bold" : "middle note",
             kLanesLeft + (bank + 0.5) * kCell, kTop - 12, std::to_string(bank));
  }
  double y = kTop;
  for (size_t pass = 0; pass < banks.ways(); ++pass) {
    if (folded(pass, banks.ways())) {
      if (pass + 2 < banks.ways()) continue;
      svg.text("middle note", kLanesLeft + 16 * kCell, y + kBox / 2,
               warplab::format("⋮  {} more wavefronts", banks.ways() - kLongestRun - 1));
      y += kRow;
      continue;
    }
    svg.text("end", kLanesLeft - 10, y + kBox / 2, warplab::format("wavefront {}", pass + 1));
    for (int bank = 0; bank < device::kBanks; ++bank) {
      const double x = kLanesLeft + bank * kCell;
      if (pass >= banks.words[bank].size()) {
        svg.rect("empty", x + 1, y, kCell - 2, kBox);
        continue;
      }
      const uint32_t lanes = banks.words[bank][pass];
      svg.rect(pass == 0 ? "used" : "wrong", x + 1, y, kCell - 2, kBox,
               warplab::format("Lane {}: bank {}", lane_list(lanes, 100), bank));
      svg.text("middle inside", x + kCell / 2, y + kBox / 2, lane_list(lanes, 3));
    }
    y += kRow;
  }
  const std::string group =
      banks.lanes == site.worst.active
          ? ""
          : warplab::format(" At {} bytes a lane the warp is served in groups; this is the worst, lanes {}.",
                            site.width, lane_list(banks.lanes, 100));
  return svg.figure("banks", y + 2,
                    warplab::format("{}.{} A bank serves one word in each wavefront, {}.", origin(site), group,
                                    banks.ways() > 1 ? warplab::format("so the {} words in bank {} take {}",
                                                                       banks.ways(), banks.fullest, banks.ways())
                                                     : "and here none is asked for more"));
}

}  // namespace

Html request_figure(const device::Site& site) {
  if (site.worst.active == 0 || site.width == 0) return {};
  return site.space == device::Space::shared ? banks_figure(site) : sectors_figure(site);
}

}  // namespace warplab::report
