#include "grader/device/serve.hpp"

#include <sys/mman.h>
#include <sys/stat.h>

#include <cstdio>
#include <exception>
#include <new>
#include <optional>

#include "grader/device/channel.hpp"
#include "grader/device/codec.hpp"
#include "grader/device/stopwatch.hpp"
#include "grader/device/transfer_buffer.hpp"

namespace warplab::device {
namespace {

using codec::decode;
using codec::encode;

void map_arena(const Setup& setup) {
  void* const wanted = reinterpret_cast<void*>(setup.arena_address);
  const int flags = MAP_SHARED | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
  if (mmap(wanted, setup.arena_size, PROT_READ | PROT_WRITE, flags, kArenaDescriptor, 0) != wanted) {
    throw Error("The device worker could not map the program's managed memory.");
  }
}

class Server {
 public:
  Server(const std::function<Started(const Setup&)>& start, Ends ends)
      : start_(start), channel_(ends.socket), transfers_(ends.transfers) {}

  [[noreturn]] void run() {
    for (;;) {
      const Channel::Frame request = channel_.receive();
      try {
        channel_.send(Tag::done, answer(request.tag, request.body));
      } catch (const ChannelClosed&) {
        throw;
      } catch (const std::bad_alloc&) {
        channel_.send(Tag::failed, "The device worker ran out of this machine's memory, or reached its `ulimit -v`.");
      } catch (const std::exception& error) {
        channel_.send(Tag::failed, error.what());
      }
    }
  }

 private:
  std::string answer(Tag tag, std::string_view request) {
    switch (tag) {
      case Tag::setup: return encode(set_up(decode<Setup>(request)));
      case Tag::load: return encode(device().load(decode<Image>(request)));
      case Tag::allocate: return encode(allocate(decode<Allocation>(request)));
      case Tag::take_written: return encode(device().take_written(decode<Address>(request)));
      case Tag::create_texture: return encode(device().create_texture(decode<Texture>(request)));
      case Tag::launch: return encode(device().launch(decode<Launch>(request)));
      case Tag::time_recording: return encode(stopwatch().time_recording(decode<uint64_t>(request)));
      case Tag::finish_journal: return device().finish_journal();
      case Tag::start_journal: device().start_journal(); break;
      case Tag::release: device().release(decode<Address>(request)); break;
      case Tag::destroy_texture: device().destroy_texture(decode<uint64_t>(request)); break;
      case Tag::upload: upload(decode<Transfer>(request)); break;
      case Tag::download: download(decode<Transfer>(request)); break;
      case Tag::copy: copy(decode<Transfer>(request)); break;
      case Tag::set: set(decode<Transfer>(request)); break;
      case Tag::start_recording: stopwatch().start_recording(); break;
      case Tag::stop_recording: stopwatch().stop_recording(); break;
      case Tag::done:
      case Tag::failed:
      case Tag::progress: throw ChannelClosed("A request was expected.");
    }
    return {};
  }

  Hello set_up(const Setup& setup) {
    if (device_) throw Error("The device worker was set up twice.");
    if (setup.arena_size != 0) unmapped_arena_ = setup;
    Started started = start_(setup);
    device_ = std::move(started.device);
    if (device_) device_->on_progress = [this](Progress progress) { channel_.send(Tag::progress, encode(progress)); };
    return started.hello;
  }

  std::optional<Address> allocate(const Allocation& allocation) {
    // Only when it is needed, which under `check` is never: address space may be limited.
    if (allocation.host_address != 0 && unmapped_arena_) {
      map_arena(*unmapped_arena_);
      unmapped_arena_.reset();
    }
    return device().allocate(allocation);
  }

  void upload(const Transfer& transfer) { device().upload(transfer.to, transfers_.piece(transfer.size)); }
  void download(const Transfer& transfer) { device().download(transfers_.piece(transfer.size), transfer.from); }
  void copy(const Transfer& transfer) { device().copy(transfer.to, transfer.from, transfer.size); }
  void set(const Transfer& transfer) { device().set(transfer.to, transfer.value, transfer.size); }

  Device& device() {
    if (!device_) throw Error("The device worker has no device.");
    return *device_;
  }

  Stopwatch& stopwatch() {
    auto* const stopwatch = dynamic_cast<Stopwatch*>(&device());
    if (stopwatch == nullptr) throw Error("Only a GPU can time kernels.");
    return *stopwatch;
  }

  const std::function<Started(const Setup&)>& start_;
  Channel channel_;
  const TransferBuffer transfers_;
  std::unique_ptr<Device> device_;
  std::optional<Setup> unmapped_arena_;
};

}  // namespace

int serve(const std::function<Started(const Setup&)>& start, Ends ends) {
  struct stat status {};
  if (fstat(ends.socket, &status) != 0 || !S_ISSOCK(status.st_mode)) {
    std::fputs("This is one of warplab's workers. Run warplab instead.\n", stderr);
    return 2;
  }
  try {
    Server(start, ends).run();
  } catch (const ChannelClosed&) {
    return 0;
  }
}

int serve(const std::function<std::unique_ptr<Device>()>& make, Ends ends) {
  return serve([&](const Setup&) { return Started{.device = make()}; }, ends);
}

}  // namespace warplab::device
