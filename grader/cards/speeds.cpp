#include "grader/cards/speeds.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "grader/device/launch.hpp"

namespace warplab::cards {
namespace {

using device::CardSpeeds;

enum class Scale : uint8_t { same, clock, by_clock, by_size, bandwidth, by_bandwidth };

struct Figure {
  const char* name;
  double CardSpeeds::*member;
  Scale scale;
};

constexpr Figure kFigures[] = {
#define SPEED(name, scale) {#name, &CardSpeeds::name, Scale::scale},
#include "grader/device/card_speeds.def"
#undef SPEED
};

constexpr std::pair<const char*, decltype(CardSpeeds::dram_read_ns) CardSpeeds::*> kCurves[] = {
    {"dram_read_ns", &CardSpeeds::dram_read_ns}, {"dram_copy_ns", &CardSpeeds::dram_copy_ns}};

/// Bytes a nanosecond, on both edges of the clock.
double bandwidth_of(const Card& card) { return 2e-6 * card.memory_clock_khz * card.memory_bus_bits / 8; }

double factor(Scale scale, const Card& card, const Card& known) {
  const double clock = static_cast<double>(card.clock_khz) / known.clock_khz;
  const double bandwidth = bandwidth_of(card) / bandwidth_of(known);
  switch (scale) {
    case Scale::same: break;
    case Scale::clock: return clock;
    case Scale::by_clock: return 1 / clock;
    case Scale::by_size: return known.multiprocessors / clock / card.multiprocessors;
    case Scale::bandwidth: return bandwidth;
    case Scale::by_bandwidth: return 1 / bandwidth;
  }
  return 1;
}

double positive(const Toml& value) {
  const double number = value.real();
  if (number < 1e-4 || number > 1e6) value.refuse("a figure of [timing] must be between 0.0001 and 1000000.");
  return number;
}

}  // namespace

void read_timing(const Toml& table, Card& card) {
  std::vector<std::string> keys;
  for (const Figure& figure : kFigures) keys.emplace_back(figure.name);
  for (const auto& [name, member] : kCurves) keys.emplace_back(name);
  table.allow_only(keys);
  for (const Figure& figure : kFigures) {
    if (const auto value = table.find(figure.name)) card.timing.*figure.member = positive(*value);
  }
  if (const auto bytes = table.find("slice_bytes")) bytes->integer(device::kSectorBytes, 1 << 20);
  for (const auto& [name, member] : kCurves) {
    const auto curve = table.find(name);
    if (!curve) continue;
    const std::vector<Toml> points = curve->items();
    if (points.size() != device::kDramLoads.size()) {
      curve->refuse(warplab::format("`{}` must have {} numbers.", name, device::kDramLoads.size()));
    }
    std::transform(points.begin(), points.end(), (card.timing.*member).begin(), positive);
  }
}

bool is_calibrated(const Card& card) {
  const auto* const last = std::find_if(std::begin(kFigures), std::end(kFigures),
                                        [](const Figure& f) { return f.member == &CardSpeeds::copy_gigabytes; });
  return std::all_of(std::begin(kFigures), last + 1, [&](const Figure& f) { return card.timing.*f.member != 0; });
}

CardSpeeds speeds_of(const Card& card) {
  const Card& known = find_card(kDefaultCard);
  CardSpeeds speeds = card.timing;
  for (const auto& [name, member, scale] : kFigures) {
    if (speeds.*member == 0) speeds.*member = known.timing.*member * factor(scale, card, known);
  }
  for (const auto& [name, member] : kCurves) {
    if ((speeds.*member)[0] == 0) speeds.*member = known.timing.*member;
  }
  speeds.dram_gigabytes = bandwidth_of(card);
  speeds.l2_bytes = card.l2_bytes;
  // No attribute gives it. It is the most shared memory and 28 KiB more, or 32 on Turing: a multiple of 32 KiB.
  constexpr uint32_t kStep = 32 << 10;
  speeds.l1_bytes = (card.shared_per_multiprocessor / kStep + 1) * kStep;
  speeds.reserved_shared = card.reserved_shared();
  speeds.warps_per_multiprocessor = card.warps_per_multiprocessor;
  return speeds;
}

}  // namespace warplab::cards
