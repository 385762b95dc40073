#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>

#include "grader/report/terminal.hpp"

namespace warplab::report {

/// Shows what is going on, once it has gone on for two seconds. Safe to call from any thread.
///
/// An interactive terminal gets one line that redraws itself and is gone afterwards. Anything else gets a plain line
/// now and then: pass a Terminal that is not `interactive` when another process writes to the same screen.
class Progress {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Progress(std::string label, Terminal terminal = Terminal::of(2),
                    Clock::duration delay = std::chrono::seconds(2));
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void set_label(std::string label);
  /// With a total, the line has a bar.
  void set_count(uint64_t done, uint64_t total);
  /// Prints a line of its own without tangling with the bar.
  void note(std::string_view line);

 private:
  void run(Clock::duration delay);
  std::string line() const;
  void erase();

  const Terminal terminal_;
  const Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  std::condition_variable wake_;
  std::string label_;
  uint64_t done_ = 0, total_ = 0;
  bool drawn_ = false, stopping_ = false;
  std::thread thread_;
};

}  // namespace warplab::report
