#include "grader/toolchain/cache.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/hash.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/toolchain/toolkit.hpp"

namespace warplab::toolchain::cache {
namespace {

using namespace std::chrono_literals;

constexpr uint64_t size_limit = 512 << 20;

fs::path root() { return cache_directory() / "compiled"; }
fs::file_time_type now() { return fs::file_time_type::clock::now(); }

constexpr std::string_view seal_file = "seal";

/// Removes whatever is there, even a folder that has lost its permissions.
void discard(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(fs::symlink_status(path, ignored))) fs::permissions(path, fs::perms::owner_all, ignored);
  fs::remove_all(path, ignored);
}

/// Nothing unless it is a plain file that can be read. A pipe or a device in its place would never end.
std::optional<std::string> read_intact(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return std::nullopt;
  try {
    return read_file(file);
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Replaces one of the cache's own small files, whatever has become of it.
void write_afresh(const fs::path& file, std::string_view content) {
  if (!read_intact(file)) discard(file);
  write_file(file, content);
}

/// A hash of the key and of all that an entry holds. A cleaner of old files, a power cut, a bad disk or a careless copy
/// can each change an entry, and a changed one could cost a student the grade.
std::string seal_of(const std::string& key, const fs::path& entry) {
  std::set<std::string> files;
  std::error_code error;
  for (fs::directory_iterator file(entry, error); !error && file != fs::directory_iterator(); file.increment(error)) {
    const fs::path& path = file->path();
    if (path.filename() == seal_file) continue;
    const std::optional<std::string> content = read_intact(path);
    std::error_code ignored;
    const bool runs = (fs::status(path, ignored).permissions() & fs::perms::owner_exec) != fs::perms::none;
    files.insert(warplab::format("{} {} {}", path.filename().string(), runs, content ? sha256(*content) : "lost"));
  }
  return sha256_of_parts({key, join({files.begin(), files.end()}, "\n")});
}

/// A folder in the cache that is not an entry. One that a crash leaves behind is pruned like the rest.
fs::path make_draft() {
  std::error_code ignored;
  if (!fs::is_directory(root(), ignored)) fs::remove(root(), ignored);
  fs::create_directories(root(), ignored);
  fs::permissions(root(), fs::perms::owner_all, fs::perm_options::add, ignored);
  std::string name = root() / "draft-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw_system_error("cannot write to the cache in " + root().string());
  return name;
}

fs::path header_list(const std::string& key) { return root() / (key + ".headers"); }

std::string key_with_content(const std::string& key, const std::vector<std::string>& headers) {
  std::string hashes;
  for (const std::string& header : headers) {
    const auto content = read_intact(header);
    hashes += content ? sha256(*content) : "missing";
  }
  return sha256_of_parts({key, join(headers, "\n"), hashes});
}

uint64_t size_of(const fs::path& entry) {
  constexpr uint64_t disk_block = 4096;
  uint64_t bytes = disk_block;
  std::error_code error;
  for (fs::directory_iterator file(entry, error); !error && file != fs::directory_iterator(); file.increment(error)) {
    if (const uint64_t size = file->file_size(error); !error) bytes += size + disk_block;
  }
  return bytes;
}

void prune_now_and_then() {
  const fs::path stamp = cache_directory() / "last-pruned";
  std::error_code missing;
  if (const auto last = fs::last_write_time(stamp, missing); !missing && now() - last < 10min) return;
  write_afresh(stamp, "");
  prune(size_limit, 1h);
}

}  // namespace

std::string key(const std::vector<std::string>& parts) {
  // Raise this when what an entry holds changes.
  constexpr std::string_view format = "2";
  std::vector<std::string_view> all{format, layout::version(), toolkit().fingerprint};
  all.insert(all.end(), parts.begin(), parts.end());
  return sha256_of_parts(all);
}

std::optional<fs::path> find(const std::string& key) {
  fs::path entry = root() / key;
  std::error_code missing;
  if (!fs::exists(fs::symlink_status(entry, missing))) return std::nullopt;
  fs::last_write_time(entry, now(), missing);
  if (read_intact(entry / seal_file) == seal_of(key, entry)) return entry;
  discard(entry);
  return std::nullopt;
}

fs::path store(const std::string& key, const std::vector<fs::path>& files) {
  // This also clears the way, if what is there is damaged.
  if (const std::optional<fs::path> entry = find(key)) return *entry;
  const fs::path draft = make_draft();
  fs::path entry = root() / key;
  std::error_code error;
  for (const fs::path& file : files) {
    if (!error) fs::copy_file(file, draft / file.filename(), error);
  }
  if (!error) write_file(draft / seal_file, seal_of(key, draft));
  if (!error) fs::rename(draft, entry, error);
  std::error_code ignored;
  fs::remove_all(draft, ignored);
  if (error && !find(key)) {
    throw Error("cannot write to the cache in " + root().string() + ": " + error.message() +
                ". Make room there, or set WARPLAB_CACHE to another folder.");
  }
  prune_now_and_then();
  return entry;
}

std::optional<fs::path> find_with_headers(const std::string& key) {
  const auto list = read_intact(header_list(key));
  if (!list) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(header_list(key), now(), ignored);
  return find(key_with_content(key, split_lines(*list)));
}

fs::path store_with_headers(const std::string& key, const std::vector<fs::path>& headers,
                            const std::vector<fs::path>& files, fs::file_time_type compile_started) {
  const std::vector<std::string> names(headers.begin(), headers.end());
  const std::string full_key = key_with_content(key, names);
  const auto saved_meanwhile = [&](const fs::path& header) {
    std::error_code missing;
    const auto saved = fs::last_write_time(header, missing);
    return missing || (saved >= compile_started && saved <= now());
  };
  if (std::any_of(headers.begin(), headers.end(), saved_meanwhile)) {
    // The compiler may have read the older text, so file this where no later search will look.
    return store(sha256_of_parts({full_key, std::to_string(compile_started.time_since_epoch().count())}), files);
  }
  fs::path entry = store(full_key, files);
  write_afresh(header_list(key), join(names, "\n"));
  return entry;
}

void prune(uint64_t max_bytes, std::chrono::seconds grace) {
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(root(), ignored)) {
    entries.emplace_back(entry.last_write_time(ignored), entry.path());
  }
  std::sort(entries.rbegin(), entries.rend());
  uint64_t bytes = 0;
  for (const auto& entry : entries) {
    bytes += size_of(entry.second);
    const auto last_used = fs::last_write_time(entry.second, ignored);
    if (bytes > max_bytes && last_used <= now() - grace) fs::remove_all(entry.second, ignored);
  }
}

}  // namespace warplab::toolchain::cache
