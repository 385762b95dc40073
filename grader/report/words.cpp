#include "grader/report/words.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "common/decimal.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/cards/label.hpp"
#include "grader/cards/speeds.hpp"
#include "grader/diagnosis/request.hpp"
#include "grader/diagnosis/traffic.hpp"

namespace warplab::report {

std::string per(double amount, double count) { return count > 0 ? warplab::format("{:.1f}", amount / count) : "–"; }

std::string percent(double share) {
  if (share > 0 && share < 0.005) return "<1%";
  return warplab::format("{:.0f}%", share < 1 ? std::min(99.0, 100 * share) : 100 * share);
}

std::string byte_size(double bytes) {
  if (bytes < 1000) return warplab::format("{:.0f} B", bytes);
  const char* unit = "kMGTP";
  for (bytes /= 1000; bytes >= 999.5 && unit[1]; ++unit) bytes /= 1000;
  return warplab::format("{:.{}f} {}B", bytes, bytes < 99.95 ? 1 : 0, *unit);
}

std::string duration(double microseconds) {
  const char* unit = microseconds < 999.5 ? "µs" : microseconds < 999'500 ? "ms" : "s";
  const double value = microseconds / (microseconds < 999.5 ? 1 : microseconds < 999'500 ? 1e3 : 1e6);
  return decimal(value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0) + " " + unit;
}

std::string bandwidth(double bytes_a_second) {
  return decimal(bytes_a_second / 1e9, bytes_a_second < 1e10 ? 1 : 0) + " GB/s";
}

std::string card_of_estimate(const cards::Card& card) {
  return warplab::format("the {}{}", cards::label(card),
                         cards::is_calibrated(card) ? "" : " (from a data sheet, unchecked)");
}

std::string signed_grouped(int64_t number) {
  return number < 0 ? "-" + grouped(0 - static_cast<uint64_t>(number)) : grouped(number);
}

std::string figure(double value) {
  const bool whole = value == std::floor(value) && std::abs(value) < 1e18;
  return whole ? signed_grouped(static_cast<int64_t>(value)) : decimal(value, 2);
}

std::string shape(const device::Dim3& dimensions) {
  std::string text = std::to_string(dimensions.x);
  if (dimensions.y != 1 || dimensions.z != 1) text += warplab::format("×{}", dimensions.y);
  if (dimensions.z != 1) text += warplab::format("×{}", dimensions.z);
  return text;
}

std::vector<std::string> runs_of(const std::vector<int>& numbers) {
  std::vector<std::string> runs;
  for (size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    runs.push_back(first == last ? std::to_string(numbers[first])
                                 : warplab::format("{}-{}", numbers[first], numbers[last]));
  }
  return runs;
}

std::string lane_list(uint32_t lanes, size_t width) {
  const std::vector<int> list = diagnosis::lanes_in(lanes);
  const std::string text = join(runs_of(list), ",");
  return text.size() <= width || list.size() < 2 ? text : warplab::format("{}+", list[0]);
}

std::string_view name_of(device::Space space) {
  constexpr std::string_view kNames[] = {"global", "shared", "local", "constant"};
  return kNames[static_cast<size_t>(space)];
}

std::string_view name_of(device::AccessKind kind) {
  constexpr std::string_view kNames[] = {"load", "store", "atomic"};
  return kNames[static_cast<size_t>(kind)];
}

std::string_view name_of(device::Hazard kind) {
  switch (kind) {
    case device::Hazard::out_of_bounds: return "out-of-bounds";
    case device::Hazard::misaligned: return "misaligned-address";
    case device::Hazard::use_after_free: return "use-after-free";
    case device::Hazard::invalid_address: return "invalid-address";
    case device::Hazard::race: return "race";
    case device::Hazard::same_value_writes: return "same-value-writes";
    case device::Hazard::missing_wait: return "missing-wait";
    case device::Hazard::uninitialised_shared: return "uninitialised-shared-memory";
    case device::Hazard::left_before_barrier: return "left-before-barrier";
    case device::Hazard::inactive_lane: return "inactive-lane";
    case device::Hazard::missing_acquire: return "missing-acquire";
    case device::Hazard::uninitialised_global: return "uninitialised-global-memory";
  }
  return "hazard";
}

std::string_view name_of(device::Outcome outcome) {
  switch (outcome) {
    case device::Outcome::completed: return "completed";
    case device::Outcome::assertion: return "assertion";
    case device::Outcome::trap: return "trap";
    case device::Outcome::deadlock: return "deadlock";
    case device::Outcome::work_limit: return "work-limit";
    case device::Outcome::output_limit: return "output-limit";
    case device::Outcome::unsupported: return "unsupported";
    case device::Outcome::fault: return "fault";
    case device::Outcome::timeout: return "timeout";
  }
  return "stopped";
}

std::string as_title(std::string_view id) { return capitalised(replace_all(id, "-", " ")); }

std::string access_name(const device::Site& site) {
  return warplab::format("{}, {} B", name_of(site.kind), site.width);
}

double ideal_lines(const device::Site& site) {
  const double each = std::ceil(diagnosis::ratio(site.bytes, site.requests) / device::kLineBytes);
  return std::min<double>(site.lines, each * site.requests);
}

}  // namespace warplab::report
