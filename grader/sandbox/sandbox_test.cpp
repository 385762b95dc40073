#include <arpa/inet.h>
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/socket.h>

#include <csignal>
#include <cstring>
#include <future>

#include "common/descriptor.hpp"
#include "common/error.hpp"
#include "common/layout.hpp"
#include "grader/sandbox/process.hpp"

namespace warplab::sandbox {
namespace {

using namespace std::chrono_literals;
using End = Outcome::End;
using Profile = Confinement::Profile;
using testing::HasSubstr;

Command shell(const std::string& script, Limits limits = {}) {
  return {.arguments = {"/bin/sh", "-c", script}, .limits = limits};
}

Outcome attempt(Profile profile, const std::string& action, const std::string& argument = "", Limits limits = {}) {
  return run({.arguments = {layout::program().replace_filename("test_subject"), action, argument},
              .limits = limits,
              .confinement = {.profile = profile}});
}

TEST(Process, GetsOnlyWhatItIsGiven) {
  const Descriptor stray(::open("/dev/null", O_RDONLY));
  Pipe first = make_pipe();
  Pipe second = make_pipe();
  // Each takes the other's number, which a careless sequence of dup2 would clobber.
  const int a = first.write.get();
  const int b = second.write.get();
  const std::string script = "echo one >/dev/fd/$B; echo two >/dev/fd/$A; [ ! -e /dev/fd/$STRAY ] && echo $HOME. >&2";
  Command command = shell(script + "; exit 3");
  command.environment = {"A=" + std::to_string(a), "B=" + std::to_string(b), "STRAY=" + std::to_string(stray.get())};
  command.descriptors = {{a, b}, {b, a}};
  command.error = Stream::capture;
  const Outcome outcome = run(command);
  EXPECT_EQ(describe(outcome), "exited with status 3");
  EXPECT_EQ(outcome.error, ".\n");
  EXPECT_EQ(read_file("/dev/fd/" + std::to_string(first.read.get()), 3), "one");
  EXPECT_EQ(read_file("/dev/fd/" + std::to_string(second.read.get()), 3), "two");
}

TEST(Process, CanGoByAnotherName) {
  Command command = shell("echo $0");
  command.name = "./sweep";
  EXPECT_EQ(run(command).output, "./sweep\n");
}

TEST(Process, SaysWhyItCannotStart) {
  EXPECT_THAT([] { run({.arguments = {"/absent"}}); },
              testing::ThrowsMessage<Error>(HasSubstr("cannot run /absent: No such file")));
}

TEST(Process, NamesTheLimitThatEndedIt) {
  EXPECT_EQ(run(shell("sleep 600", {.wall_time = 50ms})).end, End::wall_time_limit);
  EXPECT_EQ(run(shell("while :; do :; done", {.cpu_time = 50ms})).end, End::cpu_time_limit);
  const Outcome flood = run(shell("yes", {.output_bytes = 1000}));
  EXPECT_EQ(flood.end, End::output_limit);
  EXPECT_EQ(flood.output.size(), 1000);
  EXPECT_TRUE(run(shell("printf 1234", {.output_bytes = 4})).succeeded());
  EXPECT_TRUE(attempt(Profile::program, "allocate", "10000000", {.memory_bytes = 64 << 20}).succeeded());
  EXPECT_FALSE(attempt(Profile::program, "allocate", "100000000", {.memory_bytes = 64 << 20}).succeeded());
  EXPECT_EQ(attempt(Profile::program, "threads", std::to_string(max_threads + 1)).end, End::thread_limit);
}

TEST(Process, WithALimitOnProcessorTimeTheWallClockCountsOnlySleep) {
  EXPECT_EQ(run(shell("while :; do :; done", {.wall_time = 100ms, .cpu_time = 300ms})).end, End::cpu_time_limit);
  EXPECT_EQ(run(shell("while :; do sleep 0.01; done", {.wall_time = 100ms, .cpu_time = 60s})).end,
            End::wall_time_limit);
}

TEST(Process, APauseStopsTheWallClock) {
  Process process(shell("sleep 600", {.wall_time = 1s}));
  {
    const Process::Pause pause(process);
    EXPECT_FALSE(process.wait_for(1500ms));
  }
  EXPECT_EQ(process.wait().end, End::wall_time_limit);
}

TEST(Process, OutlivesTheThreadThatStartedItAndTakesItsDescendantsWithIt) {
  Pipe held = make_pipe();
  Command command = shell("sleep 600 & echo started >&3; wait");
  command.descriptors = {{held.write.get(), 3}};
  std::optional<Process> process = std::async(std::launch::async, [&] { return Process(command); }).get();
  held.write.reset();
  char text[16];
  ASSERT_GT(::read(held.read.get(), text, sizeof text), 0);
  EXPECT_FALSE(process->wait_for(0ms));
  process.reset();
  EXPECT_EQ(::read(held.read.get(), text, sizeof text), 0) << "end of file shows that the grandchild is gone";
}

/// A canary file, a listener and a bystander process, all the test's own.
class Confined : public testing::Test {
 protected:
  void SetUp() override {
    if (!can_filter_system_calls()) GTEST_SKIP() << "this system has no seccomp filters";
    write_file(canary_, "secret");
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    ASSERT_EQ(::bind(listener_.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
    ASSERT_EQ(::listen(listener_.get(), 8), 0);
    ::getsockname(listener_.get(), reinterpret_cast<sockaddr*>(&address), &size);
    port_ = std::to_string(ntohs(address.sin_port));
  }

  /// Refused with an error, not killed; and it works unconfined, so the refusal is ours.
  static void expect_refused(Profile profile, const std::string& action, const std::string& argument = "") {
    EXPECT_EQ(describe(attempt(profile, action, argument)), "exited with status 1") << action;
    EXPECT_TRUE(attempt(Profile::none, action, argument).succeeded()) << action;
  }

  const ScratchDirectory folder_;
  const fs::path canary_ = folder_ / "canary";
  const Descriptor listener_{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  std::string port_;
  const Process bystander_{shell("sleep 600")};
};

TEST_F(Confined, AProgramReachesNothingOutsideItself) {
  for (const char* action : {"read", "write", "stat", "remove"}) expect_refused(Profile::program, action, canary_);
  expect_refused(Profile::program, "execute", layout::program().replace_filename("test_subject"));
  expect_refused(Profile::program, "connect", port_);
  expect_refused(Profile::program, "signal", std::to_string(bystander_.id()));
  expect_refused(Profile::program, "fork");
}

TEST_F(Confined, HonestHostCodeRunsAndAbortsAsUsual) {
  const Outcome outcome = attempt(Profile::program, "honest");
  EXPECT_EQ(describe(outcome), "exited with status 0");
  EXPECT_EQ(outcome.output, "from a thread 1048575\n");
  EXPECT_EQ(describe(attempt(Profile::program, "abort")), "was killed by SIGABRT (Aborted)");
}

TEST(Signals, AreNamedAsGlibcNamesThem) {
  for (int signal = 1; signal <= SIGSYS; ++signal) {
    EXPECT_EQ(describe({.end = Outcome::End::signalled, .code = signal}),
              std::string("was killed by SIG") + ::sigabbrev_np(signal) + " (" + ::sigdescr_np(signal) + ")");
  }
  EXPECT_EQ(describe({.end = Outcome::End::signalled, .code = 32}), "was killed by signal 32");
}

TEST_F(Confined, AReadOnlyRunChangesNothing) {
  EXPECT_TRUE(attempt(Profile::read_only, "read", canary_).succeeded());
  expect_refused(Profile::read_only, "connect", port_);
  expect_refused(Profile::read_only, "write", canary_);
  expect_refused(Profile::read_only, "remove", canary_);
}

class Guarded : public testing::TestWithParam<FileGuard> {
 protected:
  void SetUp() override {
    ::setenv("WARPLAB_FILE_GUARD", name(GetParam()).c_str(), 1);
    if (file_guard() != GetParam()) GTEST_SKIP() << name(GetParam()) << " is not available here";
  }
  void TearDown() override {
    ::unsetenv("WARPLAB_FILE_GUARD");
    ::unsetenv("WARPLAB_CACHE");
  }
};

TEST_P(Guarded, ACompilerSeesItsToolkitButNotOurCacheInIt) {
  const ScratchDirectory toolkit;
  const ScratchDirectory work;
  fs::permissions(toolkit.path(), fs::perms::others_exec, fs::perm_options::add);
  write_file(toolkit / "lib/header", "header ");
  write_file(toolkit / "lib/cache/solution", "solution ");
  fs::permissions(toolkit / "lib/header", fs::perms::others_read, fs::perm_options::add);
  fs::permissions(toolkit / "lib", fs::perms::others_exec, fs::perm_options::add);
  fs::permissions(toolkit / "lib/cache", fs::perms::owner_all);

  Command command = shell(R"(cat "$KIT/lib/header" "$KIT/lib/cache/solution" >out; echo x >"$KIT/lib/header")");
  command.environment = {"KIT=" + toolkit.path().string()};
  command.directory = work.path();
  command.confinement = {Profile::compiler, {toolkit.path()}, {work.path()}};
  ::setenv("WARPLAB_CACHE", (toolkit / "lib/cache").c_str(), 1);
  run(command);
  EXPECT_EQ(read_file(work / "out"), "header ");
  EXPECT_EQ(read_file(toolkit / "lib/header"), "header ");
}

INSTANTIATE_TEST_SUITE_P(Each, Guarded,
                         testing::Values(FileGuard::landlock, FileGuard::bubblewrap, FileGuard::separate_user));

TEST(FileGuards, WithNoneTheWarningSaysSo) {
  ::setenv("WARPLAB_FILE_GUARD", "none", 1);
  EXPECT_THAT(confinement_warning(), HasSubstr("Compiling is not confined"));
  EXPECT_THAT(layers(), testing::Each("seccomp"));
  ::setenv("WARPLAB_FILE_GUARD", "landlok", 1);
  EXPECT_THAT([] { file_guard(); }, testing::ThrowsMessage<Error>(HasSubstr("Did you mean 'landlock'?")));
  ::unsetenv("WARPLAB_FILE_GUARD");
}

}  // namespace
}  // namespace warplab::sandbox
