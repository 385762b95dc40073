#include "grader/toolchain/host_lines.hpp"

#include <cstdlib>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/toolchain/tool.hpp"

namespace warplab::toolchain {

std::optional<HostLine> first_own_line(const fs::path& program, std::span<const uint64_t> addresses,
                                       const std::vector<SourceFile>& files) {
  if (addresses.empty()) return std::nullopt;
  std::vector<std::string> command{"/usr/bin/env", "addr2line", "--inlines", "--basenames", "--exe", program};
  command.reserve(command.size() + addresses.size());
  for (const uint64_t address : addresses) command.push_back(warplab::format("{:#x}", address));
  const ScratchDirectory folder;
  // Each line is "file:line", perhaps with a remark after it.
  for (const std::string& place : split_lines(run_tool(command, folder.path(), std::nullopt).output)) {
    for (const SourceFile& file : files) {
      const std::string start = fs::path(file.name).filename().string() + ':';
      const int line = place.starts_with(start) ? std::atoi(&place[start.size()]) : 0;
      if (line > 0) return HostLine{file.name, line};
    }
  }
  return std::nullopt;
}

}  // namespace warplab::toolchain
