#include "grader/grading/mismatch.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "common/format.hpp"
#include "grader/device/device.hpp"
#include "grader/grading/common_factor.hpp"
#include "grader/grading/elements.hpp"
#include "grader/grading/wrong_map.hpp"

namespace warplab::grading {
namespace {

using Indices = std::vector<uint32_t>;

constexpr size_t kExamples = 4;

template <class Test>
bool all(const Indices& indices, Test test) {
  return std::all_of(indices.begin(), indices.end(), test);
}

std::string range(std::string_view noun, uint64_t first, uint64_t last) {
  return first == last ? warplab::format("{} {}", noun, first) : warplab::format("{}s {} to {}", noun, first, last);
}

/// The smallest box around these elements: "rows 64 to 95, columns 0 to 63 of out", "out[256] to out[258]".
std::string region(const Elements& elements, const Indices& indices) {
  if (indices.size() == 1) return elements.place(indices.front());
  if (indices.size() == elements.size()) return "all of " + elements.buffer().name;
  const auto some = [&](uint64_t box) { return indices.size() == box ? "" : "part of "; };
  if (!elements.is_grid()) {
    return warplab::format("{}{} to {}", some(indices.back() - indices.front() + 1), elements.place(indices.front()),
                           elements.place(indices.back()));
  }
  const uint64_t cols = elements.buffer().cols, top = indices.front() / cols, bottom = indices.back() / cols;
  uint64_t left = cols, right = 0;
  for (const uint64_t index : indices) {
    left = std::min(left, index % cols);
    right = std::max(right, index % cols);
  }
  return warplab::format("{}{}, {} of {}", some((bottom - top + 1) * (right - left + 1)), range("row", top, bottom),
                         range("column", left / elements.buffer().components, right / elements.buffer().components),
                         elements.buffer().name);
}

bool is_poison(Elements::Bytes element) {
  return std::all_of(element.begin(), element.end(), [](std::byte byte) { return byte == device::kPoison; });
}

bool is_zero(Elements::Bytes element) {
  return std::all_of(element.begin(), element.end(), [](std::byte byte) { return byte == std::byte{0}; });
}

bool is_integer(const course::Buffer& buffer) { return buffer.element != abi::Element::bytes && !buffer.is_floating(); }

/// An integer's bits.
uint64_t bits_of(Elements::Bytes element) {
  uint64_t bits = 0;
  std::memcpy(&bits, element.data(), std::min(element.size(), sizeof bits));
  return bits;
}

/// Whether it holds the right value added to what it held before the call.
bool added_to_old_value(const Elements& elements, size_t index) {
  const uint64_t sum = bits_of(elements.before(index)) + bits_of(elements.expected(index));
  return std::memcmp(&sum, elements.actual(index).data(), elements.actual(index).size()) == 0;
}

/// Whether it holds what the input has at the same index.
bool copied_from(const course::Buffer& input, const Elements& elements, size_t index) {
  const Elements source(input, input.before);
  const size_t there = index - elements.buffer().halo + input.halo;
  return input.element_size == elements.buffer().element_size && there < source.size() &&
         Elements::same(elements.actual(index), source.before(there));
}

/// A floating-point type that is narrower than some of the labs' own.
struct NarrowType {
  const char* name;
  int digits;         ///< Significant bits.
  int digits_agreed;  ///< The fewest that stay right. Sums of floats drift further than one rounding.
};
constexpr NarrowType kNarrowTypes[] = {{"__nv_bfloat16", 8, 7}, {"__half", 11, 10}, {"float", 24, 10}};

/// Being near the right value is not enough: the value found must itself fit the type.
bool went_through(const NarrowType& type, const Elements& elements, size_t index) {
  const course::Buffer& buffer = elements.buffer();
  const bool floating = buffer.is_floating();
  const int float_digits = buffer.element == abi::Element::bfloat16 ? 8
                           : buffer.element_size == 2               ? 11
                           : buffer.element_size == 4               ? 24
                                                                    : 53;
  const int own_digits = floating ? float_digits : 8 * static_cast<int>(buffer.element_size);
  if (buffer.element == abi::Element::bytes || type.digits >= own_digits) return false;
  const long double got = elements.value(elements.actual(index)), due = elements.value(elements.expected(index));
  if (type.digits == 24 && got == static_cast<float>(due)) return true;  // Even where that is zero or infinite.
  int exponent = 0;
  const long double significand = std::ldexp(std::frexp(got, &exponent), type.digits);
  // A small integer fits every type, and has no bits to lose.
  return significand == std::trunc(significand) && (floating || exponent > type.digits) &&
         std::fabs(got - due) <= std::ldexp(std::fabs(due), -type.digits_agreed);
}

/// Where the value at `index` is expected instead.
std::optional<size_t> home_of(const Elements& elements, size_t index) {
  for (size_t distance = 1; distance < elements.size(); ++distance) {
    for (const size_t home : {index + distance, index - distance}) {
      if (home < elements.size() && Elements::same(elements.actual(index), elements.expected(home))) return home;
    }
  }
  return std::nullopt;
}

/// The distance from every value's right place to where it is, if that is the same for all that have a right place.
std::optional<int64_t> common_shift(const Elements& elements, const Indices& written) {
  const size_t middle = written[written.size() / 2];
  const std::optional<size_t> home = home_of(elements, middle);
  if (!home) return std::nullopt;
  const int64_t shift = static_cast<int64_t>(middle - *home);
  size_t agree = 0;
  for (const size_t index : written) {
    const size_t source = index - shift;
    // Values shifted in from beyond an end have no right place. Every other one must fit.
    if (source >= elements.size() || elements.protected_element(source)) continue;
    if (!Elements::same(elements.actual(index), elements.expected(source))) return std::nullopt;
    ++agree;
  }
  return 2 * agree >= written.size() ? std::optional(shift) : std::nullopt;
}

bool misplaced(const Elements& elements, const Indices& written) {
  // Any byte can be found somewhere.
  if (elements.buffer().element_size == 1) return false;
  const size_t step = (written.size() + 7) / 8;
  for (size_t i = 0; i < written.size(); i += step) {
    if (!home_of(elements, written[i])) return false;
  }
  return true;
}

/// Within a few elements of an end, or in the last, partial warp's worth.
bool on_edge(uint64_t position, uint64_t length) {
  constexpr uint64_t kNear = 4;
  if (length <= 2 * kNear) return false;
  return position < kNear || position + kNear >= length ||
         (length > device::kWarpSize && position >= length / device::kWarpSize * device::kWarpSize);
}

bool edges_only(const Elements& elements, const Indices& wrong) {
  const uint64_t rows = elements.buffer().rows, cols = elements.buffer().cols;
  return 2 * wrong.size() <= elements.size() && all(wrong, [&](uint64_t index) {
           return elements.is_grid() ? on_edge(index / cols, rows) || on_edge(index % cols, cols)
                                     : on_edge(index, elements.size());
         });
}

struct Cause {
  Wrongness kind;
  std::string explanation;
};

/// What can be seen at a glance comes before any guess.
std::optional<Cause> plain_fact(const Elements& elements, const Indices& written,
                                std::span<const course::Buffer> others) {
  const course::Buffer& buffer = elements.buffer();
  const std::string where = written.size() == elements.size() ? "" : " in " + region(elements, written);
  if (all(written, [&](size_t i) { return is_zero(elements.actual(i)); })) {
    return Cause{Wrongness::all_zeros,
                 warplab::format("The output is all zeros{}{}.", where,
                                 edges_only(elements, written) ? ", and only the edges are wrong" : "")};
  }
  for (const course::Buffer& input : others) {
    if (!input.is_input() || !all(written, [&](size_t i) { return copied_from(input, elements, i); })) continue;
    // Some elements are right by chance, such as the diagonal of a transpose.
    bool everywhere = true;
    for (size_t i = 0; i < elements.size() && everywhere; ++i) everywhere = copied_from(input, elements, i);
    return Cause{Wrongness::equals_input,
                 warplab::format("The output is equal to the input{}: each value is the one that `{}` has at the "
                                 "same index.",
                                 everywhere ? "" : where, input.name)};
  }
  if (buffer.start == abi::Start::poison && is_integer(buffer) &&
      all(written, [&](size_t i) { return added_to_old_value(elements, i); })) {
    return Cause{Wrongness::never_cleared,
                 warplab::format("The output was never cleared{}: the right value was added to what was "
                                 "there before the call. Set it to zero first.",
                                 where)};
  }
  return std::nullopt;
}

Cause cause_of(const Elements& elements, const Indices& wrong, std::span<const course::Buffer> others) {
  const std::string where = region(elements, wrong);
  const auto changed_only = [&](size_t i) { return elements.protected_element(i); };
  if (all(wrong, changed_only)) {
    return {Wrongness::must_not_change, warplab::format("The call changed {}, which it must leave alone.", where)};
  }
  Indices written;
  std::copy_if(wrong.begin(), wrong.end(), std::back_inserter(written),
               [&](size_t i) { return !elements.untouched(i); });
  if (written.empty()) {
    // Nobody writes poison back by chance, but adding 0 to a total is easily done.
    const bool certain = elements.buffer().start == abi::Start::poison;
    const char* still = elements.buffer().is_input() ? ", which is still equal to the input"
                        : certain                    ? ""
                                                     : ", which is still all zeros";
    return {Wrongness::never_written,
            warplab::format("{}: {}{}.", certain ? "Never written" : "Unchanged", where, still)};
  }

  if (all(written, [&](size_t i) { return is_poison(elements.actual(i)); })) {
    return {Wrongness::uninitialised,
            warplab::format("The values in {} came from memory that nothing had written, such as a part of a shared "
                            "tile that no thread filled, or from an access that failed.",
                            region(elements, written))};
  }
  if (all(written, [&](size_t i) { return std::isnan(elements.value(elements.actual(i))); })) {
    return {Wrongness::not_a_number,
            warplab::format("There is NaN in {}. Outputs, fresh allocations and shared memory all start as NaN here, "
                            "so look for a value that is used before it is written.",
                            region(elements, written))};
  }
  const size_t unwritten = wrong.size() - written.size();
  if (std::optional<Cause> fact = plain_fact(elements, written, others)) {
    if (unwritten > 0)
      fact->explanation += warplab::format(" Another {} never written.",
                                           unwritten == 1 ? "element was" : grouped(unwritten) + " elements were");
    return *fact;
  }
  for (const NarrowType& type : kNarrowTypes) {
    if (unwritten > 0 || !all(wrong, [&](size_t i) { return went_through(type, elements, i); })) continue;
    return {Wrongness::low_bits_lost,
            warplab::format("In {}, the values have lost their low bits, as they would after a trip through a `{}`.",
                            where, type.name)};
  }
  if (const std::optional<int64_t> shift = common_shift(elements, written)) {
    return {Wrongness::shifted, warplab::format("In {}, the right values are there, but {} too {}.", where,
                                                counted(std::abs(*shift), "element"), *shift > 0 ? "far on" : "early")};
  }
  if (misplaced(elements, written)) {
    return {Wrongness::misplaced, warplab::format("In {}, the values belong elsewhere in the buffer.", where)};
  }
  if (const std::optional<std::string> factor = common_factor(elements, wrong)) {
    return {Wrongness::other, warplab::format("Wrong values in {}. {}", where, *factor)};
  }
  if (edges_only(elements, wrong)) {
    return {Wrongness::edges_only, warplab::format("Only the edges are wrong: {}.", where)};
  }
  return {Wrongness::other,
          warplab::format("Wrong values in {}{}.", where,
                          unwritten == 0
                              ? ""
                              : ", with " + counted(unwritten, "element") +
                                    (elements.buffer().start == abi::Start::poison ? " never written" : " unchanged"))};
}

}  // namespace

bool is_right(const course::Buffer& buffer, std::span<const std::byte> actual) {
  const Elements elements(buffer, actual);
  for (size_t i = 0; i < elements.size(); ++i) {
    if (!elements.right(i)) return false;
  }
  return true;
}

std::optional<Mismatch> compare(const course::Buffer& buffer, std::span<const std::byte> actual,
                                std::span<const course::Buffer> others) {
  const Elements elements(buffer, actual);
  Indices wrong;
  for (size_t i = 0; i < elements.size(); ++i) {
    if (!elements.right(i)) wrong.push_back(i);
  }
  if (wrong.empty()) return std::nullopt;

  Cause cause = cause_of(elements, wrong, others);
  Mismatch mismatch{buffer.name, std::min<uint64_t>(elements.size(), buffer.compared), wrong.size(), cause.kind,
                    std::move(cause.explanation)};
  for (size_t i = 0; i < std::min(kExamples, wrong.size()); ++i) {
    const size_t index = wrong[i];
    const bool keeps_poison = elements.protected_element(index) && !buffer.is_input();
    mismatch.examples.push_back(
        {elements.place(index), keeps_poison ? "left alone" : elements.text(elements.expected(index)),
         elements.untouched(index) && buffer.start == abi::Start::poison ? "never written"
                                                                         : elements.text(elements.actual(index))});
  }
  mismatch.map = wrong_map(elements, wrong);
  return mismatch;
}

}  // namespace warplab::grading
