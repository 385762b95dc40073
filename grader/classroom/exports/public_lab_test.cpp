#include <gtest/gtest.h>

#include "grader/classroom/exports/public_lab.hpp"

namespace warplab::classroom {
namespace {

TEST(StarterKit, LeavesOutHiddenCasesAndWhatIsSaidOfThem) {
  EXPECT_EQ(without_hidden_cases("[cases]\ncounted = [[8]]\n# A prime.\nhidden = [ # ]\n  [97],\n]\nbench = [9]\n"),
            "[cases]\ncounted = [[8]]\nbench = [9]\n");
}

TEST(StarterKit, ChangesOnlyThatChecksPoints) {
  const std::string a = "[[check]]\npoints = 1\nid = 'a'\n", b = "[[check]]\nid = 'b'\n";
  EXPECT_EQ(with_points(a + b, "a", 7), "[[check]]\npoints = 7\nid = 'a'\n" + b);
  EXPECT_EQ(with_points(a + b, "b", 7), a + b + "points = 7\n");
  EXPECT_EQ(with_points(a, "correct", 7), a + "\n[[check]]\nid = \"correct\"\npoints = 7\n");
}

}  // namespace
}  // namespace warplab::classroom
