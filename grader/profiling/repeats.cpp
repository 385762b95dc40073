#include "grader/profiling/repeats.hpp"

#include <algorithm>
#include <utility>

#include "common/text.hpp"
#include "grader/device/codec.hpp"

namespace warplab::profiling {
namespace {

using device::Address;
using device::Footprint;
using device::LaunchReport;

constexpr size_t kMostLaunchesKnown = 64;
/// A byte is fetched only for this many units of the launch's work, which keeps the cost to some percent.
constexpr uint64_t kWorkForAByte = 4;

bool touches(const LaunchReport& report, const std::string& buffer) {
  return std::ranges::count(report.footprints, buffer, &Footprint::buffer) > 0;
}

/// If not, running it again writes the same bytes again. A footprint has an atomic only as a write.
bool may_read_what_it_writes(const LaunchReport& report) {
  const auto both = [](const Footprint& each) { return each.read_sectors > 0 && each.written_sectors > 0; };
  const auto updates = [](const device::Site& site) {
    return site.space == device::Space::global && site.kind == device::AccessKind::atomic;
  };
  return report.synchronises || std::ranges::any_of(report.footprints, both) ||
         std::ranges::any_of(report.sites, updates);
}

}  // namespace

std::optional<device::Module> Repeats::load(const device::Image& image) {
  enabled_ = !contains(image.ptx, "malloc");
  allocations_.clear();
  known_.clear();
  return emulator_.load(image);
}

std::optional<Address> Repeats::allocate(const device::Allocation& allocation) {
  const std::optional<Address> first = emulator_.allocate(allocation);
  if (first) allocations_[*first] = allocation;
  return first;
}

void Repeats::release(Address first_byte) {
  if (const auto freed = allocations_.extract(first_byte)) {
    std::erase_if(known_, [&](const auto& entry) { return touches(entry.second.report, freed.mapped().name); });
  }
  emulator_.release(first_byte);
}

void Repeats::upload(Address to, std::span<const std::byte> from) {
  changed(to);
  emulator_.upload(to, from);
}

void Repeats::copy(Address to, Address from, uint64_t size) {
  changed(to);
  emulator_.copy(to, from, size);
}

void Repeats::set(Address to, std::byte value, uint64_t size) {
  changed(to);
  emulator_.set(to, value, size);
}

uint64_t Repeats::create_texture(const device::Texture& texture) {
  enabled_ = false;
  return emulator_.create_texture(texture);
}

void Repeats::changed(const std::string& buffer) {
  for (auto& [launch, known] : known_) {
    if (known.settled && touches(known.report, buffer)) known.settled.reset();
  }
}

void Repeats::changed(Address address) {
  auto holder = allocations_.upper_bound(address);
  if (holder != allocations_.begin()) {
    --holder;
    if (address - holder->first < holder->second.size) return changed(holder->second.name);
  }
  // It is a variable, and footprints leave out those in constant memory.
  known_.clear();
}

std::optional<Repeats::Contents> Repeats::read(std::vector<Extent> extents, const LaunchReport& report) {
  uint64_t size = 0;
  for (const Extent& extent : extents) size += extent.size;
  if (size > report.work / kWorkForAByte) return std::nullopt;
  Contents contents{std::move(extents), std::vector<std::byte>(size)};
  std::span<std::byte> rest(contents.bytes);
  for (const Extent& extent : contents.extents) {
    emulator_.download(rest.first(extent.size), extent.first);
    rest = rest.subspan(extent.size);
  }
  return contents;
}

std::optional<Repeats::Contents> Repeats::read_written(const LaunchReport& report) {
  std::vector<Extent> extents;
  for (const Footprint& each : report.footprints) {
    if (each.written_sectors > 0) extents.push_back({each.first_written, each.last_written + 1 - each.first_written});
  }
  return read(std::move(extents), report);
}

std::optional<Repeats::Contents> Repeats::read_shared(const LaunchReport& report) {
  std::vector<Extent> extents;
  for (const auto& [first, allocation] : allocations_) {
    if (allocation.host_address != 0 && touches(report, allocation.name)) extents.push_back({first, allocation.size});
  }
  return read(std::move(extents), report);
}

LaunchReport Repeats::launch(const device::Launch& launch) {
  if (!enabled_) return emulator_.launch(launch);
  const std::string key = device::codec::encode(launch);
  std::optional<Contents> before;
  if (const auto found = known_.find(key); found != known_.end()) {
    const Known& known = found->second;
    if (known.settled && known.settled == read_shared(known.report)) return known.report;
    if (may_read_what_it_writes(known.report)) before = read_written(known.report);
    known_.erase(found);
  }

  LaunchReport report = emulator_.launch(launch);
  // A hazard also depends on which bytes were ever written, and on what is allocated.
  if (report.outcome != device::Outcome::completed || !report.findings.empty()) {
    known_.clear();
    return report;
  }
  const bool changed_nothing = before && before == read_written(report);
  for (const Footprint& footprint : report.footprints) {
    if (footprint.written_sectors > 0 && !changed_nothing) changed(footprint.buffer);
  }
  if (known_.size() == kMostLaunchesKnown) known_.clear();
  known_[key] = {report, changed_nothing || !may_read_what_it_writes(report) ? read_shared(report) : std::nullopt};
  return report;
}

}  // namespace warplab::profiling
