#include "grader/runtime/ledger.hpp"

#include <algorithm>
#include <utility>

#include "common/format.hpp"

namespace warplab::runtime {

std::string byte_size(uint64_t bytes) {
  for (const auto& [shift, unit] : {std::pair{30, "GiB"}, std::pair{20, "MiB"}}) {
    const uint64_t one = uint64_t{1} << shift;
    if (bytes < one) continue;
    if (bytes % one == 0) return warplab::format("{} {}", grouped(bytes / one), unit);
    return warplab::format("{}.{} {}", grouped(bytes / one), bytes % one * 10 / one, unit);
  }
  return counted(bytes, "byte");
}

std::string output_limit_message(const Limits& limits) {
  return warplab::format(
      "The code printed more than the output limit of {} in one call. Remove the printf, or let only one thread print.",
      byte_size(limits.output));
}

void Ledger::stop(Ending ending, std::string message, device::SourceLine where) {
  if (stopped()) return;
  result_.ending = ending;
  result_.message = std::move(message);
  result_.where = std::move(where);
}

void Ledger::stop_forged() {
  stop(Ending::crashed,
       "Host code sent warplab a message that no CUDA call makes. It wrote to a file descriptor that is not its own, "
       "or overran an array and damaged the runtime's memory.");
}

bool Ledger::spend_call() {
  if (++calls_ > limits_.runtime_calls) {
    stop(Ending::limit, warplab::format("Host code passed the limit of {} CUDA runtime calls in one call. Look for a "
                                        "loop that does not end, or that makes a call for each element.",
                                        grouped(limits_.runtime_calls)));
  }
  return !stopped();
}

bool Ledger::spend_launch() {
  if (++launches_ > limits_.launches) {
    stop(Ending::limit, warplab::format("Host code passed the limit of {} launches in one call. Look for a loop that "
                                        "does not end, or give each launch more of the work.",
                                        grouped(limits_.launches)));
  }
  return !stopped();
}

bool Ledger::spend_transfer(uint64_t bytes) {
  if (limits_.transfer != UINT64_MAX && bytes > limits_.transfer - transfer_) {
    stop(Ending::limit, warplab::format("Host code passed the limit of {} allocated, copied and set in one call. Look "
                                        "for a loop that does not end.",
                                        byte_size(limits_.transfer)));
  }
  transfer_ += stopped() ? 0 : bytes;
  return !stopped();
}

void Ledger::add(record::InvalidLaunch launch) {
  std::vector<record::InvalidLaunch>& known = result_.invalid_launches;
  const auto same = std::find_if(known.begin(), known.end(), [&](const record::InvalidLaunch& earlier) {
    return earlier.kernel.mangled == launch.kernel.mangled && earlier.error == launch.error;
  });
  last_invalid_ = same - known.begin();
  if (same == known.end()) {
    known.push_back(std::move(launch));
  } else {
    ++same->count;
  }
}

void Ledger::mark_checked() {
  if (last_invalid_ < result_.invalid_launches.size()) result_.invalid_launches[last_invalid_].checked = true;
}

void Ledger::add(Violation::Kind kind, std::string message) {
  for (Violation& earlier : result_.violations) {
    if (earlier.kind != kind) continue;
    ++earlier.count;
    return;
  }
  result_.violations.push_back({kind, std::move(message)});
}

CallResult Ledger::take() {
  CallResult taken =
      std::exchange(result_, {.ending = result_.ending, .message = result_.message, .where = result_.where});
  taken.launches = log_.take();
  const std::vector<record::Hazard> within = record::hazards_of(taken.launches);
  taken.hazards.insert(taken.hazards.begin(), within.begin(), within.end());
  for (record::InvalidLaunch& launch : taken.invalid_launches) {
    if (!launch.checked)
      launch.message += " The code never noticed: call cudaGetLastError() after a launch to see this.";
  }
  calls_ = launches_ = transfer_ = work = printed = 0;
  return taken;
}

}  // namespace warplab::runtime
