#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "grader/runtime/memory.hpp"
#include "grader/runtime/streams/library_access.hpp"
#include "grader/runtime/streams/stream_order.hpp"

namespace warplab::runtime {

/// Finds host code that uses managed or pinned memory which a card would still be writing.
///
/// It keeps the writes that the host has not waited for. The program takes away its own access to their pages
/// (standin/guards.cpp), and says when it runs into one. docs/hazards.md gives the rules.
class MissingWaits {
 public:
  MissingWaits(Context& context, const Memory& memory, const StreamOrder& order, std::string_view ptx);

  /// Not in the labs, where the host may see nothing that kernels write, nor on a GPU, which does not say what they do.
  bool enabled() const { return !context_.graded && !context_.on_gpu; }

  void start_afresh() { unfinished_.clear(); }
  void forget_finished();

  /// Each is about the work that the StreamOrder was last given.
  void add(const record::LaunchRecord& launch);
  void add(const wire::Copy& copy);
  void add(const wire::Set& set);
  void add(const LibraryAccess& access);

  /// What host code must keep off, at the addresses that it uses.
  std::vector<wire::Range> guards() const;
  /// Host code has reached a guarded page, by way of these calls. That page is guarded no longer.
  void touched(device::Address address, std::span<const uint64_t> calls);

 private:
  struct Write {
    wire::Range bytes;  ///< At the device's addresses.
    std::string actor;  ///< "the kernel `add`", "a cudaMemcpyAsync".
    std::string kernel;
    device::SourceLine where;
    bool registered = false;   ///< In memory of the program's own, given to cudaHostRegister.
    wire::Range registration;  ///< All of that memory, if the device has a twin of it.
    StreamOrder::Position position;
  };

  void keep(Write write);
  void keep_rows(Write write, uint64_t pitch, wire::Rows rows);
  /// Empty if the host cannot reach it, or cannot yet.
  wire::Range on_host(const Write& write) const;
  void report(const Write& write, device::Address address, std::span<const uint64_t> calls);

  Context& context_;
  const Memory& memory_;
  const StreamOrder& order_;
  const bool host_may_poll_;
  std::vector<Write> unfinished_;
  std::map<std::vector<uint64_t>, device::SourceLine> host_lines_;
};

}  // namespace warplab::runtime
