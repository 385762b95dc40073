#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::classroom {

/// One file of a download. Its name is only ever a label: nothing is written under a name that an archive chose.
struct Upload {
  std::string path;               ///< UTF-8, with '/' between the parts. Ends in '/' for a folder.
  std::filesystem::path content;  ///< Where the bytes are. Empty if they are of no use to us, or if there is a problem.
  std::string problem;            ///< Why it cannot be read, worded to follow its name: "is a link".
  uint64_t attempt = 0;           ///< Higher is later. 0 if the platform does not say.
};

enum class FileKind : uint8_t {
  cuda,     ///< .cu
  text,     ///< A header, or CUDA under another name.
  archive,  ///< Whatever libarchive might open.
  other,
};

FileKind kind_of(std::string_view path);

/// What an operating system, an editor or git leaves behind: __MACOSX, .DS_Store, ._name, .git/.
bool is_litter(std::string_view path);

std::string file_name(std::string_view path);

/// The folder part with its last '/', or nothing.
std::string folder_of(std::string_view path);

/// The file's name without its extension; ".tar.gz" and ".cu.txt" each count as one.
std::string stem_of(std::string_view path);

/// "a.cu, b.cu, c.cu and 4 more". With semicolons if a name has a comma of its own.
std::string list_of(const std::vector<std::string>& names, size_t most = 5);

}  // namespace warplab::classroom
