#include "grader/grading/headline.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "common/decimal.hpp"
#include "common/format.hpp"
#include "grader/course/quantity.hpp"
#include "grader/diagnosis/traffic.hpp"
#include "grader/grading/measure.hpp"

namespace warplab::grading {
namespace {

using device::CounterInfo;
using device::Site;
using device::Space;
using device::Unit;

/// The subject's accesses, added up by line and width.
std::vector<Site> lines_of(const CounterInfo& subject, const CountedCase& call) {
  std::map<std::tuple<std::string, int, uint32_t>, Site> lines;
  for (const auto& launch : call.launches) {
    for (const Site& site : launch->report.sites) {
      if (!subject.covers(site)) continue;
      const Site empty{.where = site.where, .width = site.width};
      lines.try_emplace({site.where.file, site.where.line, site.width}, empty).first->second.add(site);
    }
  }
  std::vector<Site> all;
  for (const auto& line : lines) {
    if (line.second.requests > 0) all.push_back(line.second);
  }
  return all;
}

double per(uint64_t a, uint64_t b) { return b == 0 ? 0 : static_cast<double>(a) / static_cast<double>(b); }

uint64_t cost(const Site& site, Unit unit) {
  return unit == Unit::sector ? site.sectors : unit == Unit::wavefront ? site.wavefronts : site.requests;
}

/// The line furthest above its ideal; or, where patterns waste little and it is the amount that counts, the busiest.
const Site& culprit(const std::vector<Site>& lines, const Site& total, Unit unit) {
  const auto waste = [&](const Site& site) { return cost(site, unit) - std::min(site.ideal, cost(site, unit)); };
  const bool by_waste = (unit == Unit::sector || unit == Unit::wavefront) && 16 * waste(total) > cost(total, unit);
  return *std::max_element(lines.begin(), lines.end(), [&](const Site& a, const Site& b) {
    return by_waste ? waste(a) < waste(b) : cost(a, unit) < cost(b, unit);
  });
}

/// "32.0 sectors per request; 4 is ideal for 4-byte accesses"
std::string against_ideal(double figure, std::string_view noun, uint32_t ideal, uint32_t width) {
  if (warplab::format("{:.1f}", figure) == warplab::format("{}.0", ideal)) {
    return warplab::format("{:.1f} {} per request, which is ideal for {}-byte accesses", figure, noun, width);
  }
  return warplab::format("{:.1f} {} per request; {} is ideal for {}-byte accesses", figure, noun, ideal, width);
}

/// The fewest wavefronts that could serve an average request of the line.
uint32_t ideal_wavefronts(const Site& line) {
  return static_cast<uint32_t>(std::max(1.0, per(line.ideal, line.requests) + 0.5));
}

std::string global_requests(const Measure& measure, const CounterInfo& subject, const Site& line, const Site& total,
                            uint64_t job_bytes) {
  // A full warp's lanes carry 32 times the width, which is `width` sectors.
  const double sectors = per(line.sectors, line.requests), lanes = per(line.active_lanes, line.requests);
  const bool sparse = lanes < 0.9 * device::kWarpSize;
  const double repeats = per(total.bytes, job_bytes);
  std::string message = against_ideal(sectors, "sectors", line.width, line.width);
  if (sparse) {
    message = warplab::format("{:.1f} sectors per request, from only {:.1f} of 32 lanes", sectors, lanes);
  } else if (sectors < line.width - 0.05 && line.bytes < line.active_lanes * line.width) {
    message = warplab::format("{:.1f} sectors per request, as lanes share addresses", sectors);
  }
  if (measure.met || repeats < 1.1) return message;
  return message + warplab::format(", {} the kernels {} {} times the bytes that the job needs",
                                   !sparse && sectors < line.width + 0.05 ? "but" : "and",
                                   subject.kinds == device::kLoads ? "load" : "write", decimal(repeats, 1));
}

std::string shared_requests(const Measure& measure, const Site& line, const Site& total) {
  std::string message =
      against_ideal(per(line.wavefronts, line.requests), "wavefronts", ideal_wavefronts(line), line.width);
  if (measure.met || static_cast<double>(total.ideal) <= *measure.limit.max * measure.base) return message;
  return message + warplab::format(", but {} requests are too many even with no conflicts", grouped(total.requests));
}

/// What an average request looks like is only a cause. It is the total that is graded, so that is always given too, and
/// comes first unless the requests are what is wrong.
std::string with_total(const Measure& measure, const CounterInfo& subject, const Site& line,
                       const std::string& requests) {
  if (measure.met) {
    return warplab::format("{} {}, where the limit is {}; {}", grouped(static_cast<uint64_t>(measure.value)),
                           course::find_quantity(subject.name)->noun, grouped(most_allowed(measure)), requests);
  }
  const bool wasteful = subject.unit != Unit::request && diagnosis::wasteful(line);
  return wasteful ? requests + ". In all, " + measure.text : measure.text + ". The line below has " + requests;
}

/// For a counter of instructions or of local memory: the line with the most, or with the most idle lanes.
Headline busiest_line(const Measure& measure, const CounterInfo& subject, const CountedCase& call) {
  const bool too_few_lanes = subject.name == "lane_instructions" && measure.limit.min;
  const auto weight = [&](const diagnosis::LineTotal& line) {
    const uint64_t count = subject.of(line.counters);
    return too_few_lanes ? device::kWarpSize * line.counters[device::Counter::warp_instructions] - count : count;
  };
  const std::vector<diagnosis::LineTotal> lines = diagnosis::traffic_of(record::fold(call.launches)).lines;
  const auto busiest =
      std::max_element(lines.begin(), lines.end(), [&](const auto& a, const auto& b) { return weight(a) < weight(b); });
  if (busiest == lines.end() || weight(*busiest) == 0) return {measure.text};
  const uint64_t count = subject.of(busiest->counters);
  if (measure.met || (measure.limit.min && !too_few_lanes)) return {measure.text, busiest->where};
  return {too_few_lanes
              ? warplab::format("{}. The most lanes idle on this line, where {:.1f} of 32 are active", measure.text,
                                per(count, busiest->counters[device::Counter::warp_instructions]))
              : warplab::format("{}. The line below has the most: {} {}", measure.text, grouped(count),
                                course::find_quantity(subject.name)->noun),
          busiest->where};
}

/// For a limit in its author's own terms: the measure's text and, if it is missed, what the line to blame does.
Headline with_culprit(const Measure& measure, const CounterInfo& subject, const CountedCase& call) {
  const std::vector<Site> lines = lines_of(subject, call);
  if (lines.empty()) return {measure.text};
  Site total;
  for (const Site& line : lines) total.add(line);
  const Site& line = culprit(lines, total, subject.unit);
  if (measure.met) return {measure.text, line.where};
  const bool shared = subject.space == Space::shared;
  const auto ideal = shared ? ideal_wavefronts(line) : line.width;
  const double lanes = per(line.active_lanes, line.requests),
               each = per(shared ? line.wavefronts : line.sectors, line.requests);
  std::string message = warplab::format("{}. This line makes {}", measure.text, counted(line.requests, "request"));
  if (lanes < 0.9 * device::kWarpSize) message += warplab::format(", from only {:.1f} of 32 lanes", lanes);
  if (each > 1.25 * ideal)
    message += ", at " + against_ideal(each, shared ? "wavefronts" : "sectors", ideal, line.width);
  return {message, line.where};
}

/// The kernel that takes the most of the model's time.
device::SourceLine longest_kernel(const CountedCase& call) {
  const auto longest = std::max_element(call.launches.begin(), call.launches.end(), [](const auto& a, const auto& b) {
    return a->report.fill.duration < b->report.fill.duration;
  });
  return longest == call.launches.end() ? device::SourceLine{} : (*longest)->kernel.where;
}

}  // namespace

Headline headline(const Measure& measure, const CountedCase& call) {
  using Source = course::Quantity::Source;
  const course::Quantity& quantity = *course::find_quantity(measure.limit.counter);
  if (call.launches.empty()) return {measure.text};
  if (quantity.source == Source::registers) return {measure.text, most_registers(call).kernel.where};
  if (quantity.source == Source::occupancy) return {measure.text, least_occupancy(call).kernel.where};
  const bool too_little = !measure.met && measure.limit.min && measure.ratio < *measure.limit.min;
  // As with flops for each byte: it is the bytes that are too many.
  if (const CounterInfo* traffic = too_little ? traffic_in(call, measure.limit.per) : nullptr)
    return with_culprit(measure, *traffic, call);
  if (quantity.source != Source::counter) return {measure.text, longest_kernel(call)};

  const CounterInfo& subject = *quantity.counter;
  if (!subject.space || subject.space == Space::local) return busiest_line(measure, subject, call);
  const std::vector<Site> lines = lines_of(subject, call);
  if (lines.empty()) return {measure.met && subject.space == Space::shared ? "no shared memory used" : measure.text};
  Site total;
  for (const Site& line : lines) total.add(line);
  const Site& line = culprit(lines, total, subject.unit);

  const course::Quantity* base = course::find_quantity(measure.limit.per);
  const bool against_job = base != nullptr && (base->source == Source::job_loads || base->source == Source::job_writes);
  const bool per_request =
      subject.unit == Unit::request || subject.unit == Unit::sector || subject.unit == Unit::wavefront;
  if (too_little) return {measure.text, line.where};
  if (!against_job || measure.limit.min || !per_request || !measure.limit.unit.empty())
    return with_culprit(measure, subject, call);
  const uint64_t job_bytes = base->source == Source::job_loads ? call.job_load_bytes : call.job_write_bytes;
  const std::string requests = subject.space == Space::shared
                                   ? shared_requests(measure, line, total)
                                   : global_requests(measure, subject, line, total, job_bytes);
  return {with_total(measure, subject, line, requests), line.where};
}

}  // namespace warplab::grading
