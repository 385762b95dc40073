#include "grader/grading/replay.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "grader/device/codec.hpp"

namespace warplab::grading {
namespace {

Replay journalled_call(host::Session& session, const std::shared_future<course::Case>& made,
                       const device::Order& order = {}) {
  Replay replay{made};
  RunOptions options{.call = budget_for(replay.task()), .before_call = [&] { session.device().start_journal(); }};
  options.call.order = order;
  options.read_back = [&](std::span<const std::byte> bytes) {
    replay.contents.emplace_back(bytes.begin(), bytes.end());
  };
  // The grader's own reading of the results is no part of the call.
  std::string journal;
  options.after_call = [&] { journal = session.device().finish_journal(); };
  replay.run = run_case(session, replay.task(), options);
  if (journal.empty()) journal = session.device().finish_journal();
  replay.journal = device::codec::decode<device::Journal>(journal);
  return replay;
}

}  // namespace

bool Replay::faulty() const {
  const auto fails = [](const record::Hazard& hazard) { return !device::is_warning(hazard.finding.kind); };
  return !run.right() || std::any_of(run.call.hazards.begin(), run.call.hazards.end(), fails);
}

Replay Replayer::alone(const course::OneCase& chosen) const {
  const course::Lab narrow = course::narrowed(lab, chosen);
  const CaseQueue cases(narrow, seed, source_hash, chosen.index);
  emulator.set_deadline(kEmulatorDeadline);
  host::Session session(program, emulator, card);
  return journalled_call(session, cases.shared(0));
}

Replay Replayer::in_other_ways(const course::OneCase& chosen, Replay right) const {
  const record::Launches& launches = right.run.call.launches;
  const bool needs_other_orders =
      std::any_of(launches.begin(), launches.end(), [](const auto& l) { return l->report.needs_other_orders; });
  for (const device::Order& order : device::other_orders(static_cast<uint32_t>(seed))) {
    if (!needs_other_orders) break;
    host::Session session(program, emulator, card);
    Replay replay = journalled_call(session, right.made, order);
    replay.circumstance = warplab::format("It is right when {}. Here {}, as they may on a GPU.",
                                          device::Order{}.description(), order.description());
    if (replay.faulty() && replay.run.call.ending != runtime::Ending::limit) return replay;
  }
  if (!chosen.listed) return right;

  const auto matches = [&](const course::CaseSpec& spec) {
    return !spec.hidden && course::row_of(spec) == course::row_of(chosen.spec);
  };
  const size_t end = std::find_if(lab.cases.rbegin(), lab.cases.rend(), matches).base() - lab.cases.begin();
  const CaseQueue cases(lab, seed, source_hash);
  host::Session session(program, emulator, card);
  for (size_t i = 0; i < end && !session.over(); ++i) {
    if (!matches(lab.cases[i])) {
      run_case(session, cases[i], {.call = budget_for(cases[i]), .inspect = false});
      continue;
    }
    Replay replay = journalled_call(session, cases.shared(i));
    replay.circumstance = warplab::format(
        "It is right by itself. Here it has other inputs, or comes after the {} before it in a whole check: look for "
        "something that is kept from one call to the next.",
        counted(i, "call"));
    if (replay.faulty()) return replay;
  }
  return right;
}

}  // namespace warplab::grading
