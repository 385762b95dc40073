#include "grader/trace/links.hpp"

#include <algorithm>
#include <unordered_set>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/trace/formula.hpp"

namespace warplab::trace {
namespace {

constexpr size_t kMostLinks = 24, kMostChildren = 8, kMostLinksToASuspect = 40, kMostNodesOfAStore = 200'000;

bool is_own_memory(const Flow& flow, const Node& node) {
  return node.in_memory() && flow.history().journal().buffers[node.store.buffer].space == device::Space::local;
}

/// What a plain store or an atomic brought, if that is just these bytes.
std::optional<uint64_t> bits_stored(Flow& flow, const Node& node) {
  const Journal::Instruction& instruction = flow.history().instruction(node.at);
  const uint32_t size = operand_type(instruction).size;
  const auto operand = static_cast<size_t>((node.offset - flow.history().offset(node.touch)) / size);
  const bool plain = instruction.opcode == "st" || instruction.opcode == "atom" || instruction.opcode == "red";
  if (!plain || size != node.size || operand >= instruction.sources.size()) return std::nullopt;
  return flow.history().bits(node.at, instruction.sources[operand]);
}

std::string origin_of_initial(const Flow& flow, const Wording& wording, const Node& node) {
  if (const Given* lab = wording.given(node.store.buffer)) {
    return lab->start == Given::Start::input   ? "an input"
           : lab->start == Given::Start::zeros ? "zero at the start"
                                               : "never written";
  }
  const Journal::Buffer& buffer = flow.history().journal().buffers[node.store.buffer];
  return buffer.variable ? "as it was before the call" : "never written";
}

/// A row of the tree before it is put in order.
struct Branch {
  Reading reading;
  bool one_update = false;  ///< It stands for what one atomic brought, and not for the result.
  bool picks = false;       ///< It chose the place of its parent, and not the value.
  Link link;
  std::vector<size_t> children;
  size_t left_out = 0;
};

class Tree {
 public:
  Tree(Flow& flow, const Wording& wording, const std::vector<bool>& tainted)
      : flow_(flow), wording_(wording), tainted_(tainted) {}

  std::vector<Link> grow(const Reading& root) {
    add({root}, 0);
    // One path to a suspect comes first, however long. Then the rest, nearest first.
    for (size_t at = 0; leads_to_suspect(branches_[at]) && branches_.size() < kMostLinksToASuspect;) {
      open(at, at == 0 ? kMostChildren : 2);
      const std::vector<size_t>& children = branches_[at].children;
      const auto next =
          std::find_if(children.begin(), children.end(), [&](size_t i) { return leads_to_suspect(branches_[i]); });
      if (next == children.end()) break;
      at = *next;
    }
    for (size_t at = 0; at < branches_.size() && branches_.size() < kMostLinks; ++at)
      open(at, at == 0 ? kMostChildren : kMostChildren / 2);
    std::vector<Link> links;
    list(0, links);
    return links;
  }

 private:
  bool leads_to_suspect(const Branch& branch) const {
    return branch.reading.node < tainted_.size() && tainted_[branch.reading.node];
  }

  size_t add(Branch branch, int depth) {
    const Node& node = flow_[branch.reading.node];
    if (!branch.reading.bits && node.kind == Node::Kind::stored && !flow_.updates(node)) {
      branch.reading.bits = bits_stored(flow_, node);
      branch.reading.type = operand_type(flow_.history().instruction(node.at));
    }
    branch.link = link_of(flow_, wording_, branch.reading);
    if (branch.one_update) {
      const Journal::Instruction& atomic = flow_.history().instruction(node.at);
      const std::optional<uint64_t> bits = bits_stored(flow_, node);
      branch.link.element = has_modifier(atomic, "add") ? "added" : "brought";
      branch.link.value = bits ? wording_.value(node, node.at.warp, *bits, operand_type(atomic)) : "";
      branch.link.formula = formula(flow_, wording_, branch.reading.node);
    } else if (flow_.updates(node)) {
      branch.link.origin = "by " + counted(updates_of(branch.reading).size() - 1, "atomic update");
      branch.link.where = {};
    }
    if (branch.link.formula == branch.link.value) branch.link.formula.clear();
    if (branch.picks) branch.link.element = "index from " + branch.link.element;
    branch.link.depth = depth;
    branches_.push_back(std::move(branch));
    return branches_.size() - 1;
  }

