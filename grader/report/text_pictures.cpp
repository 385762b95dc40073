#include "grader/report/text_pictures.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "common/format.hpp"
#include "grader/diagnosis/request.hpp"
#include "grader/diagnosis/waves.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

using diagnosis::ratio;

constexpr size_t kIndent = 4, kLabel = 8;

std::string row(const Terminal& terminal, std::string_view label, std::string cells, size_t label_width = kLabel) {
  cells.erase(cells.find_last_not_of(' ') + 1);
  return std::string(kIndent, ' ') + terminal.paint(Tone::faint, padded_right(label, label_width)) + cells + '\n';
}

std::string legend(const Terminal& terminal, std::string_view text) {
  return terminal.wrap(terminal.paint(Tone::faint, text), kIndent + kLabel);
}

std::string_view level(double share) {
  constexpr std::string_view kLevels[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  return kLevels[std::clamp<long>(std::lround(share * 7), 0, 7)];
}

/// Anything at all gets a cell, and only the whole fills them all.
size_t cells_for(double share, size_t width) {
  return share <= 0 ? 0 : share >= 1 ? width : std::clamp<size_t>(std::lround(share * width), 1, width - 1);
}

std::string sectors_picture(const device::Site& site, const Terminal& terminal) {
  const std::vector<diagnosis::SectorUse> sectors = diagnosis::sectors_of(site);
  const size_t room = std::max<size_t>(2, (terminal.width - kIndent - kLabel - 2) / 9);
  std::string lanes, cells, offsets;
  bool gapped = false;
  for (size_t i = 0; i < sectors.size(); ++i) {
    // The last sector is always drawn: that is where a misaligned request spills over.
    if (sectors.size() > room && i == room - 1) {
      i = sectors.size() - 1;
      lanes += "  ", cells += "… ", offsets += "  ";
    }
    const diagnosis::SectorUse& sector = sectors[i];
    for (int word = 0; word < 8; ++word) {
      const int used = std::popcount(sector.bytes >> 4 * word & 0xfU);
      cells += used == 4 ? "█" : used > 0 ? "▒" : "░";
    }
    gapped = gapped || sector.bytes != UINT32_MAX;
    cells += ' ';
    lanes += padded_right(lane_list(sector.lanes, 8), 9);
    const std::string offset = signed_grouped(sector.offset);
    offsets += padded_right(offset.size() <= 8 ? offset : std::to_string(sector.offset), 9);
  }
  // Far into a buffer the offsets outgrow their columns, and only the distances matter.
  if (columns(offsets) > columns(cells) || sectors.back().offset > 99'999'999) offsets.clear();
  return row(terminal, "lane", lanes) + row(terminal, "", cells) +
         (offsets.empty() ? "" : row(terminal, "byte", offsets)) +
         legend(terminal, warplab::format("One request: {}{}", counted(sectors.size(), "sector"),
                                          gapped ? "; █ used, ░ moved for nothing" : ", every byte used"));
}

std::string banks_picture(const device::Site& site, const Terminal& terminal) {
  const diagnosis::BankUse banks = diagnosis::banks_of(site);
  const size_t cell = terminal.width >= kIndent + kLabel + 2 * device::kBanks ? 2 : 1;
  std::string numbers, heights;
  for (int bank = 0; bank < device::kBanks; ++bank) {
    if (bank % 4 == 0) numbers += padded_right(std::to_string(bank), 4 * cell);
    const size_t words = banks.words[bank].size();
    heights += padded_right(words == 0 ? "·" : words < 10 ? std::to_string(words) : "█", cell);
  }
  uint32_t lanes = 0;
  for (const uint32_t word : banks.words[banks.fullest]) lanes |= word;
  return row(terminal, "bank", numbers) + row(terminal, "words", heights) +
         legend(terminal,
                warplab::format("One request: {} in bank {}, for {} {}", counted(banks.ways(), "word"), banks.fullest,
                                std::has_single_bit(lanes) ? "lane" : "lanes", lane_list(lanes, 48)));
}

}  // namespace

std::string request_picture(const device::Site& site, const Terminal& terminal) {
  if (site.worst.active == 0 || site.width == 0) return "";
  std::string out;
  if (site.worst.active != UINT32_MAX) {
    for (int lane = 0; lane < device::kWarpSize; ++lane) out += site.worst.active >> lane & 1 ? "█" : "·";
    out = row(terminal, "warp", out + warplab::format(" {} active", std::popcount(site.worst.active)));
  }
  return out + (site.space == device::Space::shared ? banks_picture(site, terminal) : sectors_picture(site, terminal));
}

std::string waves_picture(const record::LaunchRecord& launch, const cards::Card& card, const Terminal& terminal) {
  const diagnosis::Waves waves = diagnosis::busy_waves_of(launch, card);
  const size_t width = std::min<size_t>(32, terminal.width - 30);
  const std::string last = "wave " + grouped(waves.count);
  const std::string full = waves.count > 2 ? "waves 1-" + grouped(waves.count - 1) : "wave 1";
  const size_t label = std::max(kLabel, full.size() + 2);
  const auto wave = [&](const std::string& name, uint64_t blocks) {
    const double share = launch.occupancy.fraction * ratio(blocks, waves.capacity);
    const size_t filled = cells_for(share, width);
    return row(terminal, name,
               repeated("█", filled) + repeated("░", width - filled) +
                   warplab::format(" {}, {} of the slots", counted(blocks, "block"), percent(share)),
               label);
  };
  std::string out = (waves.count > 1 ? wave(full, waves.capacity) : "") + wave(last, waves.last);
  const std::vector<float>& timeline = launch.report.fill.timeline;
  if (launch.report.fill.duration > 0 && !launch.sampled && !timeline.empty()) {
    std::string heights;
    for (const double blocks : Series{"", {timeline.begin(), timeline.end()}}.thinned(width)) {
      heights += level(launch.occupancy.fraction * ratio(blocks, waves.capacity));
    }
    out += row(terminal, "time →", heights + " slots in use (a model)", label);
  }
  if (const auto achieved = diagnosis::reading(launch, "achieved_occupancy")) {
    out += legend(terminal, warplab::format("Achieved occupancy on the GPU: {}", percent(*achieved)));
  }
  return out;
}

