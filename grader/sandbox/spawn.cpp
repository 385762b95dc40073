#include "grader/sandbox/spawn.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <mutex>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/janitor.hpp"
#include "common/text.hpp"
#include "grader/sandbox/file_view.hpp"
#include "grader/sandbox/system_call_filter.hpp"

namespace warplab::sandbox {
namespace {

using Profile = Confinement::Profile;

/// What a child sends back in place of executing. The text is a literal, so it has the same address in the parent.
struct Failure {
  const char* step;
  int code;
};

std::vector<char*> c_strings(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

void close_all_on_exec() {
  constexpr unsigned close_range_cloexec = 4;
  if (::syscall(SYS_close_range, 3, ~0U, close_range_cloexec) == 0) return;
  // Before Linux 5.11.
  rlimit open_files{};
  ::getrlimit(RLIMIT_NOFILE, &open_files);
  for (rlim_t number = 3; number < std::min<rlim_t>(open_files.rlim_cur, 1 << 16); ++number) {
    ::fcntl(static_cast<int>(number), F_SETFD, FD_CLOEXEC);
  }
}

void reset_signals() {
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

bool lower_limit(int resource, rlim_t value) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_max);
  return ::setrlimit(resource, &limit) == 0;
}

/// Everything that the child needs, made ready by the parent: between `fork` and `exec` in a program with threads,
/// only plain system calls are safe.
class Plan {
 public:
  Plan(const Command& command, FileGuard guard, Child& child)
      : command_(command), profile_(command.confinement.profile), environment_(command.environment) {
    for (const PassedDescriptor& passed : command.descriptors) first_free_ = std::max(first_free_, passed.theirs + 1);
    for (const PassedDescriptor& passed : command.descriptors)
      descriptors_[passed.theirs] = out_of_the_way(passed.ours);
    connect(STDIN_FILENO, command.input == Stream::inherit ? Stream::inherit : Stream::null, child.output);
    connect(STDOUT_FILENO, command.output, child.output);
    connect(STDERR_FILENO, command.error, child.error);
    if (profile_ != Profile::none && can_filter_system_calls()) filter_.emplace(profile_);
    if (profile_ == Profile::compiler) prepare_guard(guard);
    arguments_.insert(arguments_.end(), command.arguments.begin(), command.arguments.end());
    program_ = arguments_.at(0);
    if (!command.name.empty()) arguments_[0] = command.name;
    argv_ = c_strings(arguments_);
    envp_ = c_strings(environment_);
  }

  /// A copy with a number that the child's own descriptors will not overwrite.
  Descriptor out_of_the_way(int descriptor) const {
    Descriptor copy(::fcntl(descriptor, F_DUPFD_CLOEXEC, first_free_));
    if (!copy) throw_system_error("cannot pass a descriptor to a child");
    return copy;
  }

