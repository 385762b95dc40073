#include "grader/emulator/memory.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"

namespace warplab::emulator {
namespace {

constexpr uint64_t kAlignment = 256;
constexpr size_t kFreedRemembered = 4096;

// The driver packs small allocations side by side in blocks. The low bits of an address decide how scattered atomics
// are counted, so ours are those that it would give, as long as what was freed was allocated last.
constexpr uint64_t kDriverBlock = 2 << 20;
uint64_t packed_size(uint64_t size) { return size < kDriverBlock / 2 ? round_up(size, 512) : 0; }

uint64_t heap_share(uint64_t size) { return round_up(size + 16, 80); }

}  // namespace

void Memory::reset(uint64_t limit, std::byte fresh, OnRelease on_release) {
  for (auto& entry : regions_) keep_if_largest(entry.second);
  analysis::ZeroPages spare = std::move(spare_);
  *this = {};
  spare_ = std::move(spare);
  room_ = limit;
  fresh_ = fresh;
  on_release_ = std::move(on_release);
}

void Memory::keep_if_largest(Region& region) {
  if (fresh_ != std::byte{0} && region.storage.size() > spare_.size()) std::swap(spare_, region.storage);
  region.storage = {};
}

void Memory::poison_rest(Region& region) const {
  std::fill(region.data + std::exchange(region.ready, region.size), region.data + region.size, fresh_);
}

void Memory::finish_poisoning() {
  for (const Address begin : std::exchange(unready_, {})) {
    const auto found = regions_.find(begin);
    if (found != regions_.end() && !found->second.freed) poison_rest(found->second);
  }
}

Address Memory::next_address(uint64_t size) {
  const uint64_t gap = next_ < kDenseHeap ? kSpaciousGap : kDenseGap;
  if (size >= kHeapEnd || next_ + gap + size >= kHeapEnd) return 0;
  const Address address = next_ + gap;
  next_ = address + size / kDenseGap * kDenseGap + (gap == kDenseGap ? gap : 0);
  return address;
}

Region* Memory::allocate(const device::Allocation& allocation, bool zeroed) {
  Region region{
      {.name = allocation.name, .size = allocation.size, .lead = allocation.lead, .watched = allocation.watched}};
  region.ready = region.size;
  if (allocation.host_address != 0) {
    region.begin = allocation.host_address;
    region.data = reinterpret_cast<std::byte*>(allocation.host_address);
    regions_.erase(regions_.lower_bound(region.begin), regions_.lower_bound(region.begin + std::max(region.size, 1UL)));
  } else {
    if (allocation.size > room_) return nullptr;
    const Address address = next_address(allocation.size + kAlignment + kDriverBlock);
    if (address == 0) return nullptr;
    const bool poisoned = !zeroed && allocation.pattern.empty() && fresh_ != std::byte{0};
    const bool fits = spare_.size() >= allocation.size && spare_.size() / 2 < allocation.size;
    region.storage = poisoned && fits ? std::move(spare_) : analysis::ZeroPages(allocation.size);
    if (!allocation.pattern.empty()) region.storage.repeat(allocation.pattern);
    region.packed = zeroed ? 0 : packed_size(allocation.size);
    region.begin = address + (region.packed ? packed_ % kDriverBlock : 0) + round_up(allocation.lead, kAlignment) -
                   allocation.lead;
    region.data = region.storage.data();
    if (!zeroed && allocation.pattern.empty()) region.defined_bytes = std::make_unique<analysis::ByteSet>(region.size);
    region.defined = region.defined_bytes.get();
    if (poisoned) {
      region.ready = 0;
      unready_.push_back(region.begin);
    }
    room_ -= region.size;
    packed_ += region.packed;
  }
  watched_ += region.watched;
  region.origin = region.begin % kAlignment;
  if (free_ids_.empty()) free_ids_.push_back(ids_++);
  region.id = free_ids_.back();
  free_ids_.pop_back();
  return &(regions_[region.begin] = std::move(region));
}

Address Memory::allocate_for_kernel(uint64_t size) {
  if (size > heap_room_ || heap_share(size) > heap_room_) return 0;
  Region* region = allocate({.name = "a block from malloc", .size = size});
  if (!region) return 0;
  finish_poisoning();
  region->from_kernel = true;
  heap_room_ -= heap_share(size);
  return region->begin;
}

bool Memory::release(Address first_byte) {
  const auto found = regions_.find(first_byte);
  if (found == regions_.end() || found->second.freed || found->second.variable) return false;
  Region& region = found->second;
  on_release_(region);
  free_ids_.push_back(region.id);
  if (region.storage) room_ += region.size;
  packed_ -= region.packed;
  watched_ -= region.watched;
  if (region.from_kernel) heap_room_ += heap_share(region.size);
  region.freed = true;
  keep_if_largest(region);
  region.data = nullptr;
  region.defined = nullptr;
  region.defined_bytes.reset();
  freed_.push_back(first_byte);
  if (freed_.size() > kFreedRemembered) {
    const auto oldest = regions_.find(freed_.front());
    if (oldest != regions_.end() && oldest->second.freed) regions_.erase(oldest);
    freed_.pop_front();
  }
  return true;
}

Region* Memory::nearest(Address address) {
  const auto above = regions_.upper_bound(address);
  Region* best = nullptr;
  uint64_t distance = kSpaciousGap / 2;
  if (above != regions_.begin()) {
    Region& below = std::prev(above)->second;
    if (address - below.begin < below.size) return &below;
    if (address - below.begin - below.size < distance) {
      best = &below;
      distance = address - below.begin - below.size;
    }
  }
  return above != regions_.end() && above->first - address < distance ? &above->second : best;
}

std::byte* Memory::bytes(Address address, uint64_t size, bool to_write) {
  Region* region = nearest(address);
  if (region == nullptr || !region->holds(address, size)) {
    throw Error(
        warplab::format("The emulator was asked for {} bytes at {:#x}, outside any allocation.", size, address));
  }
  const uint64_t offset = address - region->begin;
  if (to_write && offset <= region->ready) region->ready = std::max(region->ready, offset + size);
  if (offset + size > region->ready) poison_rest(*region);
  region->written |= to_write;
  if (to_write && region->defined) {
    region->defined->add(offset, size);
    if (region->defined->is_full()) region->defined = nullptr;
  }
  return region->data + offset;
}

std::vector<const analysis::Buffer*> Memory::writable_regions() const {
  std::vector<const analysis::Buffer*> found;
  for (const auto& [begin, region] : regions_) {
    if (!region.freed && !region.constant()) found.push_back(&region);
  }
  return found;
}

void Memory::set_arguments(const std::vector<std::byte>& arguments) {
  Region& region = regions_[kArgumentWindow];
  region = {{"the kernel's arguments", device::Space::constant, kArgumentWindow, arguments.size()}};
  region.variable = true;
  region.storage = analysis::ZeroPages(arguments.size());
  region.data = region.storage.data();
  std::copy(arguments.begin(), arguments.end(), region.data);
}

}  // namespace warplab::emulator
