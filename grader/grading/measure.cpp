#include "grader/grading/measure.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/decimal.hpp"
#include "common/error.hpp"
#include "common/format.hpp"

namespace warplab::grading {
namespace {

using Source = course::Quantity::Source;

/// A count exactly at its limit passes, whichever way the product of two decimal fractions rounds.
constexpr double kRounding = 1e-12;

double room(double ratio, const course::Limit& limit) {
  double margin = std::numeric_limits<double>::max();
  if (limit.max) margin = *limit.max > 0 ? 1 - ratio / *limit.max : -ratio;
  if (limit.min) margin = std::min(margin, *limit.min > 0 ? ratio / *limit.min - 1 : 1);
  return std::fabs(margin) < kRounding ? 0 : margin;
}

std::string amount(double value) {
  return value == std::floor(value) && value >= 0 && value < 1e18 ? grouped(static_cast<uint64_t>(value))
                                                                  : warplab::format("{:.3g}", value);
}

/// With as many decimals as it takes for a miss not to look like the limit itself.
std::string ratio_text(const Measure& measure) {
  int decimals = measure.limit.on_speed() ? 3 : 2;
  const auto shown = [&] { return std::stod(warplab::format("{:.{}f}", measure.ratio, decimals)); };
  while (decimals < 9 && (room(shown(), measure.limit) >= 0) != measure.met) ++decimals;
  return decimal(measure.ratio, decimals);
}

std::string bound_text(const course::Limit& limit) {
  return !limit.min   ? warplab::format("the limit is {}", *limit.max)
         : !limit.max ? warplab::format("the least allowed is {}", *limit.min)
                      : warplab::format("the allowed range is {} to {}", *limit.min, *limit.max);
}

std::string describe(const Measure& measure, const CountedCase& call) {
  const course::Limit& limit = measure.limit;
  const course::Quantity& counter = *course::find_quantity(limit.counter);
  const std::string bound = bound_text(limit);
  if (counter.source == Source::fill && limit.per.empty()) {
    return warplab::format("fill {} on {} (a model); 1 is ideal, and {}", ratio_text(measure), call.card.id, bound);
  }
  if (counter.source == Source::occupancy && limit.per.empty()) {
    return warplab::format("theoretical occupancy {} on {}; {}", ratio_text(measure), call.card.id, bound);
  }
  const std::string count = amount(measure.value) + " " + counter.noun;
  if (limit.per.empty()) return count + "; " + bound;

  const course::Quantity* per = course::find_quantity(limit.per);
  const bool of_card = per != nullptr && (per->source == Source::warp_slots || per->source == Source::multiprocessors);
  const std::string base = per == nullptr ? limit.per
                                          : warplab::format("the {} {}{}", amount(measure.base), per->noun,
                                                            of_card ? " of " + call.card.id : "");
  const std::string as_count =
      limit.min ? "" : ", or " + amount(std::floor(*limit.max * measure.base * (1 + kRounding)));
  return warplab::format("{}, {} times {}; {} times{}", count, ratio_text(measure), base, bound, as_count);
}

double base_of(const CountedCase& call, const std::string& per) {
  for (const course::Parameter& parameter : call.parameters) {
    if (parameter.name == per) return static_cast<double>(parameter.value);
  }
  return per.empty() ? 1 : value_of(call, per);
}

}  // namespace

const record::LaunchRecord& most_registers(const CountedCase& call) {
  return **std::max_element(call.launches.begin(), call.launches.end(), [](const auto& a, const auto& b) {
    return a->kernel.resources.registers < b->kernel.resources.registers;
  });
}

const record::LaunchRecord& least_occupancy(const CountedCase& call) {
  return **std::min_element(call.launches.begin(), call.launches.end(),
                            [](const auto& a, const auto& b) { return a->occupancy.fraction < b->occupancy.fraction; });
}

void add_up(CountedCase& call, const std::vector<std::string>& inputs) {
  call.totals = record::totals_of(record::fold(call.launches));
  if (call.totals.counted != call.totals.launches) {
    throw Error("A launch was not counted. This is a fault in warplab, not in your code.");
  }
  for (const device::Counter counter : device::kCounters) {
    if (device::info(counter).emulator_decides) call.totals.counters[counter] = call.totals.emulated[counter];
  }
  uint64_t asked_bytes = 0;
  for (const auto& launch : call.launches) {
    for (const device::Site& site : launch->report.sites) {
      if (site.space == device::Space::global && site.kind == device::AccessKind::load &&
          std::find(inputs.begin(), inputs.end(), site.worst.buffer) != inputs.end()) {
        asked_bytes += site.active_lanes * site.width;
      }
    }
  }
  call.fill = call.totals.fill(call.card);
  // Loads beyond what the job needs do not fill the card, or idle blocks could be made to look busy with dummy ones.
  if (asked_bytes > call.job_load_bytes) call.fill *= static_cast<double>(call.job_load_bytes) / asked_bytes;
}

double value_of(const CountedCase& call, const std::string& name) {
  const course::Quantity& quantity = *course::find_quantity(name);
  switch (quantity.source) {
    case Source::job_loads: return static_cast<double>(call.job_load_bytes) / quantity.unit_bytes;
    case Source::job_writes: return static_cast<double>(call.job_write_bytes) / quantity.unit_bytes;
    case Source::launches: return static_cast<double>(call.launches.size());
    case Source::warp_slots: return call.card.warp_slots();
    case Source::multiprocessors: return call.card.multiprocessors;
    case Source::fill: return call.fill;
    case Source::registers: return call.launches.empty() ? 0 : most_registers(call).kernel.resources.registers;
    case Source::occupancy: return call.launches.empty() ? 0 : least_occupancy(call).occupancy.fraction;
    case Source::speed: throw Error("A fault in warplab: it asked a counted case for its speed.");
    case Source::counter: break;
  }
  return static_cast<double>(quantity.counter->of(call.totals.counters));
}

Measure measure(const course::Limit& limit, const std::vector<CountedCase>& calls) {
  Measure worst;
  for (size_t i = 0; i < calls.size(); ++i) {
    Measure here{limit, i, value_of(calls[i], limit.counter), base_of(calls[i], limit.per)};
    // Something per nothing is beyond any maximum, but JSON has no infinity.
    here.ratio = here.base != 0 ? here.value / here.base : here.value * 1e9;
    here.margin = room(here.ratio, limit);
    here.met = here.margin >= 0;
    if (i == 0 || here.margin < worst.margin) worst = here;
  }
  worst.text = describe(worst, calls.at(worst.counted_case));
  return worst;
}

Measure measure(const course::Limit& limit, const BenchCase& call) {
  Measure speed{.limit = limit, .value = call.share_of_copy, .ratio = call.share_of_copy};
  speed.margin = room(speed.ratio, limit);
  speed.met = speed.margin >= 0;
  speed.text = warplab::format("{} of a copy's speed (an estimate), bound by {}; {}", ratio_text(speed),
                               device::name_of(call.totals.estimate.value_or(device::Estimate{}).bound).words,
                               bound_text(limit));
  return speed;
}

std::optional<std::string> shortfall(const CountedCase& call) {
  for (const std::string side : {"load", "write"}) {
    const double sectors = value_of(call, "global_" + side + "_sectors");
    const double needed = std::ceil(value_of(call, "ideal_" + side + "_sectors"));
    if (sectors < needed) {
      return warplab::format("the kernels {} {} of the {} that the job needs", side == "load" ? "loaded" : "wrote",
                             amount(sectors), counted(static_cast<uint64_t>(needed), "sector"));
    }
  }
  return std::nullopt;
}

}  // namespace warplab::grading
