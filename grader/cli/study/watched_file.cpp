#include "grader/cli/study/watched_file.hpp"

#include <utility>

#include "grader/toolchain/source.hpp"

namespace warplab::cli::study {

WatchedFile::WatchedFile(fs::path file) : file_(std::move(file)) { settle(); }

bool WatchedFile::changed() {
  const std::optional<std::string> now = fingerprint();
  const bool steady = now == std::exchange(previous_, now);
  if (!now || !steady || now == settled_) return false;
  settled_ = now;
  return true;
}

void WatchedFile::settle() { settled_ = previous_ = fingerprint(); }

std::optional<std::string> WatchedFile::fingerprint() const {
  try {
    const toolchain::Source source = toolchain::read_source(file_);
    return source.hash + (source.problem ? source.problem->message : "");
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

}  // namespace warplab::cli::study
