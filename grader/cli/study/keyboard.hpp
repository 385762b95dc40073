#pragma once

#include <chrono>
#include <optional>

namespace warplab::cli::study {

/// Single key presses from the terminal, which is put back as it was however the program ends. One at a time.
class Keyboard {
 public:
  /// The key that stands for a closed terminal or pipe, as well as for Ctrl-D.
  static constexpr char kEnd = 4;

  Keyboard();
  ~Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;

  /// False if standard input is not a terminal, or if this is a background job.
  bool available() const;

  /// Waits up to `timeout`, keyboard or not.
  std::optional<char> wait_for_key(std::chrono::milliseconds timeout);
};

}  // namespace warplab::cli::study
