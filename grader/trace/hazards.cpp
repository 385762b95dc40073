#include "grader/trace/hazards.hpp"

#include <algorithm>
#include <bit>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/trace/condition.hpp"
#include "grader/trace/links.hpp"

namespace warplab::trace {
namespace {

using device::AccessKind;

constexpr size_t kMostTests = 3;

std::optional<Moment> start_of(const History& history, uint32_t launch, const device::Dim3& block,
                               const device::Dim3& thread) {
  if (launch >= history.journal().launches.size()) return std::nullopt;
  const auto linear = [](const device::Dim3& index, const device::Dim3& extent) {
    return (uint64_t{index.z} * extent.y + index.y) * extent.x + index.x;
  };
  const Journal::Launch& made = history.journal().launches[launch];
  return history.start_of(launch, linear(block, made.grid), linear(thread, made.block));
}

bool is_block_barrier(const Journal::Instruction& instruction) {
  return (instruction.opcode == "bar" || instruction.opcode == "barrier") && !has_modifier(instruction, "warp");
}

/// One of a race's two accesses.
struct Side {
  Touch touch;
  Moment at;
  int barriers = 0;  ///< That its thread had passed.
};

/// Each time that the thread touched the race's byte on that line.
std::vector<Side> sides_of(Flow& flow, std::optional<Moment> at, const device::SourceLine& line,
                           const device::Finding& race) {
  const History& history = flow.history();
  std::vector<Side> sides;
  for (int barriers = 0; at; at = history.next(*at)) {
    barriers += is_block_barrier(history.instruction(*at)) ? 1 : 0;
    if (!history.instruction(*at).has_address && history.instruction(*at).opcode != "cp") continue;
    for (const Touch touch : history.touches(*at)) {
      const Journal::Access& access = history.access(touch);
      const int64_t within = race.offset - history.offset(touch);
      if (history.journal().buffers[access.buffer].name != race.buffer || within < 0 || within >= access.width)
        continue;
      const Moment author = access.kind == AccessKind::load ? *at : flow.author_of(touch, *at);
      if (history.instruction(author).where == line) sides.push_back({touch, author, barriers});
    }
  }
  return sides;
}

/// The nearest barrier, or line, that the thread meets going one way.
template <class Test>
std::optional<Moment> search(const History& history, Moment from, bool forwards, Test stops) {
  std::optional<Moment> at = from;
  do {
    at = forwards ? history.next(*at) : history.previous(*at);
  } while (at && !stops(history.instruction(*at)));
  return at;
}

/// Whether, between the same two barriers, the thread goes on from its access to the other side's line.
bool leads_to(const History& history, const Side& side, const Side& other, bool forwards) {
  const Journal::Instruction& goal = history.instruction(other.at);
  const std::optional<Moment> found = search(history, side.at, forwards, [&](const Journal::Instruction& each) {
    return is_block_barrier(each) || (each.where == goal.where && each.opcode == goal.opcode && each.has_address);
  });
  return found && !is_block_barrier(history.instruction(*found));
}

Note tell_of_side(Flow& flow, const Wording& wording, const Side& side, int64_t offset) {
  History& history = flow.history();
  const Journal::Access& access = history.access(side.touch);
  const Journal::Instruction& instruction = history.instruction(side.at);
  const Node bytes{.store = history.store_of(side.touch),
                   .offset = offset,
                   .size = std::min(access.width, operand_type(instruction).size)};
  const char* verb = access.kind == AccessKind::load    ? "reads"
                     : access.kind == AccessKind::store ? "writes"
                                                        : "atomically updates";
  return {
      capitalised(warplab::format("{} {} {}{}:", history.thread_name(side.at), verb,
                                  wording.element(bytes, side.at.warp), wording.coordinates(access.buffer, offset))),
      instruction.where};
}

std::string missing_barrier(const History& history, const Side& first, const Side& second, device::Reach reach) {
  if (reach == device::Reach::blocks) {
    return "They are in different blocks, and no barrier reaches across blocks. Give each block elements of its own, "
           "use an atomic, or leave the second access to another launch.";
  }
  const char* barrier = reach == device::Reach::lanes ? "__syncwarp() or __syncthreads()" : "__syncthreads()";
  const int from = history.instruction(first.at).where.line, to = history.instruction(second.at).where.line;
  const bool both_write =
      history.access(first.touch).kind != AccessKind::load && history.access(second.touch).kind != AccessKind::load;
  if (from == to && both_write) {
    return "Both write it on one line, so no barrier can help. Give each thread an element of its own, or use an "
           "atomic.";
  }
  if (from == to) {
    return warplab::format(
        "Both are on line {}. If it runs in a loop, each round needs a {}. If one round reads what "
        "it also writes, read into a variable, then wait at a barrier, then write.",
        from, barrier);
  }
  return warplab::format("A {} is missing after line {} and before {} {}. Every thread of the block must reach it.",
                         barrier, from, to < from ? "the loop comes round to line" : "line", to);
}

std::string barriers_around(const History& history, const Side& first, const Side& second) {
  const std::optional<Moment> before = search(history, first.at, false, is_block_barrier);
  const std::optional<Moment> after = search(history, second.at, true, is_block_barrier);
  if (before && after && history.instruction(*before).where == history.instruction(*after).where)
    return warplab::format("The barrier on line {} does not come between them.",
                           history.instruction(*after).where.line);
  const auto name = [&](const std::optional<Moment>& at, const char* otherwise) {
    return at ? warplab::format("the barrier on line {}", history.instruction(*at).where.line) : otherwise;
  };
  return warplab::format("Both come between {} and {}.", name(before, "the start of the kernel"),
                         name(after, "the end of the kernel"));
}

/// The thread's latest tests before this moment, a line each, in order. Given the source, it leaves out those
/// of loops on other lines, which the compiler reshapes beyond recognition.
std::vector<Note> last_tests(History& history, Moment at, const Calls* without_loops = nullptr) {
  std::vector<Note> notes;
  for (auto each = history.previous(at); each && notes.size() < kMostTests; each = history.previous(*each)) {
    const Journal::Instruction& instruction = history.instruction(*each);
    const auto same_line = [&](const Note& note) { return note.where == instruction.where; };
    if (instruction.opcode != "bra" || std::any_of(notes.begin(), notes.end(), same_line)) continue;
    if (without_loops && instruction.where != history.instruction(at).where &&
        without_loops->starts_loop(instruction.where))
      continue;
    if (const std::string test = test_at(history, *each); !test.empty())
      notes.insert(notes.begin(),
                   {warplab::format("On line {} it found {}.", instruction.where.line, test), instruction.where});
  }
  return notes;
}

}  // namespace

std::vector<Note> explain_race(Flow& flow, const Wording& wording, uint32_t launch, const device::Finding& race) {
  const History& history = flow.history();
  const std::vector<Side> ours = sides_of(flow, start_of(history, launch, race.block, race.thread), race.where, race);
  const std::vector<Side> theirs =
      sides_of(flow, start_of(history, launch, race.other_block, race.other_thread), race.other, race);
  for (Side second : ours) {
    for (Side first : theirs) {
      const bool only_read =
          history.access(first.touch).kind == AccessKind::load && history.access(second.touch).kind == AccessKind::load;
      if (only_read || second.touch < first.touch ||
          (race.reach != device::Reach::blocks && first.barriers != second.barriers))
        continue;
      // The emulator's order is an accident. That of the code says where the barrier belongs.
      const bool as_run = leads_to(history, first, second, true) || leads_to(history, second, first, false);
      const bool reversed = leads_to(history, second, first, true) || leads_to(history, first, second, false);
      if (as_run == reversed ? race.where.line < race.other.line : reversed) std::swap(first, second);
      std::vector<Note> notes{tell_of_side(flow, wording, first, race.offset),
                              tell_of_side(flow, wording, second, race.offset)};
      if (race.reach != device::Reach::blocks) notes.push_back({barriers_around(history, first, second)});
      notes.push_back({missing_barrier(history, first, second, race.reach)});
      return notes;
    }
  }
  return {};
}

std::vector<Note> explain_bad_access(Flow& flow, const Wording& wording, uint32_t launch,
                                     const device::Finding& error) {
  History& history = flow.history();
  std::optional<Moment> at = start_of(history, launch, error.block, error.thread);
  for (; at; at = history.next(*at)) {
    const Journal::Instruction& instruction = history.instruction(*at);
    if (instruction.where != error.where || !instruction.has_address || has_modifier(instruction, "param")) continue;
    if (history.touches(*at).empty()) break;
  }
  if (!at) return {};
  std::vector<Note> notes = last_tests(history, *at, &wording.calls());
  if (!notes.empty())
    notes.insert(notes.begin(), {"These are the last tests on its way, with the values that it compared."});
  const std::string_view helper = wording.calls().helper_at(error.where);
  if (const auto call = helper.empty() ? std::nullopt : wording.calls().call_of(helper, error.name()))
    notes.push_back(
        {warplab::format("Line {} is in `{}`, which gets its arguments here:", error.where.line, helper), *call});
  const std::vector<Journal::Buffer>& buffers = history.journal().buffers;
  for (uint32_t i = 0; i < buffers.size(); ++i) {
    const Given* lab = buffers[i].name == error.buffer ? wording.given(i) : nullptr;
    if (lab == nullptr || lab->cols == 0) continue;
    notes.push_back({warplab::format("In this case `{}` has {} of {}.", error.name(),
                                     counted(buffers[i].end / lab->array.element_size / lab->cols, "row"),
                                     counted(lab->cols, "column"))});
  }
  for (const Reading& reading : index_sources(flow, *at)) {
    const Link link = link_of(flow, wording, reading);
    notes.push_back({warplab::format("Its index rests on {}{} ({}).", link.element,
                                     link.value.empty() ? "" : " = " + link.value, link.origin),
                     link.where});
  }
  return notes;
}

std::vector<Note> explain_endless(History& history) {
  const Journal& journal = history.journal();
  const auto busiest = std::max_element(journal.warps.begin(), journal.warps.end(),
                                        [](const auto& a, const auto& b) { return a.steps.size() < b.steps.size(); });
  if (busiest == journal.warps.end() || busiest->steps.empty()) return {};
  const Moment end{static_cast<uint32_t>(busiest - journal.warps.begin()),
                   static_cast<uint32_t>(busiest->steps.size() - 1), std::countr_zero(busiest->steps.back().lanes)};
  std::vector<Note> notes = last_tests(history, end);
  if (!notes.empty()) {
    notes.insert(notes.begin(),
                 {capitalised(warplab::format("{} was still going after {}. These are its last tests.",
                                              history.thread_name(end), counted(end.step, "instruction")))});
  }
  return notes;
}

}  // namespace warplab::trace
