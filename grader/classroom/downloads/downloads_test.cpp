#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/text.hpp"
#include "grader/classroom/downloads/archive.hpp"
#include "grader/classroom/downloads/selection.hpp"
#include "grader/classroom/students/roster.hpp"

namespace warplab::classroom {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using Files = std::vector<std::pair<std::string, std::string>>;

constexpr const char* kStub = "void lab(int n) {\n  // TODO\n}\n";

std::string answer(const std::string& mark) { return "void lab(int n) { " + mark + " }"; }

class Download : public testing::Test {
 protected:
  std::string packed(const Files& files, const std::string& extension = ".zip") {
    std::vector<Packed> members;
    for (const auto& [name, bytes] : files) write_file(members.emplace_back(Packed{name, fresh()}).content, bytes);
    const fs::path archive = fresh().string() + extension;
    pack(archive, members);
    return read_file(archive);
  }

  Listing opened(const std::string& bytes, Allowance allowance = kClassAllowance) {
    const fs::path archive = fresh(), folder = fresh();
    write_file(archive, bytes);
    fs::create_directory(folder);
    return unpack(archive, folder, allowance);
  }

  Roster roster(const Files& files) { return make_roster(opened(packed(files)).files, true, "lab.cu"); }

  static Selection select_for(const Student& student, const std::string& pick = "") {
    return select_source(student.files, {.file = "lab.cu", .function = "lab", .stub = kStub, .pick = pick});
  }

  Selection select(const Files& files, const std::string& pick = "") {
    return select_for(Student{.files = opened(packed(files)).files}, pick);
  }

  /// "label: the graded text", or "label: status".
  static std::vector<std::string> outcomes(const Roster& roster) {
    std::vector<std::string> lines;
    for (const Student& student : roster.students) {
      Selection chosen = select_for(student);
      const bool graded = chosen.status == Status::graded;
      lines.push_back(student.label + ": " +
                      (graded ? chosen.sources[file_name(chosen.path)] : std::string(name_of(chosen.status))));
    }
    return lines;
  }

  fs::path fresh() { return scratch_ / std::to_string(++files_); }

