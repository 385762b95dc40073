#pragma once

#include <driver_types.h>

#include <functional>
#include <span>

#include "grader/cards/card.hpp"
#include "grader/device/device.hpp"
#include "grader/runtime/event_clock.hpp"
#include "grader/runtime/ledger.hpp"

namespace warplab::runtime {

/// What the parts of the runtime share while they serve one program.
struct Context {
  device::Device& device;
  cards::Card card;
  Ledger ledger;
  /// The labs' rules hold: nothing that the program is told, but for the time, may depend on what device memory holds.
  bool graded = false;
  bool on_gpu = false;
  int arena = -1;
  int cuda_major = 13;               ///< Of the toolkit that built the program.
  cudaError_t sticky = cudaSuccess;  ///< Left by a kernel that failed.
  /// The user's line among the calls that led to a place in host code; see wire::Touched. May be unset.
  std::function<device::SourceLine(std::span<const uint64_t>)> host_line;
  EventClock clock;
};

/// A call's error and, if there is none, its answer.
template <class T>
struct Answer {
  cudaError_t error = cudaSuccess;
  T value{};
};

}  // namespace warplab::runtime
