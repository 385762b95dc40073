#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "grader/backend/worker.hpp"
#include "grader/cards/card.hpp"

namespace warplab::backend {

/// What `--backend` asks for.
enum class BackendRequest : uint8_t { automatic, emulator, gpu };

/// From "auto", "emulator" or "gpu". Throws Error for anything else.
BackendRequest parse_backend(std::string_view text);

/// Where results and counts come from. The emulator always runs besides.
struct BackendChoice {
  std::optional<cards::Card> gpu;  ///< The real card, if kernels also run on one. Compile for its architecture().
  bool hardware_counters = false;  ///< Its counters can be read, and they decide.
  std::string reason;              ///< Under `auto`, one line on why the hardware's counters are not used.

  /// The JSON's "backend": whose counts decide.
  std::string_view name() const { return hardware_counters ? "gpu" : "emulator"; }
};

/// What a GPU's worker says of itself, with an obstacle too if it never answers or nvcc cannot compile for its card.
device::Hello usable_gpu(Worker& gpu);

/// The real card, described as its driver reports it.
cards::Card card_of(const device::Hello& gpu);

/// Finds out what the machine offers. The constructor starts the GPU's worker and returns at once, so make this before
/// compiling and ask for the choice afterwards.
class Backend {
 public:
  /// `gpu_index` counts the GPUs that CUDA_VISIBLE_DEVICES leaves.
  explicit Backend(BackendRequest request, int gpu_index = 0);
  ~Backend();
  Backend(Backend&&) = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;

  /// Throws Error, with the reason, if `gpu` was asked for and its counters cannot be read.
  const BackendChoice& choice();

  Worker& emulator();
  /// Only if choice().gpu.
  Worker& gpu();

  /// For another thread: it has the same choice and the same GPU, and an emulator of its own.
  Backend companion();
  /// Hold this while using gpu(), which a companion may want too.
  std::unique_lock<std::mutex> take_turn_on_gpu() { return std::unique_lock(*gpu_turn_); }

 private:
  BackendRequest request_;
  std::optional<BackendChoice> choice_;
  std::unique_ptr<Worker> emulator_;
  std::shared_ptr<Worker> gpu_;
  std::shared_ptr<std::mutex> gpu_turn_ = std::make_shared<std::mutex>();
};

}  // namespace warplab::backend
