// A build step: `prerender HANDOUTS OUT.cpp OUT.d` writes the source of prerendered_markdown().

#include <cstdio>
#include <set>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "common/hash.hpp"
#include "common/text.hpp"
#include "grader/cli/study/markdown.hpp"

namespace warplab::cli::study {
namespace {

constexpr std::string_view kSource = R"(#include "common/hash.hpp"
#include "grader/cli/study/markdown.hpp"

std::optional<std::string> warplab::cli::study::prerendered_markdown(std::string_view markdown) {{
  const std::string hash = sha256(markdown);
{}  return std::nullopt;
}}
)";

void prerender(const fs::path& handouts, const fs::path& source, const fs::path& dependencies) {
  const auto for_make = [](const fs::path& path) { return replace_all(path.string(), " ", "\\ "); };
  std::string cases, inputs = for_make(handouts);
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(handouts), {})) {
    if (file.extension() != ".md") continue;
    const std::string markdown = read_file(file);
    const std::optional<std::string> html = render_markdown(markdown);
    if (!html) throw Error("libmd4c-html.so.0 cannot be loaded.");
    cases += warplab::format("  if (hash == \"{}\") return R\"handout({})handout\";\n", sha256(markdown), *html);
    inputs += " " + for_make(file);
  }
  write_file(source, warplab::format(kSource, cases));
  write_file(dependencies, for_make(source) + ": " + inputs + "\n");
}

}  // namespace
}  // namespace warplab::cli::study

int main(int argc, char** argv) {
  try {
    if (argc != 4) throw warplab::Error("Expected HANDOUTS OUT.cpp OUT.d.");
    warplab::cli::study::prerender(argv[1], argv[2], argv[3]);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "prerender: %s\n", error.what());
    return 1;
  }
}
