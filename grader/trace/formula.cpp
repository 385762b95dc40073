#include "grader/trace/formula.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::trace {
namespace {

constexpr size_t kLongestFormula = 400, kMostTermsShown = 12, kTermsAtEachEnd = 3;
constexpr int kDeepestFormula = 40;

/// How tightly a piece of text holds together.
enum class Binding : uint8_t { loose, sum, product, whole };

struct Text {
  std::string text;
  Binding binding = Binding::whole;

  std::string within(Binding outer) const { return binding < outer ? "(" + text + ")" : text; }
};

const std::map<std::string_view, std::string_view> kSigns{{"and", "&"},  {"or", "|"},   {"xor", "^"},
                                                          {"shl", "<<"}, {"shr", ">>"}, {"rem", "%"}};
const std::map<std::string_view, std::string_view> kFunctions{{"abs", "abs"},  {"sqrt", "sqrt"}, {"rsqrt", "rsqrt"},
                                                              {"ex2", "exp2"}, {"lg2", "log2"},  {"sin", "sin"},
                                                              {"cos", "cos"},  {"tanh", "tanh"}, {"popc", "popc"}};

class FormulaWriter {
 public:
  FormulaWriter(Flow& flow, const Wording& wording) : flow_(flow), history_(flow.history()), wording_(wording) {}

  std::string of_store(NodeId stored) {
    const std::string text = stored_value(stored).text;
    return understood_ && text.size() <= kLongestFormula ? text : "";
  }

 private:
  /// A source of an instruction: a node, or else a number.
  struct Term {
    NodeId user = 0;
    int operand = 0;
    int factor = -1;  ///< Another source that it is multiplied by.
    bool subtracted = false;
  };

  Text give_up() {
    understood_ = false;
    return {};
  }

  std::optional<NodeId> source(NodeId user, int operand) {
    for (const Edge& edge : flow_.sources(user)) {
      if (edge.operand == operand && !edge.picks) return edge.to;
    }
    return std::nullopt;
  }

  Text stored_value(NodeId id) {
    const Node& node = flow_[id];
    const Journal::Instruction& instruction = history_.instruction(node.at);
    if (instruction.opcode == "cp") return only_source(id);
    if (instruction.opcode != "st" && instruction.opcode != "atom" && instruction.opcode != "red") return give_up();
    const uint32_t size = operand_type(instruction).size;
    if (node.size > size || has_modifier(instruction, "cas")) return give_up();
    const auto operand = static_cast<int>((node.offset - history_.offset(node.touch)) / size);
    if (source(id, operand)) return of_operand(id, operand);
    const uint64_t bits = history_.bits(node.at, instruction.sources.at(operand));
    const std::string number = wording_.value(node, node.at.warp, bits, operand_type(instruction));
    return number.empty() ? give_up() : Text{number};
  }

  Text only_source(NodeId id) {
    std::vector<NodeId> found;
    for (const Edge& edge : flow_.sources(id)) {
      if (!edge.picks) found.push_back(edge.to);
    }
    const Node& node = flow_[id];
    if (found.size() == 1) return of_node(found[0], node.at.warp);
    if (!found.empty() || node.kind != Node::Kind::value) return give_up();
    return {number_text(history_.bits(node.value()), type_.kind, type_.size)};
  }

  Text of_operand(NodeId user, int operand) {
    const Moment at = flow_[user].at;
    const Journal::Instruction& instruction = history_.instruction(at);
    if (instruction.opcode != "mov" && instruction.opcode != "selp") type_ = operand_type(instruction);
    if (const std::optional<NodeId> node = source(user, operand)) return of_node(*node, at.warp);
    const std::string number = number_text(history_.bits(at, instruction.sources.at(operand)), type_.kind, type_.size);
    return {number, number.starts_with('-') ? Binding::product : Binding::whole};
  }

  Text of_node(NodeId id, uint32_t reader) {
    const Node& node = flow_[id];
    if (--patience_ < 0 || depth_ == kDeepestFormula) return give_up();
    if (node.kind == Node::Kind::unset) return {"(never set)"};
    if (node.kind == Node::Kind::failed) return {"(a bad load)"};
    const bool own = node.in_memory() && history_.journal().buffers[node.store.buffer].space == device::Space::local;
    if (own && node.kind == Node::Kind::initial) return {"(never set)"};
    if (node.in_memory() && !own) {
      const std::string name = wording_.element(node, reader);
      return {name, contains(name, " ") ? Binding::loose : Binding::whole};
    }
    ++depth_;
    Text text = own ? stored_value(id) : of_value(id);
    --depth_;
    return text;
  }

  static bool adds(const Journal::Instruction& instruction) {
    const std::string& opcode = instruction.opcode;
    return (opcode == "add" || opcode == "sub" || opcode == "fma" || opcode == "mad") &&
           !has_modifier(instruction, "hi");
  }

