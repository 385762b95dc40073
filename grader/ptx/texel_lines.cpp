#include "grader/ptx/texel_lines.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "grader/ptx/flow_graph.hpp"
#include "grader/sass/texels.hpp"

namespace warplab::ptx {
namespace {

using sass::TexelUse;

/// An instruction of PTX, with the first and the last line of its basic block.
struct TexelSource {
  TexelUse use = TexelUse::none;
  int line = 0, block_first = 0, block_last = 0;
};

TexelUse texel_use_of(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  if (opcode == "tex" || opcode == "tld4") return TexelUse::fetch;
  return opcode == "suld" ? TexelUse::surface_load : opcode == "sust" ? TexelUse::surface_store : TexelUse::none;
}

std::vector<TexelSource> texel_sources_of(const Module& module) {
  std::vector<TexelSource> sources;
  for (const Function& function : module.functions) {
    const std::vector<Instruction>& body = function.body;
    if (std::all_of(body.begin(), body.end(), [](auto& each) { return texel_use_of(each) == TexelUse::none; }))
      continue;
    for (const BasicBlock& block : flow_graph(function).blocks) {
      for (uint32_t i = block.begin; i < block.end; ++i) {
        if (texel_use_of(body[i]) == TexelUse::none) continue;
        sources.push_back({texel_use_of(body[i]), body[i].origin.line, body[block.begin].origin.line,
                           body[block.end - 1].origin.line});
      }
    }
  }
  return sources;
}

/// Where each run of machine code without a branch in or out begins, and last the listing's end.
std::set<size_t> run_boundaries(const sass::Listing& listing) {
  using Kind = sass::Instruction::Kind;
  std::set<size_t> boundaries{listing.size()};
  for (size_t i = 0; i < listing.size(); ++i) {
    const bool jumps = listing[i].kind == Kind::branch || listing[i].kind == Kind::exit;
    if (jumps || listing[i].flow != sass::Instruction::Flow::plain) boundaries.insert({i + 1, i + listing[i].distance});
  }
  return boundaries;
}

/// The lines that `count` machine instructions may have come from, when their neighbours have these. Those are in the
/// same blocks of PTX or, if ptxas turned a branch into a guard, in one between. An unrolled loop has copies of all.
std::vector<int> likely_lines(const std::vector<TexelSource>& sources, TexelUse use, const std::set<int>& neighbours,
                              size_t count) {
  std::vector<int> beside, between;
  for (const TexelSource& source : sources) {
    const auto next = neighbours.lower_bound(source.block_first);
    if (source.use != use || next == neighbours.end() || *neighbours.begin() > source.block_last) continue;
    between.push_back(source.line);
    if (*next <= source.block_last) beside.push_back(source.line);
  }
  return !beside.empty() && (count % beside.size() == 0 || count < beside.size()) ? beside : between;
}

void restore_lines(const std::vector<TexelSource>& sources, sass::Listing& listing) {
  std::set<int> taken;
  size_t begin = 0;
  int inherited = 0;
  for (const size_t end : run_boundaries(listing)) {
    std::set<int> neighbours;
    std::map<TexelUse, std::vector<size_t>> positions;
    for (; begin < end; ++begin) {
      if (std::exchange(inherited, listing[begin].line) != listing[begin].line && inherited != 0)
        neighbours.insert(inherited);
      if (const TexelUse use = sass::texel_use(listing[begin].opcode); use != TexelUse::none)
        positions[use].push_back(begin);
    }
    for (const auto& [use, all] : positions) {
      std::vector<int> lines = likely_lines(sources, use, neighbours, all.size());
      if (lines.size() > all.size()) {
        std::stable_partition(lines.begin(), lines.end(), [&](int line) { return !taken.contains(line); });
      }
      for (size_t i = 0; i < all.size() && !lines.empty(); ++i) {
        taken.insert(listing[all[i]].line = lines[i % lines.size()]);
      }
    }
  }
}

}  // namespace

void restore_texel_lines(const Module& module, sass::Listings& listings) {
  const std::vector<TexelSource> sources = texel_sources_of(module);
  if (sources.empty()) return;
  for (auto& [name, listing] : listings) restore_lines(sources, listing);
}

}  // namespace warplab::ptx
