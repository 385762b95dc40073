#pragma once

#include <cstdint>
#include <string>

#include "grader/record/launch_log.hpp"
#include "grader/runtime/call_result.hpp"

namespace warplab::runtime {

/// What a program has done and spent in one call, or in one whole run, and whether it may go on.
class Ledger {
 public:
  explicit Ledger(const Limits& limits) : limits_(limits) {}

  const Limits& limits() const { return limits_; }

  /// The first reason stands.
  void stop(Ending ending, std::string message, device::SourceLine where = {});
  /// For a request that the stand-in never makes.
  void stop_forged();
  bool stopped() const { return result_.ending != Ending::returned; }

  /// Each is false, and stops the program, past its limit.
  bool spend_call();
  bool spend_launch();
  bool spend_transfer(uint64_t bytes);

  uint64_t launches_made() const { return launches_; }
  uint64_t work = 0, printed = 0;

  void add(record::LaunchRecord record) { log_.add(std::move(record)); }
  /// One between streams. Those within a launch come with its record.
  void add(record::Hazard hazard) { record::add_hazard(result_.hazards, std::move(hazard)); }
  void add(record::InvalidLaunch launch);
  void add(Violation::Kind kind, std::string message);
  /// The program has fetched the error of the last InvalidLaunch.
  void mark_checked();
  /// The program is copying from the device to the host.
  void mark_download() { result_.read_back = result_.read_back || launches_ > 0; }

  /// Starts the next call's account. A stop carries over.
  CallResult take();

 private:
  Limits limits_;
  CallResult result_;
  record::LaunchLog log_;
  uint64_t calls_ = 0, launches_ = 0, transfer_ = 0;
  size_t last_invalid_ = 0;
};

/// "512 bytes", "1 MiB", "1.5 GiB".
std::string byte_size(uint64_t bytes);

std::string output_limit_message(const Limits& limits);

}  // namespace warplab::runtime
