#include "grader/report/template.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/error.hpp"
#include "common/layout.hpp"

namespace warplab::report {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Template, EscapesTextAndKeepsMarkup) {
  const Html quote = render("quote", {{"id", "\" onload=\"x"}, {"place", Html{"<i>a.cu</i>"}}, {"code", "a<b {{id}}"}});
  EXPECT_EQ(quote.markup,
            R"(<p class="quote"><a href="#&quot; onload=&quot;x"><i>a.cu</i></a><span>a&lt;b {{id}}</span></p>)");
}

TEST(Template, LeavesOutASectionThatIsEmptyButNotOneThatIsZero) {
  for (const Value& nothing : {Value(""), Value(Html{}), Value(List{}), Value(Fields{}), Value(false)})
    EXPECT_THAT(render("quote", {{"id", nothing}}).markup, Not(HasSubstr("<a")));
  EXPECT_THAT(render("quote", {{"id", 0}}).markup, HasSubstr(R"(<a href="#0">)"));
}

TEST(Template, EveryOneParses) {
  int seen = 0;
  for (const fs::path& file : fs::directory_iterator(layout::data() / "grader/report/templates")) {
    if (file.extension() != ".mustache") continue;
    EXPECT_NO_THROW(render(file.stem().string(), {})) << file;
    ++seen;
  }
  EXPECT_GT(seen, 0);
  EXPECT_THROW(render("absent", {}), Error);
}

}  // namespace
}  // namespace warplab::report
