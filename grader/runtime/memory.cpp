#include "grader/runtime/memory.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::runtime {

using device::Address;

void Memory::start(const std::vector<device::Symbol>& symbols) {
  for (const auto& [first, block] : blocks_) {
    if (block.owner == Block::Owner::program && Arena::holds(first)) arena_.give_back(first);
  }
  blocks_.clear();
  in_use_ = 0;
  for (const device::Symbol& symbol : symbols) {
    symbols_[symbol.name] = symbol;
    blocks_[symbol.address] = {demangle(symbol.name), symbol.address, symbol.size, 0, Block::Owner::module};
    in_use_ += symbol.size;
    if (mirrors_.contains(symbol.name)) mirror(symbol, mirrors_[symbol.name].address);
  }
}

std::optional<Address> Memory::add(Block block, Address host_address, bool watched,
                                   const std::vector<std::byte>& pattern) {
  const auto first = context_.device.allocate({block.name, block.size, block.lead, watched, host_address, pattern});
  if (!first) return std::nullopt;
  block.first = *first;
  blocks_[*first] = std::move(block);
  return first;
}

Address Memory::add_buffer(const device::Allocation& buffer) {
  const auto first =
      add({buffer.name, 0, buffer.size, buffer.lead, Block::Owner::lab}, 0, buffer.watched, buffer.pattern);
  if (!first)
    throw Error(warplab::format("The device has no room for '{}' ({}).", buffer.name, byte_size(buffer.size)));
  return *first;
}

void Memory::release_buffers() {
  std::erase_if(blocks_, [&](const auto& entry) {
    if (entry.second.owner == Block::Owner::lab) context_.device.release(entry.first);
    return entry.second.owner == Block::Owner::lab;
  });
}

void Memory::forbid_mapping(std::string_view what) {
  context_.ledger.add(Violation::Kind::mapped_memory,
                      warplab::format("Host code used {}, which lets the host see what kernels write. In the labs, "
                                      "kernels must do the work: take scratch space from cudaMalloc.",
                                      what));
}

uint64_t Memory::free_bytes() const {
  const uint64_t most = std::min(context_.card.memory, context_.ledger.limits().device_memory);
  return most - std::min(most, in_use_);
}

Answer<Address> Memory::allocate(wire::Memory kind, uint64_t size, Address original, std::string_view noun) {
  if (size == 0 || kind == wire::Memory::host || kind > wire::Memory::registered) {
    context_.ledger.stop_forged();
    return {};
  }
  if (context_.graded) {
    if (kind == wire::Memory::managed) forbid_mapping("cudaMallocManaged");
    if (kind == wire::Memory::mapped) forbid_mapping("cudaHostAllocMapped");
    if (kind == wire::Memory::registered) forbid_mapping("cudaHostRegister's memory on the device");
    if (kind >= wire::Memory::pinned) return {};
    if (size > free_bytes()) {
      context_.ledger.stop(
          Ending::limit,
          warplab::format(
              "Host code asked for {} of device memory with {} already in use, which "
              "passes the device memory limit of {}. {}",
              byte_size(size), byte_size(in_use_), byte_size(context_.ledger.limits().device_memory),
              static_cast<int64_t>(size) < 0 ? "That size is a negative number." : "Free what is no longer needed."));
    }
    if (!context_.ledger.spend_transfer(size)) return {};
  }

  const bool on_device = kind == wire::Memory::device;
  if (on_device && size > free_bytes()) return {cudaErrorMemoryAllocation};
  // Registered memory keeps its place in a page, and so in its sectors.
  const uint64_t offset = kind == wire::Memory::registered ? original % 4096 : 0;
  const std::optional<Address> shared = on_device || context_.graded ? Address{0} : arena_.take(size, offset);
  if (!shared) return {cudaErrorMemoryAllocation};
  const bool watched = !context_.graded;  // Only a lab knows which buffer is the job's input.
  const auto first =
      add({.name = warplab::format("{} {}", noun, ++allocations_), .size = size, .kind = kind, .original = original},
          *shared, watched);
  if (!first) {
    if (context_.graded) throw Error(warplab::format("The device has no room for {} more.", byte_size(size)));
    arena_.give_back(*shared);
    return {cudaErrorMemoryAllocation};
  }
  if (*shared == 0) in_use_ += size;
  return {cudaSuccess, *first};
}

