#include "grader/cli/profile/launch_progress.hpp"

#include <chrono>
#include <utility>

#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::cli {
namespace {

constexpr std::chrono::seconds kLongRun{15};

/// The program writes to the same screen, so a line that redraws itself would erase its output.
report::Terminal without_redrawing(report::Terminal screen) {
  screen.interactive = false;
  return screen;
}

std::string roughly(std::chrono::seconds time) {
  return time.count() < 90 ? warplab::format("{} s", time.count() + 1)
                           : warplab::format("{} min", grouped((time.count() + 30) / 60));
}

}  // namespace

LaunchProgress::LaunchProgress(report::Terminal screen, bool suggests_quick)
    : progress_("", without_redrawing(screen)), suggests_quick_(suggests_quick) {}

void LaunchProgress::start(const std::string& kernel, uint64_t number) {
  launch_ = warplab::format("warplab: launch {}, {}", grouped(number), shortened(kernel, 60));
  start_ = Clock::now();
  progress_.set_label(launch_);
  if (number > 1) suggest_if_long({});
}

void LaunchProgress::advance(device::Progress blocks) {
  const double share = static_cast<double>(blocks.done) / static_cast<double>(blocks.all);
  const auto to_go = std::chrono::duration_cast<std::chrono::seconds>((Clock::now() - start_) * (1 / share - 1));
  progress_.set_label(warplab::format("{}: block {} of {}, about {} to go", launch_, grouped(blocks.done),
                                      grouped(blocks.all), roughly(to_go)));
  suggest_if_long(to_go);
}

void LaunchProgress::suggest_if_long(Clock::duration still_to_go) {
  if (Clock::now() + still_to_go - first_start_ < kLongRun || !std::exchange(suggests_quick_, false)) return;
  progress_.note(
      "warplab: this is a long run. With --quick, only a sample of the blocks runs, and the counts are scaled up.");
}

}  // namespace warplab::cli
