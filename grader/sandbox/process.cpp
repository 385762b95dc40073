#include "grader/sandbox/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstring>
#include <mutex>
#include <thread>

#include "common/format.hpp"
#include "common/janitor.hpp"
#include "grader/sandbox/spawn.hpp"

namespace warplab::sandbox {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using End = Outcome::End;

Clock::duration processor_time(pid_t process) {
  clockid_t clock{};
  timespec used{};
  if (::clock_getcpuclockid(process, &clock) != 0 || ::clock_gettime(clock, &used) != 0) return {};
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

int thread_count(pid_t process) {
  // As for any folder, the link count is two more than the number of folders in it.
  struct stat tasks {};
  if (::stat(warplab::format("/proc/{}/task", process).c_str(), &tasks) != 0) return 0;
  return static_cast<int>(tasks.st_nlink) - 2;
}

/// Whether a thread waits for something that it asked to wait for. One that is queueing for a processor, waiting for
/// the disk or stopped from outside does not.
bool thread_sleeps(const fs::path& task) {
  const Descriptor file(::open((task / "stat").c_str(), O_RDONLY | O_CLOEXEC));
  char text[128] = {};
  if (!file || ::read(file.get(), text, sizeof text - 1) <= 0) return true;
  const char* end_of_name = std::strrchr(text, ')');
  const std::string_view state = end_of_name != nullptr ? end_of_name : "";
  return state.starts_with(") S") || state.starts_with(") Z");
}

bool all_threads_sleep(pid_t process) {
  std::error_code gone;
  fs::directory_iterator task(warplab::format("/proc/{}/task", process), gone);
  for (; !gone && task != fs::directory_iterator(); task.increment(gone)) {
    if (!thread_sleeps(task->path())) return false;
  }
  return true;
}

Duration to_duration(timeval time) { return Duration(time.tv_sec * 1000 + time.tv_usec / 1000); }

}  // namespace

class Process::Monitor {
 public:
  Monitor(const Command& command, FileGuard guard)
      : limits_(command.limits),
        counts_threads_(command.confinement.profile == Confinement::Profile::program),
        child_(spawn(command, guard)),
        thread_([this] { watch(); }) {}

  ~Monitor() {
    kill();
    thread_.join();
  }

  pid_t id() const { return child_.id; }

  void kill() {
    const std::lock_guard lock(mutex_);
    stop(End::killed_by_us);
  }

  /// Waits for ever if there is no timeout. Null if the child is still running.
  const Outcome* wait(std::optional<Duration> timeout) {
    std::unique_lock lock(mutex_);
    const auto done = [this] { return reaped_; };
    if (timeout) {
      ended_.wait_for(lock, *timeout, done);
    } else {
      ended_.wait(lock, done);
    }
    return reaped_ ? &outcome_ : nullptr;
  }

  // These two take no lock: a thread that waited for one would look asleep.
  void add_pauses(int count) {
    thread_local const pid_t this_thread = static_cast<pid_t>(::syscall(SYS_gettid));
    serving_thread_ = this_thread;
    ++pause_changes_;
    pauses_ += count;
  }

  void excuse(std::chrono::nanoseconds work) { excused_nanoseconds_ += work.count(); }

 private:
  void watch() {
    // Wakes us the moment that the child ends. Before Linux 5.3 the next tick does.
    const Descriptor end_signal(static_cast<int>(::syscall(SYS_pidfd_open, child_.id, 0)));
    const int tick_milliseconds = end_signal ? 20 : 5;
    while (!has_ended()) {
      pollfd sources[] = {{child_.output.get(), POLLIN}, {child_.error.get(), POLLIN}, {end_signal.get(), POLLIN}};
      ::poll(sources, std::size(sources), tick_milliseconds);
      const std::lock_guard lock(mutex_);
      drain();
      enforce_limits();
    }
    reap();
  }

