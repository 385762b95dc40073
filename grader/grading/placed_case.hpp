#pragma once

#include <optional>
#include <span>
#include <vector>

#include "grader/course/case.hpp"
#include "grader/host/session.hpp"

namespace warplab::grading {

/// A case's buffers, put where the function will find them: on the device, or in a block of host memory.
class PlacedCase {
 public:
  PlacedCase(host::Session& session, const course::Case& task);

  /// Calls the function, with what the lab's rules allow it.
  runtime::CallResult call(host::CallOptions options);

  /// Whether the compared part of the buffer is what it should be, bit for bit. Ask once.
  bool is_exact(size_t buffer);
  /// What it holds now.
  std::span<const std::byte> contents(size_t buffer);

 private:
  std::optional<runtime::Violation> host_overrun() const;

  host::Session& session_;
  const course::Case& task_;
  std::vector<uint64_t> first_bytes_;  ///< An address on the device, 0 for an empty buffer; or an offset in the block.
  std::vector<std::byte> block_;
  std::vector<course::Bytes> downloads_;
};

}  // namespace warplab::grading
