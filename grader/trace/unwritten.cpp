#include "grader/trace/unwritten.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/trace/condition.hpp"

namespace warplab::trace {
namespace {

using device::kWarpSize;

/// The branch at which a thread first left the path that `guide` took as far as `goal`.
std::optional<Moment> parting(const History& history, Moment thread, Moment goal) {
  std::optional<Moment> own = thread, guide = history.first_from({goal.warp, 0, goal.lane}), last, first_parting;
  // Paths that part for an `if` meet again. What counts is the parting after which they do not.
  while (own && guide && guide->step <= goal.step) {
    if (history.step(*own).instruction == history.step(*guide).instruction) {
      last = own;
      own = history.next(*own);
      guide = history.next(*guide);
      continue;
    }
    // Code is laid out in the order of the source, so whichever is behind catches up.
    first_parting = last;
    if (history.step(*own).instruction < history.step(*guide).instruction) {
      own = history.next(*own);
    } else {
      guide = history.next(*guide);
    }
  }
  const std::optional<Moment> found = first_parting ? first_parting : last;
  return found && history.instruction(*found).guard.reg != Journal::kNone ? found : std::nullopt;
}

/// A write near the bytes, and the thread that the same line would give them to.
struct Neighbour {
  Touch touch;
  Moment at;
  int64_t distance = 0;
  std::optional<int64_t> next_thread;  ///< Counted from the first of the writer's block.
};

std::vector<Neighbour> neighbours_of(History& history, const Node& bytes, uint32_t before_launch = Journal::kNone) {
  constexpr ptrdiff_t kLookedAt = 4096;
  const std::vector<History::Write>& all = history.writes(bytes.store);
  const auto middle =
      std::partition_point(all.begin(), all.end(), [&](const auto& w) { return w.word < bytes.offset >> 2; });
  std::map<int, Neighbour> by_line;
  for (auto each = middle - std::min(kLookedAt, middle - all.begin()); each != all.end() && each - middle < kLookedAt;
       ++each) {
    const std::optional<Moment> at = history.moment_of(each->touch);
    if (!at || history.journal().warps[at->warp].launch >= before_launch) continue;
    const Neighbour found{each->touch, *at, std::abs(bytes.offset - history.offset(each->touch))};
    const auto [known, fresh] = by_line.try_emplace(history.step(*at).instruction, found);
    if (found.distance < known->second.distance) known->second = found;
  }

  std::vector<Neighbour> neighbours;
  for (auto& [line, neighbour] : by_line) {
    const Touch touch = neighbour.touch;
    const Journal::Access& access = history.access(touch);
    int64_t stride = access.width;
    for (const int side : {1, -1}) {
      const int lane = touch.lane + side;
      if (lane >= 0 && lane < kWarpSize && has_lane(access.lanes, lane))
        stride = side * (history.offset({touch.access, lane}) - history.offset(touch));
    }
    const int64_t gap = (bytes.offset - history.offset(touch)) & -int64_t{access.width};
    if (stride != 0 && gap % stride == 0)
      neighbour.next_thread = history.journal().warps[access.warp].index * kWarpSize + touch.lane + gap / stride;
    neighbours.push_back(neighbour);
  }
  std::stable_sort(neighbours.begin(), neighbours.end(),
                   [](const auto& a, const auto& b) { return a.distance < b.distance; });
  return neighbours;
}

Note turned_away(History& history, Moment branch, std::string_view what) {
  const std::string test = test_at(history, branch);
  const device::SourceLine& where = history.instruction(branch).where;
  return {capitalised(warplab::format("{} {} on line {}{}.", history.thread_name(branch), what, where.line,
                                      test.empty() ? "" : ", where it found " + test)),
          where};
}

/// What became of the thread that would be next in line, if that explains anything.
std::optional<Note> fate_of_next(History& history, const Wording& wording, const Neighbour& neighbour, bool shared) {
  if (!neighbour.next_thread) return std::nullopt;
  const Journal::Warp& warp = history.journal().warps[neighbour.at.warp];
  const Journal::Launch& launch = history.launch(neighbour.at.warp);
  const auto threads = static_cast<int64_t>(launch.block.volume());
  const int64_t in_grid = static_cast<int64_t>(warp.block) * threads + *neighbour.next_thread;
  const bool same_block = *neighbour.next_thread >= 0 && *neighbour.next_thread < threads;
  // In a block of several rows, the thread after a row's last has another row of the output.
  const int64_t writer = warp.index * kWarpSize + neighbour.at.lane;
  if (!shared && launch.block.volume() != launch.block.x &&
      writer / launch.block.x != *neighbour.next_thread / launch.block.x)
    return std::nullopt;
  const bool in_a_row = launch.block.volume() == launch.block.x && launch.grid.volume() == launch.grid.x;
  if (!same_block && (shared || !in_a_row || in_grid < 0)) return std::nullopt;
  const std::optional<Moment> start = history.start_of(warp.launch, in_grid / threads, in_grid % threads);
  if (!start) {
    return Note{
        warplab::format("At that rate it would fall to thread {} of the grid, but {} has only {}.", grouped(in_grid),
                        wording.launch(warp.launch), counted(launch.grid.volume() * threads, "thread")),
        wording.line_of_launch(warp.launch)};
  }
  const uint32_t instruction = history.step(neighbour.at).instruction;
  for (auto at = start; at; at = history.next(*at)) {
    if (history.step(*at).instruction == instruction) return std::nullopt;
  }
  const std::optional<Moment> branch = parting(history, *start, neighbour.at);
  if (!branch) return std::nullopt;
  return turned_away(history, *branch, "would be next in line, but it went another way");
}

std::vector<Note> why_none_written(History& history, const Wording& wording, const Node& bytes, bool shared) {
  const Journal& journal = history.journal();
  const std::string name = wording.array(bytes.store.buffer, Journal::kNone).name;
  std::vector<Note> notes{
      {warplab::format("No thread {}wrote any element of {}.", shared ? "of that block " : "", name)}};
  if (shared || journal.launches.empty() || wording.given(bytes.store.buffer) == nullptr) return notes;
  std::optional<Moment> last_branch;
  for (auto at = history.start_of(journal.launches.size() - 1, 0, 0); at; at = history.next(*at)) {
    if (history.instruction(*at).opcode == "bra" && history.instruction(*at).guard.reg != Journal::kNone)
      last_branch = at;
  }
  if (last_branch) notes.push_back(turned_away(history, *last_branch, "made its last choice"));
  return notes;
}

/// Why the lines that wrote these neighbours did not write the bytes too.
std::vector<Note> why_passed_over(History& history, const Wording& wording, const Node& bytes,
                                  const std::vector<Neighbour>& neighbours) {
  const bool shared = history.journal().buffers[bytes.store.buffer].space == device::Space::shared;
  const auto introduce = [&](const Neighbour& neighbour, std::string_view lead) {
    const int64_t offset = history.offset(neighbour.touch), width = history.access(neighbour.touch).width;
    const Node near{.store = bytes.store,
                    .offset = offset < bytes.offset ? offset + std::max<int64_t>(width - bytes.size, 0) : offset,
                    .size = bytes.size};
    const device::SourceLine& where = history.instruction(neighbour.at).where;
    return Note{warplab::format("{} {}{}, by {} on line {}.", lead, wording.element(near, neighbour.at.warp),
                                wording.coordinates(near.store.buffer, near.offset), history.thread_name(neighbour.at),
                                where.line),
                where};
  };
  for (const Neighbour& neighbour : neighbours) {
    if (const std::optional<Note> fate = fate_of_next(history, wording, neighbour, shared))
      return {introduce(neighbour, "Nearby, this was written:"), *fate};
  }
  const Journal::Launch& launch = history.launch(neighbours[0].at.warp);
  const auto shape = [](const device::Dim3& d) {
    return d.volume() == d.x ? std::to_string(d.x)
           : d.z == 1        ? warplab::format("{} × {}", d.x, d.y)
                             : warplab::format("{} × {} × {}", d.x, d.y, d.z);
  };
  const uint32_t index = history.journal().warps[neighbours[0].at.warp].launch;
  std::string text =
      warplab::format("That launch has a grid of {} and blocks of {}.", shape(launch.grid), shape(launch.block));
  if (shared) return {introduce(neighbours[0], "The nearest that was written is"), {text}};
  std::set<uint64_t> busy;
  for (const History::Write& write : history.writes(bytes.store)) {
    const Journal::Warp& warp = history.journal().warps[history.access(write.touch).warp];
    if (warp.launch == index) busy.insert(warp.block);
  }
  if (const uint64_t idle = launch.grid.volume() - busy.size(); idle > 0) {
    text += warplab::format(
        " {} of its {} wrote none of that array. Is the grid's shape the one that the kernel's indices expect?",
        grouped(idle), counted(launch.grid.volume(), "block"));
  }
  return {introduce(neighbours[0], "The nearest that was written is"), {text, wording.line_of_launch(index)}};
}

/// A cp.async of the reader's block whose bytes never arrived.
std::optional<Note> copy_never_awaited(const History& history, Moment reader) {
  const Journal& journal = history.journal();
  for (uint32_t warp = 0; reader.warp != Journal::kNone && warp < journal.warps.size(); ++warp) {
    const Journal::Warp &own = journal.warps[warp], &theirs = journal.warps[reader.warp];
    if (own.launch != theirs.launch || own.block != theirs.block) continue;
    std::set<uint32_t> landed;
    for (const uint32_t index : history.accesses_of(warp)) {
      if (journal.accesses[index].kind != device::AccessKind::load) landed.insert(journal.accesses[index].site);
    }
    for (const Journal::Step& step : own.steps) {
      const Journal::Instruction& copy = journal.instructions[step.instruction];
      if (copy.opcode != "cp" || !(has_modifier(copy, "ca") || has_modifier(copy, "cg"))) continue;
      if (landed.lower_bound(copy.first_site) != landed.lower_bound(copy.end_site)) continue;
      return Note{
          warplab::format("Line {} starts an asynchronous copy that is never waited for, so its bytes do not arrive.",
                          copy.where.line),
          copy.where};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Note> short_transfer(const Journal& journal, const Wording& wording, uint32_t buffer) {
  const auto last = std::find_if(journal.transfers.rbegin(), journal.transfers.rend(),
                                 [&](const Journal::Transfer& each) { return each.buffer == buffer; });
  const int64_t bytes = journal.buffers[buffer].end;
  if (last == journal.transfers.rend() || last->offset + last->size >= bytes) return std::nullopt;
  const std::string name = wording.array(buffer, Journal::kNone).name;
  return Note{warplab::format("A {} in host code stopped after {} of the {} of {}. Its size counts bytes.", last->call,
                              grouped(last->offset + last->size), counted(bytes, "byte"), name),
              wording.calls().call_of(last->call, name).value_or(device::SourceLine{})};
}

std::vector<Note> why_unwritten(History& history, const Wording& wording, const Node& bytes) {
  const bool shared = history.journal().buffers[bytes.store.buffer].space == device::Space::shared;
  if (const std::vector<Touch> later = history.writes_to(bytes.store, bytes.offset); !later.empty()) {
    const std::optional<Moment> at = history.moment_of(later.front());
    if (!at) return {};
    // A kernel that adds to what an earlier one left is not to blame for that one's gaps.
    const std::vector<Neighbour> earlier = neighbours_of(history, bytes, history.journal().warps[at->warp].launch);
    if (!earlier.empty()) {
      std::vector<Note> notes = why_passed_over(history, wording, bytes, earlier);
      notes.insert(notes.begin(),
                   {warplab::format("Before that, {} wrote other elements of that array, but not this one.",
                                    wording.launch(history.journal().warps[earlier[0].at.warp].launch))});
      return notes;
    }
    const device::SourceLine& where = history.instruction(*at).where;
    if (history.instruction(*at).opcode == "cp") {
      return {
          {warplab::format("It comes by an asynchronous copy, which arrives only afterwards, on line {}.", where.line),
           where}};
    }
    if (at->warp == bytes.at.warp && at->lane == bytes.at.lane && where == history.instruction(bytes.at).where) {
      const Note update{"That line updates what was there, and memory does not start as zeros. Give it a value first.",
                        where};
      return {short_transfer(history.journal(), wording, bytes.store.buffer).value_or(update)};
    }
    return {{capitalised(warplab::format("{} writes it on line {}, but only afterwards.", history.thread_name(*at),
                                         where.line)),
             where}};
  }
  const std::optional<Note> cause =
      shared ? copy_never_awaited(history, bytes.at) : short_transfer(history.journal(), wording, bytes.store.buffer);
  if (cause) return {*cause};
  const std::vector<Neighbour> neighbours = neighbours_of(history, bytes);
  if (neighbours.empty()) return why_none_written(history, wording, bytes, shared);
  return why_passed_over(history, wording, bytes, neighbours);
}

}  // namespace warplab::trace
