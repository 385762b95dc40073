#include "grader/trace/survey.hpp"

#include <algorithm>
#include <map>

#include "common/format.hpp"
#include "grader/trace/links.hpp"

namespace warplab::trace {
namespace {

constexpr size_t kMostNodes = 600'000;
constexpr int64_t kMostOfATinyInput = 16;
constexpr uint64_t kMostTimes = uint64_t{1} << 40;

/// The nodes that the roots rest on, each after all its sources.
std::vector<NodeId> sources_first(Flow& flow, const std::vector<NodeId>& roots, bool& partial) {
  std::vector<NodeId> order;
  std::vector<bool> seen;
  std::vector<std::pair<NodeId, size_t>> path;
  const auto enter = [&](NodeId id) {
    if (seen.size() <= id) seen.resize(2 * flow.size());
    if (!seen[id]) path.emplace_back(id, 0);
    seen[id] = true;
  };
  for (const NodeId root : roots) {
    for (enter(root); !path.empty();) {
      const auto [id, next] = path.back();
      partial = partial || flow.size() > kMostNodes;
      if (partial || next == flow.sources(id).size()) {
        if (next > 0 || !partial) order.push_back(id);
        path.pop_back();
      } else {
        ++path.back().second;
        enter(flow.sources(id)[next].to);
      }
    }
  }
  return order;
}

/// Whether it does no more than move, scale or add, so that it makes sense to count how often an input goes in.
bool is_linear(const Journal::Instruction& instruction) {
  constexpr std::string_view kLinear[] = {"ld", "st", "mov", "cvt", "add", "mul", "fma", "mad", "shfl", "selp", "cp"};
  return has_modifier(instruction, "add") || std::count(std::begin(kLinear), std::end(kLinear), instruction.opcode) > 0;
}

/// What was used of one buffer.
struct Tally {
  names::Array array;
  int64_t cols = 0;
  std::map<int64_t, uint64_t> times;  ///< By element.
  std::set<int> lines, read_on;
  std::set<uint64_t> owners;
  std::string remark;