Answer<bool> Memory::release(wire::Memory kind, Address address) {
  const bool pinned = kind == wire::Memory::pinned;
  const Block* block = find(address);
  // In a lab a violation costs points, and a free that fails does no harm to the result.
  const auto turn_down = [&](const std::string& why) {
    if (!context_.graded) {
      context_.ledger.add(Violation::Kind::freed_buffer,
                          warplab::format("A {} failed with cudaErrorInvalidValue and did nothing, because {}.",
                                          pinned ? "cudaFreeHost" : "cudaFree", why));
    }
    return Answer<bool>{cudaErrorInvalidValue};
  };
  if (block == nullptr && pinned && context_.graded) return {cudaSuccess, true};
  if (block == nullptr) return turn_down("its pointer was freed already, or was never allocated by CUDA");
  if (block->owner == Block::Owner::lab) {
    context_.ledger.add(
        Violation::Kind::freed_buffer,
        warplab::format("Host code freed '{}', which belongs to the caller. Free only what you allocate.",
                        block->name));
    return {};
  }
  const wire::Memory freed_as = block->kind == wire::Memory::managed  ? wire::Memory::device
                                : block->kind == wire::Memory::mapped ? wire::Memory::pinned
                                                                      : block->kind;
  if (block->owner != Block::Owner::program || block->first != address)
    return turn_down(
        warplab::format("its pointer lies in '{}' and is not one that an allocation returned", block->name));
  if (kind != freed_as) {
    return turn_down(warplab::format("'{}' must be given to {}", block->name,
                                     freed_as == wire::Memory::device   ? "cudaFree"
                                     : freed_as == wire::Memory::pinned ? "cudaFreeHost"
                                                                        : "cudaHostUnregister"));
  }
  context_.device.release(address);
  if (Arena::holds(address)) {
    arena_.give_back(address);
  } else {
    in_use_ -= block->size;
  }
  blocks_.erase(address);
  return {};
}

void Memory::mirror(const device::Symbol& symbol, Address address) {
  add({demangle(symbol.name), 0, symbol.size, 0, Block::Owner::module, wire::Memory::managed}, address);
  Mirror& copy = mirrors_[symbol.name] = {address, std::vector<std::byte>(symbol.size)};
  context_.device.download(copy.uploaded, symbol.address);
  arena_.write(address, copy.uploaded);
}

Answer<wire::SymbolFacts> Memory::find_symbol(const std::string& name, bool managed) {
  const auto found = symbols_.find(name);
  if (found == symbols_.end()) return {cudaErrorInvalidSymbol};
  const device::Symbol& symbol = found->second;
  if (managed && context_.graded) {
    forbid_mapping("a __managed__ variable");
    blocks_[symbol.address].kind = wire::Memory::managed;
  }
  if (!managed || context_.graded) return {cudaSuccess, {symbol.address, symbol.size}};
  if (!mirrors_.contains(name)) {
    const std::optional<Address> address = arena_.take(symbol.size);
    if (!address) return {cudaErrorMemoryAllocation};
    mirror(symbol, *address);
  }
  return {cudaSuccess, {mirrors_[name].address, symbol.size}};
}

void Memory::upload_managed() {
  for (auto& [name, copy] : mirrors_) {
    arena_.read(copy.uploaded, copy.address);
    context_.device.upload(symbols_[name].address, copy.uploaded);
  }
}

void Memory::download_managed() {
  for (const auto& [name, copy] : mirrors_) {
    std::vector<std::byte> variable(copy.uploaded.size()), merged(copy.uploaded.size());
    context_.device.download(variable, symbols_[name].address);
    if (variable == copy.uploaded) continue;
    // The kernel may have written to the copy too, through a pointer that the host gave it.
    arena_.read(merged, copy.address);
    for (size_t i = 0; i < merged.size(); ++i) {
      if (variable[i] != copy.uploaded[i]) merged[i] = variable[i];
    }
    arena_.write(copy.address, merged);
  }
}

Answer<wire::Memory> Memory::describe(Address address, bool for_kernels) {
  const Block* block = find(address);
  const wire::Memory kind = block != nullptr ? block->kind : wire::Memory::host;
  if (!for_kernels || Arena::holds(address)) return {cudaSuccess, kind};
  if (context_.graded) forbid_mapping("cudaHostGetDevicePointer");
  return {cudaErrorInvalidValue};
}

const Block* Memory::find(Address address) const {
  auto block = blocks_.upper_bound(address);
  if (block == blocks_.begin()) return nullptr;
  --block;
  return block->second.holds(address, 1) ? &block->second : nullptr;
}

const Block* Memory::named(const std::string& name) const {
  const std::string in_namespace = "::" + name;
  const Block* found = nullptr;
  for (const auto& [first, block] : blocks_) {
    if (block.name != name && !block.name.ends_with(in_namespace)) continue;
    if (found != nullptr) return nullptr;
    found = &block;
  }
  return found;
}

std::optional<Address> Memory::on_host(Address address) const {
  if (Arena::holds(address)) return address;
  for (const auto& [name, copy] : mirrors_) {
    const device::Symbol& symbol = symbols_.at(name);
    if (address - symbol.address < symbol.size) return copy.address + (address - symbol.address);
  }
  return std::nullopt;
}

const Block* Memory::near(Address address) const {
  constexpr uint64_t kReach = 1 << 20;
  const Block* best = find(address);
  if (best != nullptr) return best;
  uint64_t least = kReach;
  for (const auto& [first, block] : blocks_) {
    const uint64_t distance = address < first ? first - address : address - first - block.size;
    if (distance >= least) continue;
    least = distance;
    best = &block;
  }
  return best;
}

}  // namespace warplab::runtime
