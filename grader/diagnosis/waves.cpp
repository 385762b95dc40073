#include "grader/diagnosis/waves.hpp"

#include <algorithm>
#include <cmath>

#include "common/format.hpp"
#include "grader/cards/label.hpp"
#include "grader/cards/speeds.hpp"
#include "grader/diagnosis/time_cost.hpp"
#include "grader/diagnosis/traffic.hpp"

namespace warplab::diagnosis {
namespace {

/// Each cause with the share of the warp slots that it alone would leave empty, the largest first.
std::vector<Diagnosis> causes(const record::LaunchRecord& launch, const cards::Card& card, uint64_t launches) {
  const Waves waves = waves_of(launch, card);
  const device::Fill& fill = launch.report.fill;
  std::vector<Diagnosis> found;
  const auto add = [&](Pattern pattern, double used, std::string message) {
    found.push_back({.pattern = pattern,
                     .where = launch.kernel.where,
                     .message = std::move(message),
                     .waste = 1 - used,
                     .launch = &launch});
  };

  const double in_waves = ratio(waves.blocks, waves.count * waves.capacity);
  if (waves.count == 1) {
    add(Pattern::too_few_blocks, in_waves,
        warplab::format(
            "The grid has {} of {}, which take {} of the {} warp slots on the {}'s {} SMs.{}",
            counted(waves.blocks, "block"), counted(launch.block.volume(), "thread"),
            grouped(waves.blocks * launch.warps_in_block()), grouped(card.warp_slots()), cards::label(card),
            card.multiprocessors,
            launches > 1 ? warplab::format(" The {} launches run one after another.", grouped(launches)) : ""));
  } else {
    add(Pattern::last_wave, in_waves,
        warplab::format(
            "The {} holds {} of these blocks at once, so {} run in {} waves. The last has only {}, and lasts "
            "as long as a full one.",
            cards::label(card), grouped(waves.capacity), grouped(waves.blocks), grouped(waves.count),
            counted(waves.last, "block")));
  }
  const cards::Occupancy& occupancy = launch.occupancy;
  add(Pattern::low_occupancy, occupancy.fraction,
      warplab::format("An SM of the {} holds only {} of {}, which take {} of its {} warp slots. The limit is {}.",
                      cards::label(card), counted(occupancy.blocks, "block"), counted(launch.block.volume(), "thread"),
                      occupancy.warps, card.warps_per_multiprocessor,
                      occupancy.limited_by == "blocks"  ? "the number of blocks that an SM can hold"
                      : occupancy.limited_by == "warps" ? "that another whole block does not fit"
                                                        : "its " + occupancy.limited_by));
  if (fill.duration > 0 && !launch.sampled) {
    const Waves busy = busy_waves_of(launch, card);
    const double busy_in_waves = ratio(busy.blocks, busy.count * busy.capacity);
    if (fill.idle_blocks > 0 && busy_in_waves < in_waves) {
      add(Pattern::idle_blocks, busy_in_waves / in_waves,
          warplab::format("{} of the {} blocks never load from the input, so they do not help to fill the card.",
                          grouped(fill.idle_blocks), grouped(waves.blocks)));
    }
    add(Pattern::uneven_work, ratio(fill_of(launch, card), busy_in_waves * occupancy.fraction),
        "Some warps have far more to load than others. A block keeps all its slots until its busiest warp is done, "
        "and a launch lasts until its last block is.");
  }
  std::stable_sort(found.begin(), found.end(),
                   [](const Diagnosis& a, const Diagnosis& b) { return a.waste > b.waste; });
  return found;
}

/// The emulator runs one block at a time, and seldom makes it give way. So the first few draw all the work from a
/// queue, and each of the others one ticket. The estimate shares that work out again, but the model of fill does not.
bool draws_from_a_queue(const record::LaunchRecord& launch, double cycles) {
  const uint64_t blocks = launch.grid.volume();
  const device::Fill& fill = launch.report.fill;
  // A ticket comes from one counter. It ends the loop itself, or one thread draws it for its block.
  const auto draws_tickets = [&](const device::Site& site) {
    return site.space == device::Space::global && site.kind == device::AccessKind::atomic && site.requests > blocks &&
           site.sectors == site.requests && (launch.report.polls || site.active_lanes == site.requests);
  };
  if (blocks < 2 || std::ranges::none_of(launch.report.sites, draws_tickets)) return false;
  // Blocks may start with an item of their own. The first then has more loads than one warp could issue in the time.
  return fill.idle_blocks + std::max<uint64_t>(1, blocks / 8) >= blocks || static_cast<double>(fill.duration) > cycles;
}

/// A queue that takes far longer than it could if its items were small, even if no two of a warp's waits overlapped.
std::optional<Diagnosis> long_item(const record::LaunchRecord& launch, const device::Estimate& estimate,
                                   const cards::Card& card, const device::CardSpeeds& speeds) {
  using enum device::Counter;
  const device::Counters counters = launch.report.counters.value_or(device::Counters{});
  const auto trips = static_cast<double>(counters[global_load_requests] + counters[global_atomic_requests]);
  const double all_ns = trips * speeds.dram_read_ns[0] + static_cast<double>(counters[warp_instructions]) *
                                                             speeds.shared_latency / speeds.clock_gigahertz;
  // Where each warp draws for itself, the first has left its neighbours nothing either.
  const device::Fill& fill = launch.report.fill;
  const double busiest = ratio(fill.duration * busy_waves_of(launch, card).blocks, fill.requests);
  const double of_a_block = busiest > 0.9 ? 1.0 / static_cast<double>(launch.warps_in_block()) : busiest;
  const Waves waves = waves_of(launch, card);
  const double waits_us = ratio(all_ns / 1000 * of_a_block, std::min(waves.blocks, waves.capacity));
  const double if_even_us = estimate.launch_us + waits_us + busiest_share(estimate) * estimate.time_us;
  if (estimate.time_us <= 2 * if_even_us) return std::nullopt;
  return Diagnosis{.pattern = Pattern::uneven_work,
                   .where = launch.kernel.where,
                   .message =
                       "The work is drawn from a queue, but one item is far larger than the rest, and the launch lasts "
                       "until it is done. Whoever draws an item does all of it, however many warps stand idle.",
                   .waste = 1 - if_even_us / estimate.time_us};
}

/// A launch that waits for a few warps with many times their share of the loads.
std::optional<Diagnosis> stragglers(const record::LaunchRecord& launch, const cards::Card& card) {
  const device::Fill& fill = launch.report.fill;
  const std::optional<device::Estimate>& estimate = launch.report.estimate;
  if (launch.sampled || !estimate || estimate->bound != device::Bound::latency) return std::nullopt;
  const device::CardSpeeds speeds = cards::speeds_of(card);
  if (draws_from_a_queue(launch, 1000 * estimate->time_us * speeds.clock_gigahertz))
    return long_item(launch, *estimate, card, speeds);
  const Waves busy = busy_waves_of(launch, card);
  const double if_even = ratio(static_cast<double>(busy.count) * fill.requests, busy.blocks * launch.warps_in_block());
  // In a block of many warps, one that loads for all is a design and no fault.
  if (fill.duration <= std::max<uint64_t>(8, 2 * launch.warps_in_block()) * if_even || if_even == 0)
    return std::nullopt;
  return Diagnosis{.pattern = Pattern::uneven_work,
                   .where = launch.kernel.where,
                   .message = warplab::format(
                       "A few warps have far more to load than the rest, and the launch lasts until they are "
                       "done: as long as {} one after another. Shared evenly, the loads would last as long as {}.",
                       counted(fill.duration, "load request"), grouped(static_cast<uint64_t>(std::ceil(if_even)))),
                   .waste = 1 - if_even / static_cast<double>(fill.duration),
                   .launch = &launch};
}

Waves divide(uint64_t blocks, const record::LaunchRecord& launch, const cards::Card& card) {
  Waves waves{.blocks = std::max<uint64_t>(1, blocks),
              .capacity = std::max<uint64_t>(1, uint64_t{card.multiprocessors} * launch.occupancy.blocks)};
  waves.count = (waves.blocks + waves.capacity - 1) / waves.capacity;
  waves.last = waves.blocks - (waves.count - 1) * waves.capacity;
  return waves;
}

}  // namespace

Waves waves_of(const record::LaunchRecord& launch, const cards::Card& card) {
  return divide(launch.grid.volume(), launch, card);
}

Waves busy_waves_of(const record::LaunchRecord& launch, const cards::Card& card) {
  const device::Fill& fill = launch.report.fill;
  const uint64_t idle = fill.duration > 0 && !launch.sampled ? std::min(fill.idle_blocks, launch.grid.volume()) : 0;
  return divide(launch.grid.volume() - idle, launch, card);
}

double fill_of(const record::LaunchRecord& launch, const cards::Card& card) {
  const device::Fill& fill = launch.report.fill;
  if (fill.duration > 0 && !launch.sampled)
    return ratio(fill.requests, static_cast<double>(card.warp_slots()) * fill.duration);
  const Waves waves = waves_of(launch, card);
  return launch.occupancy.fraction * ratio(waves.blocks, waves.count * waves.capacity);
}

std::vector<Diagnosis> explain_fill(const std::vector<record::FoldedLaunch>& launches, const cards::Card& card) {
  const record::LaunchRecord* emptiest = nullptr;
  double most_empty = -1;
  uint64_t loading = 0;
  for (const record::FoldedLaunch& launch : launches) {
    const device::Fill& fill = launch.record->report.fill;
    if (fill.duration == 0) continue;
    loading += launch.times;
    const double empty = (static_cast<double>(card.warp_slots()) * fill.duration - fill.requests) * launch.times;
    if (empty > most_empty) {
      most_empty = empty;
      emptiest = launch.record;
    }
  }
  if (!emptiest) return {};
  std::vector<Diagnosis> found = causes(*emptiest, card, loading);
  while (found.size() > 1 && found.back().waste < 0.15) found.pop_back();
  return found;
}

Diagnosis explain_occupancy(const record::LaunchRecord& launch, const cards::Card& card) {
  const std::vector<Diagnosis> all = causes(launch, card, 1);
  return *std::find_if(all.begin(), all.end(), [](const Diagnosis& d) { return d.pattern == Pattern::low_occupancy; });
}

std::optional<Diagnosis> review_fill(const record::LaunchRecord& launch, const cards::Card& card) {
  if (std::optional<Diagnosis> found = stragglers(launch, card)) return found;
  for (Diagnosis& cause : causes(launch, card, 1)) {
    const bool of_the_grid = cause.pattern == Pattern::too_few_blocks || cause.pattern == Pattern::last_wave;
    // Loads are the model's only clock, which suits a lab about loads but not every kernel.
    if (!of_the_grid && cause.pattern != Pattern::low_occupancy) continue;
    // Half occupancy is ordinary for a kernel that makes good use of registers, unless its time goes on waiting.
    const bool waits = launch.report.estimate && launch.report.estimate->bound == device::Bound::latency;
    if (cause.waste <= (of_the_grid || waits ? 0.4 : 0.6)) continue;
    if (waits) cause.message += " So few warps cannot fill the time that each spends waiting.";
    return std::move(cause);
  }
  return std::nullopt;
}

}  // namespace warplab::diagnosis
