#pragma once

#include <string_view>

#include "grader/runtime/streams/missing_waits.hpp"
#include "grader/runtime/streams/stream_order.hpp"
#include "grader/runtime/streams/stream_races.hpp"

namespace warplab::runtime {

/// All work runs as it is submitted, so results alone never show that a wait is missing. This follows the order that
/// CUDA promises, and tells the two searches that need it. Their findings go to the Ledger.
class StreamWatch {
 public:
  StreamWatch(Context& context, const Memory& memory, std::string_view ptx)
      : context_(context),
        memory_(memory),
        races_(context, memory, order_, ptx),
        waits_(context, memory, order_, ptx) {}

  /// Everything so far has finished, as before a call of the lab's function or after a reset.
  void start_afresh();
  void apply(const wire::Order& order);
  /// Comes before each launch, copy and memset, even one that fails. Those below tell what that work then did.
  void submit(wire::Stream stream) { order_.submit(stream); }

  void add(const record::LaunchRecord& launch);
  void add(const wire::Copy& copy);
  void add(const wire::Set& set);
  void add(const LibraryAccess& access);

  MissingWaits& waits() { return waits_; }

 private:
  Context& context_;
  const Memory& memory_;
  StreamOrder order_;
  StreamRaces races_;
  MissingWaits waits_;
};

}  // namespace warplab::runtime
