#include "grader/runtime/streams/missing_waits.hpp"

#include <unistd.h>

#include <algorithm>

#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::runtime {
namespace {

/// A kernel that writes with system scope, or through a volatile pointer, may be signalling to a host that polls.
bool kernels_may_signal_the_host(std::string_view ptx) {
  return contains(ptx, ".sys") || contains(replace_all(ptx, "st.volatile.shared", ""), "st.volatile");
}

device::SourceLine line_that_writes(const std::string& buffer, const record::LaunchRecord& launch) {
  for (const device::Site& site : launch.report.sites) {
    const bool writes = site.space == device::Space::global && site.kind != device::AccessKind::load;
    if (writes && site.worst.buffer == buffer) return site.where;
  }
  return launch.kernel.where;
}

}  // namespace

MissingWaits::MissingWaits(Context& context, const Memory& memory, const StreamOrder& order, std::string_view ptx)
    : context_(context),
      memory_(memory),
      order_(order),
      host_may_poll_(enabled() && kernels_may_signal_the_host(ptx)) {}

void MissingWaits::forget_finished() {
  std::erase_if(unfinished_, [&](const Write& write) { return order_.finished(write.position); });
}

void MissingWaits::keep(Write write) {
  // Whether a variable is managed is known only once host code has first used one.
  const Block* block = memory_.find(write.bytes.begin);
  const bool may_be_shared = block != nullptr && (Arena::holds(block->first) || block->owner == Block::Owner::module);
  if (!enabled() || !(write.registered || may_be_shared)) return;
  if (block != nullptr && block->kind == wire::Memory::registered) {
    write.bytes = {write.bytes.begin - block->first + block->original,
                   write.bytes.end - block->first + block->original};
    write.registered = true;
    write.registration = {block->original, block->original + block->size};
  }
  write.position = order_.last();
  // In one stream, waiting for this is waiting for what came before.
  std::erase_if(unfinished_, [&](const Write& earlier) {
    return earlier.position.slot == write.position.slot && write.bytes.begin <= earlier.bytes.begin &&
           earlier.bytes.end <= write.bytes.end;
  });
  if (unfinished_.size() >= wire::kMostGuards) unfinished_.erase(unfinished_.begin());
  unfinished_.push_back(std::move(write));
}

void MissingWaits::keep_rows(Write write, uint64_t pitch, wire::Rows rows) {
  if (pitch == rows.width) rows = {rows.width * rows.height, 1};
  for (uint64_t row = 0; rows.width > 0 && row < std::min<uint64_t>(rows.height, wire::kMostGuards / 2); ++row) {
    write.bytes.end = write.bytes.begin + rows.width;
    keep(write);
    write.bytes.begin += pitch;
  }
}

void MissingWaits::add(const record::LaunchRecord& launch) {
  if (!enabled() || host_may_poll_) return;
  for (const device::Footprint& footprint : launch.report.footprints) {
    if (footprint.written_sectors == 0) continue;
    keep({{footprint.first_written, footprint.last_written + 1},
          warplab::format("the kernel `{}`", launch.kernel.short_name()),
          launch.kernel.name,
          line_that_writes(footprint.buffer, launch)});
  }
}

void MissingWaits::add(const wire::Copy& copy) {
  keep_rows({.bytes = {copy.to}, .actor = "a cudaMemcpyAsync", .registered = copy.to_registered != 0}, copy.to_pitch,
            copy.rows);
}

void MissingWaits::add(const wire::Set& set) {
  keep_rows({.bytes = {set.to}, .actor = "a cudaMemsetAsync"}, set.pitch, set.rows);
}

void MissingWaits::add(const LibraryAccess& access) {
  if (access.kind == device::AccessKind::load) return;
  keep_rows({.bytes = {access.begin}, .actor = access.actor}, access.pitch, access.rows);
}

wire::Range MissingWaits::on_host(const Write& write) const {
  const std::optional<device::Address> begin =
      write.registered ? write.bytes.begin : memory_.on_host(write.bytes.begin);
  return begin ? wire::Range{*begin, *begin + write.bytes.end - write.bytes.begin} : wire::Range{};
}

std::vector<wire::Range> MissingWaits::guards() const {
  const uint64_t page = getpagesize();
  std::vector<wire::Range> pages;
  for (const Write& write : unfinished_) {
    const wire::Range bytes = on_host(write);
    // The arena gives each allocation pages of its own. Registered memory may share its first and last with anything.
    wire::Range whole{bytes.begin / page * page, (bytes.end + page - 1) / page * page};
    if (write.registered) {
      const wire::Range own = write.registration.end != 0 ? write.registration : bytes;
      whole = {std::max(whole.begin, (own.begin + page - 1) / page * page), std::min(whole.end, own.end / page * page)};
    }
    if (whole.begin < whole.end && pages.size() < wire::kMostGuards) pages.push_back(whole);
  }
  return pages;
}

void MissingWaits::touched(device::Address address, std::span<const uint64_t> calls) {
  const uint64_t page = getpagesize(), page_begin = address / page * page, page_end = page_begin + page;
  std::vector<Write> kept;
  std::optional<Write> latest;
  for (const Write& write : unfinished_) {
    const wire::Range bytes = on_host(write);
    const uint64_t to_device = write.bytes.begin - bytes.begin;
    const auto keep_part = [&](uint64_t begin, uint64_t end) {
      if (begin < end) kept.emplace_back(write).bytes = {begin + to_device, end + to_device};
    };
    if (bytes.begin <= address && address < bytes.end) {
      latest = write;
    } else if (bytes.end <= page_begin || page_end <= bytes.begin) {
      kept.push_back(write);
    } else {
      // The access is to a neighbour in the same page, and must be let through.
      keep_part(bytes.begin, page_begin);
      keep_part(page_end, bytes.end);
    }
  }
  unfinished_ = std::move(kept);
  if (latest) report(*latest, address, calls);
}

void MissingWaits::report(const Write& write, device::Address address, std::span<const uint64_t> calls) {
  const auto [known, fresh] = host_lines_.try_emplace({calls.begin(), calls.end()});
  if (fresh && context_.host_line) known->second = context_.host_line(calls);
  const device::SourceLine& host = known->second;

  const Block* block = memory_.find(address);
  device::Finding finding{device::Hazard::missing_wait, host.line != 0 ? host : write.where};
  if (host.line != 0) finding.other = write.where;
  std::string what = "memory that was given to cudaHostRegister";
  if (block != nullptr) {
    finding.buffer = block->name;
    finding.offset = static_cast<int64_t>(address - block->first);
    what = warplab::format("byte offset {} of {} ({} memory)", grouped(finding.offset),
                           contains(block->name, " ") ? block->name : "`" + block->name + "`",
                           block->kind == wire::Memory::managed ? "managed" : "pinned");
  }
  finding.message = warplab::format(
      "Host code uses {} without waiting for {}, which writes it. That works here, where work is done as it is "
      "submitted, but a card would most likely not have finished. Call cudaDeviceSynchronize first, or "
      "cudaStreamSynchronize on that stream.",
      what, write.actor);
  context_.ledger.add(record::Hazard{std::move(finding), write.kernel});
}

}  // namespace warplab::runtime
