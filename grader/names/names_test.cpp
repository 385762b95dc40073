#include <gtest/gtest.h>

#include <random>

#include "grader/names/declarations.hpp"

namespace warplab::names {
namespace {

constexpr std::string_view kSource = R"(#define TILE 32  // a comment; with { signs
constexpr int kHalo = 3, kWide = (1 << 4) + 2 * kHalo;
using real = double;
struct Point { float x, y; char tag; };
struct Odd { int a; __device__ int f() { return a; } };
__constant__ real weights[2][kWide] = {{1, 2}, {3, 4}};
__global__ void first(const float* __restrict__ src, int n, Point* points, Odd* odd, float4 wide[], int (*rows)[TILE]) {
  __shared__ float tile[TILE][TILE + 1], total;
  printf("__shared__ char tile[3][3];");
}
template <class T, int N>
__global__ void __launch_bounds__(256)
second(T* data, unsigned char*) {
  __shared__ short tile[N][N + 2];
  extern __shared__ unsigned long long rest[];
}
)";

struct Names : testing::Test {
  Names() { declarations.add("a.cu", kSource); }
  Declarations declarations;
};

TEST_F(Names, APointerParameterHasItsNameAndType) {
  const std::vector<Array> arrays = declarations.parameters("a.cu", 7, "first(const float*, int, Point*)");
  ASSERT_EQ(arrays.size(), 6U);
  EXPECT_EQ(element(arrays[0], -12, 4), "src[-3]");
  EXPECT_EQ(elements(arrays[0], 16, 16, "`"), "`src[4]` to `src[7]`");
  EXPECT_EQ(element(arrays[0], 6, 2), "byte 2 of src[1]");
  EXPECT_EQ(arrays[1].name, "");
  EXPECT_EQ(element(arrays[2], 28, 4), "points[2].y");
  EXPECT_EQ(element(arrays[3], 28, 4), "byte 28 of odd");
  EXPECT_EQ(element(arrays[4], 32, 16), "wide[2]");
  EXPECT_EQ(element(arrays[4], 32, 4), "wide[2].x");
  EXPECT_EQ(element(arrays[5], 132, 4), "rows[1][1]");
}

TEST_F(Names, ATemplatesElementIsAsWideAsTheAccess) {
  const std::vector<Array> arrays = declarations.parameters("a.cu", 13, "void second<double, 8>(double*, char*)");
  ASSERT_EQ(arrays.size(), 2U);
  EXPECT_EQ(element(arrays[0], 24, 8), "data[3]");
  EXPECT_EQ(arrays[1].name, "");
}

TEST(NamesOfOtherTypes, TheSignatureSaysWhatTheSourceLeavesOpen) {
  Declarations declarations;
  declarations.add("a.cu", R"(struct Pair { int key, value; };
template <typename T, typename U>
__global__ void draw(curandState* states, T* out, U* pairs, REAL* sums, void* raw) {
  __shared__ curandState kept[4];
  __shared__ T own[4];
})");
  const std::vector<Array> arrays =
      declarations.parameters("a.cu", 3, "void draw<float, Pair>(curandStateXORWOW*, float*, Pair*, double*, void*)");
  ASSERT_EQ(arrays.size(), 5U);
  EXPECT_EQ(element(arrays[0], 720, 8), "byte 720 of states");
  EXPECT_EQ(elements(arrays[1], 32, 16), "out[8] to out[11]");
  EXPECT_EQ(element(arrays[2], 20, 4), "pairs[2].value");
  EXPECT_EQ(element(arrays[3], 32, 16), "sums[4]");
  EXPECT_EQ(element(arrays[4], 32, 4), "raw[8]");
  EXPECT_EQ(element(declarations.variable("kept", 192, "a.cu", 3), 56, 8), "byte 56 of kept");
  EXPECT_EQ(element(declarations.variable("own", 16, "a.cu", 3), 8, 4), "own[2]");
}

TEST_F(Names, AVariableHasItsShape) {
  EXPECT_EQ(element(declarations.variable("tile", 32 * 33 * 4, "a.cu", 7), (3 * 33 + 5) * 4, 4), "tile[3][5]");
  EXPECT_EQ(element(declarations.variable("tile", 8 * 10 * 2, "a.cu", 13), 22, 2), "tile[1][1]");
  EXPECT_EQ(element(declarations.variable("total", 4, "a.cu", 7), 0, 4), "total");
  EXPECT_EQ(element(declarations.variable("weights", 2 * 22 * 8, "a.cu", 7), 23 * 8, 8), "weights[1][1]");
  EXPECT_EQ(element(declarations.variable("rest", 0, "a.cu", 13), 16, 8), "rest[2]");
}

TEST_F(Names, AShapeThatDoesNotFitTheSizeIsNotUsed) {
  EXPECT_EQ(element(declarations.variable("tile", 400, "a.cu", 7), 160, 4), "tile[40]");
}

TEST(NamesOfNothing, AnAllocationIsCountedInAccesses) {
  EXPECT_EQ(element({.name = "allocation 2"}, 24, 8, "`"), "element 3 of allocation 2");
}

TEST(NamesOfNothing, ScrambledSourceKeepsTheName) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string text(kSource);
    for (int cut = 0; cut < 6; ++cut) text.erase(random() % text.size(), random() % 12);
    Declarations declarations;
    declarations.add("a.cu", text);
    for (const Array& array : declarations.parameters("a.cu", 7, "first")) EXPECT_NE(element(array, 40, 4), "");
    EXPECT_EQ(declarations.variable("tile", 4224, "a.cu", 7).name, "tile");
  }
}

}  // namespace
}  // namespace warplab::names