  /// In the child. Returns only on failure, with the step that failed and errno set.
  const char* execute() {
    if (command_.input != Stream::inherit && ::setsid() < 0) return "make a process group for";
    reset_signals();
    close_all_on_exec();
    for (const auto& [number, descriptor] : descriptors_) {
      if (::dup2(descriptor.get(), number) < 0) return "pass descriptors to";
    }
    if (!command_.directory.empty() && ::chdir(command_.directory.c_str()) != 0) return "enter the folder for";
    if (!set_limits()) return "set limits on";
    if (profile_ != Profile::none && !confine()) return "confine";
    // A program that we have just written stays open in another thread's child until that one executes.
    for (int tries = 0; tries < 500; ++tries) {
      ::syscall(SYS_execve, program_.c_str(), argv_.data(), envp_.data(), filter_ ? filter_->exec_password() : 0);
      if (errno != ETXTBSY) break;
      ::usleep(10'000);
    }
    return "run";
  }

 private:
  void connect(int number, Stream stream, Descriptor& captured) {
    if (descriptors_.contains(number) || stream == Stream::inherit) return;
    if (stream == Stream::capture) {
      Pipe pipe = make_pipe();
      ::fcntl(pipe.read.get(), F_SETFL, O_NONBLOCK);
      descriptors_[number] = out_of_the_way(pipe.write.get());
      captured = std::move(pipe.read);
    } else if (stream == Stream::merge) {
      const auto output = descriptors_.find(STDOUT_FILENO);
      descriptors_[number] = out_of_the_way(output != descriptors_.end() ? output->second.get() : STDOUT_FILENO);
    } else {
      descriptors_[number] = out_of_the_way(Descriptor(::open("/dev/null", O_RDWR | O_CLOEXEC)).get());
    }
  }

  void prepare_guard(FileGuard guard) {
    const FileView view(command_.confinement);
    switch (guard) {
      case FileGuard::landlock: ruleset_ = out_of_the_way(view.landlock_ruleset().get()); break;
      case FileGuard::bubblewrap: arguments_ = view.bubblewrap_arguments(); break;
      case FileGuard::separate_user: user_ = view.hand_to_separate_user(); break;
      case FileGuard::none: break;
    }
  }

  bool set_limits() const {
    const Limits& limits = command_.limits;
    // The monitor times the child itself. A compiler's steps are its descendants, which inherit this instead.
    const auto step_seconds =
        profile_ == Profile::compiler ? std::chrono::ceil<std::chrono::seconds>(limits.cpu_time).count() : 0;
    return (limits.memory_bytes == 0 || lower_limit(RLIMIT_AS, limits.memory_bytes)) &&
           (limits.file_bytes == 0 || lower_limit(RLIMIT_FSIZE, limits.file_bytes)) &&
           (limits.stack_bytes == 0 || lower_limit(RLIMIT_STACK, limits.stack_bytes)) &&
           (step_seconds == 0 || lower_limit(RLIMIT_CPU, step_seconds)) &&
           (profile_ == Profile::none || lower_limit(RLIMIT_CORE, 0));
  }

  bool confine() {
    if (user_ && (::syscall(SYS_setgroups, 0, nullptr) != 0 || ::syscall(SYS_setgid, *user_) != 0 ||
                  ::syscall(SYS_setuid, *user_) != 0)) {
      return false;
    }
    if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 && (ruleset_ || filter_)) return false;
    if (ruleset_ && ::syscall(SYS_landlock_restrict_self, ruleset_.get(), 0) != 0) return false;
    return !filter_ || filter_->install();
  }

  const Command& command_;
  const Profile profile_;
  std::string program_;
  std::vector<std::string> arguments_;
  std::vector<std::string> environment_;
  std::vector<char*> argv_;
  std::vector<char*> envp_;
  int first_free_ = 3;
  std::map<int, Descriptor> descriptors_;
  std::optional<SystemCallFilter> filter_;
  Descriptor ruleset_;
  std::optional<uid_t> user_;
};

ssize_t read_patiently(const Descriptor& from, void* into, size_t size) {
  ssize_t got = 0;
  do {
    got = ::read(from.get(), into, size);
  } while (got < 0 && errno == EINTR);
  return got;
}

/// The child waits for a byte on the returned socket, so that it never runs before the janitor knows of it.
std::pair<pid_t, Descriptor> fork_held(Plan& plan) {
  // One at a time: two children that each held the other's socket would wait for ever if we died.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  auto sockets = make_socket_pair();
  const Descriptor theirs = plan.out_of_the_way(sockets.second.get());
  const pid_t id = ::fork();
  if (id < 0) throw_system_error("cannot start a process");
  if (id > 0) return {id, std::move(sockets.first)};

  sockets.first.reset();
  if (char go = 0; read_patiently(theirs, &go, 1) == 1) {
    const char* step = plan.execute();
    const Failure failure{step, errno};
    write_all(theirs.get(), {reinterpret_cast<const char*>(&failure), sizeof failure});
  }
  ::_exit(127);
}

}  // namespace

Child spawn(const Command& command, FileGuard guard) {
  // If whoever started us ignores SIGCHLD, so do we, and children's exit statuses are thrown away.
  [[maybe_unused]] static const auto inherited = std::signal(SIGCHLD, SIG_DFL);
  janitor::scratch_root();

  Child child;
  Plan plan(command, guard, child);
  const auto [id, socket] = fork_held(plan);
  child.id = id;
  child.kill_target = command.input == Stream::inherit ? id : -id;
  janitor::watch(child.kill_target);
  ::send(socket.get(), "", 1, MSG_NOSIGNAL);

  Failure failure{};
  if (read_patiently(socket, &failure, sizeof failure) != sizeof failure) return child;
  janitor::forget(child.kill_target);
  ::waitpid(id, nullptr, 0);
  throw_system_error(warplab::format("cannot {} {}", failure.step, printable_line(command.arguments.at(0))),
                     failure.code);
}

}  // namespace warplab::sandbox