  Use use() const {
    std::vector<int64_t> indices;
    indices.reserve(times.size());
    for (const auto& [index, count] : times) indices.push_back(index);
    std::string said = remark;
    if (owners.size() > 1) said += warplab::format(" in {} blocks", grouped(owners.size()));
    if (!lines.empty()) said += warplab::format("{}written on {}", said.empty() ? "" : ", ", lines_text(lines));
    if (!read_on.empty()) said += warplab::format(", read on {}", lines_text(read_on));
    return {array.name, times.size(), Wording::ranges(array, cols, indices), said};
  }
};

using Tallies = std::map<uint32_t, Tally>;

Tally& tally(Tallies& tallies, const Flow& flow, const Wording& wording, const Node& node, uint64_t times) {
  const Journal& journal = flow.history().journal();
  const auto [entry, fresh] = tallies.try_emplace(node.store.buffer);
  Tally& found = entry->second;
  if (fresh) {
    const Journal::Buffer& buffer = journal.buffers[node.store.buffer];
    const Given* lab = wording.given(node.store.buffer);
    const uint32_t launch = node.at.warp < journal.warps.size() ? journal.warps[node.at.warp].launch : Journal::kNone;
    const names::Array own = wording.array(node.store.buffer, launch);
    found.array = lab != nullptr ? lab->array : own;
    found.cols = lab != nullptr ? lab->cols : 0;
    if (found.array.element_size == 0) found.array.element_size = node.size;
    found.remark = buffer.space == device::Space::shared     ? "shared"
                   : buffer.space == device::Space::constant ? "constant"
                   : own.name != found.array.name            ? warplab::format("`{}` in the kernel", own.name)
                                                             : "";
  }
  const int64_t size = found.array.element_size;
  const auto index_of = [&](int64_t byte) {
    return (byte - found.array.first - (byte < found.array.first ? size - 1 : 0)) / size;
  };
  for (int64_t index = index_of(node.offset); index <= index_of(node.offset + node.size - 1); ++index)
    found.times[index] += times;
  found.owners.insert(node.store.owner);
  return found;
}

std::vector<Use> uses_of(const Tallies& tallies) {
  std::vector<Use> uses;
  uses.reserve(tallies.size());
  for (const auto& [buffer, each] : tallies) uses.push_back(each.use());
  return uses;
}

std::string uneven_text(const Tallies& inputs) {
  for (const auto& [buffer, each] : inputs) {
    std::vector<int64_t> repeated;
    uint64_t most = 0;
    for (const auto& [index, times] : each.times) {
      if (times > 1) repeated.push_back(index);
      most = std::max(most, times);
    }
    // A table of weights, or the vector of a product, is meant to be used again and again.
    if (repeated.empty() || inputs.size() > 1 || !each.array.members.empty()) continue;
    return warplab::format("Some inputs go into it more than once, up to {} times: {}.", grouped(most),
                           Wording::ranges(each.array, each.cols, repeated));
  }
  return "";
}

}  // namespace

Survey survey(Flow& flow, const Wording& wording, const std::vector<NodeId>& roots) {
  const History& history = flow.history();
  Survey found;
  const std::vector<NodeId> order = sources_first(flow, roots, found.partial);
  found.tainted.resize(flow.size());
  for (const NodeId id : order) {
    bool tainted = is_suspect(flow, wording, id);
    for (const Edge& edge : flow.sources(id)) tainted = tainted || (!edge.picks && found.tainted[edge.to]);
    found.tainted[id] = tainted;
  }

  // How many ways lead from each node into the value. One with none went only into addresses.
  std::vector<uint64_t> times(flow.size());
  for (const NodeId root : roots) times[root] = 1;
  for (auto id = order.rbegin(); id != order.rend(); ++id) {
    for (const Edge& edge : flow.sources(*id)) {
      if (!edge.picks) times[edge.to] = std::min(kMostTimes, times[edge.to] + times[*id]);
    }
  }

  Tallies inputs, picked_by, route;
  std::map<std::string, std::set<int>> other_ways;
  bool linear = true;
  for (const NodeId id : order) {
    const Node& node = flow[id];
    const bool by_thread = node.kind == Node::Kind::value || node.kind == Node::Kind::stored;
    const Journal::Instruction* instruction = by_thread ? &history.instruction(node.at) : nullptr;
    const bool root = std::count(roots.begin(), roots.end(), id) > 0;
    if (instruction != nullptr && times[id] > 0) linear = linear && is_linear(*instruction);
    for (const Edge& edge : flow.sources(id)) {
      const auto passed =
          flow[edge.to].kind == Node::Kind::stored ? route.find(flow[edge.to].store.buffer) : route.end();
      if (passed != route.end() && instruction != nullptr) passed->second.read_on.insert(instruction->where.line);
    }
    if (is_suspect(flow, wording, id)) {
      if (!root) found.suspects.push_back(id);
    } else if (!node.in_memory()) {
      if (instruction != nullptr && times[id] > 0 && is_collective(*instruction))
        other_ways[instruction->opcode == "shfl"
                       ? "shuffles"
                       : "`" + instruction->opcode + "`, taken to use all its lanes' operands"]
            .insert(instruction->where.line);
    } else if (node.store.buffer == device::kLocalBuffer && instruction != nullptr) {
      other_ways["local memory"].insert(instruction->where.line);
    } else if (node.store.buffer == device::kParameterBuffer || root) {
      continue;
    } else if (instruction != nullptr) {
      tally(times[id] > 0 ? route : picked_by, flow, wording, node, 1).lines.insert(instruction->where.line);
    } else if (node.kind == Node::Kind::initial || history.journal().buffers[node.store.buffer].variable) {
      const Given* lab = wording.given(node.store.buffer);
      if (node.kind == Node::Kind::initial && lab == nullptr) found.left_over.insert(node.store.buffer);
      if (lab == nullptr || lab->start == Given::Start::input)
        tally(times[id] > 0 ? inputs : picked_by, flow, wording, node, times[id]);
    }
  }
  for (const auto& [buffer, each] : inputs) {
    const Journal::Buffer& held = history.journal().buffers[buffer];
    const int64_t size = each.array.element_size;
    if (wording.given(buffer) == nullptr || held.end - held.begin > kMostOfATinyInput * size) continue;
    std::vector<int64_t> others;
    for (int64_t i = held.begin / size; i < held.end / size; ++i) {
      if (!each.times.contains(i)) others.push_back(i);
    }
    if (!others.empty())
      found.left_out.push_back({each.array.name, others.size(), Wording::ranges(each.array, each.cols, others)});
  }
  found.inputs = uses_of(inputs);
  found.picked_by = uses_of(picked_by);
  found.route = uses_of(route);
  for (const auto& [way, lines] : other_ways) found.route.push_back({.elements = way, .remark = lines_text(lines)});
  if (linear && !found.partial) found.uneven = uneven_text(inputs);
  return found;
}

std::vector<Use> unread_inputs(const Journal& journal, const Wording& wording) {
  std::vector<Use> uses;
  for (uint32_t index = 0; index < journal.buffers.size(); ++index) {
    const Given* lab = wording.given(index);
    if (lab == nullptr || lab->start != Given::Start::input) continue;
    const Journal::Buffer& buffer = journal.buffers[index];
    const int64_t size = lab->array.element_size;
    std::vector<bool> read((buffer.end - buffer.begin) / size);
    const auto mark = [&](int64_t offset, int64_t bytes) {
      for (int64_t i = (offset - buffer.begin) / size; i < std::ssize(read) && buffer.begin + i * size < offset + bytes;
           ++i)
        read[i] = true;
    };
    for (const Journal::Access& access : journal.accesses) {
      for (int lane = 0; access.buffer == index && lane < device::kWarpSize; ++lane) {
        if (has_lane(access.lanes, lane)) mark(static_cast<int32_t>(journal.at(access.offsets, lane)), access.width);
      }
    }
    for (const Journal::Transfer& copy : journal.transfers) {
      if (copy.from_buffer == index) mark(copy.from_offset, copy.size);
    }
    for (const Journal::Download& copy : journal.downloads) {
      if (copy.buffer == index) mark(copy.offset, copy.size);
    }
    std::vector<int64_t> unread;
    for (int64_t i = 0; i < std::ssize(read); ++i) {
      if (!read[i]) unread.push_back(i + buffer.begin / size);
    }
    if (!unread.empty())
      uses.push_back({lab->array.name, unread.size(), Wording::ranges(lab->array, lab->cols, unread)});
  }
  return uses;
}

}  // namespace warplab::trace
