#include "grader/backend/backend.hpp"

#include <driver_types.h>

#include "common/error.hpp"
#include "common/format.hpp"
#include "grader/toolchain/toolkit.hpp"

namespace warplab::backend {
namespace {

/// A worker that dies or never answers is one more reason not to use the GPU.
device::Hello greet(Worker& gpu) {
  try {
    return gpu.hello();
  } catch (const Error& error) {
    return {
        .obstacle = device::Obstacle::driver_failed, .reason = "the GPU driver failed to start", .fix = error.what()};
  }
}

/// So is a card that this nvcc does not know.
device::Hello if_compiled_for(device::Hello gpu) {
  if (!gpu.runs_kernels() || toolchain::compiles_for(toolchain::toolkit(), static_cast<int>(gpu.arch))) return gpu;
  return {.obstacle = device::Obstacle::no_gpu,
          .reason = warplab::format("nvcc {} cannot compile for the {} (sm_{})", toolchain::toolkit().version, gpu.name,
                                    gpu.arch),
          .fix = "Set WARPLAB_NVCC to an nvcc that can."};
}

}  // namespace

BackendRequest parse_backend(std::string_view text) {
  if (text == "auto") return BackendRequest::automatic;
  if (text == "emulator") return BackendRequest::emulator;
  if (text == "gpu") return BackendRequest::gpu;
  throw Error(warplab::format("There is no back end called '{}'. Choose auto, emulator or gpu.", text));
}

device::Hello usable_gpu(Worker& gpu) { return if_compiled_for(greet(gpu)); }

cards::Card card_of(const device::Hello& gpu) {
  const int major = static_cast<int>(gpu.arch / 10), minor = static_cast<int>(gpu.arch % 10);
  cards::Card card = cards::nearest_card(major, minor);
  for (const cards::Card& modelled : cards::all()) {
    if (modelled.name == gpu.name) card = modelled;
  }
  const auto take = [&](uint32_t& figure, size_t attribute, int unit = 1) {
    if (attribute < gpu.attributes.size() && gpu.attributes[attribute] > 0) figure = gpu.attributes[attribute] / unit;
  };
  take(card.warps_per_multiprocessor, cudaDevAttrMaxThreadsPerMultiProcessor, device::kWarpSize);
  take(card.blocks_per_multiprocessor, cudaDevAttrMaxBlocksPerMultiprocessor);
  take(card.shared_per_multiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  take(card.l2_bytes, cudaDevAttrL2CacheSize);
  take(card.clock_khz, cudaDevAttrClockRate);
  take(card.memory_clock_khz, cudaDevAttrMemoryClockRate);
  take(card.memory_bus_bits, cudaDevAttrGlobalMemoryBusWidth);
  card.id = "gpu";
  card.name = gpu.name;
  card.major = major;
  card.minor = minor;
  card.multiprocessors = gpu.multiprocessors;
  card.memory = gpu.memory_bytes;
  return card;
}

Backend::Backend(BackendRequest request, int gpu_index) : request_(request) {
  if (request != BackendRequest::emulator) gpu_ = std::make_shared<Worker>(Worker::Kind::gpu, gpu_index);
}

Backend::~Backend() = default;

const BackendChoice& Backend::choice() {
  if (choice_) return *choice_;
  if (!gpu_) return choice_.emplace();
  const device::Hello hello = usable_gpu(*gpu_);
  if (request_ == BackendRequest::gpu && !hello.reads_counters()) {
    throw Error(warplab::format("Cannot use --backend gpu: {}. {}{}--backend emulator gives the same counts.",
                                hello.reason, hello.fix, hello.fix.empty() ? "" : " "));
  }
  if (!hello.runs_kernels()) {
    gpu_.reset();
    return choice_.emplace(BackendChoice{.reason = hello.reason});
  }
  return choice_.emplace(BackendChoice{card_of(hello), hello.reads_counters(), hello.reason});
}

Backend Backend::companion() {
  Backend other(BackendRequest::emulator);
  other.choice_ = choice();
  other.gpu_ = gpu_;
  other.gpu_turn_ = gpu_turn_;
  return other;
}

Worker& Backend::emulator() {
  if (!emulator_) emulator_ = std::make_unique<Worker>(Worker::Kind::emulator);
  return *emulator_;
}

Worker& Backend::gpu() {
  if (!choice().gpu) throw Error("A fault in warplab: it asked for a GPU after finding none.");
  return *gpu_;
}

}  // namespace warplab::backend
