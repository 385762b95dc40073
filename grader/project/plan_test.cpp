#include "grader/project/plan.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/error.hpp"
#include "common/text.hpp"
#include "grader/project/command_words.hpp"
#include "grader/project/targets.hpp"

namespace warplab::project {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using toolchain::Language;

TEST(CommandWords, AreSplitAsAShellDoesWithNothingExpanded) {
  EXPECT_THAT(words_of(R"(cc -DA=\"x\ y\" "-I/a b" '-DB="$c\n"' "\d\"" ''  *.c)"),
              ElementsAre("cc", R"(-DA="x y")", "-I/a b", R"(-DB="$c\n")", R"(\d")", "", "*.c"));
}

TEST(CommandWords, ResponseFilesAreReadInPlace) {
  const ScratchDirectory folder;
  write_file(folder / "outer", "\xef\xbb\xbf-DA\r\n@inner -DC\r\n");
  write_file(folder / "inner", "\"-I b\"");
  write_file(folder / "loop", "@loop");
  EXPECT_THAT(with_response_files({"cc", "--options-file", "outer", "-optf=inner"}, folder.path()),
              ElementsAre("cc", "-DA", "-I b", "-DC", "-I b"));
  EXPECT_THROW(with_response_files({"@loop"}, folder.path()), Error);
  EXPECT_THROW(with_response_files({"@missing"}, folder.path()), Error);
}

TEST(TypedFlags, LeaveOutNvidiasLibrariesAndNoOthers) {
  EXPECT_THAT(sort_nvcc_flags(words_of("-lcudart_static -lcuda_helpers -lcublas,png -lcutensor -lnpp_mine")).link,
              ElementsAre("-lcuda_helpers", "-lpng", "-lnpp_mine"));
}

TEST(RecordedFlags, KeepOnlyWhatChangesTheProgram) {
  const NvccFlags cuda = sort_recorded_flags(
      words_of(
          "nvcc -forward-unknown-to-host-compiler -DN=1 -isystem=/usr -Xcompiler=-Wall,-fopenmp -Werror all-warnings "
          "-Xcudafe --display_error_number -O3 --generate-code=arch=compute_80,code=[sm_80] -std=c++17 -MD -MT a.o "
          "-MF a.d -x cu -dc a.cpp -o a.o"),
      "/");
  EXPECT_THAT(cuda.compile, ElementsAre("-DN=1", "-I/usr", "-Xcompiler=-fopenmp", "-O3", "-std=c++17"));
  EXPECT_THAT(cuda.link, ElementsAre("-fopenmp"));
  EXPECT_EQ(cuda.architecture, 80);
  EXPECT_EQ(cuda.language, Language::cuda);
  EXPECT_TRUE(cuda.relocatable);

  const NvccFlags host = sort_recorded_flags(
      words_of("clang -Iusr -isystem /tmp -iquoteusr -fcolor-diagnostics -Os -std=gnu11 -ffast-math -c a.c"), "/");
  EXPECT_THAT(host.compile, ElementsAre("-I/usr", "-I/tmp", "-I/usr", "-Xcompiler=-Os", "-Xcompiler=-std=gnu11",
                                        "-Xcompiler=-ffast-math"));
}

TEST(RecordedFlags, TheDefaultCardGoesBeforeTheNewest) {
  const std::string newest = "nvcc -gencode arch=compute_120,code=sm_120 -gencode arch=compute_80,code=sm_80";
  EXPECT_EQ(sort_recorded_flags(words_of(newest), "/").architecture, 120);
  EXPECT_EQ(sort_recorded_flags(words_of(newest + " -gencode arch=compute_90,code=sm_90"), "/").architecture, 90);
}

TEST(Targets, MainIsFoundOnlyInCode) {
  EXPECT_TRUE(defines_main("char quote = '\"';\nint\nmain /* here */ (void) {}"));
  EXPECT_FALSE(defines_main("// int main()\n/* int main() */ auto s = \"\\\" int main(\"; int domain(); /* int main("));
}

class Database : public testing::Test {
 protected:
  void add(const std::string& file, const std::string& object, bool with_main) {
    write_file(folder_ / file, with_main ? "int main() {}" : "");
    entries_.push_back(R"({"directory": ".", "file": ")" + file + R"(", "arguments": ["cc", "-o", ")" + object +
                       "\"]}");
    write_file(folder_ / "compile_commands.json", "[" + join(entries_, ",") + "]");
  }

  /// Its files and then its spares, or else the error.
  std::string choose(const std::vector<std::string>& targets) const {
    try {
      const Plan plan = make_plan({folder_.path()}, targets, {});
      std::string names;
      for (const File& file : plan.files) names += file.path.filename().string() + ' ';
      names += '|';
      for (const File& file : plan.spares) names += ' ' + file.path.filename().string();
      return names;
    } catch (const Error& error) {
      return error.what();
    }
  }

  ScratchDirectory folder_;
  std::vector<std::string> entries_;
};

TEST_F(Database, TargetsComeFromCMakesAndMesonsFolders) {
  add("kernel.cu", "sub/CMakeFiles/app.dir/kernel.cu.o", false);
  add("main.c", "sub/CMakeFiles/app.dir/main.c.o", true);
  add("util.cpp", "lib/libutil.a.p/util.cpp.o", false);
  add("other.f90", "CMakeFiles/app.dir/other.o", false);
  EXPECT_EQ(choose({}), "main.c kernel.cu | util.cpp");
  add("test.cu", "tests/unit.p/test.cu.o", true);
  EXPECT_THAT(choose({}), HasSubstr("2 programs: app and tests/unit. Choose one"));
  EXPECT_EQ(choose({"unit"}), "test.cu | util.cpp");
  EXPECT_EQ(choose({"test.cu", "util"}), "test.cu util.cpp |");
  EXPECT_THAT(choose({"apq"}), HasSubstr("Did you mean 'app'?"));
}

TEST_F(Database, WithoutTargetsEachMainIsAProgram) {
  add("a/run.cu", "a.o", true);
  add("b/run.cu", "b.o", true);
  add("shared.cu", "shared.o", false);
  EXPECT_THAT(choose({"run"}), HasSubstr("could be any of a/run.cu and b/run.cu"));
  EXPECT_EQ(choose({"b/run.cu"}), "run.cu | shared.cu");
}

TEST_F(Database, OtherFilesAreRefusedWithTheReason) {
  for (const auto& [text, words] :
       {std::pair{"{\"format\": 1}", "not a JSON list"},
        {"[{", "not a JSON list"},
        {"[]", "lists no C"},
        {"[{\"file\": 3}]", "entry 1 needs"},
        {R"([{"directory": "/gone", "file": "a.c", "command": "cc"}])", "in /gone, which"}}) {
    write_file(folder_ / "compile_commands.json", text);
    EXPECT_THAT(choose({}), HasSubstr(words));
  }
}

}  // namespace
}  // namespace warplab::project
