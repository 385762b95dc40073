#pragma once

#include <optional>
#include <vector>

#include "common/wire/blas.hpp"
#include "grader/device/device.hpp"

namespace warplab::runtime {

/// One matrix in device memory. On the host its elements are column after column, with no gaps.
class Operand {
 public:
  /// Empty if its bytes cannot all have addresses.
  static std::optional<Operand> at(device::Address address, const wire::Matrix& layout, int64_t rows, int64_t columns);

  /// From its lowest byte to its highest.
  wire::Range bytes() const { return bytes_; }
  /// The same without the gaps: that many runs of that many bytes, and the distance between them.
  std::pair<wire::Rows, uint64_t> runs() const;

  template <class Real>
  std::vector<Real> load(device::Device& device) const;
  template <class Real>
  void store(device::Device& device, const std::vector<Real>& values) const;

 private:
  Operand() = default;
  /// Calls `visit` with each element's place on the host, and its offset in bytes().
  template <class Visit>
  void each(Visit visit) const;

  wire::Matrix layout_;
  int64_t rows_ = 0, columns_ = 0;
  wire::Range bytes_;
};

}  // namespace warplab::runtime
