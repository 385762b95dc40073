#include "grader/report/progress.hpp"

#include <algorithm>
#include <utility>

#include "common/format.hpp"

namespace warplab::report {

using namespace std::chrono_literals;

Progress::Progress(std::string label, Terminal terminal, Clock::duration delay)
    : terminal_(terminal), label_(std::move(label)), thread_([this, delay] { run(delay); }) {}

Progress::~Progress() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
  erase();
}

void Progress::set_label(std::string label) {
  const std::lock_guard lock(mutex_);
  label_ = std::move(label);
}

void Progress::set_count(uint64_t done, uint64_t total) {
  const std::lock_guard lock(mutex_);
  done_ = done;
  total_ = total;
}

void Progress::note(std::string_view line) {
  const std::lock_guard lock(mutex_);
  erase();
  terminal_.print(std::string(line) + (line.ends_with('\n') ? "" : "\n"));
}

void Progress::run(Clock::duration delay) {
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, delay, [this] { return stopping_; })) {
    if (terminal_.interactive) {
      terminal_.print("\r" + terminal_.paint(Tone::faint, clipped(line(), terminal_.width - 1)) + "\x1b[K");
      drawn_ = true;
      delay = 200ms;
    } else {
      terminal_.print(line() + "\n");
      delay = std::clamp<Clock::duration>(Clock::now() - start_, 5s, 30s);
    }
  }
}

std::string Progress::line() const {
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start_).count();
  const std::string label = printable_line(label_);
  if (total_ == 0) return warplab::format("{} ({} s)", label, seconds);
  constexpr uint64_t kCells = 20;
  const uint64_t filled = std::min(done_, total_) * kCells / total_;
  const std::string cells = terminal_.interactive ? repeated("█", filled) + repeated("░", kCells - filled) + " " : "";
  return warplab::format("{}{}/{} {} ({} s)", cells, grouped(done_), grouped(total_), label, seconds);
}

void Progress::erase() {
  if (std::exchange(drawn_, false)) terminal_.print("\r\x1b[K");
}

}  // namespace warplab::report
