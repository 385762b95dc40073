#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "grader/runtime/memory.hpp"
#include "grader/runtime/streams/library_access.hpp"
#include "grader/runtime/streams/stream_order.hpp"

namespace warplab::runtime {

/// Finds work on streams that nothing orders and that touches the same bytes.
///
/// Of a launch it knows one warp's request for each instruction, device::Site::worst. So it can miss a race, but what
/// it reports did happen. It costs nothing until the program has a second stream. docs/hazards.md gives the rules.
class StreamRaces {
 public:
  StreamRaces(Context& context, const Memory& memory, const StreamOrder& order, std::string_view ptx);

  void start_looking() { has_streams_ = true; }
  void start_afresh();
  void forget_finished();

  /// Each is about the work that the StreamOrder was last given.
  void add(const record::LaunchRecord& launch);
  void add(const wire::Copy& copy);
  void add(const wire::Set& set);
  void add(const LibraryAccess& access);

 private:
  /// Neighbouring bytes that one instruction, copy or memset touched.
  struct Touch {
    device::AccessKind kind = device::AccessKind::store;
    device::Address begin = 0, end = 0;
    StreamOrder::Position position;
    wire::Stream stream;
    std::vector<std::byte> value;  ///< What a store left there, repeated to fill it. Empty if not known.
    bool has_landed = true;        ///< False for a store to the host's memory, which the program has yet to make.
    std::string actor;             ///< "the kernel `add`", "a cudaMemset".
    std::string kernel;
    device::SourceLine where;
    device::Dim3 block{0, 0, 0}, thread{0, 0, 0};
    names::Array array;  ///< As a kernel declares its buffer, and how many bytes a lane of it touched.
    uint32_t width = 1;
  };

  bool watching() const;
  void add_site(const record::LaunchRecord& launch, const device::Site& site);
  void add_rows(Touch touch, uint64_t pitch, wire::Rows rows);
  /// Compares it with the earlier ones, and keeps it.
  void add_touch(Touch touch);
  void report(device::Hazard kind, const Touch& earlier, const Touch& later);
  static std::optional<device::Hazard> conflict(const Touch& earlier, const Touch& later);

  Context& context_;
  const Memory& memory_;
  const StreamOrder& order_;
  const bool enabled_;
  bool has_streams_ = false;
  size_t touches_seen_ = 0;
  std::vector<Touch> touches_;
};

}  // namespace warplab::runtime
