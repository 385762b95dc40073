#include "grader/classroom/students/groups.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/error.hpp"
#include "common/format.hpp"
#include "grader/classroom/gradebooks/gradebook.hpp"

namespace warplab::classroom {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Groups : public testing::Test {
 protected:
  /// Its one file is named for it, and holds that name.
  Student submission(Platform platform, const std::string& name, const std::string& id) {
    write_file(scratch_ / name, name);
    return {.name = name, .id = id, .platform = platform, .files = {{.path = name, .content = scratch_ / name}}};
  }

  std::vector<Group> typed(const std::string& text) {
    write_file(scratch_ / "groups.csv", text);
    return read_groups(scratch_ / "groups.csv");
  }

  /// "The line's ID: whose file it gets".
  static std::vector<std::string> entered(const Gradebook& book, const std::vector<Student>& students) {
    std::vector<std::string> lines;
    const std::vector<Gradebook::Match> matches = book.match(students);
    for (size_t i = 0; i < students.size(); ++i) {
      const std::optional<size_t>& line = matches[i].line;
      if (line) lines.push_back(warplab::format("{}: {}", book.students()[*line].id, students[i].files.at(0).path));
    }
    return lines;
  }

  const Gradebook canvas_{
      read_gradebook("Student,ID,SIS Login ID,Lab (1)\nOne,1,s01,\nTwin,2,s02,\nTwin,3,s03,\n", {"lab"})};
  ScratchDirectory scratch_;
};

TEST_F(Groups, AMoodleGroupsNumberIsNoParticipants) {
  const std::string rows =
      "Participant 1,One,-,Team_B,,10\nParticipant 2,Two,-,Team: A,,10\nParticipant 3,Three,-,Team: A,,10\n"
      "Participant 4,Four,-,Team C,,10\n";
  for (const std::string header :
       {"Identifier,Full name,Status,Group,Grade,Maximum Grade\n", "Nr,Name,Status,Gruppe,Note,Max\n",
        "Identifier,Full name,Status,,Grade,Maximum Grade\n"}) {
    const Gradebook book(read_gradebook(header + rows, {"lab"}));
    std::vector<Student> students{submission(Platform::moodle, "Team A", "1"),
                                  submission(Platform::moodle, "Team B", "2"),
                                  submission(Platform::moodle, "Dissolved", "4")};
    book.forget_doubtful_numbers(students);
    share_among_groups(students, book.groups(students), book.students());
    EXPECT_THAT(entered(book, students), UnorderedElementsAre("1: Team B", "2: Team A", "3: Team A")) << header;
  }
}

TEST_F(Groups, AWorksheetWithoutItsGroupsTakesNoGroupsScore) {
  const Gradebook book(read_gradebook("Identifier,Full name,Grade\nParticipant 1,One,\nParticipant 2,Two,\n", {"lab"}));
  std::vector<Student> groups{submission(Platform::moodle, "Team A", "1")};
  book.forget_doubtful_numbers(groups);
  EXPECT_THAT(entered(book, groups), ElementsAre());
  std::vector<Student> people{submission(Platform::moodle, "One", "1"), submission(Platform::moodle, "Renamed", "2")};
  book.forget_doubtful_numbers(people);
  EXPECT_THAT(entered(book, people), ElementsAre("1: One", "2: Renamed"));
}

TEST_F(Groups, CanvasNamesOneMember) {
  for (const char* file : {"student,group\ns01,a\n3,A\ns02,b\n",
                           "name,canvas_user_id,user_id,login_id,group_name\nOne,1,,,a\nTwin,2,,,\nTwin,3,,,a\n"}) {
    std::vector<Student> students{submission(Platform::canvas, "a", "3")};
    EXPECT_THAT(share_among_groups(students, typed(file), canvas_.students()), ElementsAre());
    EXPECT_THAT(entered(canvas_, students), UnorderedElementsAre("1: a", "3: a")) << file;
  }
}

TEST_F(Groups, ANamesakesWorkIsNotTheGroups) {
  for (const std::string answer : {"", "s03"}) {
    std::vector<Student> students{submission(Platform::brightspace, "Twin", "77")};
    students[0].known_as = answer;
    canvas_.identify(students[0]);
    share_among_groups(students, typed("student,group\ns01,a\ns02,a\n"), canvas_.students());
    EXPECT_EQ(entered(canvas_, students),
              answer.empty() ? std::vector<std::string>{} : std::vector<std::string>{"3: Twin"});
  }
}

TEST(Directory, FilesWithLikeNamesAreDifferentStudents) {
  const Directory directory({{.name = "team_1_2"}, {.name = "One Two"}});
  EXPECT_THAT(directory.find({.name = "TEAM_1_2"}), ElementsAre(0));
  EXPECT_THAT(directory.find({.name = "team_12"}), ElementsAre());
  EXPECT_THAT(directory.find({.name = "Two One"}), ElementsAre());
}

TEST_F(Groups, NothingDoubtfulIsShared) {
  std::vector<Student> students{submission(Platform::canvas, "x", "1"), submission(Platform::canvas, "y", "2")};
  const auto share = [&](const char* file) { return share_among_groups(students, typed(file), canvas_.students()); };
  EXPECT_THAT(share("student,group\ns01,a\ns02,a\ns03,a\ns09,a\n"),
              ElementsAre(HasSubstr("'s09', of the group a, is nobody"), HasSubstr("different files")));
  EXPECT_THAT(entered(canvas_, students), ElementsAre("1: x", "2: y"));
  EXPECT_THROW(share("student,group\ns01,a\nTwin,a\n"), Error);
  EXPECT_THROW(share("student,group\ns03,a\n3,b\n"), Error);
}

}  // namespace
}  // namespace warplab::classroom
