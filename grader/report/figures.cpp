#include "grader/report/figures.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "grader/cards/label.hpp"
#include "grader/diagnosis/waves.hpp"
#include "grader/report/svg.hpp"
#include "grader/report/text_pictures.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

using diagnosis::ratio;

constexpr double kLeft = 116, kPlot = 768;

/// A column for each SM, as tall as its warp slots, with the wave's blocks dealt out in turn.
void draw_wave(Svg& svg, double top, double height, uint64_t blocks, const record::LaunchRecord& launch,
               const cards::Card& card) {
  const double column = kPlot / card.multiprocessors;
  const double block = height * ratio(launch.occupancy.fraction, launch.occupancy.blocks);
  std::string slots, running;
  for (uint64_t sm = 0; sm < card.multiprocessors; ++sm) {
    const uint64_t held = blocks / card.multiprocessors + (sm < blocks % card.multiprocessors);
    const double x = kLeft + sm * column;
    Svg::add_rect(slots, x, top, column - 1, height);
    // Blocks too thin to tell apart are drawn as one.
    const uint64_t together = block < 4 ? held : 1;
    for (uint64_t i = together; held > 0 && i <= held; i += together) {
      Svg::add_rect(running, x, top + height - i * block + 0.8, column - 1, together * block - 0.8);
    }
  }
  svg.path("right", slots);
  svg.path("used", running);
}

void draw_bars(Svg& svg, const std::vector<double>& values, double most, double top, double height) {
  const double step = kPlot / values.size(), width = std::min(48.0, step - (step > 4 ? 1.5 : 0));
  for (size_t i = 0; i < values.size(); ++i) {
    const double tall = height * std::min(1.0, ratio(values[i], most));
    svg.rect("used", kLeft + (i + 0.5) * step - width / 2, top + height - tall, width, tall, figure(values[i]));
  }
  svg.line("rule", kLeft, top, kLeft + kPlot, top);
  svg.line("rule", kLeft, top + height, kLeft + kPlot, top + height);
}

}  // namespace

Html waves_figure(const record::LaunchRecord& launch, const cards::Card& card) {
  constexpr double kHeight = 64, kStep = 76;
  const diagnosis::Waves waves = diagnosis::busy_waves_of(launch, card);
  Svg svg;
  svg.text("note", kLeft, 8, "SM 0");
  svg.text("end note", kLeft + kPlot, 8, warplab::format("SM {}", card.multiprocessors - 1));
  double y = 20;
  const auto wave = [&](const std::string& name, uint64_t blocks) {
    svg.text("end", kLeft - 10, y + kHeight / 2 - 8, name);
    svg.text("end note", kLeft - 10, y + kHeight / 2 + 8, counted(blocks, "block"));
    draw_wave(svg, y, kHeight, blocks, launch, card);
    y += kStep;
  };
  if (waves.count > 1) wave(waves.count > 2 ? "waves 1 to " + grouped(waves.count - 1) : "wave 1", waves.capacity);
  wave("wave " + grouped(waves.count), waves.last);
  std::string caption = warplab::format(
      "A model of {} of {} on the {}. Each column is an SM's {} warp slots, and holds {} at a time; grey slots are "
      "empty.",
      counted(waves.blocks, "block"), counted(launch.block.volume(), "thread"), cards::label(card),
      card.warps_per_multiprocessor, counted(launch.occupancy.blocks, "block"));

  if (waves.blocks < launch.grid.volume()) {
    caption += warplab::format(" It leaves out {} that load nothing.", grouped(launch.grid.volume() - waves.blocks));
  }
  const device::Fill& fill = launch.report.fill;
  if (fill.duration > 0 && !launch.sampled && !fill.timeline.empty()) {
    std::vector<double> warps;
    for (const float blocks : fill.timeline)
      warps.push_back(100 * launch.occupancy.fraction * ratio(blocks, waves.capacity));
    y += 8;
    svg.text("end", kLeft - 10, y + kHeight / 2, "slots in use");
    svg.text("end note", kLeft - 10, y, "100%");
    svg.text("end note", kLeft + kPlot, y + kHeight + 10, "time →");
    draw_bars(svg, warps, 100, y, kHeight);
    y += kStep + 8;
    caption +=
        warplab::format(" Below, the same over time. The launch's fill is {:.2f}.", diagnosis::fill_of(launch, card));
  }
  if (const auto achieved = diagnosis::reading(launch, "achieved_occupancy")) {
    caption += warplab::format(" Achieved occupancy on the GPU: {}.", percent(*achieved));
  }
  return svg.figure("waves", y, caption);
}

