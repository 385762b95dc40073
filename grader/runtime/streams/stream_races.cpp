#include "grader/runtime/streams/stream_races.hpp"

#include <algorithm>
#include <cctype>

#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::runtime {
namespace {

using device::AccessKind;
using device::Address;
using device::Hazard;

/// Each is compared with all before it that are unfinished, and a store's value is fetched from the worker.
constexpr size_t kMostTouchesInACall = 4096, kMostTouchesInAProgram = 32768;
constexpr uint64_t kLongestValue = 4096;

/// With fences or by polling, kernels on different streams can wait for each other in ways that the host never sees.
bool kernels_may_synchronise(std::string_view ptx) {
  const std::string code = replace_all(ptx, "ld.volatile.shared", "");
  const auto signs = {"membar.", "fence.", ".acquire", ".release", ".acq_rel", "ld.relaxed", "ld.volatile"};
  return std::any_of(signs.begin(), signs.end(), [&](const char* sign) { return contains(code, sign); });
}

/// A load from a buffer that its launch also updates atomically may be the first guess of an atomicCAS loop.
AccessKind kind_of(const device::Site& site, const std::vector<device::Site>& all) {
  const auto updates_it = [&](const device::Site& other) {
    return other.kind == AccessKind::atomic && other.space == site.space && other.worst.buffer == site.worst.buffer;
  };
  const bool guess = site.kind == AccessKind::load && std::any_of(all.begin(), all.end(), updates_it);
  return guess ? AccessKind::atomic : site.kind;
}

device::Dim3 thread_at(uint32_t index, device::Dim3 block) {
  return {index % block.x, index / block.x % block.y, index / block.x / block.y};
}

const char* verb(AccessKind kind) {
  return kind == AccessKind::load ? "reads" : kind == AccessKind::store ? "writes" : "updates";
}

bool in_graph(wire::Stream earlier, wire::Stream later) {
  return earlier.role == wire::Stream::Role::branch && later.role == wire::Stream::Role::branch;
}

const char* remedy(wire::Stream earlier, wire::Stream later) {
  if (in_graph(earlier, later)) {
    return "Make one node depend on the other: with cudaGraphAddDependencies, or in a capture with cudaEventRecord "
           "after the first and cudaStreamWaitEvent before the second. If they are in two graphs, launch those in one "
           "stream.";
  }
  if (earlier.is_legacy() || later.is_legacy()) {
    return "The default stream is not ordered with one made with cudaStreamNonBlocking. Put both in one stream, or "
           "call cudaDeviceSynchronize between them.";
  }
  return "Put both in one stream, or call cudaEventRecord after the first and cudaStreamWaitEvent before the second.";
}

}  // namespace

StreamRaces::StreamRaces(Context& context, const Memory& memory, const StreamOrder& order, std::string_view ptx)
    : context_(context), memory_(memory), order_(order), enabled_(!context.on_gpu && !kernels_may_synchronise(ptx)) {}

void StreamRaces::start_afresh() {
  touches_.clear();
  touches_seen_ = 0;
}

void StreamRaces::forget_finished() {
  std::erase_if(touches_, [&](const Touch& touch) { return order_.finished(touch.position); });
}

bool StreamRaces::watching() const {
  const size_t most = context_.graded ? kMostTouchesInACall : kMostTouchesInAProgram;
  return enabled_ && has_streams_ && touches_seen_ < most && !context_.ledger.stopped();
}

void StreamRaces::add(const record::LaunchRecord& launch) {
  for (const device::Site& site : launch.report.sites) {
    if (watching() && site.space == device::Space::global) add_site(launch, site);
  }
}

void StreamRaces::add(const wire::Copy& copy) {
  if (!context_.graded && memory_.find(copy.from) != nullptr)
    add_rows({.kind = AccessKind::load, .begin = copy.from, .actor = "a cudaMemcpy"}, copy.from_pitch, copy.rows);
  if (memory_.find(copy.to) != nullptr)
    add_rows({.begin = copy.to, .has_landed = !Arena::holds(copy.to), .actor = "a cudaMemcpy"}, copy.to_pitch,
             copy.rows);
}

void StreamRaces::add(const wire::Set& set) {
  add_rows({.begin = set.to, .value = {static_cast<std::byte>(set.value)}, .actor = "a cudaMemset"}, set.pitch,
           set.rows);
}

void StreamRaces::add(const LibraryAccess& access) {
  // A vector with a step is a row for each element, which would soon use up the search.
  constexpr uint64_t kMostRows = 32;
  add_rows({.kind = access.kind, .begin = access.begin, .actor = access.actor}, access.pitch,
           {access.rows.width, std::min(access.rows.height, kMostRows)});
}

