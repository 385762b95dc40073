#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/descriptor.hpp"
#include "grader/runtime/peer.hpp"
#include "grader/sandbox/process.hpp"

namespace warplab::host {

/// The running program, and the wire to it. Its clocks leave out the time that its runtime calls take.
class HostProcess final : public runtime::Peer {
 public:
  /// With `keep_output`, both of its output streams go to take_output().
  HostProcess(sandbox::Command command, bool keep_output);

  bool read(std::span<std::byte> bytes) override;
  bool write(std::span<const std::byte> bytes) override;
  void print(std::string_view text) override;

  /// What it has printed since this was last called.
  std::string take_output();

  sandbox::Process& process() { return process_; }
  /// Its next runtime call ends it.
  void hang_up();
  /// Waits for it to end, by itself or at a limit.
  sandbox::Outcome finish();

 private:
  struct Insertion {
    size_t place;  ///< In the program's own output.
    std::string text;
  };

  sandbox::Process start(sandbox::Command command);
  /// Repeats a send or a recv until it moves something or fails.
  template <class Transfer>
  ssize_t wait_on(Transfer transfer);

  Descriptor socket_, output_;
  std::vector<Insertion> insertions_;
  sandbox::Process process_;
  std::optional<sandbox::Process::Pause> pause_;
  std::vector<std::byte> received_ = std::vector<std::byte>(4096);
  std::span<std::byte> unread_;
};

}  // namespace warplab::host