  /// What the bytes held before a run of atomics, and then each of those.
  std::vector<Branch> updates_of(const Reading& reading) {
    std::vector<Branch> all;
    NodeId id = reading.node;
    for (; flow_.updates(flow_[id]); id = flow_.sources(id).front().to) all.push_back({{id, reading.warp}, true});
    all.push_back({{id, reading.warp}});
    std::reverse(all.begin(), all.end());
    return all;
  }

  void open(size_t at, size_t most) {
    const Reading reading = branches_[at].reading;
    const Node& node = flow_[reading.node];
    const bool as_run = flow_.updates(node) && !branches_[at].one_update;
    if (branches_[at].picks || !opened_.insert(uint64_t{reading.node} * 2 + (as_run ? 1 : 0)).second) return;
    std::vector<Branch> children;
    if (as_run) {
      children = updates_of(reading);
    } else {
      for (const Reading& source : readings_of(flow_, reading.node)) children.push_back({source});
    }
    // The formula of a plain copy of an input says all that there is to say.
    if (children.size() == 1 && flow_[children[0].reading.node].kind == Node::Kind::initial &&
        !leads_to_suspect(children[0])) {
      const Node& input = flow_[children[0].reading.node];
      std::string& formula = branches_[at].link.formula;
      if (formula == wording_.element(input, children[0].reading.warp)) {
        formula += wording_.coordinates(input.store.buffer, input.offset);
        return;
      }
    }
    const size_t all = children.size();
    if (all > most) {
      const std::string& formula = branches_[at].link.formula;
      const auto unnamed = std::stable_partition(children.begin(), children.end(), [&](const Branch& b) {
        return as_run || contains(formula, wording_.element(flow_[b.reading.node], b.reading.warp));
      });
      if (unnamed != children.begin()) most = std::min<size_t>(most, unnamed - children.begin());
      // Every update of a run rests on those before it, so there only what came first can be told apart.
      const auto suspect =
          std::find_if(children.begin(), children.end(), [&](const Branch& b) { return leads_to_suspect(b); });
      if (suspect != children.end() && suspect >= children.begin() + most) children[most - 1] = *suspect;
      children.resize(most);
    }
    // An element that the tree has already is not listed again.
    if (!as_run) std::erase_if(children, [&](const Branch& b) { return shown_.contains(b.reading.node); });
    branches_[at].left_out = children.empty() ? 0 : all - children.size();
    for (const Reading& source :
         as_run || node.kind != Node::Kind::stored ? std::vector<Reading>{} : index_sources(flow_, node.at)) {
      if (!shown_.contains(source.node)) children.push_back({.reading = source, .picks = true});
    }
    for (Branch& child : children) {
      shown_.insert(child.reading.node);
      const size_t index = add(std::move(child), branches_[at].link.depth + 1);
      branches_[at].children.push_back(index);
    }
  }

  void list(size_t at, std::vector<Link>& links) const {
    const Branch& branch = branches_[at];
    links.push_back(branch.link);
    for (const size_t child : branch.children) list(child, links);
    if (branch.left_out > 0)
      links.push_back({.depth = branch.link.depth + 1, .origin = "and " + grouped(branch.left_out) + " more"});
  }

