#include "grader/sandbox/system_call_filter.hpp"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>

#include <csignal>
#include <initializer_list>
#include <memory>

#include "common/descriptor.hpp"
#include "common/error.hpp"

namespace warplab::sandbox {
namespace {

/// Stands for the child's process id, which is not known until after the fork. Above any real one.
constexpr uint32_t own_process = 0x7e1f1d00;

scmp_arg_cmp equals(unsigned argument, uint64_t value) { return {argument, SCMP_CMP_EQ, value, 0}; }
scmp_arg_cmp has_bits(unsigned argument, uint64_t bits) { return {argument, SCMP_CMP_MASKED_EQ, bits, bits}; }

class Rules {
 public:
  explicit Rules(uint32_t otherwise) : context_(seccomp_init(otherwise), seccomp_release) {
    if (!context_) throw Error("cannot build a system-call filter");
  }

  void add(uint32_t action, std::initializer_list<const char*> calls, std::initializer_list<scmp_arg_cmp> when = {}) {
    for (const char* call : calls) {
      const int number = seccomp_syscall_resolve_name(call);
      // Not every architecture, or release of libseccomp, knows every call.
      if (number < 0) continue;
      const int result = seccomp_rule_add_array(context_.get(), action, number, when.size(), when.begin());
      if (result != 0) throw_system_error(std::string("cannot filter the system call ") + call, -result);
    }
  }

  std::vector<sock_filter> compile() const {
    const Descriptor file(::memfd_create("filter", MFD_CLOEXEC));
    if (!file || seccomp_export_bpf(context_.get(), file.get()) != 0) throw_system_error("cannot build a filter");
    std::vector<sock_filter> instructions(BPF_MAXINSNS);
    const ssize_t bytes = ::pread(file.get(), instructions.data(), instructions.size() * sizeof(sock_filter), 0);
    if (bytes <= 0) throw_system_error("cannot build a filter");
    instructions.resize(bytes / sizeof(sock_filter));
    return instructions;
  }

 private:
  std::unique_ptr<void, void (*)(void*)> context_;
};

/// An allow-list. Refusing with an error rather than a signal lets honest code that merely tries something, such as
/// reading the time zone, carry on.
Rules program_rules(uint64_t exec_password) {
  Rules rules(SCMP_ACT_ERRNO(EPERM));
  const auto allow = SCMP_ACT_ALLOW;
  rules.add(allow, {"read", "readv", "write", "writev", "sendto", "recvfrom", "poll", "ppoll", "close"});
  rules.add(allow, {"brk", "mmap", "munmap", "mremap", "mprotect"});
  rules.add(allow, {"madvise"}, {equals(2, MADV_DONTNEED)});
  rules.add(allow, {"arch_prctl", "set_tid_address", "set_robust_list", "rseq", "exit", "exit_group"});
  rules.add(allow, {"clock_gettime", "clock_getres", "gettimeofday", "time", "times", "getrusage", "nanosleep",
                    "clock_nanosleep", "pause", "restart_syscall"});
  rules.add(allow, {"getpid", "gettid", "getrandom", "uname", "futex", "sched_yield", "sched_getaffinity"});
  rules.add(allow, {"prlimit64"}, {equals(0, 0), equals(2, 0)});
  rules.add(allow, {"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack"});
  // abort(), raise() and pthread_cancel() signal the process itself. Other signals can then only have come from
  // outside.
  for (const int signal : {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, __SIGRTMIN}) {
    rules.add(allow, {"tgkill"}, {equals(0, own_process), equals(2, signal)});
    rules.add(allow, {"kill"}, {equals(0, own_process), equals(1, signal)});
  }
  // Threads but not processes. A filter cannot see the flags of clone3; told that it is missing, glibc uses clone.
  rules.add(allow, {"clone"}, {has_bits(0, CLONE_THREAD)});
  rules.add(SCMP_ACT_ERRNO(ENOSYS), {"clone3"});
  rules.add(allow, {"execve"}, {equals(3, exec_password)});
  return rules;
}

Rules rules_without_network() {
  Rules rules(SCMP_ACT_ALLOW);
  rules.add(SCMP_ACT_ERRNO(EPERM), {"socket", "io_uring_setup", "ptrace", "process_vm_readv", "process_vm_writev"});
  // Leaving the process group would let a descendant outlive its parent.
  rules.add(SCMP_ACT_ERRNO(EPERM), {"setsid", "setpgid"});
  return rules;
}

Rules read_only_rules() {
  Rules rules = rules_without_network();
  const auto refuse = SCMP_ACT_ERRNO(EROFS);
  for (const int flag : {O_WRONLY, O_RDWR, O_CREAT, O_TRUNC}) {
    rules.add(refuse, {"open"}, {has_bits(1, flag)});
    rules.add(refuse, {"openat"}, {has_bits(2, flag)});
  }
  rules.add(SCMP_ACT_ERRNO(ENOSYS), {"openat2"});
  rules.add(refuse, {"creat", "truncate", "mkdir", "mkdirat", "mknod", "mknodat", "link", "linkat", "symlink"});
  rules.add(refuse, {"symlinkat", "unlink", "unlinkat", "rmdir", "rename", "renameat", "renameat2", "chmod", "fchmod"});
  rules.add(refuse, {"fchmodat", "chown", "fchown", "lchown", "fchownat", "utime", "utimes", "utimensat"});
  return rules;
}

}  // namespace

SystemCallFilter::SystemCallFilter(Confinement::Profile profile) {
  if (::getrandom(&exec_password_, sizeof exec_password_, 0) < 0) throw_system_error("cannot get a random number");
  // Neither half may be mistaken for `own_process`.
  exec_password_ |= 0x8000'0000'8000'0000;
  switch (profile) {
    case Confinement::Profile::program: instructions_ = program_rules(exec_password_).compile(); break;
    case Confinement::Profile::read_only: instructions_ = read_only_rules().compile(); break;
    case Confinement::Profile::compiler: instructions_ = rules_without_network().compile(); break;
    case Confinement::Profile::none: instructions_ = Rules(SCMP_ACT_ALLOW).compile(); break;
  }
}

bool SystemCallFilter::install() {
  for (sock_filter& instruction : instructions_) {
    if (instruction.k == own_process) instruction.k = ::getpid();
  }
  const sock_fprog program{static_cast<unsigned short>(instructions_.size()), instructions_.data()};
  return ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

}  // namespace warplab::sandbox
