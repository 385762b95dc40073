#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace warplab::cli::study {

/// Notices when a source file, or a helper header of its, has been saved with new content.
///
/// It compares content each time it is asked. That needs no inotify and no trust in time stamps, so it works on network
/// and Windows mounts, and with editors that save by renaming.
class WatchedFile {
 public:
  explicit WatchedFile(std::filesystem::path file);

  /// True once for each change, when two calls in a row have seen the same content: a save may take several writes.
  bool changed();

  /// Takes what is there now as seen. Call it before checking, so that a save during the check is not missed.
  void settle();

 private:
  /// Nothing while the file is missing or cannot be read.
  std::optional<std::string> fingerprint() const;

  std::filesystem::path file_;
  std::optional<std::string> settled_, previous_;
};

}  // namespace warplab::cli::study
