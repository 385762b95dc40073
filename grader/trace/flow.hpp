#pragma once

#include <array>
#include <deque>
#include <unordered_map>
#include <vector>

#include "grader/trace/history.hpp"

namespace warplab::trace {

using NodeId = uint32_t;

/// A value in a register, or what some bytes of memory held for a while.
struct Node {
  enum class Kind : uint8_t {
    value,
    unset,    ///< A register that nothing had written, or a lane that took no part in a shuffle.
    failed,   ///< A load that was not carried out.
    stored,   ///< By a thread's store, copy or atomic.
    by_host,  ///< By a Journal::Transfer.
    initial,  ///< What was there before the call.
  };

  Kind kind = Kind::value;
  Moment at;           ///< Of the instruction that made it, or else of the first that was seen to need it.
  uint32_t index = 0;  ///< Which result, or which transfer.
  Touch touch;         ///< That stored it.
  Store store;
  int64_t offset = 0;
  uint32_t size = 0;

  bool in_memory() const { return kind >= Kind::stored; }
  Value value() const { return {at, index}; }
};

struct Edge {
  NodeId to = 0;
  bool picks = false;  ///< It went into an address, and so chose the place rather than the value.
  int operand = -1;    ///< Among the instruction's sources, if it is one.
};

/// What each value was made from, worked out backwards and only when asked. An instruction that it has no rule for is
/// taken to use all its operands and all that it loaded, in every lane if the lanes do it together.
class Flow {
 public:
  explicit Flow(History& history) : history_(history) {}

  History& history() const { return history_; }
  const Node& operator[](NodeId id) const { return nodes_[id].node; }
  size_t size() const { return nodes_.size(); }

  /// What these bytes held just before that access: several nodes, if they came from several places.
  std::vector<NodeId> contents(Store store, int64_t offset, uint32_t size, Touch before, Moment reader = {});
  NodeId node_of(Value value) { return add({.at = value.at, .index = value.result}); }
  /// Values that follow from constants and the thread's place alone are left out.
  const std::vector<Edge>& sources(NodeId id);

  /// For a node that an atomic stored: whether the old contents went into it.
  bool updates(const Node& node) const;
  /// The step that asked for a store. An asynchronous copy's is `seen` only later, when it is waited for.
  Moment author_of(Touch store, Moment seen) const;

 private:
  NodeId add(const Node& node);
  void add_operand(std::vector<Edge>& edges, Moment at, const Journal::Operand& operand, int index, bool picks = false);
  void add_read(std::vector<Edge>& edges, Touch touch, Moment at, int64_t within, uint32_t size);
  void add_address(std::vector<Edge>& edges, Moment at);
  void add_everything(std::vector<Edge>& edges, Moment at);
  void add_shuffled(std::vector<Edge>& edges, Moment at);
  std::vector<Edge> sources_of_value(const Node& node);
  std::vector<Edge> sources_of_store(const Node& node);
  /// What the copy at `at` read for this store.
  std::vector<Touch> loads_of_copy(Touch store, Moment at) const;

  struct Entry {
    Node node;
    std::optional<std::vector<Edge>> sources;
  };
  using Key = std::array<uint64_t, 3>;
  struct KeyHash {
    size_t operator()(const Key& key) const {
      return (key[0] * 0x9e3779b97f4a7c15 + key[1]) * 0xc2b2ae3d27d4eb4f + key[2];
    }
  };

  History& history_;
  std::deque<Entry> nodes_;  ///< References stay good as it grows.
  std::unordered_map<Key, NodeId, KeyHash> known_;
};

/// Later than every access.
inline constexpr Touch kAtTheEnd{Journal::kNone, 0};

}  // namespace warplab::trace
