#include <gmock/gmock.h>
#include <poll.h>
#include <unistd.h>

#include "common/decimal.hpp"
#include "grader/report/progress.hpp"
#include "grader/report/table.hpp"
#include "grader/report/terminal.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

using testing::AllOf;

TEST(Words, GroupTheDigitsOfEveryFigure) {
  EXPECT_EQ(figure(1048576), "1,048,576");
  EXPECT_EQ(figure(13107.2), "13,107.20");
  EXPECT_EQ(figure(999.999), "1,000.00");
  EXPECT_EQ(figure(-999.5), "-999.50");
  EXPECT_EQ(decimal(-1234567.25, 0), "-1,234,567");
}

TEST(Terminal, WrapsByColumnsAndNotByBytes) {
  const Terminal terminal{.colour = true, .width = 12};
  EXPECT_EQ(terminal.wrap("> ", "один два три четыре", 2), "> один два\n  три четыре\n");
  EXPECT_EQ(columns(terminal.paint(Tone::bad, "転置 ok")), 7U);
  EXPECT_EQ(terminal.wrap("a/very/long/path/to/a/file"), "a/very/long/path/to/a/file\n");
  EXPECT_EQ(clipped("転置転置", 6), "転置…");
}

TEST(Terminal, HonoursTheEnvironment) {
  setenv("CLICOLOR_FORCE", "1", 1);
  setenv("LC_ALL", "de_DE.ISO-8859-1", 1);
  unsetenv("NO_COLOR");
  EXPECT_TRUE(Terminal::of(-1).colour);
  EXPECT_EQ(Terminal::of(-1).encode("✓ █░ é"), "+ #. ?");
  setenv("NO_COLOR", "1", 1);
  setenv("LC_ALL", "de_DE.utf8", 1);
  EXPECT_FALSE(Terminal::of(-1).colour);
  EXPECT_TRUE(Terminal::of(-1).unicode);
  for (const char* name : {"CLICOLOR_FORCE", "LC_ALL", "NO_COLOR"}) unsetenv(name);
}

TEST(Table, ContinuesBelowRatherThanLoseAFigure) {
  const Table table{.heads = {"name", "first", "second"}, .rows = {{{"a", "1,000,000,000", "2,000,000,000"}}}};
  EXPECT_EQ(table.text({.width = 30}, 0),
            "name          first\na     1,000,000,000\n\nname         second\na     2,000,000,000\n");
}

TEST(Progress, IsSilentAboutQuickWork) {
  testing::internal::CaptureStderr();
  { const Progress progress("compiling", {.descriptor = 2, .interactive = true}, std::chrono::hours(1)); }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Progress, GivesAPipeAPlainLine) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  const int saved = dup(STDERR_FILENO);
  dup2(ends[1], STDERR_FILENO);
  std::string shown(100, '\0');
  {
    const Progress progress("running \x1b[2J", {.descriptor = 2}, {});
    pollfd ready{ends[0], POLLIN};
    shown.resize(poll(&ready, 1, 20000) == 1 ? read(ends[0], shown.data(), shown.size()) : 0);
  }
  dup2(saved, STDERR_FILENO);
  for (const int descriptor : {ends[0], ends[1], saved}) close(descriptor);
  EXPECT_THAT(shown, AllOf(testing::StartsWith("running \\x1b[2J ("), testing::EndsWith(" s)\n")));
}

}  // namespace
}  // namespace warplab::report
