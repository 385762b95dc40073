#include "grader/analysis/contention/contention.hpp"

namespace warplab::analysis {
namespace {

/// Whether both see the same, and leave the same, whichever comes first.
bool commute(const AccessSite& a, const AccessSite& b) {
  if (a.kind == AccessKind::load && b.kind == AccessKind::load) return true;
  const auto blind_update = [](const AccessSite& s) {
    return s.kind == AccessKind::atomic && !s.observes && !s.overwrites;
  };
  return blind_update(a) && blind_update(b) && a.operation == b.operation;
}

}  // namespace

bool Contention::begin(const Context& context) {
  if (!blocks_.empty()) *this = Contention();
  scene_ = &context.scene;
  return !scene_->launch.order.is_usual();
}

void Contention::start_block(const RunningBlock& block) {
  if (blocks_.size() <= block.slot) blocks_.resize(block.slot + 1);
  blocks_[block.slot] = {};
}

void Contention::access(const Access& access) {
  if (!access.site.is_strong()) return;
  BlockState& block = blocks_[block_->slot];
  Uses& uses = access.buffer.space == device::Space::shared ? block.shared : global_;
  const Use now{block_->turn, access.index, warp_, block.barriers};
  for (const Run run : access.shape.runs()) {
    for (int lane = run.lane; lane < run.lane + (run.repeated ? 1 : run.lanes); ++lane) {
      Use& last = uses.try_emplace(access.address + access.shape.offsets[lane], now).first->second;
      const AccessSite& other = scene_->sites[last.site];
      const bool unordered = last.block != now.block || (last.warp != now.warp && last.barriers == now.barriers);
      if (unordered && !commute(other, access.site)) {
        for (const ptx::Location where : {other.where, access.site.where}) lines_.emplace(where.file, where.line);
      }
      last = now;
    }
  }
}

void Contention::report(device::LaunchReport& report) {
  for (const auto& [file, line] : lines_) report.contended.push_back(scene_->line_of({file, line}));
}

}  // namespace warplab::analysis
