#include "grader/toolchain/device_link.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/toolchain/cache.hpp"
#include "grader/toolchain/nvcc_output.hpp"
#include "grader/toolchain/tool.hpp"

namespace warplab::toolchain {
namespace {

/// nvlink's messages name a symbol, and then the inputs, which are called by their places: "'_Z1fv' in '0.cubin'".
DeviceLinked explain_device_link(const sandbox::Outcome& outcome, const std::vector<const Compiled*>& files) {
  const auto path_of = [&](const std::string& input) { return files.at(std::stoul(input))->files.front().path; };
  DeviceLinked failed;
  for (const std::string& line : split_lines(outcome.output)) {
    const std::vector<std::string> quoted = split(line, '\'');
    if (quoted.size() < 4) continue;
    std::string symbol = printable_line(demangle(quoted[1]));
    if (contains(line, "Multiple definition") && quoted.size() >= 6) {
      return {
          Problem{warplab::format("{} and {} both define {} for the device. Make it static or inline, or define it "
                                  "in one file and declare it extern in the others.",
                                  path_of(quoted[5]), path_of(quoted[3]), symbol)}};
    }
    if (!contains(line, "Undefined reference") || std::ranges::count(failed.undefined, symbol) > 0) continue;
    if (!failed.problem) {
      failed.problem = Problem{
          warplab::format("Device code in {} uses {}, which is never defined. The file that defines it needs -rdc too.",
                          path_of(quoted[3]), symbol)};
    }
    failed.undefined.push_back(std::move(symbol));
  }
  if (!failed.problem) {
    failed.problem = Problem{"The device code does not link:\n" + printable(shortened(trim(outcome.output), 4000))};
  }
  return failed;
}

}  // namespace

DeviceLinked link_on_device(const std::vector<const Compiled*>& files, int architecture) {
  std::vector<std::string> contents;
  contents.reserve(files.size());
  for (const Compiled* file : files) contents.push_back(read_file(file->cubin));
  const std::string key = cache::key(contents);
  std::optional<fs::path> entry = cache::find(key);
  if (!entry) {
    const ScratchDirectory folder;
    std::vector<std::string> arguments{toolkit().root / "bin/nvlink", warplab::format("-arch=sm_{}", architecture),
                                       "-v", "-o", "code.cubin"};
    for (size_t i = 0; i < files.size(); ++i) {
      write_file(folder / arguments.emplace_back(warplab::format("{}.cubin", i)), contents[i]);
    }
    const sandbox::Outcome outcome = run_tool(std::move(arguments), folder.path(), std::nullopt);
    if (!outcome.succeeded()) return explain_device_link(outcome, files);
    write_file(folder / "messages", outcome.output);
    entry = cache::store(key, {folder / "code.cubin", folder / "messages"});
  }
  return {.cubin = *entry / "code.cubin", .kernels = linked_resources(read_file(*entry / "messages"), architecture)};
}

}  // namespace warplab::toolchain
