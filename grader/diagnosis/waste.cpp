#include "grader/diagnosis/waste.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include "common/decimal.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/device/counter_table.hpp"
#include "grader/diagnosis/access_patterns.hpp"

namespace warplab::diagnosis {
namespace {

using device::AccessKind;
using device::kSectorBytes;
using device::kWarpSize;
using device::Unit;

/// The accesses that a counter adds up, and what of them.
struct Scope {
  const device::CounterInfo& counter;
  Unit unit = counter.unit;
  std::vector<const Access*> accesses;

  double count(const device::Site& site) const { return counter.of(site); }
  /// The count if every byte moved were useful and every lane busy.
  double packed(const device::Site& site) const {
    if (unit == Unit::request) return ratio(site.bytes, kWarpSize * site.width);
    return ratio(site.bytes, unit == Unit::byte ? 1 : unit == Unit::sector ? kSectorBytes : device::kLineBytes);
  }
  /// The count if each request were as it is, but for where its bytes lie.
  double aligned(const device::Site& site) const {
    if (unit == Unit::line) return site.requests * std::ceil(ratio(packed(site), site.requests));
    return unit == Unit::sector || unit == Unit::wavefront ? site.ideal : count(site);
  }
  double total() const {
    double sum = 0;
    for (const Access* access : accesses) sum += count(access->site);
    return sum;
  }
};

Scope scope_of(const Traffic& traffic, std::string_view counter) {
  Scope scope{*device::find_counter(counter)};
  for (const Access& access : traffic.accesses) {
    if (scope.counter.covers(access.site)) scope.accesses.push_back(&access);
  }
  return scope;
}

/// The reads, or the writes, of one global buffer.
struct BufferUse {
  const Access* busiest = nullptr;
  device::Site sum;
  double packed = 0;
  double distinct_sectors = 0;
  uint64_t launches = 0;
  std::vector<const Access*> accesses;

