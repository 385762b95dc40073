#include "grader/classroom/downloads/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <fstream>
#include <memory>

#include "common/encoding.hpp"
#include "common/error.hpp"
#include "common/files.hpp"
#include "common/format.hpp"
#include "common/text.hpp"

// libarchive's writers refer to one another, and this one would link libxml2 and 30 MB of ICU into the program.
extern "C" int archive_write_set_format_xar(archive* /*writer*/) { return ARCHIVE_FATAL; }

namespace warplab::classroom {
namespace {

/// libarchive converts names to the thread's character set, and loses those that do not fit.
class Utf8Locale {
 public:
  Utf8Locale() : ours_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(uselocale(ours_)) {}
  ~Utf8Locale() {
    uselocale(before_);
    if (ours_ != nullptr) freelocale(ours_);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  locale_t ours_;
  locale_t before_;
};

using Archive = std::unique_ptr<archive, int (*)(archive*)>;

std::string reason(archive* handle) {
  const char* text = archive_error_string(handle);
  return text != nullptr ? text : "damaged data";
}

/// Names that are not UTF-8 are taken for Windows-1252, which at least keeps them apart.
std::string readable_name(std::string_view raw) {
  return printable_line(valid_utf8(raw) == raw ? std::string(raw) : decode(raw, "windows-1252"));
}

/// Forward slashes, and no part that leads anywhere but down.
std::string tidy_path(std::string_view raw, bool is_folder) {
  const std::string name = readable_name(replace_all(raw, "\\", "/"));
  std::string path;
  for (const auto& part : split(name, '/')) {
    if (!part.empty() && part != "." && part != "..") path += std::string(part) + '/';
  }
  if (!path.empty() && !is_folder && !name.ends_with('/')) path.pop_back();
  return path;
}

uint64_t size_limit(std::string_view path) {
  // A large class's metadata, which holds every autograder run, is the one text file that can be big.
  const bool source = kind_of(path) == FileKind::cuda || kind_of(path) == FileKind::text;
  return source && !path.ends_with(".yml") ? kLargestSource : kLargestArchive;
}

std::string too_large(std::string_view path) { return warplab::format("is over {} MiB", size_limit(path) >> 20); }

enum class Keep : uint8_t { sources, everything };

class Unpacker {
 public:
  Unpacker(fs::path scratch, Allowance& allowance, Keep keep)
      : scratch_(std::move(scratch)), allowance_(allowance), keep_(keep) {}

  Listing read(const fs::path& file) {
    for (auto* support :
         {archive_read_support_format_zip, archive_read_support_format_tar, archive_read_support_format_7zip,
          archive_read_support_format_rar, archive_read_support_format_rar5, archive_read_support_filter_gzip,
          archive_read_support_filter_bzip2, archive_read_support_filter_xz, archive_read_support_filter_zstd}) {
      support(reader_.get());
    }
    if (archive_read_open_filename(reader_.get(), file.c_str(), 1 << 16) != ARCHIVE_OK) {
      return {.problem = warplab::format("cannot be opened as an archive ({})", reason(reader_.get()))};
    }
    while (listing_.problem.empty()) {
      archive_entry* entry = nullptr;
      const int status = archive_read_next_header(reader_.get(), &entry);
      if (status == ARCHIVE_EOF) break;
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
        listing_.problem = warplab::format("is damaged or incomplete ({})", reason(reader_.get()));
      } else if (allowance_.entries == 0) {
        listing_.problem = "holds too many files";
      } else {
        --allowance_.entries;
        add(entry);
      }
    }
    return std::move(listing_);
  }

