#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/files.hpp"

/// What the compilers made, one folder for each hash of what went in. An entry appears whole, by a rename, and never
/// changes, so readers need no lock.
namespace warplab::toolchain::cache {

/// The key for `parts`, compiled by this toolkit and this version of warplab.
std::string key(const std::vector<std::string>& parts);

/// The entry's folder. Finding it counts as using it. One that is not exactly as it was stored is removed instead.
std::optional<fs::path> find(const std::string& key);

/// Copies `files` into a new entry, under their own names. If another process got there first, its entry stands.
fs::path store(const std::string& key, const std::vector<fs::path>& files);

// Which headers a file includes is known only once it has been compiled. So `key` leads to the list from last time, and
// the entry is filed under `key` and those headers' present content.
std::optional<fs::path> find_with_headers(const std::string& key);
fs::path store_with_headers(const std::string& key, const std::vector<fs::path>& headers,
                            const std::vector<fs::path>& files, fs::file_time_type compile_started);

/// Removes the entries that have gone unused longest until the rest fit in `max_bytes`, but none used within `grace`.
/// `store` does this now and then.
void prune(uint64_t max_bytes, std::chrono::seconds grace);

}  // namespace warplab::toolchain::cache
