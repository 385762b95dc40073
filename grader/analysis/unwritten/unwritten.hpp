#pragma once

#include <vector>

#include "grader/analysis/byte_set.hpp"
#include "grader/analysis/observer.hpp"

namespace warplab::analysis {

/// Warns of reads of global memory that neither the host nor any kernel has written.
class Unwritten final : public Observer {
 public:
  bool begin(const Context& context) override;
  void merge(Unwritten& other);
  /// Only now do the launch's writes join Buffer::defined: until then the launch may be undone.
  void report(device::LaunchReport& report) override;
  bool only_counts_loads_from(const Buffer& /*variable*/) const override { return true; }
  bool takes_series_after(const Access& access) const override { return !has_gaps(access.buffer); }
  void release(const Buffer& buffer) override;

  void switch_to(const RunningBlock& block, uint32_t warp) override {
    first_thread_ = {block.linear_index, warp * kWarpSize};
  }

  [[gnu::always_inline]] void access(const Access& access) override {
    if (has_gaps(access.buffer)) check(access);
  }

 private:
  struct Written {
    explicit Written(const Buffer& buffer) : bytes(buffer.size) {}

    bool listed = false;
    ByteSet bytes;
  };

  static bool has_gaps(const Buffer& buffer) { return buffer.defined && !buffer.defined->is_full(); }
  void check(const Access& access);
  void check_read(const Access& access);
  ByteSet& written(const Buffer& buffer);

  const Context* context_ = nullptr;
  Thread first_thread_;  ///< Of the running warp.
  PerBuffer<Written> written_;
  std::vector<const Buffer*> buffers_;  ///< Those that this launch has written.
};

}  // namespace warplab::analysis
