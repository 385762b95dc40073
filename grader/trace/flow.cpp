#include "grader/trace/flow.hpp"

#include <algorithm>

namespace warplab::trace {
namespace {

using device::AccessKind;

/// The lane that this one reads in a `shfl`, by the PTX ISA's rule.
int lane_shuffled_from(const Journal::Instruction& shuffle, int lane, uint64_t chosen, uint64_t control) {
  const int segment = static_cast<int>(control >> 8 & 31), by = static_cast<int>(chosen & 31);
  const int limit = (lane & segment) | (static_cast<int>(control & 31) & ~segment);
  if (has_modifier(shuffle, "up")) return lane - by >= limit ? lane - by : lane;
  const int other = has_modifier(shuffle, "down")   ? lane + by
                    : has_modifier(shuffle, "bfly") ? lane ^ by
                                                    : (lane & segment) | (by & ~segment);
  return other <= limit ? other : lane;
}

}  // namespace

NodeId Flow::add(const Node& node) {
  Key key{static_cast<uint64_t>(node.kind) << 32 | node.index};
  if (node.in_memory()) {
    key[0] |= uint64_t{node.store.buffer} << 36;
    key[1] = node.kind == Node::Kind::stored ? uint64_t{node.touch.access} << 5 | node.touch.lane : node.store.owner;
    key[2] = static_cast<uint64_t>(node.offset) << 16 | node.size;
  } else {
    key[1] = uint64_t{node.at.warp} << 5 | node.at.lane;
    key[2] = node.at.step;
  }
  const auto [known, fresh] = known_.try_emplace(key, nodes_.size());
  if (fresh) nodes_.push_back({node});
  return known->second;
}

std::vector<NodeId> Flow::contents(Store store, int64_t offset, uint32_t size, Touch before, Moment reader) {
  const std::vector<Journal::Transfer>& transfers = history_.journal().transfers;
  const auto source_of = [&](int64_t byte) {
    Node node{.kind = Node::Kind::initial, .at = reader, .store = store, .offset = byte, .size = 1};
    const std::optional<Touch> write = history_.last_write(store, byte, before);
    for (size_t i = transfers.size(); i-- > 0 && (!write || transfers[i].access > write->access);) {
      const Journal::Transfer& transfer = transfers[i];
      // A copy on the device asks what its source held before it: `before.lane` is then minus the later transfers.
      const bool later =
          transfer.access > before.access || static_cast<int>(i - transfers.size()) >= std::min(before.lane, 0);
      if (later || transfer.buffer != store.buffer || byte < transfer.offset || byte >= transfer.offset + transfer.size)
        continue;
      node.kind = Node::Kind::by_host;
      node.index = static_cast<uint32_t>(i);
      return node;
    }
    if (const std::optional<Moment> at = write ? history_.moment_of(*write) : std::nullopt; at && write) {
      node.kind = Node::Kind::stored;
      node.at = *at;
      node.touch = *write;
    }
    return node;
  };

  std::vector<NodeId> pieces;
  for (int64_t byte = offset; byte < offset + size;) {
    Node piece = source_of(byte);
    for (++byte; byte < offset + size; ++byte, ++piece.size) {
      const Node next = source_of(byte);
      if (next.kind != piece.kind || next.touch != piece.touch || next.index != piece.index) break;
    }
    if (piece.kind == Node::Kind::stored) piece.at = author_of(piece.touch, piece.at);
    pieces.push_back(add(piece));
  }
  return pieces;
}

const std::vector<Edge>& Flow::sources(NodeId id) {
  Entry& entry = nodes_[id];
  if (entry.sources) return *entry.sources;
  const Node& node = entry.node;
  std::vector<Edge> edges;
  if (node.kind == Node::Kind::value) edges = sources_of_value(node);
  if (node.kind == Node::Kind::stored) edges = sources_of_store(node);
  if (node.kind == Node::Kind::by_host) {
    const std::vector<Journal::Transfer>& transfers = history_.journal().transfers;
    const Journal::Transfer& copy = transfers[node.index];
    if (copy.from_buffer != Journal::kNone) {
      const Touch before{copy.access, static_cast<int>(node.index - transfers.size())};
      for (const NodeId piece :
           contents({copy.from_buffer}, node.offset - copy.offset + copy.from_offset, node.size, before, node.at))
        edges.push_back({piece});
    }
  }
  return entry.sources.emplace(std::move(edges));
}

void Flow::add_operand(std::vector<Edge>& edges, Moment at, const Journal::Operand& operand, int index, bool picks) {
  if (operand.reg == Journal::kNone) return;
  const std::optional<Value> value = history_.definition(at, operand);
  if (!value) {
    edges.push_back({add({.kind = Node::Kind::unset, .at = at}), picks, index});
  } else if (history_.rests_on_memory(*value)) {
    edges.push_back({node_of(*value), picks, index});
  }
}

void Flow::add_read(std::vector<Edge>& edges, Touch touch, Moment at, int64_t within, uint32_t size) {
  for (const NodeId piece : contents(history_.store_of(touch), history_.offset(touch) + within, size, touch, at))
    edges.push_back({piece});
}

void Flow::add_address(std::vector<Edge>& edges, Moment at) {
  for (const Journal::Operand& operand : history_.instruction(at).in_address) add_operand(edges, at, operand, -1, true);
}

void Flow::add_everything(std::vector<Edge>& edges, Moment at) {
  const Journal::Instruction& instruction = history_.instruction(at);
  const bool together = is_collective(instruction);
  for (int lane = 0; lane < device::kWarpSize; ++lane) {
    if (together ? !has_lane(history_.step(at).lanes, lane) : lane != at.lane) continue;
    for (size_t i = 0; i < instruction.sources.size(); ++i)
      add_operand(edges, {at.warp, at.step, lane}, instruction.sources[i], together ? -1 : static_cast<int>(i));
  }
  if (!instruction.has_address) return;
  for (const Touch touch : history_.touches(at, together)) {
    const Journal::Access& access = history_.access(touch);
    if (access.kind != AccessKind::store) add_read(edges, touch, at, 0, access.width);
  }
  add_address(edges, at);
}

void Flow::add_shuffled(std::vector<Edge>& edges, Moment at) {
  const Journal::Instruction& shuffle = history_.instruction(at);
  const int from = lane_shuffled_from(shuffle, at.lane, history_.bits(at, shuffle.sources[1]),
                                      history_.bits(at, shuffle.sources[2]));
  Moment there{at.warp, at.step, from};
  if (!has_lane(history_.step(at).lanes, from)) {
    // It may have come to the same meeting from another branch. Then one of the two went on first.
    const auto shuffles = [&](const std::optional<Moment>& m) {
      return m && history_.instruction(*m).opcode == "shfl";
    };
    std::optional<Moment> other = history_.next(there);
    if (!shuffles(other)) {
      other = history_.previous(there);
      while (other && !shuffles(other)) other = history_.previous(*other);
      const std::optional<Moment> own = history_.previous(at);
      if (other && own && other->step < own->step) other.reset();
    }
    if (!other) return edges.push_back({add({.kind = Node::Kind::unset, .at = at})});
    there = *other;
  }
  const Journal::Operand& sent = history_.instruction(there).sources[0];
  add_operand(edges, there, sent, -1);
  for (const size_t i : {1, 2}) add_operand(edges, at, shuffle.sources[i], -1, true);
}

std::vector<Edge> Flow::sources_of_value(const Node& node) {
  const Moment at = node.at;
  const Journal::Instruction& instruction = history_.instruction(at);
  const std::string& opcode = instruction.opcode;
  std::vector<Edge> edges;
  if (opcode == "ld" || opcode == "ldu" || opcode == "atom") {
    const std::vector<Touch> touches = history_.touches(at);
    if (touches.empty()) {
      edges.push_back({add({.kind = Node::Kind::failed, .at = at})});
    } else {
      const uint32_t size = history_.access(touches.back()).width / instruction.results.size();
      add_read(edges, touches.back(), at, node.index * size, size);
    }
    add_address(edges, at);
  } else if (opcode == "shfl" && instruction.sources.size() >= 3) {
    if (node.index == 0) add_shuffled(edges, at);
  } else if (opcode == "selp") {
    const int chosen = history_.bits(at, instruction.sources[2]) != 0 ? 0 : 1;
    add_operand(edges, at, instruction.sources[chosen], chosen);
    add_operand(edges, at, instruction.sources[2], 2);
  } else {
    add_everything(edges, at);
  }
  return edges;
}

bool Flow::updates(const Node& node) const {
  return node.kind == Node::Kind::stored && history_.access(node.touch).kind == AccessKind::atomic &&
         !has_modifier(history_.instruction(node.at), "exch");
}

Moment Flow::author_of(Touch store, Moment seen) const {
  const Journal::Access& stored = history_.access(store);
  const auto causes_it = [&](Moment at) {
    const Journal::Instruction& instruction = history_.instruction(at);
    return instruction.first_site <= stored.site && stored.site < instruction.end_site;
  };
  if (history_.instruction(seen).opcode != "cp" ||
      (causes_it(seen) && has_modifier(history_.instruction(seen), "bulk")))
    return seen;
  // One instruction's copies land in the order in which they started.
  const std::vector<uint32_t>& all = history_.accesses_of(stored.warp);
  auto earlier = std::count_if(all.begin(), std::lower_bound(all.begin(), all.end(), store.access), [&](uint32_t i) {
    const Journal::Access& other = history_.journal().accesses[i];
    return other.site == stored.site && has_lane(other.lanes, store.lane);
  });
  for (auto at = history_.first_from({seen.warp, 0, seen.lane}); at; at = history_.next(*at)) {
    if (causes_it(*at) && earlier-- == 0) return *at;
  }
  return seen;
}

std::vector<Touch> Flow::loads_of_copy(Touch store, Moment at) const {
  std::vector<Touch> loads = history_.touches(at);
  const bool bulk = has_modifier(history_.instruction(at), "bulk");
  std::erase_if(
      loads, [&](Touch touch) { return history_.access(touch).kind != AccessKind::load || (bulk && store < touch); });
  // A bulk copy goes piece by piece.
  if (bulk && !loads.empty()) return {loads.back()};
  return loads;
}

std::vector<Edge> Flow::sources_of_store(const Node& node) {
  const Moment at = node.at;
  const Journal::Instruction& instruction = history_.instruction(at);
  const std::string& opcode = instruction.opcode;
  const int64_t within = node.offset - history_.offset(node.touch);
  std::vector<Edge> edges;
  if (opcode == "st" || opcode == "atom" || opcode == "red") {
    if (updates(node)) add_read(edges, node.touch, at, within, node.size);
    const int64_t parts = has_modifier(instruction, "v8")   ? 8
                          : has_modifier(instruction, "v4") ? 4
                          : has_modifier(instruction, "v2") ? 2
                                                            : 1;
    const int64_t size = history_.access(node.touch).width / parts;
    const int64_t last = has_modifier(instruction, "cas") ? 1 : (within + node.size - 1) / size;
    for (int64_t i = within / size; i <= last; ++i)
      add_operand(edges, at, instruction.sources.at(i), static_cast<int>(i));
    add_address(edges, at);
  } else if (opcode == "cp") {
    if (updates(node)) add_read(edges, node.touch, at, within, node.size);
    // A copy that reads less than it writes does so byte by byte, and fills the rest with zeros.
    const std::vector<Touch> loads = loads_of_copy(node.touch, at);
    for (int64_t i = 0; i < static_cast<int64_t>(loads.size()); ++i) {
      if (history_.access(loads[i]).width > 1) {
        add_read(edges, loads[i], at, within, node.size);
      } else if (within <= i && i < within + node.size) {
        add_read(edges, loads[i], at, 0, 1);
      }
    }
    add_address(edges, at);
  } else {
    add_everything(edges, at);
  }
  return edges;
}

}  // namespace warplab::trace
