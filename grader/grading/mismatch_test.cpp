#include "grader/grading/mismatch.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>

namespace warplab::grading {
namespace {

using testing::HasSubstr;

template <class T>
course::Bytes bytes_of(const std::vector<T>& values) {
  return course::Bytes(std::as_bytes(std::span(values)));
}

std::vector<int> noise(size_t count, uint64_t seed) {
  std::vector<int> values(count);
  for (int& value : values) value = static_cast<int>(abi::next_random(seed));
  return values;
}

/// An output of 96 by 64 integers, which starts out right.
class Matrix : public testing::Test {
 protected:
  Mismatch found() const {
    const course::Buffer buffer{
        "out", abi::Element::signed_integer, 4, 96, 64, 0, abi::Start::poison, bytes_of(poison), bytes_of(expected)};
    const course::Buffer in{"in", abi::Element::signed_integer, 4, 64, 96, 0, abi::Start::random, bytes_of(input)};
    return compare(buffer, bytes_of(actual), {&in, 1}).value();
  }

  std::vector<int> poison = noise(96 * 64, 1), expected = noise(96 * 64, 2), input = noise(96 * 64, 3),
                   actual = expected;
};

TEST_F(Matrix, NamesTheRegionNeverWritten) {
  std::copy(poison.begin() + 64 * 64, poison.end(), actual.begin() + 64 * 64);
  const Mismatch mismatch = found();
  EXPECT_EQ(mismatch.kind, Wrongness::never_written);
  EXPECT_EQ(mismatch.wrong, 32U * 64);
  EXPECT_EQ(mismatch.explanation, "Never written: rows 64 to 95, columns 0 to 63 of out.");
  EXPECT_EQ(mismatch.examples[0].place, "out[4096] (row 64, column 0)");
  EXPECT_EQ(mismatch.map.cells.front(), WrongMap::Cell::right);
  EXPECT_EQ(mismatch.map.cells.back(), WrongMap::Cell::unwritten);
}

TEST_F(Matrix, SeesAShift) {
  std::copy(expected.begin(), expected.end() - 3, actual.begin() + 3);
  EXPECT_EQ(found().kind, Wrongness::shifted);
  EXPECT_THAT(found().explanation, HasSubstr("3 elements too far on"));
}

TEST_F(Matrix, SeesValuesInOtherPlaces) {
  std::reverse(actual.begin(), actual.end());
  EXPECT_EQ(found().kind, Wrongness::misplaced);
}

TEST_F(Matrix, SeesATripThroughFloat) {
  for (int& value : actual) value = static_cast<int>(static_cast<int64_t>(static_cast<float>(value)));
  EXPECT_EQ(found().kind, Wrongness::low_bits_lost);
}

TEST_F(Matrix, ValuesThatAreOnlyNearHaveLostNoBits) {
  for (int& value : actual) --value;
  EXPECT_EQ(found().kind, Wrongness::other);
}

TEST_F(Matrix, TwoValuesThatChangedPlacesAreNoShift) {
  std::swap(actual[700], actual[701]);
  EXPECT_EQ(found().kind, Wrongness::misplaced);
}

/// The explanation for 3 by 5 floats, when element i is `factor(i)` times what it should be.
template <class Factor>
std::string scaled_by(Factor factor) {
  std::vector<float> poison(15, NAN), expected, actual;
  for (int i = 0; i < 15; ++i) {
    expected.push_back(std::sqrt(static_cast<float>(i) + 1.3F));
    actual.push_back(expected.back() * factor(i));
  }
  const course::Buffer buffer{
      "out", abi::Element::floating, 4, 3, 5, 0, abi::Start::poison, bytes_of(poison), bytes_of(expected)};
  return compare(buffer, bytes_of(actual), {}).value().explanation;
}

TEST(Floats, SeesAFactorOfTheWholeOrOfEachRow) {
  EXPECT_THAT(scaled_by([](int) { return 0.3F; }), HasSubstr("Each is 0.3 times what it should be"));
  EXPECT_THAT(scaled_by([](int i) { return i < 5 ? 1 : i < 10 ? 0.3F : 7; }), HasSubstr("which is 0.3 in row 1"));
}

TEST(Floats, FindsNoFactorInErrorsThatAreOnlySmallOrFew) {
  EXPECT_EQ(scaled_by([](int i) { return 1 + 1e-6F * static_cast<float>(i + 1); }), "Wrong values in all of out.");
  EXPECT_THAT(scaled_by([](int i) { return i < 3 ? 0.3F : 1; }), testing::Not(HasSubstr("multiplied")));
  EXPECT_EQ(scaled_by([](int i) { return i == 14 ? 0.4F : 0.3F; }), "Wrong values in all of out.");
}

TEST_F(Matrix, SeesZerosACopyOfTheInputAndASumThatWasNeverCleared) {
  std::fill(actual.begin(), actual.end(), 0);
  EXPECT_EQ(found().explanation, "The output is all zeros.");
  actual = input;
  EXPECT_EQ(found().kind, Wrongness::equals_input);
  for (size_t i = 0; i < actual.size(); ++i) actual[i] = static_cast<int>(0U + poison[i] + expected[i]);
  EXPECT_EQ(found().kind, Wrongness::never_cleared);
}

TEST_F(Matrix, SeesEdges) {
  for (int row = 0; row < 96; ++row) actual[row * 64 + 63] = 7;
  EXPECT_EQ(found().kind, Wrongness::edges_only);
  actual[40 * 64 + 30] = 7;
  EXPECT_EQ(found().kind, Wrongness::other);
}

TEST_F(Matrix, SeesPoison) {
  actual[100] = -1;
  EXPECT_EQ(found().kind, Wrongness::uninitialised);
}

TEST_F(Matrix, SeesAWriteToWhatMustBeLeftAlone) {
  expected[5] = poison[5];
  EXPECT_EQ(found().kind, Wrongness::must_not_change);
}

TEST(Floats, AToleranceIsRelativePlusAbsoluteAndNeverTakesANaN) {
  const float nan = std::numeric_limits<float>::quiet_NaN(), infinity = std::numeric_limits<float>::infinity();
  const auto passes = [&](float expected, float actual, course::Tolerance tolerance) {
    const course::Buffer buffer{"out",
                                abi::Element::floating,
                                4,
                                1,
                                1,
                                0,
                                abi::Start::poison,
                                bytes_of<float>({nan}),
                                bytes_of<float>({expected}),
                                tolerance};
    EXPECT_EQ(is_right(buffer, bytes_of<float>({actual})), !compare(buffer, bytes_of<float>({actual})));
    return is_right(buffer, bytes_of<float>({actual}));
  };
  EXPECT_TRUE(passes(0.0F, -0.0F, {}));
  EXPECT_FALSE(passes(1, std::nextafter(1.0F, 2.0F), {}));
  EXPECT_TRUE(passes(-100, -101.5F, {0.01, 0.5}));
  EXPECT_FALSE(passes(-100, -101.6F, {0.01, 0.5}));
  EXPECT_FALSE(passes(1, nan, {1e30, 1e30}));
  EXPECT_FALSE(passes(1, infinity, {1e30, 1e30}));
  EXPECT_FALSE(passes(infinity, 1, {0.1, 0}));
}

}  // namespace
}  // namespace warplab::grading
