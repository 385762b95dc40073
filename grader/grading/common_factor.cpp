#include "grader/grading/common_factor.hpp"

#include <algorithm>
#include <cmath>

#include "common/format.hpp"

namespace warplab::grading {
namespace {

/// The one factor by which all of these are off.
std::optional<double> factor_of(const Elements& elements, std::span<const uint32_t> indices) {
  const auto ratio_at = [&](uint32_t i) {
    return static_cast<double>(elements.value(elements.actual(i)) / elements.value(elements.expected(i)));
  };
  const double factor = ratio_at(indices.front());
  if (!std::isnormal(factor)) return std::nullopt;
  // Values that are only a little off all have a factor near 1, so they must agree far better than they miss.
  const double allowed = std::min(1e-4 * std::fabs(factor), 0.02 * std::fabs(factor - 1));
  const auto agrees = [&](uint32_t i) { return std::fabs(ratio_at(i) - factor) <= allowed; };
  return std::all_of(indices.begin(), indices.end(), agrees) ? std::optional(factor) : std::nullopt;
}

/// A few values, or copies of one, can share a factor by chance.
bool could_disagree(const Elements& elements, std::span<const uint32_t> indices) {
  constexpr size_t kFewest = 4;
  const auto differs = [&](uint32_t i) { return !Elements::same(elements.expected(i), elements.expected(indices[0])); };
  return indices.size() >= kFewest && std::any_of(indices.begin(), indices.end(), differs);
}

}  // namespace

std::optional<std::string> common_factor(const Elements& elements, std::span<const uint32_t> wrong) {
  const course::Buffer& buffer = elements.buffer();
  if (!buffer.is_floating() || !could_disagree(elements, wrong)) return std::nullopt;
  if (const std::optional<double> factor = factor_of(elements, wrong)) {
    return warplab::format(
        "Each is {:.5g} times what it should be, so look at what they are all multiplied or divided by.", *factor);
  }
  if (!elements.is_grid()) return std::nullopt;

  std::optional<std::string> words;
  for (auto first = wrong.begin(); first != wrong.end();) {
    const uint64_t row = *first / buffer.cols;
    const std::span<const uint32_t> in_row(first, std::lower_bound(first, wrong.end(), (row + 1) * buffer.cols));
    const std::optional<double> factor = factor_of(elements, in_row);
    if (!factor) return std::nullopt;
    if (!words && could_disagree(elements, in_row)) {
      words = warplab::format(
          "Within a row they are off by one factor, which is {:.5g} in row {}. So look at what a whole row is "
          "multiplied or divided by.",
          *factor, row);
    }
    first = in_row.end();
  }
  return words;
}

}  // namespace warplab::grading
