#pragma once

#include <cstdint>
#include <map>

#include "grader/device/texture.hpp"

namespace warplab::emulator {

/// Texture and surface objects by handle. No handle is given out twice, so the use of a destroyed one is always seen.
class TextureTable {
 public:
  uint64_t add(const device::Texture& texture) { return live_.emplace(++last_, texture).first->first; }
  void remove(uint64_t handle) { live_.erase(handle); }

  const device::Texture* find(uint64_t handle) const {
    const auto found = live_.find(handle);
    return found == live_.end() ? nullptr : &found->second;
  }
  bool was_destroyed(uint64_t handle) const { return handle - 1 < last_ && !live_.contains(handle); }

 private:
  std::map<uint64_t, device::Texture> live_;
  uint64_t last_ = 0;
};

}  // namespace warplab::emulator
