#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warplab::cli::study {

/// As much of one result as hints and comparisons need.
struct LastCheck {
  struct Entry {
    std::string id;
    std::string status;
    std::string message;
  };

  std::string file;  ///< Absolute.
  std::string source_hash, lab_hash;
  int score = 0;
  std::vector<Entry> checks;
  std::map<std::string, double> figures;  ///< What the limits measured, by counter.

  /// Null if no check failed.
  const Entry* first_failure() const;
};

/// Where a student stands in one lab.
struct Standing {
  std::optional<int> best;
  std::optional<LastCheck> last;
  std::map<std::string, size_t> hints_shown;       ///< By check.
  std::map<std::string, std::string> hint_topics;  ///< By check: the kind of finding that those hints started from.
};

/// One small JSON file for each lab. It is a convenience, so a damaged file is set aside rather than an error.
class ProgressStore {
 public:
  explicit ProgressStore(std::filesystem::path folder) : folder_(std::move(folder)) {}

  const std::filesystem::path& folder() const { return folder_; }

  /// Blank if nothing is known, or if the file is damaged or from a later warplab.
  Standing load(const std::string& lab) const;

  /// Reads, changes and writes under a lock, as `watch` and `hint` often run side by side. Throws Error if the file
  /// cannot be written or is from a later warplab.
  void update(const std::string& lab, const std::function<void(Standing&)>& change) const;

  /// Makes the folder, and keeps it out of the student's commits.
  void create() const;

 private:
  std::filesystem::path file_of(const std::string& lab) const { return folder_ / "progress" / (lab + ".json"); }

  std::filesystem::path folder_;
};

}  // namespace warplab::cli::study