  /// The value behind any moves, shuffles and choices that were settled without memory.
  NodeId behind_moves(NodeId id) {
    while (flow_[id].kind == Node::Kind::value) {
      const std::string& opcode = history_.instruction(flow_[id].at).opcode;
      const std::vector<Edge>& edges = flow_.sources(id);
      if ((opcode != "mov" && opcode != "shfl" && opcode != "selp") || edges.size() != 1 || edges[0].operand > 1 ||
          flow_[edges[0].to].kind != Node::Kind::value) {
        break;
      }
      id = edges[0].to;
    }
    return id;
  }

  /// A loop's sum is as deep as it is long, so this keeps its own stack.
  std::vector<Term> terms_of(NodeId sum) {
    std::vector<Term> terms, pending;
    const auto open = [&](NodeId id, bool subtracted) {
      const Journal::Instruction& instruction = history_.instruction(flow_[id].at);
      if (instruction.sources.size() == 3) {
        pending.insert(pending.end(), {{id, 0, 1, subtracted}, {id, 2, -1, subtracted}});
      } else {
        pending.insert(pending.end(),
                       {{id, 1, -1, subtracted != (instruction.opcode == "sub")}, {id, 0, -1, subtracted}});
      }
    };
    for (open(sum, false); !pending.empty() && --patience_ > 0;) {
      const Term term = pending.back();
      pending.pop_back();
      const std::optional<NodeId> given = term.factor < 0 ? source(term.user, term.operand) : std::nullopt;
      const NodeId inner = given ? behind_moves(*given) : 0;
      const Moment at = flow_[term.user].at;
      if (given && flow_[inner].kind == Node::Kind::value && adds(history_.instruction(flow_[inner].at))) {
        open(inner, term.subtracted);
      } else if (given || term.factor >= 0 || history_.bits(at, history_.instruction(at).sources[term.operand]) != 0) {
        terms.push_back(term);
      }
    }
    if (!pending.empty()) give_up();
    return terms;
  }

  Text product(NodeId id, int left, int right) {
    if (!source(id, right)) std::swap(left, right);
    const Text a = of_operand(id, left), b = of_operand(id, right);
    return {a.within(Binding::product) + "*" + b.within(Binding::whole), Binding::product};
  }

  /// Whether the operand is a 0 that came from no input, as padding does.
  bool is_filler(NodeId user, int operand, bool through_memory) {
    const Moment at = flow_[user].at;
    if (history_.bits(at, history_.instruction(at).sources[operand]) != 0) return false;
    for (std::optional<NodeId> id = source(user, operand); id;) {
      const Node& node = flow_[*id];
      if (node.kind != Node::Kind::value && !(through_memory && node.kind == Node::Kind::stored)) return false;
      const bool chooses = history_.instruction(node.at).opcode == "selp";
      const std::vector<Edge>& edges = flow_.sources(*std::exchange(id, std::nullopt));
      for (const Edge& edge : edges) {
        if (edge.picks || (chooses && edge.operand == 2)) continue;
        if (id) return false;
        id = edge.to;
      }
    }
    return true;
  }

  /// Leaves out the terms that only fill a tile or a warp, and returns how many there were.
  size_t drop_fillers(std::vector<Term>& terms, bool through_memory) {
    return std::erase_if(terms, [&](const Term& term) {
      if (term.factor < 0) return is_filler(term.user, term.operand, through_memory);
      // 0 times NaN is NaN.
      const names::Member type = operand_type(history_.instruction(flow_[term.user].at));
      const Moment at = flow_[term.user].at;
      const auto is_number = [&](int operand) {
        return number_text(history_.bits(at, history_.instruction(at).sources[operand]), type.kind, type.size) != "NaN";
      };
      return through_memory && is_number(term.operand) && is_number(term.factor) &&
             (is_filler(term.user, term.operand, true) || is_filler(term.user, term.factor, true));
    });
  }

  /// A run of `max`, or of `min`, as one call that names each operand once.
  Text of_extreme(NodeId id, const std::string& opcode) {
    std::vector<std::string> operands;
    for (std::vector<Term> pending{{id, 1}, {id, 0}}; !pending.empty() && understood_;) {
      const Term term = pending.back();
      pending.pop_back();
      const std::optional<NodeId> given = source(term.user, term.operand);
      const NodeId inner = given ? behind_moves(*given) : 0;
      if (--patience_ < 0) return give_up();
      if (given && flow_[inner].kind == Node::Kind::value && history_.instruction(flow_[inner].at).opcode == opcode) {
        pending.insert(pending.end(), {{inner, 1}, {inner, 0}});
      } else if (std::string text = of_operand(term.user, term.operand).text;
                 std::count(operands.begin(), operands.end(), text) == 0) {
        operands.push_back(std::move(text));
      }
    }
    if (operands.size() > kMostTermsShown) {
      const size_t more = operands.size() - 2 * kTermsAtEachEnd;
      operands.erase(operands.begin() + kTermsAtEachEnd + 1, operands.end() - kTermsAtEachEnd);
      operands[kTermsAtEachEnd] = warplab::format("({} more)", grouped(more));
    }
    return {warplab::format("{}({})", opcode, join(operands, ", "))};
  }

