#include "grader/device/remote.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "grader/device/channel.hpp"
#include "grader/device/codec.hpp"
#include "grader/device/transfer_buffer.hpp"

namespace warplab::device {
namespace {

using codec::decode;
using codec::encode;
using Deadline = std::optional<std::chrono::milliseconds>;

// Far beyond what any request but a launch takes, even on a crowded machine. It only ends a wait on a stuck driver.
constexpr std::chrono::seconds kSilence{300};

}  // namespace

/// One request and its reply at a time.
class Remote::Link {
 public:
  Link(Ends ends, const Setup& setup, const OnProgress& on_progress)
      : transfers(ends.transfers), channel_(ends.socket), patience_(setup.patience_seconds), on_progress_(on_progress) {
    try {
      channel_.send(Tag::setup, encode(setup));
    } catch (const ChannelClosed&) {
      lost = true;  // Reported by the first call, like any other death.
    }
  }

  const Hello& hello() {
    if (!hello_) {
      begin(kSilence + patience_);
      hello_ = decode<Hello>(reply());
    }
    return *hello_;
  }

  std::string call(Tag tag, std::string_view request, Deadline deadline = kSilence) {
    if (!hello().runs_kernels()) throw Error(warplab::format("No GPU can be used: {}.", hello_->reason));
    begin(deadline);
    channel_.send(tag, request);
    return reply();
  }

  const TransferBuffer transfers;
  bool lost = false;
  Deadline launch_deadline;

 private:
  void begin(Deadline deadline) {
    if (lost) throw Error("The device worker has stopped.");
    lost = true;  // Until a whole reply has come: any exception before then leaves the stream out of step.
    channel_.set_deadline(deadline);
  }

  std::string reply() {
    Channel::Frame frame = channel_.receive();
    for (; frame.tag == Tag::progress; frame = channel_.receive()) {
      if (on_progress_) on_progress_(decode<Progress>(frame.body));
    }
    if (frame.tag == Tag::failed) {
      lost = !hello_;
      throw Error(frame.body);
    }
    if (frame.tag != Tag::done) throw Error("The device worker answered out of turn.");
    lost = false;
    return std::move(frame.body);
  }

  Channel channel_;
  std::chrono::seconds patience_;
  const OnProgress& on_progress_;
  std::optional<Hello> hello_;
};

Remote::Remote(Ends ends, const Setup& setup) : link_(std::make_unique<Link>(ends, setup, on_progress)) {}
Remote::~Remote() = default;

const Hello& Remote::hello() { return link_->hello(); }
void Remote::set_launch_deadline(Deadline deadline) { link_->launch_deadline = deadline; }
bool Remote::usable() const { return !link_->lost; }

std::optional<Module> Remote::load(const Image& image) {
  return decode<std::optional<Module>>(link_->call(Tag::load, encode(image)));
}

std::optional<Address> Remote::allocate(const Allocation& allocation) {
  return decode<std::optional<Address>>(link_->call(Tag::allocate, encode(allocation)));
}

void Remote::release(Address first_byte) { link_->call(Tag::release, encode(first_byte)); }

void Remote::upload(Address to, std::span<const std::byte> from) {
  for (size_t done = 0; done < from.size();) {
    const std::span<std::byte> piece = link_->transfers.piece(from.size() - done);
    std::copy_n(&from[done], piece.size(), piece.data());
    link_->call(Tag::upload, encode(Transfer{.to = to + done, .size = piece.size()}));
    done += piece.size();
  }
}

void Remote::download(std::span<std::byte> to, Address from) {
  for (size_t done = 0; done < to.size();) {
    const std::span<std::byte> piece = link_->transfers.piece(to.size() - done);
    link_->call(Tag::download, encode(Transfer{.from = from + done, .size = piece.size()}));
    std::copy_n(piece.data(), piece.size(), &to[done]);
    done += piece.size();
  }
}

void Remote::copy(Address to, Address from, uint64_t size) {
  link_->call(Tag::copy, encode(Transfer{.to = to, .from = from, .size = size}));
}

void Remote::set(Address to, std::byte value, uint64_t size) {
  link_->call(Tag::set, encode(Transfer{.to = to, .size = size, .value = value}));
}

bool Remote::take_written(Address first_byte) {
  return decode<bool>(link_->call(Tag::take_written, encode(first_byte)));
}

uint64_t Remote::create_texture(const Texture& texture) {
  return decode<uint64_t>(link_->call(Tag::create_texture, encode(texture)));
}

void Remote::destroy_texture(uint64_t handle) { link_->call(Tag::destroy_texture, encode(handle)); }

void Remote::start_journal() { link_->call(Tag::start_journal, {}); }
std::string Remote::finish_journal() { return link_->call(Tag::finish_journal, {}); }

LaunchReport Remote::launch(const Launch& launch) {
  link_->hello();  // A slow start is not the kernel's timeout.
  try {
    auto report = decode<LaunchReport>(link_->call(Tag::launch, encode(launch), link_->launch_deadline));
    link_->lost = report.cuda_error != 0 && hello().arch != 0;
    return report;
  } catch (const ChannelTimedOut&) {
    const std::chrono::duration<double> limit = link_->launch_deadline.value_or(kSilence);
    return {.outcome = Outcome::timeout,
            .message = warplab::format("The kernel was still running after {:g} s, and was stopped.", limit.count())};
  }
}

void Remote::start_recording() { link_->call(Tag::start_recording, {}); }
void Remote::stop_recording() { link_->call(Tag::stop_recording, {}); }

Timing Remote::time_recording(uint64_t copy_bytes) {
  return decode<Timing>(link_->call(Tag::time_recording, encode(copy_bytes)));
}

}  // namespace warplab::device
