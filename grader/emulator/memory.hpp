#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "grader/analysis/buffer.hpp"
#include "grader/analysis/zero_pages.hpp"
#include "grader/device/device.hpp"
#include "grader/emulator/address_map.hpp"
#include "grader/emulator/textures/texture_table.hpp"

namespace warplab::emulator {

using device::Address;

/// An allocation or a module's variable, with its bytes.
struct Region : analysis::Buffer {
  uint64_t packed = 0;  ///< What it would take of the driver's block for small allocations.
  std::byte* data = nullptr;
  uint64_t ready = 0;  ///< The bytes from here on have yet to be poisoned. An upload usually makes that needless.
  bool freed = false, written = true;
  analysis::ZeroPages storage;
  std::unique_ptr<analysis::ByteSet> defined_bytes;  ///< What `defined` points to.

  bool constant() const { return space == device::Space::constant; }
  bool holds(Address address, uint64_t bytes) const {
    return !freed && bytes <= size && address - begin <= size - bytes;
  }
};

/// Global and constant memory.
class Memory {
 public:
  using OnRelease = std::function<void(const Region&)>;

  /// Frees everything. From then on, `on_release` hears of each region that is about to be freed.
  void reset(uint64_t limit, std::byte fresh, OnRelease on_release);

  /// Null if the card is full. If this machine is, that is not for the program to see: it throws std::bad_alloc.
  /// Unless `zeroed`, it holds `fresh()`.
  Region* allocate(const device::Allocation& allocation, bool zeroed = false);
  /// `malloc` in device code, from a heap of CUDA's default size. 0 if that is full.
  Address allocate_for_kernel(uint64_t size);
  /// False if no live allocation starts there.
  bool release(Address first_byte);

  /// The region, live or lately freed, that the address is in or was most likely meant for; else null.
  Region* nearest(Address address);
  /// The bytes of a range that lies in one live region. Throws Error otherwise.
  std::byte* bytes(Address address, uint64_t size, bool to_write);

  std::vector<const analysis::Buffer*> writable_regions() const;
  bool any_watched() const { return watched_ != 0; }

  /// Call before a kernel runs.
  void finish_poisoning();

  /// The region at kArgumentWindow.
  void set_arguments(const std::vector<std::byte>& arguments);

  /// What undefined bytes hold.
  std::byte fresh() const { return fresh_; }

  TextureTable textures;

 private:
  Address next_address(uint64_t size);
  void poison_rest(Region& region) const;
  void keep_if_largest(Region& region);

  std::map<Address, Region> regions_;
  std::deque<Address> freed_;
  std::vector<Address> unready_;
  analysis::ZeroPages spare_;  ///< From a freed region: new pages cost more than filling old ones.
  uint64_t room_ = 0, packed_ = 0;
  std::byte fresh_{};
  uint64_t heap_room_ = 8 << 20;
  OnRelease on_release_;
  uint32_t ids_ = 0;
  std::vector<uint32_t> free_ids_;
  uint32_t watched_ = 0;
  Address next_ = kSpaciousHeap;
};

}  // namespace warplab::emulator
