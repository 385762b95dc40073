#pragma once

#include <optional>
#include <string_view>

#include "grader/runtime/memory.hpp"
#include "grader/runtime/peer.hpp"

namespace warplab::runtime {

/// Copies and memsets.
class Transfers {
 public:
  Transfers(Context& context, const Memory& memory) : context_(context), memory_(memory) {}

  /// Starts a call of a lab's function.
  void allow(CopyAllowance copies) {
    allowed_ = copies;
    copied_ = {};
  }
  /// Whether the lab's rules kept the last planned copy from being carried out.
  bool forbade_last() const { return forbade_last_; }

  /// Checks a copy and says who moves its bytes. One within the device is carried out here.
  Answer<wire::Route> plan(const wire::Copy& copy);
  /// The bytes of a planned upload or download. False if the program went part-way through.
  bool stream(const wire::Copy& copy, wire::Route route, Peer& peer);

  cudaError_t set(const wire::Set& set);
  void explain(const wire::BadSymbolCopy& copy);

 private:
  /// One end of a transfer.
  struct End {
    std::string_view role;  ///< "destination" or "source".
    device::Address address = 0;
    uint64_t pitch = 0;
    bool must_be_device = false, must_be_host = false;
  };

  /// Whether the end is in memory that only the device can reach. Empty, with a Violation, if it is not valid.
  std::optional<bool> on_device(std::string_view call, const End& end, wire::Rows rows);
  void turn_down(std::string_view call, std::string_view why);
  bool spend(wire::Rows rows);
  /// Counts a copy from the device against the allowance. False, with a Violation, if it does not fit.
  bool permit(const wire::Copy& copy, bool to_device);

  Context& context_;
  const Memory& memory_;
  CopyAllowance allowed_, copied_;
  bool forbade_last_ = false;
};

}  // namespace warplab::runtime
