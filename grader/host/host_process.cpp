#include "grader/host/host_process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>

#include "common/error.hpp"
#include "common/wire/messages.hpp"

namespace warplab::host {
namespace {

using namespace std::chrono_literals;

// A runtime call costs the program system calls and a change of process, and a copy costs it the sending of the bytes.
// That is warplab's doing, so the program is let off this much: many times the true cost on a busy machine. The limits
// on calls and on bytes keep it finite.
constexpr std::chrono::nanoseconds kCostOfACall = 250us, kCostOfAByte = 4ns;

/// A file and not a pipe: it needs no thread to drain it, and the limit on a file's size bounds it.
Descriptor make_output() {
  Descriptor output(memfd_create("warplab-output", MFD_CLOEXEC));
  if (!output || fcntl(output.get(), F_SETFL, O_APPEND) != 0) throw_system_error("Cannot keep the program's output");
  return output;
}

size_t size_of(const Descriptor& file) {
  struct stat status {};
  if (fstat(file.get(), &status) != 0) throw_system_error("Cannot keep the program's output");
  return status.st_size;
}

}  // namespace

HostProcess::HostProcess(sandbox::Command command, bool keep_output)
    : output_(keep_output ? make_output() : Descriptor()), process_(start(std::move(command))) {
  pause_.emplace(process_);
}

sandbox::Process HostProcess::start(sandbox::Command command) {
  auto [ours, theirs] = make_socket_pair();
  socket_ = std::move(ours);
  command.descriptors.push_back({theirs.get(), wire::kChannel});
  if (output_) {
    command.output = command.error = sandbox::Stream::null;
    command.descriptors.push_back({output_.get(), STDOUT_FILENO});
    command.descriptors.push_back({output_.get(), STDERR_FILENO});
  }
  return sandbox::Process(command);
}

template <class Transfer>
ssize_t HostProcess::wait_on(Transfer transfer) {
  pause_.reset();
  ssize_t moved = transfer();
  while (moved < 0 && errno == EINTR) moved = transfer();
  pause_.emplace(process_);
  if (moved > 0) process_.excuse(moved * kCostOfAByte);
  return moved;
}

bool HostProcess::read(std::span<std::byte> bytes) {
  while (true) {
    const size_t ready = std::min(bytes.size(), unread_.size());
    std::copy_n(unread_.begin(), ready, bytes.begin());
    bytes = bytes.subspan(ready);
    unread_ = unread_.subspan(ready);
    if (bytes.empty()) return true;

    // A request and its payload come in one read; a large upload goes straight to where it is wanted.
    const bool direct = bytes.size() >= received_.size();
    const std::span<std::byte> target = direct ? bytes : std::span(received_);
    const ssize_t got = wait_on([&] { return recv(socket_.get(), target.data(), target.size(), 0); });
    if (got <= 0) return false;
    if (direct) {
      bytes = bytes.subspan(got);
    } else {
      unread_ = target.first(got);
    }
  }
}

bool HostProcess::write(std::span<const std::byte> bytes) {
  process_.excuse(kCostOfACall);
  while (!bytes.empty()) {
    const ssize_t sent = wait_on([&] { return send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL); });
    if (sent <= 0) return false;
    bytes = bytes.subspan(sent);
  }
  return true;
}

// Not written to the file: the program can read that, and can tell how long it is.
void HostProcess::print(std::string_view text) {
  if (!text.empty()) insertions_.push_back({size_of(output_), std::string(text)});
}

std::string HostProcess::take_output() {
  std::string own(size_of(output_), '\0');
  own.resize(std::max<ssize_t>(pread(output_.get(), own.data(), own.size(), 0), 0));
  if (ftruncate(output_.get(), 0) != 0) throw_system_error("Cannot keep the program's output");
  std::string whole;
  size_t done = 0;
  for (const Insertion& insertion : std::exchange(insertions_, {})) {
    const size_t place = std::clamp(insertion.place, done, own.size());
    whole.append(own, done, place - done).append(insertion.text);
    done = place;
  }
  return whole.append(own, done);
}

void HostProcess::hang_up() { shutdown(socket_.get(), SHUT_RDWR); }

sandbox::Outcome HostProcess::finish() {
  pause_.reset();
  hang_up();
  return process_.wait();
}

}  // namespace warplab::host
