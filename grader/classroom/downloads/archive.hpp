#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "grader/classroom/downloads/upload.hpp"

namespace warplab::classroom {

/// How much may still be unpacked. Archives inside one another draw on the same allowance.
struct Allowance {
  uint64_t entries = 0;
  uint64_t bytes = 0;  ///< Expanded, whether they are kept or passed over.
};

inline constexpr uint64_t kLargestSource = 16 << 20;
inline constexpr uint64_t kLargestArchive = 256 << 20;
inline constexpr Allowance kClassAllowance{.entries = 500'000, .bytes = uint64_t{8} << 30};
inline constexpr Allowance kStudentAllowance{.entries = 20'000, .bytes = 512 << 20};

struct Listing {
  std::vector<Upload> files;  ///< Without litter, sorted by path.
  std::string problem;        ///< If set, `files` is incomplete. Worded to follow the archive's name.
};

/// Reads a zip, tar, 7z or rar archive. Sources and inner archives are copied into `scratch` under numbers.
Listing unpack(const std::filesystem::path& archive, const std::filesystem::path& scratch, Allowance& allowance);

/// The files of a folder, at any depth, where they lie. Links are not followed.
std::vector<Upload> list_folder(const std::filesystem::path& folder, const std::filesystem::path& except = {});

/// One file that the instructor named, which may be a link.
Upload single_file(const std::filesystem::path& file);

/// A file to put in an archive.
struct Packed {
  std::string path;
  std::filesystem::path content;
};

/// Unpacks all of an archive of our own making, such as the wheel, into `scratch` under numbers.
std::vector<Packed> unpack_whole(const std::filesystem::path& archive, const std::filesystem::path& scratch);

/// Writes a plain tar archive if the name ends in ".tar", and otherwise a zip. Executable files stay so.
void pack(const std::filesystem::path& archive, const std::vector<Packed>& files);

}  // namespace warplab::classroom
