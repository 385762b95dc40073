#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "grader/course/case.hpp"
#include "grader/grading/result.hpp"

namespace warplab::grading {

/// Whether a buffer's contents after the call are what they should be.
bool is_right(const course::Buffer& buffer, std::span<const std::byte> actual);

/// How a buffer's contents after the call differ from what they should be. Empty if they are right.
/// `others` are the call's buffers, among which its inputs may explain the values.
std::optional<Mismatch> compare(const course::Buffer& buffer, std::span<const std::byte> actual,
                                std::span<const course::Buffer> others = {});

}  // namespace warplab::grading
