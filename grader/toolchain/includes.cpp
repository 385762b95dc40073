#include "grader/toolchain/includes.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <utility>

#include "common/text.hpp"

namespace warplab::toolchain {
namespace {

/// `# 12 "file" 2`: the flag is 1 on entering the file, and 2 on coming back to it.
char marker_flag(const std::string& line) {
  const size_t quote = line.rfind('"');
  return line.starts_with("# ") && quote != std::string::npos && quote + 2 < line.size() ? line[quote + 2] : '0';
}

std::string as_included(const std::string& path) {
  for (const std::string_view root : {"/include/cccl/", "/include/"}) {
    if (const size_t at = path.rfind(root); at != std::string::npos) return path.substr(at + root.size());
  }
  return path;
}

}  // namespace

std::string line_markers(const std::string& preprocessed) {
  std::vector<std::string> lines = split_lines(preprocessed);
  std::erase_if(lines, [](const std::string& line) { return marker_flag(line) != '1' && marker_flag(line) != '2'; });
  return join(lines, "\n");
}

std::vector<Include> includes_in(const std::string& markers, const std::vector<SourceFile>& files) {
  std::vector<Include> found;
  std::vector<std::string> entered;
  std::set<std::string> known;
  int depth = 0;
  for (const std::string& line : split_lines(markers)) {
    const size_t start = line.find('"') + 1;
    const fs::path path = fs::path(line.substr(start, line.rfind('"') - start)).lexically_normal();
    if (marker_flag(line) == '1') {
      ++depth;
      if (path.is_absolute()) entered.push_back(as_included(path));
      continue;
    }
    depth = std::max(0, depth - 1);
    const bool own = std::any_of(files.begin(), files.end(), [&](const SourceFile& file) { return file.name == path; });
    if (!own && depth > 0) continue;
    // The compiler's command line, which names the headers that it includes by itself, is line 0.
    const int next_line = std::atoi(&line[2]);
    for (const std::string& header : std::exchange(entered, {})) {
      if (next_line == 0 || !known.insert(header).second) continue;
      found.push_back({header, own ? path.string() : "", own ? next_line - 1 : 0});
    }
  }
  return found;
}

}  // namespace warplab::toolchain