Html traffic_figure(const diagnosis::Flows& flows) {
  constexpr double kBarsAt = 170, kLongest = 560, kBar = 18, kStep = 24;
  double most = 0;
  for (const auto& flow : {flows.reads, flows.writes}) most = std::max({most, flow.needed, flow.at_l1, flow.l2_most});
  if (flows.reads.at_l1 + flows.writes.at_l1 == 0) return {};
  const double scale = kLongest / most;
  const std::string_view needed = flows.of_job ? "the job needs" : "distinct sectors";

  Svg svg;
  std::string caption;
  double y = 4;
  const auto direction = [&](std::string_view name, const diagnosis::Flow& flow, std::string_view near,
                             std::string_view far) {
    if (flow.at_l1 == 0) return;
    const double top = y;
    const auto bar = [&](std::string_view style, std::string_view label, double least, double greatest,
                         const std::string& amount) {
      svg.text("end", kBarsAt - 10, y + kBar / 2, label);
      const double useful = std::min(least, flow.needed);
      svg.rect(style, kBarsAt, y, std::max(1.0, useful * scale), kBar);
      if (least > useful) svg.rect("waste", kBarsAt + useful * scale, y, (least - useful) * scale, kBar);
      if (greatest > least) svg.rect("maybe", kBarsAt + least * scale, y, (greatest - least) * scale, kBar);
      svg.text("", kBarsAt + greatest * scale + 8, y + kBar / 2, amount);
      y += kStep;
    };
    svg.text("bold", 0, y + kBar / 2, name);
    bar("need", needed, flow.needed, flow.needed, byte_size(flow.needed));
    bar("used", near, flow.at_l1, flow.at_l1, byte_size(flow.at_l1));
    bar("used", far, flow.l2_least, flow.l2_most, l2_amount(flow));
    svg.line("mark", kBarsAt + flow.needed * scale, top - 3, kBarsAt + flow.needed * scale, y - 3);
    caption += flow.at_l1 < 1.02 * flow.needed
                   ? warplab::format("{} move no more than they must. ", name)
                   : warplab::format("{} move {} where {} would do; the excess is hatched. ", name,
                                     byte_size(flow.at_l1), byte_size(flow.needed));
    y += 14;
  };
  direction("Reads", flows.reads, "kernel ← L1", "L1 ← L2");
  direction("Writes", flows.writes, "kernel → L1", "L1 → L2");
  caption += "L1 can serve a repeated read, but passes writes on to L2.";
  if (!flows.reads.measured) caption += " The L2 figures are the bounds that the counts give.";
  return svg.figure("traffic", y - 12, caption);
}

Html wrong_figure(const grading::Mismatch& mismatch) {
  using Cell = grading::WrongMap::Cell;
  const grading::WrongMap& map = mismatch.map;
  if (map.cells.size() < kFewestCells) return {};
  const double cell = std::min({24.0, kPlot / map.cols, 400.0 / map.rows}), top = 20;
  Svg svg;
  std::string paths[4];
  for (size_t row = 0; row < map.rows; ++row) {
    if (row % 4 == 0) {
      svg.text("end note", kLeft - 10, top + (row + 0.5) * cell,
               map.wrapped ? grouped(row * map.cols * map.cell_cols) : "row " + grouped(row * map.cell_rows));
    }
    for (size_t col = 0; col < map.cols; ++col) {
      if (row == 0 && col % 8 == 0)
        svg.text("note", kLeft + col * cell, 8, (map.wrapped ? "+" : "") + grouped(col * map.cell_cols));
      Svg::add_rect(paths[static_cast<size_t>(map.cells[row * map.cols + col])], kLeft + col * cell, top + row * cell,
                    cell - 1.5, cell - 1.5);
    }
  }
  svg.path("right", paths[static_cast<size_t>(Cell::right)]);
  svg.path("wrong", paths[static_cast<size_t>(Cell::wrong)]);
  svg.path("waste", paths[static_cast<size_t>(Cell::unwritten)]);
  return svg.figure("wrong-map", top + map.rows * cell + 2,
                    warplab::format("{} of the {} of {}: solid where a value is wrong, hatched where none was written, "
                                    "grey where it is right. {}",
                                    grouped(mismatch.wrong), counted(mismatch.elements, "element"), mismatch.buffer,
                                    cell_meaning(map)));
}

Html series_figure(const Series& series) {
  constexpr double kTop = 28, kHeight = 100;
  constexpr size_t kMostBars = 192;
  const std::vector<double> values = series.thinned(kMostBars);
  Svg svg;
  svg.text("bold", kLeft, 8, series.name);
  svg.text("end note", kLeft - 10, kTop, figure(series.most()));
  svg.text("end note", kLeft - 10, kTop + kHeight, "0");
  draw_bars(svg, values, series.most(), kTop, kHeight);
  const double low = kTop + kHeight * (1 - ratio(series.least(), series.most()));
  if (low > kTop + 12 && low < kTop + kHeight - 12) svg.text("end note", kLeft - 10, low, figure(series.least()));
  svg.line("mark", kLeft, low, kLeft + kPlot, low);
  for (size_t i = 0; i < values.size(); i += (values.size() + 23) / 24) {
    svg.text("middle note", kLeft + (i + 0.5) * kPlot / values.size(), kTop + kHeight + 12,
             grouped(i * series.values.size() / values.size() + 1));
  }
  return svg.figure(
      "series", kTop + kHeight + 22,
      warplab::format("Across the kernel's {} launches, in order, {} ranges from {} (dashed) to {}.{}",
                      grouped(series.values.size()), series.name, figure(series.least()), figure(series.most()),
                      values.size() < series.values.size() ? " Each bar is the mean of several." : ""));
}

}  // namespace warplab::report
