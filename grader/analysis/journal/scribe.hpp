#pragma once

#include <array>
#include <memory>
#include <string>

#include "grader/analysis/observer.hpp"

namespace warplab::device {
struct Journal;
}

namespace warplab::analysis {

/// Keeps a device::Journal, for `warplab debug`. It sits out every launch until it is started.
///
/// It hears of accesses as any observer does. Instructions are no event, so while it is on, kernels are translated with
/// further ops that tell it of them.
class Scribe final : public Observer {
 public:
  using Words = std::array<uint32_t, kWarpSize>;

  Scribe();
  ~Scribe() override;
  Scribe(Scribe&&) noexcept;

  void start();
  bool is_on() const { return state_ != nullptr; }
  /// Stops, and returns the journal as device::codec encodes it.
  std::string finish();

  bool begin(const Context& context) override;
  void switch_to(const RunningBlock& block, uint32_t warp) override;
  void access(const Access& access) override;
  void release(const Buffer& buffer) override;
  /// A journal is kept on one core.
  void merge(Scribe& /*other*/) {}

  // The rest is for while it is on.
  device::Journal& journal();
  /// The number of the first of so many new registers.
  uint32_t number_registers(size_t count);
  uint32_t number_of(const Buffer& buffer);

  void step(uint32_t instruction, Mask lanes, uint32_t depth);
  /// 32 bits of the last step's results.
  void result(const Words& words, Mask lanes);
  /// An access of which observers are not told: to local or constant memory, or to a call's parameters.
  void own_access(uint32_t buffer, AccessKind kind, uint32_t width, const Words& offsets, Mask lanes);
  /// `source` is null unless it is a copy within the device.
  void transfer(const char* call, const Buffer& buffer, Address to, uint64_t size, const Buffer* source = nullptr,
                Address from = 0);
  void download(const Buffer& buffer, Address from, uint64_t size);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warplab::analysis
