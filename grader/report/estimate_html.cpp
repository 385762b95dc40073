#include "grader/report/estimate_html.hpp"

#include <algorithm>
#include <cmath>

#include "common/decimal.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/report/estimate_facts.hpp"
#include "grader/report/page.hpp"
#include "grader/report/svg.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

struct RooflineDot {
  std::string name;
  double intensity = 0, flops = 0;  ///< For each byte, and each second.
};

/// Whole powers of ten along one side of the plot.
struct LogAxis {
  int low = 0, high = 1;
  double from = 0, to = 0;

  void take_in(double value) {
    low = std::min(low, static_cast<int>(std::floor(std::log10(value))));
    high = std::max(high, static_cast<int>(std::ceil(std::log10(value))));
  }
  double place(double value) const { return from + (to - from) * (std::log10(value) - low) / (high - low); }
};

std::string flops_text(double a_second) {
  const double giga = a_second / 1e9;
  if (giga >= 1000) return warplab::format("{:.3g} TFLOP/s", giga / 1000);
  return warplab::format("{:.3g} GFLOP/s", giga);
}

void draw_roofs(Svg& svg, const device::Estimate& card, const LogAxis& x, const LogAxis& y) {
  const auto roof = [&](std::string_view style, const char* name, double peak) {
    const double ridge = peak / card.peak_dram_bytes,
                 start = std::max(std::pow(10, x.low), std::pow(10, y.low) / card.peak_dram_bytes);
    svg.line(style, x.place(start), y.place(start * card.peak_dram_bytes), x.place(ridge), y.place(peak));
    svg.line(style, x.place(ridge), y.place(peak), x.to, y.place(peak));
    svg.text("end note", x.to - 4, y.place(peak) + (style == "roof" ? -10 : 10),
             warplab::format("{}: {}", name, flops_text(peak)));
  };
  roof("roof", "floats", card.peak_fp32_flops);
  roof("mark", "doubles", card.peak_fp64_flops);
  const double along = card.peak_fp32_flops / card.peak_dram_bytes / 8;
  svg.text("end note", x.place(along) - 10, y.place(along * card.peak_dram_bytes) - 8,
           "DRAM: " + bandwidth(card.peak_dram_bytes));
}

}  // namespace

Html estimate_html(const device::Estimate& estimate) {
  List units;
  for (const UnitShare& unit : unit_shares(estimate)) {
    units.emplace_back(
        Fields{{"name", unit.name}, {"bounds", unit.bounds}, {"share", percent(unit.share)}, {"bar", bar(unit.share)}});
  }
  return render("estimate",
                {{"meaning", bound_meaning(estimate)}, {"units", units}, {"caches", caches_sentence(estimate)}});
}

Html roofline_figure(const std::vector<RooflinePoint>& points) {
  constexpr size_t kMostDots = 12;
  std::optional<device::Estimate> card;
  std::vector<RooflineDot> dots;
  bool uses_tensor_cores = false;
  for (const auto& [name, totals] : points) {
    if (!totals.estimate || totals.estimate->peak_dram_bytes <= 0) continue;
    if (!card) card = totals.estimate;
    uses_tensor_cores |= totals.scaled[device::Counter::tensor_instructions] > 0;
    const double flops = totals.scaled[device::Counter::fp32_flops] + totals.scaled[device::Counter::fp64_flops];
    const double bytes =
        std::max<double>(totals.estimate->dram_read_bytes + totals.estimate->dram_write_bytes, device::kSectorBytes);
    if (flops > 0 && dots.size() < kMostDots)
      dots.push_back({shortened(name, 60), flops / bytes, 1e6 * flops / totals.estimate->time_us});
  }
  if (!card) return {};

  constexpr double kTop = 16, kBottom = 336;
  LogAxis x{-1, 3, 116, 884}, y{11, 13, kBottom, kTop};
  y.take_in(1.3 * card->peak_fp32_flops);
  y.take_in(card->peak_fp64_flops);
  x.take_in(card->peak_fp64_flops / card->peak_dram_bytes);
  for (const RooflineDot& dot : dots) {
    x.take_in(dot.intensity);
    y.take_in(dot.flops);
  }
  Svg svg;
  for (int power = x.low; power <= x.high; ++power) {
    const double value = std::pow(10, power);
    svg.line("rule", x.place(value), kTop, x.place(value), kBottom);
    svg.text("middle note", x.place(value), kBottom + 12, warplab::format("{:g}", value));
  }
  for (int power = y.low; power <= y.high; ++power) {
    const double value = std::pow(10, power);
    svg.line("rule", x.from, y.place(value), x.to, y.place(value));
    svg.text("end note", x.from - 8, y.place(value), flops_text(value));
  }
  svg.text("middle", (x.from + x.to) / 2, kBottom + 30, "flops for each byte to or from DRAM");
  draw_roofs(svg, *card, x, y);

  std::string caption = warplab::format(
      "The roofline, by estimate. Left of {:.3g} flops a byte, DRAM limits a kernel in floats; right of that, "
      "arithmetic does.",
      card->peak_fp32_flops / card->peak_dram_bytes);
  for (size_t i = 0; i < dots.size(); ++i) {
    const RooflineDot& dot = dots[i];
    svg.rect("used", x.place(dot.intensity) - 8, y.place(dot.flops) - 8, 16, 16, dot.name);
    svg.text("middle inside", x.place(dot.intensity), y.place(dot.flops), std::to_string(i + 1));
    caption += warplab::format(" {}: {} does {} flops a byte, at {}.", i + 1, dot.name, decimal(dot.intensity, 2),
                               flops_text(dot.flops));
  }
  if (dots.empty()) caption += " Nothing here does arithmetic in floats or doubles, so nothing is plotted.";
  if (uses_tensor_cores) caption += " What the tensor cores do is left out.";
  return svg.figure("roofline", kBottom + 42, caption);
}

}  // namespace warplab::report
