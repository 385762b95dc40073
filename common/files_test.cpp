#include "common/files.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

#include "common/error.hpp"
#include "common/layout.hpp"

namespace warplab {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Files, ReplacingKeepsPermissionsAndLinksAndLeavesNoDraft) {
  const ScratchDirectory folder;
  write_file(folder / "new/file", "old");
  fs::permissions(folder / "new/file", fs::perms::owner_all);
  fs::create_symlink("new/file", folder / "link");
  write_file(folder / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(read_file(folder / "new/file"), "new");
  EXPECT_EQ(read_file(folder / "new/file", 2), "ne");
  EXPECT_EQ(fs::status(folder / "new/file").permissions(), fs::perms::owner_all);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "new"), {}), 1);
}

TEST(Files, FailuresNameTheFileAndTheCause) {
  const ScratchDirectory folder;
  EXPECT_THAT([&] { read_file(folder / "\x1b.cu"); }, ThrowsMessage<Error>(HasSubstr("\\x1b.cu: No such file")));
  EXPECT_THAT([&] { read_file_if_present(folder.path()); }, ThrowsMessage<Error>(HasSubstr("Is a directory")));
  EXPECT_THAT([&] { write_file(folder.path(), "x"); }, ThrowsMessage<Error>(HasSubstr("Is a directory")));
  EXPECT_EQ(read_file_if_present(folder / "absent"), std::nullopt);
}

TEST(Files, WithinFollowsLinks) {
  const ScratchDirectory folder;
  fs::create_directory(folder / "a");
  fs::create_directory_symlink("..", folder / "a/up");
  EXPECT_TRUE(is_within(folder / "a/b/c", folder / "a"));
  EXPECT_FALSE(is_within(folder / "ab", folder / "a"));
  EXPECT_FALSE(is_within(folder / "a/up/x", folder / "a"));
}

TEST(Files, AScratchDirectoryIsPrivateAndGoesWithItsOwner) {
  fs::path path;
  {
    const ScratchDirectory folder;
    path = folder.path();
    write_file(folder / "a/b", "");
    EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_all);
  }
  EXPECT_FALSE(fs::exists(path));
}

TEST(Files, ACacheThatCannotBeWrittenIsDoneWithout) {
  const ScratchDirectory folder;
  write_file(folder / "file", "");
  ::setenv("WARPLAB_CACHE", (folder / "file/cache").c_str(), 1);
  EXPECT_TRUE(fs::is_directory(cache_directory()));
  ::unsetenv("WARPLAB_CACHE");
}

TEST(Layout, FindsTheCheckoutFromItsBuild) {
  EXPECT_TRUE(layout::in_checkout());
  EXPECT_TRUE(fs::is_directory(layout::data() / "labs"));
  EXPECT_THAT([] { layout::helper("absent"); }, ThrowsMessage<Error>(HasSubstr("absent is missing")));
}

}  // namespace
}  // namespace warplab