void StreamRaces::add_rows(Touch touch, uint64_t pitch, wire::Rows rows) {
  for (uint64_t row = 0; rows.width > 0 && row < rows.height && watching(); ++row, touch.begin += pitch) {
    touch.end = touch.begin + rows.width;
    add_touch(touch);
  }
}

void StreamRaces::add_site(const record::LaunchRecord& launch, const device::Site& site) {
  const device::Sample& sample = site.worst;
  const Block* buffer = memory_.named(sample.buffer);
  if (buffer == nullptr) return;
  const Touch common{.kind = kind_of(site, launch.report.sites),
                     .actor = warplab::format("the kernel `{}`", launch.kernel.short_name()),
                     .kernel = launch.kernel.name,
                     .where = site.where,
                     .block = sample.block,
                     .array = sample.array,
                     .width = site.width};
  std::vector<Touch> runs;
  for (uint32_t lane = 0; lane < device::kWarpSize; ++lane) {
    const Address address = buffer->first + buffer->lead + sample.offsets[lane];
    if ((sample.active >> lane & 1) == 0 || !buffer->holds(address, site.width)) continue;
    if (runs.empty() || address < runs.back().begin || address > runs.back().end) {
      Touch& run = runs.emplace_back(common);
      run.begin = address;
      run.thread = thread_at(sample.warp * device::kWarpSize + lane, launch.block);
    }
    runs.back().end = std::max(runs.back().end, address + site.width);
  }
  for (Touch& run : runs) add_touch(std::move(run));
}

void StreamRaces::add_touch(Touch touch) {
  ++touches_seen_;
  touch.position = order_.last();
  touch.stream = order_.last_stream();
  if (touch.kind == AccessKind::store && touch.value.empty() && touch.has_landed &&
      touch.end - touch.begin <= kLongestValue) {
    touch.value.resize(touch.end - touch.begin);
    context_.device.download(touch.value, touch.begin);
  }
  // The latest rival is the one to name, as waiting for it is the likeliest to mend the rest.
  for (const Hazard kind : {Hazard::race, Hazard::same_value_writes}) {
    const auto rival = std::find_if(touches_.rbegin(), touches_.rend(), [&](const Touch& earlier) {
      return earlier.begin < touch.end && touch.begin < earlier.end && !order_.precedes_last(earlier.position) &&
             conflict(earlier, touch) == kind;
    });
    if (rival != touches_.rend()) report(kind, *rival, touch);
  }
  touches_.push_back(std::move(touch));
}

std::optional<Hazard> StreamRaces::conflict(const Touch& earlier, const Touch& later) {
  if (earlier.kind != later.kind) return Hazard::race;
  if (later.kind != AccessKind::store || earlier.value.empty() || later.value.empty()) return std::nullopt;
  const auto at = [](const Touch& touch, Address address) {
    return touch.value[(address - touch.begin) % touch.value.size()];
  };
  const Address first = std::max(earlier.begin, later.begin);
  const Address end = std::min({earlier.end, later.end, first + std::max(earlier.value.size(), later.value.size())});
  for (Address address = first; address < end; ++address) {
    if (at(earlier, address) != at(later, address)) return Hazard::race;
  }
  return Hazard::same_value_writes;
}

void StreamRaces::report(Hazard kind, const Touch& earlier, const Touch& later) {
  const Address address = std::max(earlier.begin, later.begin);
  const Block& buffer = *memory_.find(address);
  const auto offset = static_cast<int64_t>(address - buffer.first - buffer.lead);
  // Only a kernel's side has a line to show, and a name for the element.
  const Touch& shown = later.kernel.empty() ? earlier : later;
  const names::Array array = shown.kernel.empty() ? names::Array{.name = buffer.name, .kind = '?'} : shown.array;
  const bool apart = later.where.line != 0 && later.where.file != earlier.where.file;
  const std::string other_file = apart ? " of " + earlier.where.file : "";
  std::string message =
      warplab::format("{} {} {}, which {} {}{} in {}. ", later.actor, verb(later.kind),
                      names::element(array, offset, shown.width, "`"), earlier.actor, verb(earlier.kind),
                      earlier.where.line == 0 ? "" : warplab::format(" on line {}{}", earlier.where.line, other_file),
                      in_graph(earlier.stream, later.stream) ? "another branch of a graph" : "another stream");
  message = capitalised(std::move(message));
  message += kind == Hazard::race ? warplab::format("Either may come first. {}", remedy(earlier.stream, later.stream))
                                  : "Both write the same value, so the order does not matter, but one write would do.";
  const device::SourceLine other = &shown == &later ? earlier.where : device::SourceLine{};
  device::Finding finding{kind, shown.where, other, std::move(message), buffer.name, offset, shown.block, shown.thread};
  finding.array = array.name;
  finding.element = names::element(array, offset, shown.width);
  context_.ledger.add(record::Hazard{std::move(finding), shown.kernel});
}

}  // namespace warplab::runtime