  ScratchDirectory scratch_;
  int files_ = 0;
};

TEST_F(Download, Canvas) {
  const Roster found = roster({{"student01_101_5001_lab.cu", answer("old")},
                               {"student01_LATE_101_5009_lab-1.cu", answer("new")},
                               {"student01_102_999_my_2_3_work.cu", answer("namesake")},
                               {"学生_103_1000_lab-0a1b2c3d-0000-4000-8000-0123456789ab.cu", answer("uuid")},
                               {"学生_103_998_lab-7.cu", answer("seventh")},
                               {"student04_104_text.html", "<p>"},
                               {"LATE_anon_Ab3x9_77_lab.cu", answer("anonymous")},
                               {"__MACOSX/._student01_101_5001_lab.cu", "junk"},
                               {"emailed.cu", answer("stray")},
                               {"README.md", ""}});
  EXPECT_EQ(found.platform, Platform::canvas);
  EXPECT_THAT(outcomes(found),
              ElementsAre("anon_Ab3x9: " + answer("anonymous"), "emailed: " + answer("stray"),
                          "student01 (101): " + answer("new"), "student01 (102): " + answer("namesake"),
                          "student04: missing", "学生: " + answer("uuid")));
  EXPECT_TRUE(found.students[0].late);
  EXPECT_TRUE(found.students[2].late);
  EXPECT_FALSE(found.students[3].late);
  EXPECT_EQ(found.students[2].return_prefix, "student01_LATE_101_5009_");
  EXPECT_THAT(found.unclaimed, ElementsAre("README.md"));
}

TEST_F(Download, CanvasGivesRepeatedHeadersTheirNamesBack) {
  const Roster found = roster({{"a_1_10_lab.cu", answer("old")},
                               {"a_1_11_tile.h", "old"},
                               {"a_1_21_tile-1.h", "new"},
                               {"a_1_20_lab-1.cu", "#include \"tile.h\"\n" + answer("")}});
  EXPECT_EQ(select_for(found.students[0]).sources["tile.h"], "new");
}

TEST_F(Download, TheLabsNameDoesNotOutrankALaterUpload) {
  EXPECT_THAT(outcomes(roster({{"a_1_10_lab.cu", answer("1")},
                               {"a_1_20_fixed.cu", answer("2")},
                               {"b_2_10_lab.cu", answer("1")},
                               {"b_2_20_lab.zip", "not a zip"}})),
              ElementsAre("a: error", "b: error"));
}

TEST_F(Download, Moodle) {
  const Roster found =
      roster({{"Lab 2/Студент Один_11_assignsubmission_file_/lab.cu", answer("1")},
              {"Lab 2/Student Two_12_assignsubmission_file/work.tar", packed({{"x/y.cu", answer("2")}}, ".tar")},
              {"Lab 2/Student_3_13_assignsubmission_file_lab.cu", answer("3")},
              {"Lab 2/Student Four_14_assignsubmission_onlinetext_/onlinetext.html", ""}});
  EXPECT_EQ(found.platform, Platform::moodle);
  EXPECT_THAT(outcomes(found), ElementsAre("Student Four: missing", "Student Two: " + answer("2"),
                                           "Student_3: " + answer("3"), "Студент Один: " + answer("1")));
  EXPECT_EQ(found.students[2].id, "13");
}

TEST_F(Download, Blackboard) {
  const Roster found =
      roster({{"Lab_2_s_01_attempt_2026-01-02-10-00-00_lab.cu", answer("early")},
              {"Lab_2_s_01_attempt_2026-01-11-09-00-00_renamed.cu", answer("latest")},
              {"Lab_2_s_01_attempt_2026-01-11-09-00-00.txt", "Name: Student One (s_01)\r\nAssignment: Lab_2"},
              {"Lab_2_t02_attempt_2026-01-02-10-00-00_lab.cu", answer("no receipt")}});
  EXPECT_EQ(found.platform, Platform::blackboard);
  EXPECT_THAT(outcomes(found), ElementsAre("s_01: " + answer("latest"), "t02: " + answer("no receipt")));
  EXPECT_EQ(found.students[0].name, "Student One");
  EXPECT_EQ(found.students[0].handed_in.value_or(Moment{}).text(), "2026-01-11 09:00");
}

TEST_F(Download, Brightspace) {
  const Roster found = roster({{"11-500 - Student One - Oct 5, 2026 1158 PM/lab.cu", answer("first")},
                               {"11-500 - Student One - Oct 12, 2026 105 AM/lab.cu", answer("second")},
                               {"11-500 - Student One - Oct 13, 2026 900 AM/report.pdf", ""},
                               {"12-500 - Two-Part, Student - 5 October, 2026 2358 - a - b.cu", answer("flat")},
                               {"13-500 - Student Three - 5 oct. 2026 2358/lab.cu", answer("1")},
                               {"13-500 - Student Three - 6 déc. 2026 0900/lab.cu", answer("2")},
                               {"index.html", ""}});
  EXPECT_EQ(found.platform, Platform::brightspace);
  EXPECT_THAT(outcomes(found), ElementsAre("Student One: " + answer("second"), "Student Three: error",
                                           "Two-Part, Student: " + answer("flat")));
  EXPECT_EQ(found.students[0].handed_in.value_or(Moment{}).text(), "2026-10-12 01:05");
  EXPECT_EQ(found.students[2].handed_in.value_or(Moment{}).text(), "2026-10-05 23:58");
  EXPECT_THAT(found.unclaimed, ElementsAre());
}

TEST_F(Download, Gradescope) {
  const std::string metadata = R"(---
submission_9:
  :submitters:
  - :name: "Student \u00D6ne"
    :sid: '001'
    :email: student01@example.edu
  - {":name": Student Two, ":sid": , ":email": student02@example.edu}
  :created_at: 2026-01-02 10:00:00.000000000 Z
submission_10:
  :submitters:
  - :name: Student Two
    :sid:
    :email: student02@example.edu
  :created_at: 2026-01-03 10:00:00.000000000 Z
submission_12:
  :submitters:
  - :name: Student Three
)";
  const Roster found = roster({{"assignment_1_export/submission_metadata.yml", metadata},
                               {"assignment_1_export/submission_9/lab.cu", answer("pair")},
                               {"assignment_1_export/submission_10/lab.cu", answer("alone")},
                               {"assignment_1_export/submission_11/lab.cu", answer("unlisted")}});
  EXPECT_THAT(outcomes(found), ElementsAre("Student Three: missing", "Student Two: " + answer("alone"),
                                           "Student Öne: " + answer("pair"), "submission_11: " + answer("unlisted")));
  EXPECT_EQ(found.students[2].id, "001");
  EXPECT_EQ(found.students[2].handed_in.value_or(Moment{}).text(), "2026-01-02 10:00 +00:00");
  EXPECT_THROW(roster({{"submission_metadata.yml", "a: [b"}, {"submission_1/lab.cu", ""}}), Error);
}

