#include "grader/emulator/snapshot.hpp"

#include <cstring>

#include "grader/emulator/in_parallel.hpp"

namespace warplab::emulator {

Snapshot::Snapshot(const std::vector<const analysis::Buffer*>& buffers, size_t cores) {
  for (const analysis::Buffer* buffer : buffers) {
    regions_.push_back(static_cast<const Region*>(buffer));
    copies_.emplace_back(buffer->size);
  }
  in_parallel(cores, [&](size_t core) {
    for (size_t i = 0; i < regions_.size(); ++i) {
      const uint64_t begin = regions_[i]->size * core / cores, end = regions_[i]->size * (core + 1) / cores;
      std::memcpy(copies_[i].data() + begin, regions_[i]->data + begin, end - begin);
    }
  });
}

void Snapshot::restore() const {
  for (size_t i = 0; i < regions_.size(); ++i) std::memcpy(regions_[i]->data, copies_[i].data(), regions_[i]->size);
}

uint64_t Snapshot::size_of(const std::vector<const analysis::Buffer*>& buffers) {
  uint64_t bytes = 0;
  for (const analysis::Buffer* buffer : buffers) bytes += buffer->size;
  return bytes;
}

}  // namespace warplab::emulator
