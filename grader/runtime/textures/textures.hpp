#pragma once

#include <set>
#include <string>
#include <string_view>

#include "grader/runtime/memory.hpp"
#include "grader/runtime/textures/rules.hpp"

namespace warplab::runtime {

/// The program's CUDA arrays, and its texture and surface objects.
class Textures {
 public:
  Textures(Context& context, Memory& memory) : context_(context), memory_(memory) {}

  /// After the device has loaded the module, which destroyed them all.
  void start() { live_.clear(); }

  Answer<device::Address> allocate_array(const wire::ArrayShape& shape);
  /// The payload is a wire::TextureRecipe.
  Answer<uint64_t> create(std::string_view payload);
  /// As in CUDA, an unknown handle is no error.
  void destroy(uint64_t handle);
  void explain(const wire::BadArrayCopy& copy);

 private:
  /// True if the program has been stopped for it.
  bool refuses(const std::optional<std::string>& feature);
  cudaError_t turn_down(std::string_view call, const Objection& objection);

  Context& context_;
  Memory& memory_;
  std::set<uint64_t> live_;
};

}  // namespace warplab::runtime
