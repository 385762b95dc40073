#include "grader/trace/origin.hpp"

#include <algorithm>
#include <tuple>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/trace/links.hpp"
#include "grader/trace/survey.hpp"
#include "grader/trace/unwritten.hpp"

namespace warplab::trace {
namespace {

constexpr size_t kMostWritersNamed = 4, kMostSuspicions = 3;

std::string writer_name(const History& history, const Wording& wording, Moment at) {
  return warplab::format("{} in {}", history.thread_name(at), wording.launch(history.journal().warps[at.warp].launch));
}

void tell_of_writers(Flow& flow, const Wording& wording, const Node& last, Origin& origin) {
  History& history = flow.history();
  std::vector<Moment> writers;
  std::set<std::pair<uint32_t, int>> threads;
  size_t atomics = 0;
  for (const Touch touch : history.writes_to(last.store, last.offset)) {
    const std::optional<Moment> at = history.moment_of(touch);
    if (!at) continue;
    writers.push_back(*at);
    threads.emplace(at->warp, at->lane);
    atomics += history.access(touch).kind == device::AccessKind::atomic ? 1 : 0;
  }
  origin.writes = writers.size();
  if (last.kind == Node::Kind::by_host) {
    origin.writers.push_back(
        {warplab::format("A {} in host code wrote it{}.", history.journal().transfers[last.index].call,
                         writers.empty() ? ", and no thread did" : ", over what a kernel had put there")});
    return;
  }
  origin.thread = history.thread_name(last.at);
  origin.where = history.instruction(last.at).where;
  if (writers.size() == 1) {
    origin.writers.push_back({capitalised(warplab::format("{} {} it:", writer_name(history, wording, last.at),
                                                          atomics > 0 ? "atomically updated" : "wrote")),
                              origin.where});
    return;
  }
  origin.writers.push_back({warplab::format("It was written {}, by {}{}.", counted(writers.size(), "time"),
                                            counted(threads.size(), "thread"),
                                            atomics == writers.size() ? ", always with an atomic"
                                            : atomics > 0 ? ", " + grouped(atomics) + " times with an atomic"
                                                          : "")});
  const size_t named = atomics > 0 || threads.size() == 1 ? 1 : std::min(writers.size() - 1, kMostWritersNamed - 1);
  for (size_t i = 0; i < named; ++i) {
    origin.writers.push_back(
        {warplab::format("{} {}:", i == 0 ? "First" : "Then", writer_name(history, wording, writers[i])),
         history.instruction(writers[i]).where});
  }
  origin.writers.push_back({warplab::format("Last {}:", writer_name(history, wording, last.at)), origin.where});
}

std::vector<Note> tell_of_suspect(Flow& flow, const Wording& wording, const Node& node) {
  History& history = flow.history();
  if (node.at.warp >= history.journal().warps.size()) return {};
  const Journal::Instruction& user = history.instruction(node.at);
  const std::string who = capitalised(history.thread_name(node.at));
  if (node.kind == Node::Kind::failed) return {{who + " made a bad load, which was not carried out:", user.where}};
  if (node.kind == Node::Kind::unset && user.opcode == "shfl")
    return {{who + " shuffled from a lane that took no part, or that had no value:", user.where}};
  if (node.kind == Node::Kind::unset || node.store.buffer == device::kLocalBuffer) {
    return {{warplab::format("{} used {} that had not been given a value:", who,
                             node.kind == Node::Kind::unset ? "a variable" : "an element of a local array"),
             user.where}};
  }
  std::vector<Note> notes{
      {warplab::format("{} used {}, which nothing had written in this call:", who, wording.element(node, node.at.warp)),
       user.where}};
  const std::vector<Note> why = why_unwritten(history, wording, node);
  notes.insert(notes.end(), why.begin(), why.end());
  return notes;
}

/// Of each kind and buffer, the one with the lowest index.
std::vector<Note> tell_of_suspects(Flow& flow, const Wording& wording, std::vector<NodeId> suspects) {
  const auto rank = [&](NodeId id) { return std::tuple(flow[id].offset, flow[id].at.warp, flow[id].at.lane); };
  std::stable_sort(suspects.begin(), suspects.end(), [&](NodeId a, NodeId b) { return rank(a) < rank(b); });
  std::vector<Note> notes;
  std::set<std::pair<Node::Kind, uint32_t>> told;
  for (const NodeId id : suspects) {
    if (told.size() == kMostSuspicions || !told.emplace(flow[id].kind, flow[id].store.buffer).second) continue;
    const std::vector<Note> more = tell_of_suspect(flow, wording, flow[id]);
    notes.insert(notes.end(), more.begin(), more.end());
  }
  return notes;
}

}  // namespace

Origin origin_of(Flow& flow, const Wording& wording, uint32_t buffer, int64_t offset, uint32_t size) {
  const std::vector<NodeId> pieces = flow.contents({buffer}, offset, size, kAtTheEnd, {Journal::kNone});
  const auto unwritten =
      std::find_if(pieces.begin(), pieces.end(), [&](NodeId id) { return flow[id].kind == Node::Kind::initial; });
  Origin origin;
  if (unwritten != pieces.end()) {
    const Node& gap = flow[*unwritten];
    origin.writers = why_unwritten(flow.history(), wording, gap);
    origin.writers.insert(
        origin.writers.begin(),
        {pieces.size() == 1 ? "Nobody wrote it."
                            : warplab::format("Nobody wrote {}.", wording.element(gap, Journal::kNone))});
    return origin;
  }

  tell_of_writers(flow, wording, flow[pieces.front()], origin);
  Survey all = survey(flow, wording, pieces);
  for (const NodeId piece : pieces) {
    const std::vector<Link> links = links_from(flow, wording, {piece, flow[piece].at.warp}, all.tainted);
    origin.links.insert(origin.links.end(), links.begin(), links.end());
  }
  origin.inputs = std::move(all.inputs);
  origin.picked_by = std::move(all.picked_by);
  origin.left_out = std::move(all.left_out);
  origin.route = std::move(all.route);
  origin.suspicions = tell_of_suspects(flow, wording, all.suspects);
  for (const uint32_t variable : all.left_over) {
    if (const std::optional<Note> note = short_transfer(flow.history().journal(), wording, variable))
      origin.suspicions.push_back(*note);
  }
  if (!all.uneven.empty()) origin.suspicions.push_back({all.uneven});
  if (all.partial)
    origin.suspicions.push_back(
        {"More went into it than can be followed, so those lists are incomplete. Try a smaller case."});
  return origin;
}

}  // namespace warplab::trace
