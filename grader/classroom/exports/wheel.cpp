#include "grader/classroom/exports/wheel.hpp"

#include <algorithm>
#include <map>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/classroom/downloads/archive.hpp"

namespace warplab::classroom {
namespace {

/// A wheel's RECORD has a line for each of its files: the path, then ",hash,size".
std::map<std::string, std::string> read_record(const fs::path& record) {
  std::map<std::string, std::string> lines;
  for (const std::string& line : split_lines(read_file(record))) {
    if (const size_t comma = line.find(','); comma != std::string::npos)
      lines[line.substr(0, comma)] = line.substr(comma);
  }
  return lines;
}

bool is_record(const Packed& file) {
  return file.path.starts_with("warplab-") && file.path.ends_with(".dist-info/RECORD");
}

/// Packs all but the solutions, with a RECORD to match.
fs::path repack(std::vector<Packed> files, std::map<std::string, std::string> record, const fs::path& wheel) {
  std::erase_if(files, [](const Packed& file) { return contains(file.path, "/solutions/"); });
  const ScratchDirectory scratch;
  std::string text;
  for (Packed& file : files) {
    text += file.path + record[file.path] + '\n';
    if (is_record(file)) file.content = scratch / "RECORD";
  }
  write_file(scratch / "RECORD", text);
  pack(wheel, files);
  return wheel;
}

/// Where pip keeps its notes on a release that it installed under `prefix`.
std::optional<fs::path> dist_info(const fs::path& prefix, const std::string& release) {
  for (const char* libraries : {"lib", "lib64"}) {
    std::error_code absent;
    for (const fs::path& python : fs::directory_iterator(prefix / libraries, absent)) {
      for (const char* packages : {"site-packages", "dist-packages"}) {
        fs::path folder = python / packages / (release + ".dist-info");
        if (fs::exists(folder / "RECORD", absent)) return folder;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

fs::path wheel_without_solutions(const fs::path& wheel, const fs::path& folder) {
  const ScratchDirectory scratch;
  const std::vector<Packed> files = unpack_whole(wheel, scratch.path());
  const auto record = std::find_if(files.begin(), files.end(), is_record);
  if (record == files.end() || wheel.extension() != ".whl") {
    throw Error(warplab::format("{} is not a wheel of warplab.", wheel.string()));
  }
  return repack(files, read_record(record->content), folder / wheel.filename());
}

std::optional<fs::path> repack_installed_wheel(const fs::path& folder) {
  const fs::path prefix = layout::program().parent_path().parent_path();
  const std::string release = warplab::format("warplab-{}", layout::version());
  const std::optional<fs::path> notes = dist_info(prefix, release);
  if (!notes) return std::nullopt;

  std::vector<Packed> files;
  std::map<std::string, std::string> record;
  for (const auto& [path, digest] : read_record(*notes / "RECORD")) {
    const fs::path file = (notes->parent_path() / path).lexically_normal();
    const std::string name = file.filename();
    if (name == "INSTALLER" || name == "REQUESTED" || name == "direct_url.json" || name.ends_with(".pyc")) continue;
    std::string member = path;
    if (path.starts_with("..")) {
      member = file.parent_path() == prefix / "bin"
                   ? warplab::format("{}.data/scripts/{}", release, name)
                   : warplab::format("{}.data/data/{}", release, file.lexically_relative(prefix).string());
    }
    files.push_back({member, file});
    record[member] = digest;
  }
  for (const std::string& line : split_lines(read_file(*notes / "WHEEL"))) {
    if (!line.starts_with("Tag:")) continue;
    return repack(files, record,
                  folder / warplab::format("{}-{}.whl", release, trim(std::string_view(line).substr(4))));
  }
  return std::nullopt;
}

}  // namespace warplab::classroom