  Text of_sum(NodeId id) {
    std::vector<Term> terms = terms_of(id);
    drop_fillers(terms, /*through_memory=*/false);
    const size_t padding = terms.size() > kMostTermsShown ? drop_fillers(terms, /*through_memory=*/true) : 0;
    std::string text;
    for (size_t i = 0; i < terms.size(); ++i) {
      if (terms.size() > kMostTermsShown && i == kTermsAtEachEnd) {
        text += warplab::format(" + ({} more terms)", grouped(terms.size() - 2 * kTermsAtEachEnd));
        i = terms.size() - kTermsAtEachEnd;
      }
      const Term& term = terms[i];
      text += term.subtracted ? (i == 0 ? "-" : " - ") : i == 0 ? "" : " + ";
      text += (term.factor < 0 ? of_operand(term.user, term.operand) : product(term.user, term.operand, term.factor))
                  .within(Binding::product);
    }
    if (padding > 0)
      text += warplab::format("{}({} of zero padding)", text.empty() ? "" : " + ", counted(padding, "term"));
    if (text.empty()) return {"0"};
    return {text, terms.size() + padding > 1 ? Binding::sum : Binding::product};
  }

  Text of_value(NodeId id) {
    const Moment at = flow_[id].at;
    const Journal::Instruction& instruction = history_.instruction(at);
    const std::string& opcode = instruction.opcode;
    const size_t count = instruction.sources.size();
    if (adds(instruction)) return of_sum(id);
    if (opcode == "ld" || opcode == "ldu" || opcode == "atom" || opcode == "shfl") return only_source(id);
    if (opcode == "selp") return of_operand(id, history_.bits(at, instruction.sources[2]) != 0 ? 0 : 1);
    if (opcode == "mul" && !has_modifier(instruction, "hi")) return product(id, 0, 1);
    if (instruction.results.size() != 1 || count == 0 || count > 2) return give_up();
    if ((opcode == "min" || opcode == "max") && count == 2) return of_extreme(id, opcode);

    Text a = of_operand(id, 0), b = count == 2 ? of_operand(id, 1) : Text{};
    if (opcode == "cvt" && count == 1) return converted(instruction, a);
    if (opcode == "mov" && count == 1) return a;
    if (opcode == "neg" || opcode == "not")
      return {(opcode == "neg" ? "-" : "~") + a.within(Binding::whole), Binding::product};
    if (opcode == "rcp") return {"1/" + a.within(Binding::whole), Binding::sum};
    if (opcode == "div") return {a.within(Binding::product) + " / " + b.within(Binding::whole), Binding::sum};
    if (const auto sign = kSigns.find(opcode); sign != kSigns.end())
      return {warplab::format("{} {} {}", a.within(Binding::product), sign->second, b.within(Binding::product)),
              Binding::loose};
    const auto function = kFunctions.find(opcode);
    if (function == kFunctions.end()) return give_up();
    return {warplab::format("{}({}{}{})", function->second, a.text, count == 2 ? ", " : "", b.text)};
  }

  /// A conversion is shown only where it can lose something.
  static Text converted(const Journal::Instruction& instruction, const Text& value) {
    static const std::map<std::string_view, std::string_view> kTypes{{"f16", "half"},  {"bf16", "bfloat16"},
                                                                     {"f32", "float"}, {"f64", "double"},
                                                                     {"s32", "int"},   {"u32", "unsigned"}};
    const std::vector<std::string>& modifiers = instruction.modifiers;
    const auto type = modifiers.size() > 2 && modifiers[0].starts_with('r')
                          ? kTypes.find(modifiers[modifiers.size() - 2])
                          : kTypes.end();
    if (type == kTypes.end()) return value;
    const bool rounds = modifiers.back() == type->first;
    const std::string_view name = !rounds                 ? type->second
                                  : modifiers[0] == "rmi" ? "floor"
                                  : modifiers[0] == "rpi" ? "ceil"
                                  : modifiers[0] == "rzi" ? "trunc"
                                                          : "rint";
    return {warplab::format("{}({})", name, value.text)};
  }

  Flow& flow_;
  History& history_;
  const Wording& wording_;
  names::Member type_{.size = 4, .kind = 's'};  ///< Of the nearest instruction that says how to read its operands.
  int patience_ = 20'000, depth_ = 0;
  bool understood_ = true;
};

}  // namespace

std::string formula(Flow& flow, const Wording& wording, NodeId stored) {
  return FormulaWriter(flow, wording).of_store(stored);
}

}  // namespace warplab::trace
