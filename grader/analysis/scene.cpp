#include "grader/analysis/scene.hpp"

namespace warplab::analysis {

names::Array Scene::array_at(const Place& place) const {
  // Of several pointers into one buffer, the last that does not lie beyond the place.
  const auto distance = [&](const Alias& alias) { return static_cast<uint64_t>(place.offset - alias.first); };
  const Alias* best = nullptr;
  for (const Alias& alias : aliases) {
    if (alias.buffer != place.name || alias.shared != (place.space == device::Space::shared)) continue;
    if (best == nullptr || distance(alias) < distance(*best)) best = &alias;
  }
  if (best != nullptr) return best->placed();
  return {.name = std::string(place.space == device::Space::local ? "a local array" : place.name)};
}

}  // namespace warplab::analysis
