#include "grader/classroom/gradebooks/gradebook.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>

#include "common/error.hpp"
#include "common/text.hpp"

namespace warplab::classroom {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

auto on_line(std::optional<size_t> line) { return Field(&Gradebook::Match::line, line); }

std::string canvas(const std::string& first, const std::string& second) {
  return "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Lab 2: Transpose (8),Final Score\n"
         "    Points Possible,,,,,10,100,(read only)\n"
         "\"One| \"\"Stüdent\"\"\",101,0001,student01@example.edu,A,9," +
         first +
         ",=1+1\n"
         "\"Two|\nStudent\",102,0002,student02,A,," +
         second +
         ",\n"
         "Three,103,0003,student03,A,3,,";
}

std::string moodle(const std::string& header, const std::string& first, const std::string& second) {
  return header + "\r\n\"Teilnehmer/in11\",\"Student One\",student01@example.edu,Abgegeben," + first +
         ",\"10,00\",Ja,-,-,\r\n\"Teilnehmer/in12\",\"Student Two\",student02@example.edu,Abgegeben," + second +
         ",\"10,00\",Ja,-,-,\r\n";
}

std::string filled(const std::string& bytes, const std::vector<Student>& students, const std::string& column = "") {
  Gradebook book(read_gradebook(bytes, {"transpose", column}));
  int score = 45;
  for (const Gradebook::Match& match : book.match(students)) {
    if (match.line) book.enter(*match.line, score, 100);
    score += 55;
  }
  return book.bytes();
}

std::vector<Student> by_id(Platform platform, const std::string& first, const std::string& second) {
  return {{.id = first, .platform = platform}, {.id = second, .platform = platform}};
}

std::string widened(std::string_view text, size_t width, bool big_endian) {
  std::string bytes;
  while (!text.empty()) {
    const char32_t c = take_character(text).value_or(0);
    for (size_t i = 0; i < width; ++i) bytes += static_cast<char>(c >> 8 * (big_endian ? width - 1 - i : i));
  }
  return bytes;
}

std::string error_from(const std::string& bytes, const std::string& column = "", const std::string& lab = "transpose") {
  try {
    read_gradebook(bytes, {.lab = lab, .choice = column, .other_labs = {"transpose", "transpose-2", "scan"}});
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST(Gradebook, ChangesOnlyTheScoresHoweverItWasSaved) {
  using Saving = std::function<std::string(std::string)>;
  const std::vector<Saving> encodings{
      [](const std::string& s) { return s; },
      [](const std::string& s) { return "\ufeff" + s; },
      [](const std::string& s) { return "Spring grades\n\n" + s + "\n\n"; },
      [](const std::string& s) { return replace_all(s, "ü", "\xfc"); },
      [](const std::string& s) { return replace_all(s, "ü", "\x83\x5c"); },  // Shift JIS
      [](const std::string& s) { return widened("\ufeff" + s, 2, false); },
      [](const std::string& s) { return widened("\ufeff" + s, 2, true); },
      [](const std::string& s) { return widened(s, 2, false); },
      [](const std::string& s) { return widened("\ufeff" + s, 4, false); }};
  for (size_t e = 0; e < encodings.size(); ++e) {
    for (const char* separator : {",", ";", "\t"}) {
      for (const char* line_end : {"\n", "\r\n", "\r"}) {
        const auto saved = [&](const std::string& text) {
          return encodings[e](replace_all(replace_all(replace_all(text, ",", separator), "|", ","), "\n", line_end));
        };
        EXPECT_EQ(filled(saved(canvas("", "\"12\"")), by_id(Platform::canvas, "101", "102")),
                  saved(canvas("45", "\"100\"")))
            << e << separator;
      }
    }
  }
}

TEST(Gradebook, FindsMoodlesColumnsInAnyLanguageAndScales) {
  for (const char* header :
       {"Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),"
        "Last modified (grade),Feedback comments",
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Geändert,Feedback"}) {
    EXPECT_EQ(filled(moodle(header, "", "\"3,00\""), by_id(Platform::moodle, "11", "12")),
              moodle(header, "\"4,5\"", "\"10\""));
  }
}

TEST(Gradebook, TakesAWorksheetThatWasRearranged) {
  const std::string header = "Maximum Grade,Grade,Identifier\n";
  EXPECT_EQ(filled(header + ",,Participant 1\n10,,Participant 2\n", by_id(Platform::moodle, "1", "2")),
            header + ",4.5,Participant 1\n10,10,Participant 2\n");
  EXPECT_THAT(error_from(header + "20,,Participant 1\n10,,Participant 2\n"), HasSubstr("on another"));
}

TEST(Gradebook, ReadsNumbersThatASpreadsheetHasDressedUp) {
  const std::string header = "Student;ID;Transpose (1)\n";
  EXPECT_EQ(filled(header + "a;1.234.567\nb;'88;\n", by_id(Platform::canvas, "1234567", "88")),
            header + "a;1.234.567;45\nb;'88;100\n");
}

TEST(Gradebook, MatchesOtherDownloadsByLoginButNeverByAnotherPlatformsNumber) {
  EXPECT_EQ(filled(canvas("", ""), {{.name = "Student01"}, {.id = "0002", .platform = Platform::gradescope}}),
            canvas("45", "100"));
  EXPECT_EQ(filled(canvas("", ""), by_id(Platform::moodle, "101", "0002")), canvas("", ""));
}

TEST(Gradebook, EntersNothingDoubtfulAndListsWhoIsAbsent) {
  Gradebook book(read_gradebook(canvas("", "EX"), {.choice = "8"}));
  std::vector<Student> students;
  for (const char* name : {"student01", "0001", "student02", "visitor"})
    students.push_back({.label = name, .name = name});
  EXPECT_THAT(book.absentees(students), ElementsAre(Field(&Student::name, "Three")));
  const std::vector<Gradebook::Match> matches = book.match(students);
  EXPECT_THAT(matches, ElementsAre(on_line(std::nullopt), on_line(std::nullopt), on_line(1), on_line(std::nullopt)));
  EXPECT_THAT(matches[0].problem, HasSubstr("student01, 0001"));
  EXPECT_EQ(matches[3].problem, "not found in the gradebook");
  EXPECT_THAT(book.enter(1, 45, 100), HasSubstr("excused"));
  EXPECT_EQ(book.bytes(), canvas("", "EX"));
}

TEST(Gradebook, FillsOnlyAColumnThatIsTheLabs) {
  const auto only = [](const std::string& title) { return "Student,ID," + title + " (5)\na,1,7\n"; };
  for (const char* title : {"Lab 1", "Transposed", "Transpose 2", "Scan and transpose"}) {
    EXPECT_THAT(error_from(only(title)), HasSubstr(std::string("one of: \"") + title)) << title;
    EXPECT_EQ(error_from(only(title), title), "");
  }
  EXPECT_EQ(error_from(only("Lab2TRANSPOSE")), "");
  EXPECT_EQ(error_from(only("Transpose 2"), "", "transpose-2"), "");
  EXPECT_NE(error_from(only("Lab 10"), "", "lab1"), "");
  EXPECT_NE(error_from(only("Lab 11"), "Lab 1.1"), "");
}

TEST(Gradebook, CanvassTestStudentIsNobody) {
  const std::string start = "Student,ID,SIS User ID,SIS Login ID,Transpose (8)\n\"Student, Test\",1,0001,real,\n";
  for (const std::string& last :
       {std::string("\"Student, Test\",9,,,"), "Testteilnehmer,9,," + std::string(40, 'a') + ","}) {
    const Gradebook book(read_gradebook(start + last, {"transpose"}));
    EXPECT_THAT(book.students(), ElementsAre(Field(&Student::id, "1")));
    EXPECT_TRUE(book.is_test_student({.id = "9", .platform = Platform::canvas}));
    EXPECT_FALSE(book.is_test_student({.name = "studenttest", .id = "1", .platform = Platform::canvas}));
  }
}

TEST(Gradebook, BrightspaceGoesByNameAndAsksAboutNamesakes) {
  const auto book = [](const std::string& first, const std::string& third) {
    return "OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:5>,"
           "Transpose Points Grade <Numeric MaxPoints:20 Weight:10 Category:Labs>,End-of-Line Indicator\r\n"
           "#001,#s01,Öne,Student,3," +
           first + ",#\r\n#002,#s02,Two,Student,4,,#\r\n#003,#s03,Two,Student,5," + third + ",#\r\n";
  };
  std::vector<Student> students{{.name = "Student O\u0308ne", .id = "002", .platform = Platform::brightspace},
                                {.name = "Student Two", .id = "7", .platform = Platform::brightspace}};
  EXPECT_EQ(filled(book("", ""), students), book("9", ""));
  EXPECT_THAT(Gradebook(read_gradebook(book("", ""), {"transpose"})).match(students)[1].problem,
              HasSubstr("Student Two (s02) or Student Two (s03)"));
  students[1].known_as = "#s03";
  EXPECT_EQ(filled(book("", ""), students), book("9", "20"));
}

TEST(Gradebook, BlackboardGoesByUsername) {
  const auto book = [](const std::string& first, const std::string& second, const std::string& display = "Score") {
    return widened(
        replace_all("\ufeff'Last Name'\t'First Name'\t'Username'\t'Transpose total [Total Pts: up to 70 Score] |1'\t"
                    "'Transpose [Total Pts: 50 " +
                        display + "] |2'\n'A'\t'B'\t's01'\t'3'\t'" + first + "'\n'A'\t'B'\t's02'\t'4'\t'" + second +
                        "'\n",
                    "'", "\""),
        2, false);
  };
  EXPECT_EQ(filled(book("Needs Grading", ""), by_id(Platform::blackboard, "S02", "s01")), book("50", "22.5"));
  EXPECT_THAT(error_from(book("", "", "Percentage")), HasSubstr("display to Score"));
}

TEST(Gradebook, SaysWhatIsWrong) {
  EXPECT_THAT(error_from(canvas("", ""), "", "stencil"), HasSubstr("\"Quiz (7)\", \"Lab 2: Transpose (8)\""));
  EXPECT_THAT(error_from(canvas("", ""), "Exam"), HasSubstr("--column"));
  EXPECT_EQ(error_from(canvas("", ""), "quiz"), "");
  EXPECT_THAT(error_from(canvas("", "\"open")), HasSubstr("line 5"));
  EXPECT_THAT(error_from("Student,ID,Section\na,1,A\n"), HasSubstr("no assignment column"));
  EXPECT_THAT(error_from("Student,ID,Transpose (1)\nPoints Possible,,\"1,000\"\n"), HasSubstr("1,000"));
  EXPECT_THAT(error_from("PK\3\4"), HasSubstr("save it as CSV"));
  EXPECT_THAT(error_from("name,mark,year\nstudent01,3,2\n"), HasSubstr("neither"));
  EXPECT_THAT(error_from(""), HasSubstr("neither"));
}

TEST(CsvLine, NoCellRunsAsAFormula) {
  EXPECT_EQ(csv_line({"=A1", "+1", "-1", "@x", " =A1", "\t=A1", "＝A1"}), "'=A1,'+1,'-1,'@x, '=A1, '=A1,'＝A1\n");
  EXPECT_EQ(csv_line({"a;=A1", "a\n=A1", "a,\"=A1"}), "\"a;'=A1\",a =A1,\"a,\"\"'=A1\"\n");
  EXPECT_EQ(csv_line({"a-b@c", "", "45"}), "a-b@c,,45\n");
}

}  // namespace
}  // namespace warplab::classroom
