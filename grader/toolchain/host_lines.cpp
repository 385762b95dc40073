#include "grader/toolchain/host_lines.hpp"

#include <algorithm>
#include <cstdlib>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/toolchain/tool.hpp"

namespace warplab::toolchain {

std::optional<HostLine> first_own_line(const fs::path& program, std::span<const uint64_t> addresses,
                                       const std::vector<SourceFile>& files, const fs::path& directory) {
  if (addresses.empty()) return std::nullopt;
  std::vector<std::string> command{"/usr/bin/env", "addr2line", "--inlines", "--exe", program};
  command.reserve(command.size() + addresses.size());
  for (const uint64_t address : addresses) command.push_back(warplab::format("{:#x}", address));
  const ScratchDirectory folder;
  // Each line is "file:line", perhaps with a remark after it.
  for (const std::string& place : split_lines(run_tool(command, folder.path(), std::nullopt).output)) {
    const size_t colon = place.rfind(':');
    const int line = colon == std::string::npos ? 0 : std::atoi(&place[colon + 1]);
    const fs::path path = fs::path(place.substr(0, colon)).lexically_normal();
    // A header was reached through a link, so only its last name is sure to match.
    auto file = std::ranges::find(files, path.lexically_relative(directory).string(), &SourceFile::name);
    const auto alike = [&](const SourceFile& each) { return fs::path(each.name).filename() == path.filename(); };
    if (file == files.end()) file = std::ranges::find_if(files, alike);
    if (file != files.end() && line > 0) return HostLine{file->name, line};
  }
  return std::nullopt;
}

}  // namespace warplab::toolchain
