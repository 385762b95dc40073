#include <gmock/gmock.h>

#include "common/text.hpp"
#include "grader/classroom/reports/class_files.hpp"
#include "grader/classroom/results/term.hpp"

namespace warplab::classroom {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

GradedLab moodle_lab(const std::string& name, const std::vector<std::vector<std::string>>& people) {
  GradedLab lab{.result = {.lab = {.name = name, .checks = {{.points = 100}}}}};
  for (const auto& person : people) {
    lab.result.entries.push_back(
        {.student =
             {.label = person[0], .name = person[0], .id = person[1], .email = person[2], .platform = Platform::moodle},
         .mark = {.score = std::stod(person[1])}});
  }
  return lab;
}

TEST(Term, MoodlesNumbersDoNotCarryFromLabToLab) {
  const std::vector<GradedLab> labs{moodle_lab("a", {{"One", "1", ""}, {"Two", "2", "x@e"}, {"Two", "3", "y@e"}}),
                                    moodle_lab("b", {{"One", "2", ""}, {"Two", "1", "y@e"}, {"=Three", "3", ""}}),
                                    moodle_lab("c", {{"Two", "9", ""}})};
  const Term term = join_labs(labs);
  EXPECT_THAT(
      split_lines(term_csv(term)),
      ElementsAre("student,id,login,email,a,b,c,total,max_total,note",
                  "'=Three,,,,,3,,3,300,\"a: missing; c: missing\"", "One,,,,1,2,,3,300,c: missing",
                  "Two,,,,,,9,9,300,\"a: missing; b: missing\"", "Two (x@e),,,x@e,2,,,2,300,\"b: missing; c: missing\"",
                  "Two (y@e),,,y@e,3,1,,4,300,c: missing"));
  EXPECT_THAT(term.doubts, ElementsAre("Two in c could be Two (x@e) or Two (y@e)"));
}

TEST(ClassPage, OneStudentInHundredsIsNeitherNobodyNorLost) {
  ClassResult result{.entries = std::vector<Entry>(300, {.status = Status::graded, .mark = {.score = 100}})};
  result.entries[0].mark.score = 0;
  EXPECT_THAT(class_page(result), testing::AllOf(HasSubstr(">99%<"), HasSubstr(">&lt;1%<")));
}

}  // namespace
}  // namespace warplab::classroom
