#pragma once

#include <array>
#include <cstdint>

#include "grader/analysis/races/history.hpp"
#include "grader/analysis/zero_pages.hpp"

namespace warplab::analysis {

/// Who last touched each cell of a buffer. Of readers, and of atomics, two different threads are kept: any later
/// writer differs from at least one.
class Shadow {
 public:
  enum Plane : uint8_t { writer, reader, second_reader, atomic, second_atomic, kPlanes };

  explicit Shadow(uint64_t bytes = 0) : bytes_(bytes) {}

  /// Readies it for accesses of this width. Cells are as wide as the narrowest access so far, from 1 to 16 bytes.
  void prepare(uint32_t width, uint32_t generation) {
    if (width < cell_bytes() || generation != generation_) rebuild(width, generation);
  }

  int shift() const { return shift_; }
  uint32_t cell_bytes() const { return 1U << shift_; }
  /// Null until something has been stored there.
  Tag* find(Plane plane) const { return planes_[plane].data<Tag>(); }
  Tag* get(Plane plane) {
    if (!planes_[plane]) add(plane);
    return find(plane);
  }
  /// The latest access of a kind to the byte at `offset`; 0 for none.
  Tag at(Plane plane, uint64_t offset) const { return planes_[plane] ? find(plane)[offset >> shift_] : 0; }

 private:
  size_t plane_bytes(int shift) const { return ((bytes_ + 15) / 16 * 16 >> shift) * sizeof(Tag); }
  void add(Plane plane);
  void rebuild(uint32_t width, uint32_t generation);

  std::array<ZeroPages, kPlanes> planes_;
  uint64_t bytes_;
  int shift_ = 4;
  uint32_t generation_ = 0;
};

}  // namespace warplab::analysis
