#include "grader/course/case_library.hpp"

#include <dlfcn.h>
#include <execinfo.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <mutex>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/layout.hpp"
#include "common/text.hpp"
#include "grader/toolchain/host_code.hpp"
#include "grader/toolchain/host_lines.hpp"

namespace warplab::course {
namespace {

constexpr int kMostCalls = 48;

/// Where a thread that crashes in a lab's code carries on.
struct Landing {
  sigjmp_buf place;
  int signal = 0, depth = 0;
  std::array<void*, kMostCalls> calls{};
};
thread_local Landing* landing = nullptr;
std::array<struct sigaction, NSIG> earlier_actions;

void on_crash(int signal) {
  if (landing == nullptr) {
    sigaction(signal, &earlier_actions[signal], nullptr);
    raise(signal);
    return;
  }
  landing->signal = signal;
  landing->depth = backtrace(landing->calls.data(), kMostCalls);
  // This handler returns to the kernel's trampoline. After that comes the faulting instruction itself, which is no
  // call.
  for (int i = 1; i < landing->depth; ++i) {
    if (landing->calls[i - 1] == __builtin_return_address(0))
      landing->calls[i] = static_cast<char*>(landing->calls[i]) + 1;
  }
  siglongjmp(landing->place, 1);
}

void catch_crashes() {
  // The first backtrace loads a library, which a signal handler must not do.
  void* unused = nullptr;
  backtrace(&unused, 1);
  struct sigaction action {};
  action.sa_handler = on_crash;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    sigaction(signal, &action, &earlier_actions[signal]);
}

void run_or_land(const std::function<void()>& code, Landing& here) {
  landing = &here;
  if (sigsetjmp(here.place, 1) == 0) code();
  landing = nullptr;
}

}  // namespace

std::nullptr_t Complaint::make(const std::string& what) {
  if (!message.empty()) return nullptr;
  message = what;
  calls.resize(kMostCalls);
  calls.resize(backtrace(calls.data(), kMostCalls));
  return nullptr;
}

bool Complaint::find_parameter(const CaseSpec& spec, const std::string& name, int64_t& value) {
  for (const Parameter& parameter : spec.parameters) {
    value = parameter.value;
    if (parameter.name == name) return true;
  }
  make(warplab::format("lab.toml has no parameter '{}', only {}", name, listed(names_of(spec.parameters))));
  return false;
}

CaseLibrary::CaseLibrary(const Lab& lab) : data_folder(lab.data()), source_(lab.cases_source()) {
  file_ = toolchain::compile_host_code({
      .file = source_,
      .output = toolchain::HostCode::Output::shared_library,
      .include_directories = {layout::data() / "common"},
      .uses_cuda_headers = true,
      // Expected values must not depend on whether this machine fuses a multiply and an add. The last two are for
      // finding the line of a mistake.
      .flags = {"-ffp-contract=off", "-fvisibility=hidden", "-g1", "-fno-optimize-sibling-calls"},
  });
  const std::string shown = printable_line(source_.string());
  void* handle = dlopen(file_.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    const std::string reason = dlerror();
    throw Error(contains(reason, "make_case") ? shown + " must define `void warplab::make_case(Case& c)`."
                                              : warplab::format("{} cannot be loaded: {}", shown, reason));
  }
  handle_.reset(handle, dlclose);
  make_case = reinterpret_cast<abi::MakeCase>(dlsym(handle, abi::kMakeCaseSymbol));
  check_case = reinterpret_cast<abi::CheckCase>(dlsym(handle, abi::kCheckCaseSymbol));
  if (make_case == nullptr || check_case == nullptr) throw Error(shown + " must include <warplab/lab.hpp>.");
  if (!check_case(nullptr)) check_case = nullptr;
}

std::string CaseLibrary::place_of(const std::vector<void*>& calls) const {
  Dl_info ours{}, theirs{};
  dladdr(reinterpret_cast<void*>(make_case), &ours);
  std::vector<uint64_t> addresses;
  for (void* call : calls) {
    if (dladdr(call, &theirs) == 0 || theirs.dli_fbase != ours.dli_fbase) continue;
    // It is the address that the call returns to, which may be on the next line.
    addresses.push_back(static_cast<char*>(call) - static_cast<char*>(ours.dli_fbase) - 1);
  }
  const auto found = toolchain::first_own_line(file_, addresses, {{.name = source_.filename()}});
  return printable_line(source_.string()) + (found ? warplab::format(":{}", found->line) : "");
}

void CaseLibrary::run(const std::string& doing, Complaint& complaint, const std::function<void()>& code) const {
  static std::once_flag once;
  std::call_once(once, catch_crashes);
  Landing here;
  run_or_land(code, here);
  if (here.signal != 0) {
    complaint.message = here.signal == SIGFPE    ? "it divided by zero"
                        : here.signal == SIGABRT ? "it aborted, as a failed assertion does"
                                                 : "it crashed, perhaps on an index outside an array";
    complaint.calls.assign(here.calls.begin(), here.calls.begin() + here.depth);
  }
  if (complaint.message.empty()) return;
  throw Error(warplab::format("{}: {}: {}. This is a mistake in the lab, so there is no grade.",
                              place_of(complaint.calls), doing, printable_line(complaint.message)));
}

}  // namespace warplab::course