  /// How often the average byte is moved.
  double times() const { return ratio(sum.bytes, distinct_sectors * kSectorBytes); }
};

std::vector<BufferUse> buffer_uses(const Traffic& traffic, const Scope& scope) {
  std::map<std::pair<std::string, bool>, BufferUse> uses;
  for (const Access* access : scope.accesses) {
    const device::Site& site = access->site;
    const auto footprint = traffic.buffers.find(site.worst.buffer);
    if (site.space != device::Space::global || site.spans_buffers || footprint == traffic.buffers.end()) continue;
    const bool load = site.kind == AccessKind::load;
    BufferUse& use = uses[{site.worst.buffer, load}];
    if (!use.busiest || site.bytes > use.busiest->site.bytes) use.busiest = access;
    use.accesses.push_back(access);
    use.sum.add(site);
    use.packed += scope.packed(site);
    const Touched& touched = load ? footprint->second.read : footprint->second.written;
    use.distinct_sectors = touched.sectors;
    use.launches = touched.launches;
  }
  std::vector<BufferUse> list;
  for (const auto& use : uses) {
    if (use.second.distinct_sectors > 0) list.push_back(use.second);
  }
  return list;
}

/// "`in`", but "allocation 3" as it is.
std::string buffer_name(const device::Site& site) {
  const std::string& name = site.worst.name();
  return contains(name, " ") ? name : "`" + name + "`";
}

bool is_bound_by_atomics(const Traffic& traffic) {
  return traffic.estimate && traffic.estimate->bound == device::Bound::atomics;
}

bool piles_up(const Traffic& traffic, const device::Site& site) {
  const auto footprint = traffic.buffers.find(site.worst.buffer);
  if (site.kind != AccessKind::atomic || site.space != device::Space::global || footprint == traffic.buffers.end())
    return false;
  // A sample of blocks makes too few requests to tell by, but then the estimate knows of the rest.
  return (is_bound_by_atomics(traffic) ? site.sectors : site.requests) > 2 * footprint->second.written.sectors;
}

Diagnosis atomics(const Traffic& traffic, const Access& access) {
  const device::Site& site = access.site;
  Diagnosis found = diagnosis_at(
      access, Pattern::many_atomics,
      warplab::format("{} line makes {} on {} of {}. Updates of one address take turns, however many SMs send them.",
                      traffic.sampled ? "In the blocks that ran, this" : "This",
                      counted(site.requests, "atomic request"),
                      counted(traffic.buffers.at(site.worst.buffer).written.most, "sector"), buffer_name(site)));
  found.site.reset();
  return found;
}

/// A line that goes over a buffer once repeats nothing by itself, so the lines that share in the repeats are named.
std::string lines_sharing(const BufferUse& use) {
  std::map<int, uint64_t> bytes;
  for (const Access* access : use.accesses) {
    if (access->site.where.file == use.busiest->site.where.file) bytes[access->site.where.line] += access->site.bytes;
  }
  std::vector<std::string> lines;
  for (const auto& [line, moved] : bytes) {
    if (5 * moved >= use.sum.bytes) lines.push_back(std::to_string(line));
  }
  return lines.size() > 1 ? ", by lines " + listed(lines) : "";
}

Diagnosis repeats(const BufferUse& use) {
  const device::Site& site = use.busiest->site;
  const bool load = site.kind == AccessKind::load;
  const auto distinct = static_cast<uint64_t>(use.distinct_sectors) * kSectorBytes / use.launches;
  const uint64_t asked = use.sum.bytes / use.launches;
  Diagnosis found = diagnosis_at(
      *use.busiest, load ? Pattern::read_again : Pattern::written_again,
      warplab::format(
          "{} {} {} bytes of {}, but only {} different ones: each is {} {} times{}. {}",
          use.launches > 1 ? "In the average launch, warps" : "Warps", load ? "ask for" : "write", grouped(asked),
          buffer_name(site), grouped(distinct), load ? "read" : "written",
          decimal(ratio(asked, distinct), asked < 1.2 * distinct ? 2 : 1), lines_sharing(use),
          load ? "L1 may catch the repeats, but each still costs a request." : "L1 passes every write on to L2."));
  found.site.reset();
  return found;
}

Diagnosis partial_sectors(const BufferUse& use) {
  Diagnosis found = diagnosis_at(
      *use.busiest, Pattern::partial_sectors,
      warplab::format("Each sector of {} is written in {:.1f} pieces. L1 writes through, so every piece travels to L2 "
                      "by itself, as a whole sector.",
                      buffer_name(use.busiest->site), ratio(use.sum.sectors, use.distinct_sectors)));
  found.site.reset();
  return found;
}

/// One line can read several arrays, as `values[i] * x[columns[i]]` does. Says which, unless the same is true of all.
void name_arrays(const Scope& scope, std::vector<Diagnosis>& found) {
  const std::vector<Diagnosis> unnamed = found;
  for (Diagnosis& next : found) {
    if (!next.site) continue;
    const device::Site& site = *next.site;
    const auto is_another = [&](const Access* access) {
      const device::Site& other = access->site;
      const auto says_the_same = [&](const Diagnosis& d) {
        return d.site && d.site->worst.buffer == other.worst.buffer && alike(d, next);
      };
      return other.where == site.where && other.kind == site.kind && other.worst.buffer != site.worst.buffer &&
             std::none_of(unnamed.begin(), unnamed.end(), says_the_same);
    };
    if (std::any_of(scope.accesses.begin(), scope.accesses.end(), is_another))
      next.message += warplab::format(" That is the line's access to {}.", buffer_name(site));
  }
}

/// The taps of a filter cannot all be aligned, and what a repeat wastes goes when the repeat does. Leaves each
/// misaligned access of the buffer the waste of one pass, and gives what they had in all.
double take_misalignment(const BufferUse& use, std::vector<Diagnosis>& found) {
  const device::Site& site = use.busiest->site;
  double waste = 0;
  for (Diagnosis& next : found) {
    if (next.pattern != Pattern::misaligned || !next.site || next.site->kind != site.kind ||
        next.site->worst.buffer != site.worst.buffer) {
      continue;
    }
    waste += std::exchange(next.waste, next.waste / use.times());
  }
  return waste;
}

/// Every cause, each with its share of the count. The shares do not overlap.
std::vector<Diagnosis> causes(const Traffic& traffic, const Scope& scope) {
  std::vector<Diagnosis> found;
  const auto add = [&found](double waste, Diagnosis diagnosis) {
    diagnosis.waste = waste;
    found.push_back(std::move(diagnosis));
  };
  for (const Access* access : scope.accesses) {
    const device::Site& site = access->site;
    if (piles_up(traffic, site)) {
      add(scope.count(site), atomics(traffic, *access));
      continue;
    }
    const double aligned = std::min(scope.aligned(site), scope.count(site));
    if (scope.count(site) > aligned) add(scope.count(site) - aligned, name_shape(*access));
    const double full = scope.unit == Unit::request ? scope.packed(site) : ratio(site.bytes, kWarpSize * site.width);
    if (aligned > scope.packed(site) && site.requests > 1.01 * full) {
      add(aligned - scope.packed(site), name_thinness(*access));
    } else if (aligned > scope.packed(site)) {
      add(aligned - scope.packed(site), name_width(*access));
    }
  }
  for (const BufferUse& use : buffer_uses(traffic, scope)) {
    if (use.times() <= 1.01 || piles_up(traffic, use.busiest->site)) continue;
    add((use.packed + take_misalignment(use, found)) * (1 - 1 / use.times()), repeats(use));
  }
  // A broadcast is the best that shared memory can do for lanes that need one value.
  if (scope.unit == Unit::wavefront)
    std::erase_if(found, [](const Diagnosis& d) { return d.pattern == Pattern::same_address; });
  name_arrays(scope, found);
  return found;
}

/// The largest causes, one for each pattern and line.
std::vector<Diagnosis> largest(std::vector<Diagnosis> all, double least, size_t most) {
  const auto dearer = [](const Diagnosis& a, const Diagnosis& b) { return a.waste > b.waste; };
  std::stable_sort(all.begin(), all.end(), dearer);
  std::vector<Diagnosis> kept;
  const auto kind = [](const Diagnosis& d) { return d.site ? d.site->kind : AccessKind::load; };
  for (Diagnosis& next : all) {
    const auto twin = std::find_if(kept.begin(), kept.end(), [&](const Diagnosis& d) {
      return d.pattern == next.pattern && d.where == next.where && kind(d) == kind(next);
    });
    twin == kept.end() ? kept.push_back(std::move(next)) : void(twin->waste += next.waste);
  }
  std::stable_sort(kept.begin(), kept.end(), dearer);
  while (!kept.empty() && (kept.size() > most || kept.back().waste < least)) kept.pop_back();
  return kept;
}

/// Partial writes are what a bad shape leads to, so they follow its diagnosis and take no share of their own.
void add_partial_sectors(const Traffic& traffic, const Scope& scope, std::vector<Diagnosis>& found) {
  if (scope.unit != Unit::sector) return;
  for (const BufferUse& use : buffer_uses(traffic, scope)) {
    const device::Site& site = use.busiest->site;
    const auto cause = std::find_if(found.begin(), found.end(), [&](const Diagnosis& d) {
      return d.where == site.where && d.site && d.site->kind == AccessKind::store;
    });
    if (site.kind == AccessKind::store && cause != found.end() && use.sum.sectors >= 1.5 * use.distinct_sectors &&
        1.5 * use.sum.bytes <= use.sum.sectors * kSectorBytes &&
        use.sum.bytes < 1.5 * use.distinct_sectors * kSectorBytes) {
      found.insert(std::next(cause), partial_sectors(use));
    }
  }
}

/// Shared memory that is read far more often than it is written, as a tile is when each thread has one output.
std::optional<Diagnosis> shared_repeats(const Traffic& traffic, const Access& busiest) {
  double read = 0, written = 0;
  for (const Access& access : traffic.accesses) {
    const device::Site& site = access.site;
    if (site.space != device::Space::shared) continue;
    (site.kind == AccessKind::load ? read : written) += static_cast<double>(site.active_lanes) * site.width;
  }
  const device::Site& site = busiest.site;
  if (site.space != device::Space::shared || site.kind != AccessKind::load || ratio(read, written) < 3)
    return std::nullopt;
  return Diagnosis{Pattern::read_again, site.where,
                   warplab::format("On average, a value that is put into shared memory is read {} times. Every read "
                                   "is a pass through the banks, which a value that stays in a register does not need.",
                                   decimal(ratio(read, written), 1))};
}

/// What is left when every request is full and well placed: too many bytes, or too few bytes a lane.
Diagnosis remainder(const Traffic& traffic, const Scope& scope, const Excess& excess) {
  const Access* busiest = *std::max_element(scope.accesses.begin(), scope.accesses.end(), [&](auto* a, auto* b) {
    return scope.count(a->site) < scope.count(b->site);
  });
  if (const std::optional<Diagnosis> again = shared_repeats(traffic, *busiest)) return *again;
  double bytes = 0;
  for (const Access* access : scope.accesses) bytes += access->site.bytes;
  double once = bytes;
  for (const BufferUse& use : buffer_uses(traffic, scope)) {
    once -= std::max(0.0, use.sum.bytes - use.distinct_sectors * kSectorBytes);
  }
  const bool more_than_needed = excess.needed_bytes > 0 && once > 1.25 * excess.needed_bytes;
  if (scope.unit == Unit::request && busiest->site.width < 16 && !more_than_needed) return name_width(*busiest);

  const auto whole = [](double count) { return grouped(static_cast<uint64_t>(count)); };
  const char* does = busiest->site.space == device::Space::shared ? "move"
                     : busiest->site.kind == AccessKind::load     ? "load"
                                                                  : "write";
  std::string message = traffic.launches > 1 ? warplab::format("The {} launches {}", grouped(traffic.launches), does)
                                             : warplab::format("The kernel {}s", does);
  message += warplab::format(" {} bytes {} memory", whole(once),
                             busiest->site.space == device::Space::shared ? "into and out of shared" : "of global");
  message += excess.needed_bytes > 0 ? warplab::format(", for a job of {}.", whole(excess.needed_bytes)) : ".";
  if (once < 0.99 * bytes) message += " That is without the repeats.";
  if (scope.accesses.size() > 1 && once == bytes)
    message += warplab::format(" This line's share is {}.", grouped(busiest->site.bytes));
  return {Pattern::extra_traffic, busiest->site.where, message};
}

}  // namespace

std::vector<Diagnosis> explain(const Traffic& traffic, const Excess& excess) {
  const Scope scope = scope_of(traffic, excess.counter);
  const double over = scope.total() - excess.allowed;
  if (over <= 0) return {};

  std::vector<Diagnosis> found = causes(traffic, scope);
  double unexplained = over;
  for (const Diagnosis& cause : found) unexplained -= cause.waste;
  if (unexplained > 0) {
    found.push_back(remainder(traffic, scope, excess));
    // Mending all the rest would not be enough, so width ranks by all that it costs and not just by what is over.
    const bool of_width = found.back().pattern == Pattern::narrow_access;
    found.back().waste = unexplained + (of_width ? 0.75 * excess.allowed : 0);
  }
  double dearest = 0;
  for (const Diagnosis& cause : found) dearest = std::max(dearest, cause.waste);
  found = largest(std::move(found), 0.2 * dearest, 3);
  add_partial_sectors(traffic, scope, found);
  return found;
}

std::vector<Diagnosis> review(const Traffic& traffic) {
  const double all_global =
      scope_of(traffic, "global_load_sectors").total() + scope_of(traffic, "global_write_sectors").total();
  std::vector<Diagnosis> all;
  for (const std::string_view counter : {"global_load_sectors", "global_write_sectors", "shared_wavefronts"}) {
    const Scope scope = scope_of(traffic, counter);
    std::vector<Diagnosis> found = causes(traffic, scope);
    // One atomic for each block is a tiny part of the sectors, and can still take all of the time.
    const auto queues = std::stable_partition(found.begin(), found.end(), [&](const Diagnosis& d) {
      return d.pattern != Pattern::many_atomics || scope.unit != Unit::sector || !is_bound_by_atomics(traffic);
    });
    std::ranges::move(largest({queues, found.end()}, 0, 3), std::back_inserter(all));
    found.erase(queues, found.end());
    // Broadcasts, a reduction's last lanes and one result for each block are how good kernels look too.
    std::erase_if(found, [&](const Diagnosis& d) {
      if (d.pattern == Pattern::few_lanes && scope.unit == Unit::wavefront) return true;
      if (d.pattern == Pattern::few_lanes || d.pattern == Pattern::many_atomics) return d.waste < 0.15 * all_global;
      return d.pattern == Pattern::same_address || d.pattern == Pattern::narrow_access;
    });
    found = largest(std::move(found), std::max({2.0, 0.05 * scope.total(), 0.02 * all_global}), 3);
    add_partial_sectors(traffic, scope, found);
    for (Diagnosis& next : found) {
      // A line's load and its store are often misaligned in just the same way.
      const auto same = [&next](const Diagnosis& earlier) { return alike(earlier, next); };
      if (std::none_of(all.begin(), all.end(), same)) all.push_back(std::move(next));
    }
  }
  return all;
}

}  // namespace warplab::diagnosis
