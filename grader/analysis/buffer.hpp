#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "grader/analysis/access.hpp"
#include "grader/analysis/byte_set.hpp"

namespace warplab::analysis {

/// A byte of a buffer, as a finding speaks of it.
struct Place {
  std::string_view name;
  device::Space space = device::Space::global;
  int64_t offset = 0;  ///< From element 0, as are the bounds.
  int64_t begin = 0, end = 0;
};

/// An allocation, a module's variable or a `__shared__` variable.
struct Buffer {
  std::string name;
  device::Space space = device::Space::global;
  Address begin = 0;
  uint64_t size = 0;
  /// Where `begin` lies in the block's shared memory or, in other spaces, past the 256-byte boundary below it.
  uint64_t origin = 0;
  uint32_t lead = 0;  ///< Bytes before element 0.
  /// Small, and given out again once the buffer is freed. Shared variables are numbered apart from the rest.
  uint32_t id = 0;
  bool watched = false;      ///< Loads from it drive the model of fill.
  bool variable = false;     ///< Declared in the module.
  bool from_kernel = false;  ///< Made by `malloc` in device code.
  bool reserved = false;     ///< Shared memory that CUDA keeps for its own libraries.
  /// The bytes that were written before this launch. Null if all were, or if the host can write them unseen.
  ByteSet* defined = nullptr;

  /// An address as a distance from where `origin` counts, which keeps its place in a sector, a line or a bank.
  uint64_t position(Address address) const { return address - begin + origin; }
  Place place(Address address) const {
    return {name, space, static_cast<int64_t>(address - begin - lead), -int64_t{lead},
            static_cast<int64_t>(size - lead)};
  }
};

/// What an observer keeps about each global buffer. A T is made from its buffer at first use.
template <class T>
class PerBuffer {
 public:
  T& operator[](const Buffer& buffer) {
    T* found = find(buffer);
    return found ? *found : add(buffer);
  }
  T* find(const Buffer& buffer) const { return buffer.id < all_.size() ? all_[buffer.id].get() : nullptr; }
  void erase(const Buffer& buffer) {
    if (find(buffer)) all_[buffer.id].reset();
  }

 private:
  [[gnu::noinline]] T& add(const Buffer& buffer) {
    if (all_.size() <= buffer.id) all_.resize(buffer.id + 1);
    return *(all_[buffer.id] = std::make_unique<T>(buffer));
  }

  std::vector<std::unique_ptr<T>> all_;
};

}  // namespace warplab::analysis
