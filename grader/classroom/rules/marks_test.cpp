#include "grader/classroom/rules/marks.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/error.hpp"
#include "grader/classroom/gradebooks/gradebook.hpp"

namespace warplab::classroom {
namespace {

using testing::HasSubstr;

TEST(Moment, ReadsWhatPeopleAndPlatformsWrite) {
  for (const char* text :
       {"2026-10-25 23:58", "2026-10-25T23:58:40.5", "2026/10/25 23:58", "25.10.2026 23:58", "10/25/2026 11:58 PM",
        "25/10/2026 23:58", "Sunday, 25 October 2026, 11:58 PM", "Oct 25, 2026 11:58pm", "２０２６-10-25 23:58"}) {
    EXPECT_EQ(parse_moment(text).text(), "2026-10-25 23:58") << text;
  }
  EXPECT_EQ(parse_moment("2026-10-25").text(), "2026-10-25");
  EXPECT_EQ(parse_moment("2026-10-25T23:58:00-04:30").text(), "2026-10-25 23:58 -04:30");
  for (const char* text : {"10/05/2026 23:58", "25/10/26", "2026-02-30", "2026-10-25 25:00", "46320", "soon", ""}) {
    EXPECT_FALSE(moment_in(text)) << text;
  }
}

/// Two students who each earned 80 of 100, in a lab that is due on the 5th and loses a tenth a day.
class Marks : public testing::Test {
 protected:
  Marks() {
    for (const char* id : {"s01", "s02"}) {
      entries_.push_back({.student = {.label = id, .name = "Same Name", .id = id, .platform = Platform::blackboard},
                          .status = Status::graded,
                          .verdict = Verdict{.score = 80, .max_score = 100}});
    }
  }

  /// The first student's score, or else the question, or else why a file was refused.
  std::string score(const std::string& handed_in, size_t student = 0) try {
    entries_[student].student.handed_in = moment_in(handed_in);
    const course::Lab lab{.name = "lab", .checks = {{.id = "correct", .points = 100}}};
    const Decisions decisions = read_decisions(folder_.path(), lab, {"lab", "other"});
    const Rulings rulings = find_rulings(entries_, decisions);
    if (!rulings.unmatched.empty()) return rulings.unmatched[0];
    const Mark mark = mark_of(entries_[student], 100, rules_, rulings.by_entry[student]);
    return mark.score ? score_text(*mark.score) : mark.question;
  } catch (const Error& error) {
    return error.what();
  }

  void save(const std::string& name, const std::string& text) { write_file(folder_ / name, text); }

  ScratchDirectory folder_;
  std::vector<Entry> entries_;
  LabRules rules_{.due = parse_moment("2026-10-05 23:59"), .late = LatePolicy{.percent_per_day = 10}};
};

TEST_F(Marks, PartOfADayCostsADay) {
  EXPECT_EQ(score("2026-10-05 23:59:59"), "80");
  EXPECT_EQ(score("2026-10-06 00:00"), "72");
  EXPECT_EQ(score("2026-10-06 23:59"), "72");
  EXPECT_EQ(score("2026-10-07"), "64");
  EXPECT_EQ(score("2027-01-01"), "0");
  rules_.late = {.percent = 5, .percent_per_day = 10, .of_maximum = true, .grace_minutes = 15, .most_days = 2};
  EXPECT_EQ(score("2026-10-06 00:14"), "80");
  EXPECT_EQ(score("2026-10-06 00:15"), "65");
  EXPECT_EQ(score("2026-10-07 12:00"), "55");
  EXPECT_EQ(score("2026-10-08 00:00"), "0");
  EXPECT_THAT(score("2026-10-06"), HasSubstr("time of day"));
}

TEST_F(Marks, ATimeWithAnOffsetNeedsADeadlineWithOne) {
  EXPECT_THAT(score("2026-10-06 03:00 Z"), HasSubstr("offset"));
  rules_.due = parse_moment("2026-10-05 23:59 -04:00");
  EXPECT_EQ(score("2026-10-06 03:59 Z"), "80");
  EXPECT_EQ(score("2026-10-06 04:00 Z"), "72");
  EXPECT_EQ(score("2026-10-06 03:00"), "72");
}

TEST_F(Marks, ALateMarkAloneIsEnoughOnlyForAFlatPenalty) {
  entries_[0].student.late = true;
  EXPECT_THAT(score(""), HasSubstr("handed-in.csv"));
  rules_.late = {.percent = 25};
  EXPECT_EQ(score(""), "60");
  save("extensions.csv", "student,lab,days\ns01,lab,1\n");
  EXPECT_THAT(score(""), HasSubstr("handed-in.csv"));
  save("handed-in.csv", "student,lab,time\ns01,lab,2026-10-06 12:00\n");
  EXPECT_EQ(score(""), "80");
}

TEST_F(Marks, TheNarrowestExtensionCounts) {
  for (Entry& entry : entries_) entry.student.group = "Pair 1";
  save("extensions.csv", "student,lab,due,days\ns01,*,,9\npair 1,lab,,1\ns02,lab,2026-10-07,\ns01,other,none,\n");
  EXPECT_EQ(score("2026-10-08 12:00", 0), "64");
  EXPECT_EQ(score("2026-10-08 12:00", 1), "72");
  save("extensions.csv", "student,lab,due\ns01,lab,None\n");
  EXPECT_EQ(score("2027-01-01"), "80");
}

TEST_F(Marks, AnOverrideHasTheLastWordEvenWithNoFile) {
  save("Overrides.CSV", "Term 1\n\nReason;Score;Lab;Student\nill;85,5;Lab;S01\n;;;\n");
  EXPECT_EQ(score("2027-01-01"), "85.5");
  entries_[0].verdict.reset();
  EXPECT_EQ(score(""), "85.5");
}

TEST_F(Marks, ADoubtfulRowIsNamed) {
  for (const auto& [rows, words] : std::vector<std::pair<std::string, std::string>>{
           {"s01,lab,85,5,ill", "overrides.csv:2: this line has more cells"},
           {"s01,lab,850,ill", "from 0 to 100"},
           {"s01,lab,+5,ill", "not '+5'"},
           {"s01,lab,1.000,ill", "thousands"},
           {"s01,lab,85,", "`reason` is empty"},
           {"s01,lba,85,ill", "Did you mean 'lab'?"},
           {"s09,lab,85,ill", "'s09' is nobody"},
           {"Same Name,lab,85,ill", "'Same Name (s01)' or 'Same Name (s02)'"},
           {"s01,lab,85,ill\n\nSame Name (s01),lab,90,ill", "overrides.csv:4: s01 already has a line"},
           {"s01,lab,85,\"ill\ns02,lab,85,ill", "never closes"}}) {
    save("overrides.csv", "student,lab,score,reason\n" + rows + "\n");
    EXPECT_THAT(score(""), HasSubstr(words));
  }
}

}  // namespace
}  // namespace warplab::classroom
