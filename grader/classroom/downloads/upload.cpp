#include "grader/classroom/downloads/upload.hpp"

#include <algorithm>
#include <initializer_list>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/toolchain/source.hpp"

namespace warplab::classroom {
namespace {

bool ends_with_any(std::string_view name, std::initializer_list<std::string_view> endings) {
  return std::any_of(endings.begin(), endings.end(), [&](std::string_view ending) { return name.ends_with(ending); });
}

}  // namespace

FileKind kind_of(std::string_view path) {
  const std::string name = lower_case(path);
  if (name.ends_with(".cu")) return FileKind::cuda;
  if (toolchain::is_header(name) ||
      ends_with_any(name, {".c", ".cc", ".cpp", ".cxx", ".cuda", ".txt", "submission_metadata.yml"})) {
    return FileKind::text;
  }
  if (ends_with_any(name, {".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz", ".tar.zst", ".7z",
                           ".rar", ".gz"})) {
    return FileKind::archive;
  }
  // A file with no extension may be a source that lost it.
  return name.ends_with('/') || contains(file_name(name), ".") ? FileKind::other : FileKind::text;
}

bool is_litter(std::string_view path) {
  for (const auto& part : split(path, '/')) {
    const std::string name = lower_case(part);
    if (name == "__macosx" || name == "thumbs.db" || name == "desktop.ini") return true;
    if (name.starts_with('.') && name != "." && name != "..") return true;
  }
  return false;
}

std::string file_name(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }

std::string folder_of(std::string_view path) { return std::string(path.substr(0, path.rfind('/') + 1)); }

std::string stem_of(std::string_view path) {
  std::string name = file_name(path);
  const size_t dot = name.rfind('.');
  if (dot == std::string::npos || dot == 0) return name;
  name.resize(dot);
  if (ends_with_any(lower_case(name), {".tar", ".cu"})) name.resize(name.rfind('.'));
  return name;
}

std::string list_of(const std::vector<std::string>& names, size_t most) {
  const bool commas =
      std::any_of(names.begin(), names.end(), [](const std::string& name) { return contains(name, ","); });
  const std::string separator = commas ? "; " : ", ";
  std::string text;
  for (size_t i = 0; i < std::min(names.size(), most); ++i) text += (i == 0 ? "" : separator) + names[i];
  if (names.size() > most) text += warplab::format(" and {} more", names.size() - most);
  return text;
}

}  // namespace warplab::classroom
