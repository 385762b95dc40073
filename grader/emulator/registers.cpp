#include "grader/emulator/registers.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace warplab::emulator {
namespace {

constexpr uint32_t kNone = UINT32_MAX;

struct Life {
  uint32_t block = kNone;
  bool crosses_blocks = false;
  Varies varies = kFreely;
  uint32_t last_op = 0;
  std::vector<uint32_t> read_first_in, written_in;  ///< Blocks.
};

std::vector<Life> lives_of(const Code& code, const Draft& draft, const ptx::FlowGraph& graph) {
  std::vector<Life> lives(draft.register_bytes.size());
  // For each register, the instruction that last wrote it: its later ops have the same guard, so they see it whole.
  std::vector<uint32_t> written_by(lives.size(), kNone);
  for (uint32_t i = 0; i < code.ops.size(); ++i) {
    const uint32_t instruction = draft.uses[i].instruction, block = graph.block_of[instruction];
    for_each_register(code.ops[i], draft.uses[i], [&](Slot slot, bool is_result) {
      Life& life = lives[slot / 2];
      const bool defined = !life.written_in.empty() && life.written_in.back() == block;
      if (is_result) written_by[slot / 2] = instruction;
      if (is_result && !defined && code.ops[i].guard == kUnguarded) life.written_in.push_back(block);
      if (!is_result && !defined && written_by[slot / 2] != instruction) life.read_first_in.push_back(block);
      life.crosses_blocks |= !life.read_first_in.empty() || (life.block != kNone && life.block != block);
      if (is_result) life.varies = draft.uses[i].varies;
      life.crosses_blocks |= life.varies != kFreely;
      life.block = block;
      life.last_op = i;
    });
  }
  return lives;
}

}  // namespace

std::vector<uint32_t> undefined_registers(const Code& code, const Draft& draft, const ptx::FlowGraph& graph) {
  std::vector<uint32_t> undefined;
  std::vector<uint32_t> closed_for(graph.blocks.size(), kNone);
  std::vector<Life> lives = lives_of(code, draft, graph);
  for (uint32_t reg = 0; reg < lives.size(); ++reg) {
    for (const uint32_t block : lives[reg].written_in) closed_for[block] = reg;
    // Walks back from each read, as far as a write.
    std::vector<uint32_t>& needed = lives[reg].read_first_in;
    while (!needed.empty() && needed.back() != 0) {
      const uint32_t block = needed.back();
      needed.pop_back();
      for (const uint32_t before : graph.blocks[block].predecessors) {
        if (std::exchange(closed_for[before], reg) != reg) needed.push_back(before);
      }
    }
    if (!needed.empty()) undefined.push_back(reg);
  }
  return undefined;
}

void assign_registers(Code& code, const Draft& draft, const ptx::FlowGraph& graph) {
  const std::vector<Life> lives = lives_of(code, draft, graph);
  std::vector<uint32_t> offsets(lives.size(), kNone);
  std::map<uint32_t, std::vector<uint32_t>> vacant;  // By size.
  const auto take_room = [&](uint32_t bytes, bool for_good) {
    if (for_good && bytes != sizeof(Mask)) return std::exchange(code.register_bytes, code.register_bytes + bytes);
    // Room for good is never shared: a loop may run the short lives that used it while this one is live.
    std::vector<uint32_t>& room = vacant[for_good ? 0 : bytes];
    if (room.empty()) {
      const uint32_t more = std::max<uint32_t>(bytes, sizeof(CacheLine));
      for (uint32_t at = 0; at < more; at += bytes) room.push_back(code.register_bytes + at);
      code.register_bytes += more;
    }
    const uint32_t offset = room.back();
    room.pop_back();
    return offset;
  };

  for (uint32_t i = 0; i < code.ops.size(); ++i) {
    std::vector<uint32_t> ending;
    for_each_register(code.ops[i], draft.uses[i], [&](Slot& slot, bool /*is_result*/) {
      const uint32_t reg = slot / 2;
      if (offsets[reg] == kNone && lives[reg].varies <= kByBlock) {
        offsets[reg] = code.block_register_bytes + kBlockBank;
        code.block_register_bytes += std::max<uint32_t>(draft.register_bytes[reg], sizeof(CacheLine));
      }
      if (offsets[reg] == kNone) offsets[reg] = take_room(draft.register_bytes[reg], lives[reg].crosses_blocks);
      slot = offsets[reg];
      const bool ends = lives[reg].last_op == i && !lives[reg].crosses_blocks;
      if (ends && std::find(ending.begin(), ending.end(), reg) == ending.end()) ending.push_back(reg);
    });
    for (const uint32_t reg : ending) vacant[draft.register_bytes[reg]].push_back(offsets[reg]);
  }
}

}  // namespace warplab::emulator