  Flow& flow_;
  const Wording& wording_;
  const std::vector<bool>& tainted_;
  std::vector<Branch> branches_;
  std::unordered_set<uint64_t> opened_;
  std::unordered_set<NodeId> shown_;
};

}  // namespace

std::vector<Reading> readings_of(Flow& flow, NodeId id) {
  History& history = flow.history();
  std::vector<Reading> found, pending;
  std::unordered_set<NodeId> seen;
  const auto push_sources = [&](NodeId user) {
    const Node& node = flow[user];
    const std::vector<Edge>& edges = flow.sources(user);
    const auto values = std::count_if(edges.begin(), edges.end(), [](const Edge& edge) { return !edge.picks; });
    const bool by_thread = node.kind == Node::Kind::value || node.kind == Node::Kind::stored;
    const bool fused = by_thread && edges.size() > 1 && edges.back().operand == 2;
    // What a multiply-add adds to was there before its factors.
    for (size_t i = edges.size(); i-- > 0;) {
      const Edge& edge = edges[fused ? (i + edges.size() - 1) % edges.size() : i];
      // An atomic's old contents belong to its run of updates.
      if (edge.picks || (flow.updates(node) && edge.operand < 0)) continue;
      Reading& reading = pending.emplace_back(Reading{edge.to, by_thread ? node.at.warp : Journal::kNone});
      if (node.kind != Node::Kind::value || values != 1 || is_collective(history.instruction(node.at))) continue;
      reading.bits = history.bits(node.value());
      reading.type = operand_type(history.instruction(node.at));
    }
  };
  for (push_sources(id); !pending.empty() && seen.size() < kMostNodesOfAStore;) {
    const Reading reading = pending.back();
    pending.pop_back();
    if (!seen.insert(reading.node).second) continue;
    const Node& node = flow[reading.node];
    if (node.in_memory() && !is_own_memory(flow, node)) {
      found.push_back(reading);
    } else {
      push_sources(reading.node);
    }
  }
  return found;
}

std::vector<Reading> index_sources(Flow& flow, Moment at) {
  constexpr size_t kMost = 4;
  History& history = flow.history();
  std::vector<Reading> all;
  for (const Journal::Operand& operand : history.instruction(at).in_address) {
    const std::optional<Value> value = history.definition(at, operand);
    if (!value || !history.rests_on_memory(*value)) continue;
    for (const Reading& reading : readings_of(flow, flow.node_of(*value))) {
      if (all.size() < kMost) all.push_back(reading);
    }
  }
  return all;
}

bool is_suspect(const Flow& flow, const Wording& wording, NodeId id) {
  const Node& node = flow[id];
  if (node.kind != Node::Kind::initial) return node.kind == Node::Kind::unset || node.kind == Node::Kind::failed;
  if (const Given* lab = wording.given(node.store.buffer)) return lab->start == Given::Start::poison;
  return !flow.history().journal().buffers[node.store.buffer].variable && node.store.buffer != device::kParameterBuffer;
}

Link link_of(Flow& flow, const Wording& wording, const Reading& reading) {
  const History& history = flow.history();
  const Node& node = flow[reading.node];
  Link link{.element = wording.element(node, reading.warp) + wording.coordinates(node.store.buffer, node.offset),
            .value = reading.bits ? wording.value(node, reading.warp, *reading.bits, reading.type) : "",
            .suspect = is_suspect(flow, wording, reading.node)};
  if (node.kind == Node::Kind::initial) link.origin = origin_of_initial(flow, wording, node);
  if (node.kind == Node::Kind::by_host) link.origin = "by a " + history.journal().transfers[node.index].call;
  if (node.kind != Node::Kind::stored) return link;

  const Journal& journal = history.journal();
  const uint32_t launch = journal.warps[node.at.warp].launch;
  link.origin = "by " + history.thread_name(node.at);
  if (reading.warp != Journal::kNone && journal.warps[reading.warp].launch != launch)
    link.origin += " in " + wording.launch(launch);
  link.where = history.instruction(node.at).where;
  if (!flow.updates(node)) link.formula = formula(flow, wording, reading.node);
  return link;
}

std::vector<Link> links_from(Flow& flow, const Wording& wording, const Reading& root,
                             const std::vector<bool>& tainted) {
  return Tree(flow, wording, tainted).grow(root);
}

}  // namespace warplab::trace
