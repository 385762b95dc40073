#include "common/text.hpp"

#include <gmock/gmock.h>

#include <random>

#include "common/format.hpp"
#include "common/hash.hpp"

namespace warplab {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

TEST(Text, SplitsAndJoins) {
  EXPECT_THAT(split("a,,b", ','), ElementsAre("a", "", "b"));
  EXPECT_THAT(split_lines("a\r\n\nb\n"), ElementsAre("a", "", "b"));
  EXPECT_THAT(split_lines(""), ElementsAre());
  EXPECT_EQ(listed({"a", "b", "c"}, "or"), "a, b or c");
  EXPECT_EQ(listed({"a"}), "a");
  EXPECT_EQ(trim(" \t a b\n"), "a b");
  EXPECT_EQ(replace_all("aaa", "a", "aa"), "aaaaaa");
  EXPECT_EQ(shell_quoted("it's"), R"('it'\''s')");
  EXPECT_EQ(counted(4096, "sector"), "4,096 sectors");
}

TEST(Text, SuggestsOnlyWhatIsNear) {
  const std::vector<std::string> names{"offset-copy", "transpose", "stencil-halos"};
  EXPECT_EQ(closest("trasnpose", names), "transpose");
  EXPECT_EQ(closest("Offset_Copy", names), "offset-copy");
  EXPECT_EQ(closest("stencil", names), "stencil-halos");
  EXPECT_EQ(closest("reduce", names), std::nullopt);
  EXPECT_EQ(did_you_mean("", names), "");
}

TEST(Text, DemanglesAsPeopleWrite) {
  EXPECT_EQ(demangle("_Z4copyPKfPf"), "copy(const float*, float*)");
  EXPECT_EQ(demangle("_Z1fPKjPKPKh"), "f(const unsigned int*, const unsigned char* const*)");
  EXPECT_EQ(demangle("_Z1fRK3BoxIKiLi2EE"), "f(const Box<const int, 2>&)");
  EXPECT_EQ(demangle("_ZNK3Box4sizeEv"), "Box::size() const");
  EXPECT_EQ(demangle("f"), "f");
}

TEST(Text, DemanglesWhatItCanOfASymbolThatIsRefused) {
  // The template has no fifth argument for its parameter to be.
  EXPECT_EQ(demangle("_ZN3lib4TILEIfLi2EEEvT3_"), "lib::TILE<float, 2>(…)");
  EXPECT_EQ(demangle("_Z4TILEIfLi2EEvT3_"), "TILE<float, 2>(…)");
  EXPECT_EQ(demangle("_ZZN3lib4TILEIfLi2EEEvT3_E5EDGES_0"), "lib::TILE<float, 2>(…)::EDGES");
  EXPECT_EQ(demangle("_Z9"), "_Z9");

  // Too long for some releases of the demangler.
  const std::string many(2000, 'i');
  EXPECT_THAT(demangle("_Z4copy" + many), testing::StartsWith("copy("));
  const std::string floats = demangle("_ZN3lib4tileI" + many + "fEEvv");
  EXPECT_THAT(floats, testing::HasSubstr("lib::tile<"));
  EXPECT_NE(floats, demangle("_ZN3lib4tileI" + many + "dEEvv"));
}

TEST(Unicode, ReadsTextHoweverItWasSaved) {
  const std::string clean = "a é\n😀\n";
  EXPECT_EQ(decode_text("\xef\xbb\xbf"s + "a é\r\n😀\r\n"), clean);
  EXPECT_EQ(decode_text("a é\r😀\r\r\n\x1a"), clean);
  EXPECT_EQ(decode_text("\xff\xfe"
                        "a\0 \0\xe9\0\r\0\n\0\x3d\xd8\x00\xde\n\0"s),
            clean);
  EXPECT_EQ(decode_text("\xfe\xff\0a\0 \0\xe9\0\n\xd8\x3d\xde\x00\0\n"s), clean);
  std::string wide;
  for (const char c : "#include <cstdio>"s) wide += {c, '\0'};
  EXPECT_EQ(decode_text(wide), "#include <cstdio>");
  EXPECT_EQ(decode_text('\0' + wide.substr(0, wide.size() - 1)), "#include <cstdio>");
  EXPECT_EQ(decode_text("\xff\xfe\0\0i\0\0\0"s), "i");
  EXPECT_EQ(decode_text("\x93x\x94"), "“x”");
  EXPECT_EQ(decode_text("\177ELF\2\1\1\0\0\0\0\0\3"s), std::nullopt);
}

TEST(Unicode, ShortFilesAndFilesOfFiguresKeepTheirAccents) {
  EXPECT_EQ(decode_text("format = 1\nseed = \"Größe\"\n"), "format = 1\nseed = \"Größe\"\n");
  std::string figures;
  for (int row = 0; row < 100; ++row) figures += warplab::format("s{0},{0}\n", row);
  EXPECT_EQ(decode_text(figures + "\xeb,1\n"), figures + "ë,1\n");
}

TEST(Unicode, JapaneseSourceKeepsItsBackslashes) {
  std::string saved, text;
  for (int line = 0; line < 8; ++line) {
    saved += "puts(\"\\n\"); // \x82\xb1\x82\xea\x82\xcd\x95\x5c\x82\xc5\x82\xb7\n";
    text += "puts(\"\\n\"); // これは表です\n";
  }
  EXPECT_EQ(decode_text(saved), text);
}

TEST(Unicode, SpellsOutWhatATerminalWouldObey) {
  EXPECT_EQ(printable("\x1b[2J\ta\r\n\rb\xc2\x9b"), "\\x1b[2J\ta\n\\x0db\\x9b");
  EXPECT_EQ(printable_line("a\nb" + to_utf8(0x202e)), "a\\x0ab\\u202e");
  EXPECT_EQ(valid_utf8("\xc0\xaf\xed\xa0\x80é"), "�����é");
  EXPECT_EQ(shortened("ééééé", 8), "éé…");
}

TEST(Unicode, AnyBytesComeOutAsValidText) {
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string bytes(random() % 12, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random() % 3 == 0 ? 0x80 + random() % 64 : random());
    const std::string shown = printable(bytes);
    ASSERT_EQ(valid_utf8(shown), shown);
    ASSERT_EQ(printable(shown), shown);
    const std::string decoded = decode_text(bytes).value_or("");
    ASSERT_EQ(valid_utf8(decoded), decoded);
  }
}

TEST(Hash, IsSha256AndKeepsPartsApart) {
  EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(hash64("abc"), 0xba7816bf8f01cfea);
  EXPECT_NE(sha256_of_parts({"ab", "c"}), sha256_of_parts({"a", "bc"}));
}

}  // namespace
}  // namespace warplab