std::string l2_amount(const diagnosis::Flow& flow) {
  if (flow.measured) return byte_size(flow.l2_most) + ", measured";
  const std::string least = byte_size(flow.l2_least), most = byte_size(flow.l2_most);
  return least == most ? most : least + " to " + most;
}

std::string share_picture(std::string_view unit, double share, const Terminal& terminal) {
  const size_t width = terminal.width < 64 ? 8 : 20, filled = cells_for(share, width);
  return padded_right(unit, 21) + repeated("█", filled) + repeated("░", width - filled) +
         padded_left(percent(share), 5) + (terminal.width < 50 ? "" : " of its peak");
}

std::string traffic_picture(const diagnosis::Flows& flows, const Terminal& terminal) {
  const size_t width = std::min<size_t>(32, terminal.width - 38);
  double most = 1;
  for (const auto& flow : {flows.reads, flows.writes}) most = std::max({most, flow.needed, flow.at_l1, flow.l2_most});
  const auto bar = [&](std::string_view name, double least, double greatest, const std::string& amount) {
    const size_t sure = cells_for(least / most, width), all = cells_for(greatest / most, width);
    return padded_right(name, 13) + padded_right(repeated("█", sure) + repeated("▒", all - sure), width + 1) + amount;
  };
  const auto direction = [&](std::string_view name, const diagnosis::Flow& flow, std::string_view near,
                             std::string_view far) {
    if (flow.at_l1 == 0) return std::string();
    return row(terminal, name,
               bar(flows.of_job ? "the job" : "distinct", flow.needed, flow.needed, byte_size(flow.needed))) +
           row(terminal, "", bar(near, flow.at_l1, flow.at_l1, byte_size(flow.at_l1))) +
           row(terminal, "", bar(far, flow.l2_least, flow.l2_most, l2_amount(flow)));
  };
  return direction("reads", flows.reads, "kernel ← L1", "L1 ← L2") +
         direction("writes", flows.writes, "kernel → L1", "L1 → L2") +
         (flows.reads.l2_least == flows.reads.l2_most
              ? ""
              : legend(terminal, "Counts only bound L2 traffic: ▒ may or may not move"));
}

std::string cell_meaning(const grading::WrongMap& map) {
  if (map.cell_rows * map.cell_cols == 1)
    return map.wrapped && map.rows > 1 ? warplab::format("A cell is an element, {} to a row.", map.cols)
                                       : "A cell is an element.";
  if (map.wrapped && map.rows == 1) return warplab::format("A cell is {}.", counted(map.cell_cols, "element"));
  if (map.wrapped)
    return warplab::format("A cell is {}, and each row goes on from the last.", counted(map.cell_cols, "element"));
  return warplab::format("A cell is {} by {}.", counted(map.cell_rows, "row"), counted(map.cell_cols, "column"));
}

std::string wrong_picture(const grading::WrongMap& map, const Terminal& terminal) {
  using Cell = grading::WrongMap::Cell;
  if (map.cells.size() < kFewestCells) return "";
  if (map.cols == 1) return wrong_picture({1, map.rows, 1, map.cell_rows * map.cell_cols, true, map.cells}, terminal);
  const auto line = [&](size_t number) {
    constexpr std::string_view kCells[] = {"·", "█", "░", " "};
    std::string cells;
    for (size_t col = 0; col < map.cols; ++col)
      cells += kCells[static_cast<size_t>(map.cells[number * map.cols + col])];
    return cells;
  };
  std::string out;
  for (size_t first = 0, end = 0; first < map.rows; first = end) {
    while (end < map.rows && line(end) == line(first)) ++end;
    const auto label = [&](size_t number) {
      return grouped(number * (map.wrapped ? map.cols * map.cell_cols : map.cell_rows));
    };
    out += row(terminal, label(first), line(first), 11);
    if (end - first > 3)
      out += row(terminal, "", terminal.paint(Tone::faint, warplab::format("… {} more alike", end - first - 2)), 11);
    for (size_t next = end - first > 3 ? end - 1 : first + 1; next < end; ++next)
      out += row(terminal, label(next), line(next), 11);
  }
  const auto has = [&map](Cell cell) { return std::find(map.cells.begin(), map.cells.end(), cell) != map.cells.end(); };
  const std::string key =
      warplab::format("{}{}{}{}", has(Cell::right) ? "· right  " : "", has(Cell::wrong) ? "█ wrong  " : "",
                      has(Cell::unwritten) ? "░ never written  " : "", cell_meaning(map));
  return out + terminal.wrap(terminal.paint(Tone::faint, key), kIndent + 11);
}

std::string series_picture(const Series& series, const Terminal& terminal) {
  const double least = series.least(), most = series.most();
  std::string heights;
  for (const double value : series.thinned(terminal.width - 2 * kIndent))
    heights += level(ratio(value - least, most - least));
  return terminal.wrap(terminal.paint(Tone::faint, warplab::format("{}, launch by launch, from ▁ {} to █ {}",
                                                                   series.name, figure(least), figure(most))),
                       kIndent) +
         std::string(kIndent, ' ') + heights + '\n';
}

}  // namespace warplab::report