TEST_F(Download, PlainFilesAndFolders) {
  EXPECT_THAT(outcomes(roster({{"class/a.cu", answer("1")},
                               {"class/b/src/lab.cu", answer("2")},
                               {"class/c.zip", packed({{"inner.zip", packed({{"lab.cu.txt", answer("3")}})}})},
                               {"class/d.pdf", "%PDF"},
                               {"class/e_2026_01_lab.cu", answer("4")}})),
              ElementsAre("a: " + answer("1"), "b: " + answer("2"), "c: " + answer("3"), "d: missing",
                          "e_2026_01_lab: " + answer("4")));
  EXPECT_THAT(outcomes(roster({{"only/lab.cu", answer("1")}, {"only/tile.h", ""}})),
              ElementsAre("only: " + answer("1")));
  EXPECT_THAT(outcomes(roster({{"only/src/lab.cu", answer("1")}})), ElementsAre("only: " + answer("1")));
  EXPECT_THAT(outcomes(roster({{"class/lab.cu", answer("1")}, {"class/b/report.pdf", ""}})),
              ElementsAre("b: missing", "lab: " + answer("1")));
}

TEST_F(Download, TellsFilesApartByWhatTheyAre) {
  EXPECT_EQ(select({{"main.cu", "void lab(int);\nint main() { lab(1); }"}, {"mine.cu", answer("1")}}).path, "mine.cu");
  EXPECT_EQ(select({{"lab.cu", replace_all(kStub, "\n", "\r\n")}, {"mine.cu", answer("1")}}).path, "mine.cu");
  EXPECT_EQ(select({{"lab.cu", kStub}, {"puzzle.cu", answer("1")}}).path, "lab.cu");
  EXPECT_EQ(select({{"a.out", "ELF"}, {"lab", answer("1")}}).path, "lab");
  EXPECT_EQ(select({{"LAB.CU", answer("1")}, {"old.cu", answer("2")}}).path, "LAB.CU");
  EXPECT_EQ(select({{"a.cu", answer("1")}, {"copy/a.cu", answer("1")}}).path, "a.cu");
  EXPECT_EQ(select({{"lab.cu", "#include \"impl.cuh\""}, {"impl.cuh", answer("1")}}).path, "lab.cu");
  EXPECT_EQ(select(Files{{"typo.cu", "void lob() {}"}}).path, "typo.cu");
}

TEST_F(Download, NeverGuesses) {
  const Files two{{"v1/lab.cu", answer("1")}, {"v2/lab.cu", answer("2")}};
  EXPECT_EQ(select(two).status, Status::error);
  EXPECT_THAT(select(two).notes[0], HasSubstr("v1/lab.cu, v2/lab.cu"));
  EXPECT_EQ(select(two, "v2/lab.cu").path, "v2/lab.cu");
  EXPECT_EQ(select(two, "lab.cu").status, Status::error);
  EXPECT_EQ(select(two, "v3.cu").status, Status::error);
  EXPECT_EQ(select({{"lab.cu", kStub}, {"work.zip", "damaged"}}).status, Status::error);
  EXPECT_EQ(select({{"lab.cu", answer("1")}, {"lab.cu", answer("2")}}).status, Status::error);
  const std::string same = "#include \"t.h\"\n" + answer("");
  EXPECT_EQ(select({{"a/lab.cu", same}, {"a/t.h", "1"}, {"b/lab.cu", same}, {"b/t.h", "2"}}).status, Status::error);
}

TEST_F(Download, TheLabsOwnSolutionsAreNobodysAnswer) {
  for (const std::string& work : {std::string(kStub), answer("mine")}) {
    EXPECT_EQ(select({{"x/labs/lab/lab.cu", work},
                      {"x/solutions/lab/lab.cu", answer("reference")},
                      {"x/solutions/lab/attempts/step-1.cu", answer("step")},
                      {"x/solutions/lab/answers.md", ""}})
                  .path,
              "x/labs/lab/lab.cu");
  }
  EXPECT_EQ(select({{"labs/lab/lab.cu", kStub}, {"solutions/lab/lab.cu", answer("mine")}}).path,
            "solutions/lab/lab.cu");
}