  /// Without reaping it: until then its id cannot be reused, so it is safe to signal.
  bool has_ended() const {
    siginfo_t info{};
    return ::waitid(P_PID, child_.id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
  }

  void drain() {
    drain(child_.output, outcome_.output);
    drain(child_.error, outcome_.error);
  }

  void drain(Descriptor& pipe, std::string& text) {
    char block[1 << 16];
    while (pipe) {
      const ssize_t got = ::read(pipe.get(), block, sizeof block);
      if (got < 0) return;
      const uint64_t held = outcome_.output.size() + outcome_.error.size();
      const bool too_much = limits_.output_bytes != 0 && held + got > limits_.output_bytes;
      text.append(block, too_much ? limits_.output_bytes - held : got);
      if (too_much) stop(End::output_limit);
      if (too_much || got == 0) pipe.reset();
    }
  }

  /// On a busy machine a child and the thread that serves it spend most of their time queueing for a processor, which
  /// must not cost a right program its marks. A child that is working is left to the limit on processor time.
  ///
  /// A child that waits for us has woken the serving thread, which stays awake until it has begun a Pause. So looking
  /// in this order never takes that wait for sleep.
  bool spends_wall_time() const {
    const uint64_t changes = pause_changes_;
    if (pauses_ != 0) return false;
    if (limits_.cpu_time == 0ms) return true;
    const Clock::duration used = processor_time(child_.id);
    return all_threads_sleep(child_.id) && processor_time(child_.id) == used &&
           (serving_thread_ == 0 || thread_sleeps(warplab::format("/proc/self/task/{}", serving_thread_.load()))) &&
           pause_changes_ == changes;
  }

  /// Each tick counts as what the child is found doing at its end.
  void advance_wall_clock() {
    const Clock::time_point now = Clock::now();
    // A gap this long between ticks means that we were stopped too (Ctrl-Z), which is not the child's doing.
    const Clock::duration tick = std::min<Clock::duration>(now - std::exchange(last_tick_, now), 500ms);
    if (spends_wall_time()) wall_time_ += tick;
  }

  void advance_processor_clock() {
    // Enough to bridge the gap between an excuse and the work that it is for.
    constexpr Clock::duration kMostInHand = 50ms;
    in_hand_ += std::chrono::nanoseconds(excused_nanoseconds_.exchange(0));
    const Clock::duration total = std::max(processor_time(child_.id), last_processor_time_);
    const Clock::duration used = total - std::exchange(last_processor_time_, total), free = std::min(used, in_hand_);
    cpu_time_ += used - free;
    in_hand_ = std::min(in_hand_ - free, kMostInHand);
  }

  void enforce_limits() {
    if (limits_.wall_time > 0ms) advance_wall_clock();
    if (limits_.cpu_time > 0ms) advance_processor_clock();
    if (cpu_time_ > limits_.cpu_time) stop(End::cpu_time_limit);
    if (wall_time_ > limits_.wall_time) stop(End::wall_time_limit);
    if (counts_threads_ && thread_count(child_.id) > max_threads) stop(End::thread_limit);
  }

  void stop(End reason) {
    if (reaped_ || stopped_for_) return;
    stopped_for_ = reason;
    ::kill(child_.kill_target, SIGKILL);
  }

  void reap() {
    const std::lock_guard lock(mutex_);
    if (child_.kill_target < 0) ::kill(child_.kill_target, SIGKILL);
    drain();
    janitor::forget(child_.kill_target);
    int status = 0;
    rusage usage{};
    ::wait4(child_.id, &status, 0, &usage);
    outcome_.cpu_time = to_duration(usage.ru_utime) + to_duration(usage.ru_stime);
    outcome_.end = WIFEXITED(status) ? End::exited : End::signalled;
    outcome_.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    // A child that had already ended by itself keeps its own end, unless some of its output was lost.
    const bool by_our_signal = outcome_.end == End::signalled && outcome_.code == SIGKILL;
    if (stopped_for_ && (by_our_signal || stopped_for_ == End::output_limit)) outcome_.end = *stopped_for_;
    reaped_ = true;
    ended_.notify_all();
  }

  const Limits limits_;
  const bool counts_threads_;
  Child child_;

  std::mutex mutex_;
  std::condition_variable ended_;
  Outcome outcome_;
  std::optional<End> stopped_for_;
  bool reaped_ = false;
  Clock::time_point last_tick_ = Clock::now();
  Clock::duration wall_time_{}, cpu_time_{}, last_processor_time_{}, in_hand_{};

  std::atomic<int> pauses_ = 0;
  std::atomic<uint64_t> pause_changes_ = 0;
  std::atomic<pid_t> serving_thread_ = 0;
  std::atomic<int64_t> excused_nanoseconds_ = 0;

  std::thread thread_;
};

Process::Process(const Command& command)
    : Process(command, command.confinement.profile == Confinement::Profile::compiler
                           ? file_guard(command.confinement.readable)
                           : FileGuard::none) {}
Process::Process(const Command& command, FileGuard guard) : monitor_(std::make_unique<Monitor>(command, guard)) {}
Process::Process(Process&&) noexcept = default;
Process& Process::operator=(Process&&) noexcept = default;
Process::~Process() = default;

pid_t Process::id() const { return monitor_->id(); }
void Process::kill() { monitor_->kill(); }
const Outcome& Process::wait() { return *monitor_->wait(std::nullopt); }

std::optional<Outcome> Process::wait_for(Duration timeout) {
  const Outcome* outcome = monitor_->wait(timeout);
  return outcome != nullptr ? std::optional(*outcome) : std::nullopt;
}

void Process::excuse(std::chrono::nanoseconds work) { monitor_->excuse(work); }

Process::Pause::Pause(Process& process) : process_(process) { process_.monitor_->add_pauses(1); }
Process::Pause::~Pause() { process_.monitor_->add_pauses(-1); }

Outcome run(const Command& command) { return Process(command).wait(); }

uint64_t machine_limit(int resource) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  return limit.rlim_max == RLIM_INFINITY ? UINT64_MAX : limit.rlim_max;
}

bool Outcome::killed_from_outside() const {
  constexpr int kOwn[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPIPE, SIGXFSZ, __SIGRTMIN};
  return end == End::signalled && std::count(std::begin(kOwn), std::end(kOwn), code) == 0;
}

std::string describe(const Outcome& outcome) {
  switch (outcome.end) {
    case End::exited: return warplab::format("exited with status {}", outcome.code);
    case End::killed_by_us: return "was stopped";
    case End::wall_time_limit: return "ran past its time limit";
    case End::cpu_time_limit: return "ran past its limit of processor time";
    case End::output_limit: return "printed more than its output limit";
    case End::thread_limit: return warplab::format("started more than the limit of {} threads", max_threads);
    case End::signalled: break;
  }
  // Linux's signals from 1 on. glibc has a function for this only since 2.32.
  static constexpr const char* names[] = {"HUP",  "INT",    "QUIT", "ILL",   "TRAP", "ABRT", "BUS",  "FPE",
                                          "KILL", "USR1",   "SEGV", "USR2",  "PIPE", "ALRM", "TERM", "STKFLT",
                                          "CHLD", "CONT",   "STOP", "TSTP",  "TTIN", "TTOU", "URG",  "XCPU",
                                          "XFSZ", "VTALRM", "PROF", "WINCH", "POLL", "PWR",  "SYS"};
  if (outcome.code < 1 || outcome.code > std::ssize(names)) {
    return warplab::format("was killed by signal {}", outcome.code);
  }
  return warplab::format("was killed by SIG{} ({})", names[outcome.code - 1], ::strsignal(outcome.code));
}

std::vector<std::string> inherited_environment() {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) variables.emplace_back(*entry);
  return variables;
}

}  // namespace warplab::sandbox
