#include "common/janitor.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <mutex>
#include <set>

#include "common/descriptor.hpp"
#include "common/error.hpp"
#include "common/files.hpp"
#include "common/text.hpp"

namespace warplab::janitor {
namespace {

// A shell rather than a fork of ourselves, which would pin our memory and die with us under `killall warplab`. Each
// line replaces the list of targets. A dying compiler may still create a file, hence the second try.
constexpr const char* script = R"(trap '' HUP INT TERM
targets=
while read -r line; do targets=$line; done
for target in $targets; do kill -s KILL -- "$target"; done
[ ! -e "$1" ] || rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; })";

fs::path make_root() {
  std::error_code error;
  const fs::path chosen = fs::canonical(environment_value("TMPDIR").value_or("/tmp"), error);
  for (const fs::path& parent : {chosen, fs::path("/tmp"), fs::path("/var/tmp"), fs::path("/dev/shm")}) {
    std::string name = parent / "warplab-XXXXXX";
    if (!parent.empty() && shell_quoted(name) == name && ::mkdtemp(name.data()) != nullptr) return name;
  }
  throw Error("cannot create a scratch folder in /tmp. Set TMPDIR to a writable folder with no spaces in its path.");
}

class Janitor {
 public:
  Janitor() : root_(make_root()) {
    auto [ours, theirs] = make_socket_pair();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    const char* arguments[] = {"sh", "-c", script, "janitor", root_.c_str(), nullptr};
    const char* environment[] = {"PATH=/usr/bin:/bin", nullptr};
    const int code = ::posix_spawn(&process_, "/bin/sh", &actions, &attributes, const_cast<char**>(arguments),
                                   const_cast<char**>(environment));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (code != 0) {
      ::rmdir(root_.c_str());
      throw_system_error("cannot start /bin/sh", code);
    }
    socket_ = std::move(ours);
  }

  /// On an orderly exit everything is gone before we are.
  void finish() {
    if (::getpid() != owner_) return;
    std::error_code ignored;
    fs::remove_all(root_, ignored);
    ::shutdown(socket_.get(), SHUT_WR);
    ::waitpid(process_, nullptr, 0);
  }

  const fs::path& root() const { return root_; }

  void set_watched(pid_t target, bool watched) {
    const std::lock_guard lock(mutex_);
    if (watched) {
      targets_.insert(target);
    } else {
      targets_.erase(target);
    }
    std::string line;
    for (const pid_t each : targets_) line += std::to_string(each) + ' ';
    line += '\n';
    while (::send(socket_.get(), line.data(), line.size(), MSG_NOSIGNAL) < 0 && errno == EINTR) {
    }
  }

 private:
  const pid_t owner_ = ::getpid();
  const fs::path root_;
  pid_t process_ = 0;
  Descriptor socket_;
  std::mutex mutex_;
  std::set<pid_t> targets_;
};

Janitor& instance() {
  // Never destroyed: other threads and static objects may still call it while the process exits.
  static Janitor* const janitor = [] {
    auto* started = new Janitor;
    std::atexit([] { instance().finish(); });
    return started;
  }();
  return *janitor;
}

}  // namespace

fs::path scratch_root() { return instance().root(); }
void watch(pid_t target) { instance().set_watched(target, true); }
void forget(pid_t target) { instance().set_watched(target, false); }

}  // namespace warplab::janitor