TEST_F(Download, APickedPathIsThatFileAlone) {
  EXPECT_EQ(select({{"lab.cu", answer("1")}, {"old/lab.cu", answer("2")}}, "lab.cu").path, "lab.cu");
  EXPECT_EQ(select({{"lab.cu", kStub}, {"old/lab.cu", answer("2")}}, "lab.cu").path, "lab.cu");
  EXPECT_EQ(select({{"lab.cu", answer("1")}, {"src/new.cu", answer("2")}}, "new.cu").path, "src/new.cu");
}

TEST_F(Download, TakesOnlyIncludedFilesFromTheSourcesFolder) {
  const Selection chosen = select({{"x/lab.cu", "#include \"util/a.h\"\n # include \"../up.h\"\n" + answer("")},
                                   {"x/util/a.h", "#include \"b.h\""},
                                   {"x/util/b.h", ""},
                                   {"x/unused.h", ""},
                                   {"up.h", ""}});
  EXPECT_THAT(chosen.sources, ElementsAre(Key("lab.cu"), Key("util/a.h"), Key("util/b.h")));
}

TEST_F(Download, NamesInAnArchiveLeadNowhere) {
  const fs::path target = scratch_ / "escaped.cu";
  const Listing listing =
      opened(packed({{"../escaped.cu", "1"}, {target.string(), "2"}, {"a\\..\\b.cu", "3"}}, ".tar"));
  ASSERT_EQ(listing.files.size(), 3);
  EXPECT_EQ(listing.files[0].path, "a/b.cu");
  EXPECT_EQ(listing.files[1].path, "escaped.cu");
  EXPECT_FALSE(fs::exists(target));
}

TEST_F(Download, ArchivesAreBounded) {
  const Files three{{"a.cu", std::string(600, 'a')}, {"b.cu", std::string(600, 'b')}, {"c.bin", std::string(600, 'c')}};
  EXPECT_EQ(opened(packed(three), {.entries = 3, .bytes = 1200}).problem, "");
  EXPECT_THAT(opened(packed(three), {.entries = 2, .bytes = 1200}).problem, HasSubstr("too many files"));
  EXPECT_THAT(opened(packed(three), {.entries = 3, .bytes = 1199}).problem, HasSubstr("too many bytes"));
  EXPECT_THAT(opened(packed(three, ".tar"), {.entries = 3, .bytes = 1200}).problem, HasSubstr("too many bytes"));
  EXPECT_THAT(select(Files{{"lab.cu", std::string(kLargestSource + 1, ' ')}}).notes[0], HasSubstr("over 16 MiB"));
  std::string nested = packed({{"lab.cu", answer("")}});
  for (int depth = 0; depth < 4; ++depth) nested = packed({{"in.zip", nested}});
  EXPECT_THAT(select(Files{{"in.zip", nested}}).notes[0], HasSubstr("too many other archives"));
}

TEST_F(Download, AnArchiveThatWasCutShortIsRefusedOrGivesEveryFile) {
  const std::string whole = packed({{"a.cu", answer("1")}, {"b.cu", answer("2")}, {"c.cu", answer("3")}});
  for (size_t size = 1; size < whole.size(); ++size) {
    const Listing listing = opened(whole.substr(0, size));
    if (listing.problem.empty()) {
      EXPECT_EQ(listing.files.size(), 3) << size;
    }
  }
}

TEST_F(Download, LinksAreNotFollowed) {
  write_file(scratch_ / "class/a/lab.cu", answer("1"));
  fs::create_directories(scratch_ / "class/b");
  fs::create_directories(scratch_ / "class/c");
  fs::create_symlink("../a/lab.cu", scratch_ / "class/b/lab.cu");
  fs::create_directory_symlink("a", scratch_ / "class/d");
  EXPECT_THAT(outcomes(make_roster(list_folder(scratch_ / "class"), false, "lab.cu")),
              ElementsAre("a: " + answer("1"), "b: error", "c: missing", "d: error"));
}

}  // namespace
}  // namespace warplab::classroom
