#include "grader/grading/measure.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/decimal.hpp"
#include "common/error.hpp"
#include "common/format.hpp"
#include "grader/cards/label.hpp"
#include "grader/course/expression.hpp"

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
  const bool shown_whole = (value == std::floor(value) || value >= 100) && value >= 0 && value < 1e18;
  return shown_whole ? grouped(static_cast<uint64_t>(std::llround(value))) : warplab::format("{:.3g}", value);
}

/// With as many decimals as it takes for a miss not to look like the limit itself.
std::string ratio_text(const Measure& measure) {
  int decimals = measure.limit.on_speed() ? 3 : measure.limit.unit.empty() || measure.ratio < 100 ? 2 : 0;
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
    return warplab::format("fill {} on {} (a model); 1 is ideal, and {}", ratio_text(measure), cards::label(call.card),
                           bound);
  }
  if (counter.source == Source::occupancy && limit.per.empty()) {
    return warplab::format("theoretical occupancy {} on {}; {}", ratio_text(measure), cards::label(call.card), bound);
  }
  if (!limit.unit.empty() && measure.base == 0) {
    if (limit.per.find("shared_") != std::string::npos) return "no shared memory used";
    return warplab::format("no limit to the {}, as `{}` is 0; {}", limit.unit, limit.per, bound);
  }
  if (!limit.unit.empty()) return warplab::format("{} {}; {}", ratio_text(measure), limit.unit, bound);
  const std::string count = amount(measure.value) + " " + counter.noun;
  if (limit.per.empty()) return count + "; " + bound;

  const course::Quantity* per = course::find_quantity(limit.per);
  const bool plain = course::names_in(limit.per) == std::vector{limit.per};
  const std::string expression =
      plain ? limit.per : warplab::format("`{}`, which is {}", limit.per, amount(measure.base));
  const bool of_card = per != nullptr && (per->source == Source::warp_slots || per->source == Source::multiprocessors);
  const std::string base = per == nullptr ? expression
                                          : warplab::format("the {} {}{}", amount(measure.base), per->noun,
                                                            of_card ? " of " + cards::label(call.card) : "");
  const std::string as_count = limit.min ? "" : ", or " + grouped(most_allowed(measure));
  return warplab::format("{}, {} times {}; {} times{}", count, ratio_text(measure), base, bound, as_count);
}

void settle_ratio(Measure& measure) {
  const course::Limit& limit = measure.limit;
  measure.margin = room(measure.ratio, limit);
  measure.met = measure.margin >= 0;
  if (measure.met || !limit.zero_at) return;
  const double missed = limit.max && measure.ratio > *limit.max ? *limit.max : limit.min.value_or(0);
  const double credit = (measure.ratio - *limit.zero_at) / (missed - *limit.zero_at);
  // Above 1, it is the other bound of a range that was missed.
  measure.credit = credit > 0 && credit < 1 ? credit : 0;
}

/// What the lab adds for a student who misses the limit.
std::string authors_words(const Measure& measure) {
  if (measure.met) return "";
  const bool in_times = !measure.limit.per.empty() && measure.limit.unit.empty();
  std::string words;
  if (measure.limit.zero_at) {
    words = warplab::format(". A miss earns partial credit, which falls to 0 points at {}{}", *measure.limit.zero_at,
                            in_times ? " times" : "");
  }
  if (!measure.limit.message.empty()) words += ". " + measure.limit.message;
  if (words.ends_with('.')) words.pop_back();
  return words;
}

double named_value(const CountedCase& call, const std::string& name) {
  for (const course::Parameter& parameter : call.parameters) {
    if (parameter.name == name) return static_cast<double>(parameter.value);
  }
  return value_of(call, name);
}

}  // namespace

uint64_t most_allowed(const Measure& measure) {
  return static_cast<uint64_t>(std::min(1e18, measure.limit.max.value_or(0) * measure.base * (1 + kRounding)));
}

double base_of(const CountedCase& call, const std::string& per) {
  if (per.empty()) return 1;
  const double base =
      course::evaluate(per, [&](const std::string& name) { return named_value(call, name); }).value_or(0);
  return std::isfinite(base) && base > 0 ? base : 0;
}

const device::CounterInfo* traffic_in(const CountedCase& call, const std::string& per) {
  const device::CounterInfo* largest = nullptr;
  double least_without = base_of(call, per);
  for (const std::string& name : course::names_in(per)) {
    const device::CounterInfo* counter = device::find_counter(name);
    if (counter == nullptr || !counter->space || counter->space == device::Space::local) continue;
    const double without = course::evaluate(per, [&](const std::string& other) {
                             return other == name ? 0 : named_value(call, other);
                           }).value_or(0);
    if (without >= least_without) continue;
    least_without = without;
    largest = counter;
  }
  return largest;
}

CountedCase counted_case(const course::Case& task, const record::Run& call) {
  CountedCase made{call, task.spec.name(), task.spec.parameters, task.job_load_bytes, task.job_write_bytes};
  made.job_flops = task.spec.flops;
  return made;
}

std::vector<std::string> inputs_of(const course::Case& task) {
  std::vector<std::string> names;
  for (const course::Buffer& buffer : task.buffers) {
    if (buffer.is_input()) names.push_back(buffer.name);
  }
  return names;
}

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
    case Source::job_flops: return static_cast<double>(call.job_flops);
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
  Measure worst{.margin = std::numeric_limits<double>::infinity()};
  for (size_t i = 0; i < calls.size(); ++i) {
    if (!limit.applies_to(calls[i].parameters)) continue;
    Measure here{limit, i, value_of(calls[i], limit.counter), base_of(calls[i], limit.per)};
    // Something per nothing is beyond any maximum, but JSON has no infinity.
    here.ratio = here.base != 0 ? here.value / here.base : here.value * 1e9;
    settle_ratio(here);
    if (here.margin < worst.margin) worst = here;
  }
  worst.text = describe(worst, calls.at(worst.counted_case)) + authors_words(worst);
  return worst;
}

std::string speed_unit(const BenchCase& call, double largest) {
  if (call.job_flops == 0) return largest > 1 ? "times a copy's speed" : "of a copy's speed";
  return largest > 1 ? "times the most that the card can do without tensor cores"
                     : "of the card's peak rate for floats";
}

Measure measure(const course::Limit& limit, const BenchCase& call) {
  const device::Estimate estimate = call.totals.estimate.value_or(device::Estimate{});
  const double share = call.job_flops > 0 ? call.flops_a_second() / estimate.peak_fp32_flops : call.share_of_copy;
  Measure speed{.limit = limit, .value = share, .ratio = share};
  settle_ratio(speed);
  speed.text = warplab::format("{} {} (an estimate), bound by {}; {}", ratio_text(speed),
                               speed_unit(call, std::max(share, limit.min.value_or(0))),
                               device::name_of(estimate.bound).words, bound_text(limit)) +
               authors_words(speed);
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