 private:
  void add(archive_entry* entry) {
    const char* name = archive_entry_pathname(entry);
    const auto type = archive_entry_filetype(entry);
    Upload file{.path = tidy_path(name != nullptr ? name : "unreadable name.cu", type == AE_IFDIR)};
    const auto size = static_cast<uint64_t>(archive_entry_size(entry));
    const bool everything = keep_ == Keep::everything;
    const bool listed = !file.path.empty() && (everything || !is_litter(file.path));
    if (listed && !file.path.ends_with('/') && (everything || kind_of(file.path) != FileKind::other)) {
      if (name == nullptr) {
        file.problem = "has a name in an unknown encoding";
      } else if (type != AE_IFREG || archive_entry_hardlink(entry) != nullptr) {
        file.problem = "is a link, not a file";
      } else if (archive_entry_is_encrypted(entry) != 0) {
        file.problem = "needs a password";
      } else if (size > size_limit(file.path)) {
        file.problem = too_large(file.path);
      } else {
        copy_out(file);
        const bool executable = everything && !file.content.empty() && (archive_entry_perm(entry) & 0100) != 0;
        if (executable) fs::permissions(file.content, fs::perms::owner_all);
      }
    }
    // A zip's entries are passed over by seeking, so one student's huge file costs the class nothing.
    const bool seeks = (archive_format(reader_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP &&
                       archive_filter_code(reader_.get(), 0) == ARCHIVE_FILTER_NONE;
    if (file.content.empty() && !seeks) spend(size);
    if (listed) listing_.files.push_back(std::move(file));
  }

  /// Counts the bytes as they come, since the size in a header can lie.
  void copy_out(Upload& file) {
    const fs::path target = scratch_ / std::to_string(allowance_.entries);
    std::ofstream out(target, std::ios::binary);
    std::array<char, 1 << 16> buffer{};
    for (uint64_t total = 0; file.problem.empty();) {
      const la_ssize_t count = archive_read_data(reader_.get(), buffer.data(), buffer.size());
      if (count == 0) break;
      if (count < 0) {
        file.problem = warplab::format("is damaged ({})", reason(reader_.get()));
        break;
      }
      total += count;
      if (!spend(count) || total > size_limit(file.path)) file.problem = too_large(file.path);
      out.write(buffer.data(), count);
    }
    out.close();
    if (!out) throw Error(warplab::format("cannot write to {}: is the disk full?", scratch_.string()));
    if (file.problem.empty()) {
      file.content = target;
    } else {
      fs::remove(target);
    }
  }

  bool spend(uint64_t bytes) {
    if (bytes > allowance_.bytes) listing_.problem = "expands to too many bytes";
    allowance_.bytes -= std::min(bytes, allowance_.bytes);
    return listing_.problem.empty();
  }

  const Utf8Locale locale_;
  const Archive reader_{archive_read_new(), archive_read_free};
  const fs::path scratch_;
  Allowance& allowance_;
  const Keep keep_;
  Listing listing_;
};

void sort_by_path(std::vector<Upload>& files) {
  std::stable_sort(files.begin(), files.end(), [](const Upload& a, const Upload& b) { return a.path < b.path; });
}

void list_into(std::vector<Upload>& files, const fs::path& folder, const std::string& prefix, const fs::path& except) {
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    Upload file{.path = prefix + readable_name(entry.path().filename().string())};
    if (is_litter(file.path)) continue;
    if (entry.is_symlink()) {
      file.problem = "is a link, not a file";
    } else if (entry.is_directory()) {
      std::error_code absent;
      if (fs::equivalent(entry.path(), except, absent)) continue;
      file.path += '/';
      list_into(files, entry.path(), file.path, except);
    } else if (kind_of(file.path) != FileKind::other) {
      if (!entry.is_regular_file() || access(entry.path().c_str(), R_OK) != 0) {
        file.problem = "is not a file that can be read";
      } else if (entry.file_size() > size_limit(file.path)) {
        file.problem = too_large(file.path);
      } else {
        file.content = entry.path();
      }
    }
    files.push_back(std::move(file));
  }
  if (!error) return;
  if (prefix.empty()) throw Error(warplab::format("cannot read {}: {}", folder.string(), error.message()));
  files.push_back({.path = prefix, .problem = warplab::format("cannot be read ({})", error.message())});
}

}  // namespace

Listing unpack(const fs::path& archive, const fs::path& scratch, Allowance& allowance) {
  Listing listing = Unpacker(scratch, allowance, Keep::sources).read(archive);
  sort_by_path(listing.files);
  return listing;
}

std::vector<Upload> list_folder(const fs::path& folder, const fs::path& except) {
  std::vector<Upload> files;
  list_into(files, folder, "", except);
  sort_by_path(files);
  return files;
}

Upload single_file(const fs::path& file) {
  const std::string name = readable_name(file.filename().string());
  if (!fs::is_regular_file(file)) return {.path = name, .problem = "is not a file that can be read"};
  if (fs::file_size(file) > size_limit(name)) return {.path = name, .problem = too_large(name)};
  return {.path = name, .content = file};
}

std::vector<Packed> unpack_whole(const fs::path& archive, const fs::path& scratch) {
  Allowance allowance = kClassAllowance;
  const Listing listing = Unpacker(scratch, allowance, Keep::everything).read(archive);
  if (!listing.problem.empty()) throw Error(warplab::format("{} {}", archive.string(), listing.problem));
  std::vector<Packed> files;
  for (const Upload& file : listing.files) {
    if (!file.problem.empty()) throw Error(warplab::format("{}: {} {}", archive.string(), file.path, file.problem));
    if (!file.content.empty()) files.push_back({file.path, file.content});
  }
  return files;
}

void pack(const fs::path& archive, const std::vector<Packed>& files) {
  const Utf8Locale locale;
  const fs::path partial = archive.string() + ".partial";
  fs::create_directories(fs::absolute(archive).parent_path());
  const Archive writer(archive_write_new(), archive_write_free);
  const auto check = [&](bool worked) {
    if (!worked) throw Error(warplab::format("cannot write {}: {}", archive.string(), reason(writer.get())));
  };
  const auto set_format =
      archive.extension() == ".tar" ? archive_write_set_format_pax_restricted : archive_write_set_format_zip;
  check(set_format(writer.get()) == ARCHIVE_OK);
  check(archive_write_open_filename(writer.get(), partial.c_str()) == ARCHIVE_OK);
  for (const Packed& file : files) {
    const std::string bytes = read_file(file.content);
    const bool executable = (fs::status(file.content).permissions() & fs::perms::owner_exec) != fs::perms::none;
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), file.path.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (executable ? 0755 : 0644));
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(bytes.size()));
    archive_entry_set_mtime(entry.get(), time(nullptr), 0);
    check(archive_write_header(writer.get(), entry.get()) >= ARCHIVE_WARN);
    check(archive_write_data(writer.get(), bytes.data(), bytes.size()) == static_cast<la_ssize_t>(bytes.size()));
  }
  check(archive_write_close(writer.get()) == ARCHIVE_OK);
  fs::rename(partial, archive);
}

}  // namespace warplab::classroom
