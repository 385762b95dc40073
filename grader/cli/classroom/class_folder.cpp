#include "grader/cli/classroom/class_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <chrono>
#include <thread>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/results/class_store.hpp"

namespace warplab::cli {

void make_private_folder(const fs::path& folder) {
  std::error_code error, no_permissions;
  if (fs::create_directories(folder, error)) {
    fs::permissions(folder, fs::perms::others_all, fs::perm_options::remove, no_permissions);
  }
  if (error) throw Error(warplab::format("Cannot make {}: {}.", printable_line(folder.string()), error.message()));
}

classroom::ClassResult graded_class(const fs::path& out, const std::string& lab) {
  const std::string shown = printable_line(out.string());
  std::optional<classroom::ClassResult> stored = classroom::load_class(out);
  if (!stored)
    throw Error(warplab::format("{} holds no graded class. Let `warplab grade` finish one there first.", shown));
  if (!lab.empty() && !stored->lab.name.empty() && stored->lab.name != lab) {
    throw Error(warplab::format("{} holds the class of {}, not of {}.", shown, printable_line(stored->lab.name), lab));
  }
  return std::move(*stored);
}

ClassFolder::ClassFolder(fs::path out) : out_(std::move(out)) {
  if (present(work())) open();
}

void ClassFolder::open() {
  if (lock_) return;
  make_private_folder(out_);
  make_private_folder(work());
  lock_.reset(::open((work() / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  // A run that has just been killed may take a moment to let go. A file system without locks goes without.
  for (int tries = 0; flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++tries) {
    if (tries == 20)
      throw Error(warplab::format("Another `warplab grade` is writing to {}.", printable_line(out_.string())));
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

classroom::ClassResult ClassFolder::stored_class(const std::string& lab) const { return graded_class(out_, lab); }

std::optional<classroom::ClassResult> ClassFolder::stored_class_if_any() const try {
  return classroom::load_class(out_);
} catch (const Error&) {
  // Only the record knows of files that were added, which must not be lost without a word.
  if (present(classroom::record_in(out_))) throw;
  return std::nullopt;
}

}  // namespace warplab::cli
