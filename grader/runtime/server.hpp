#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>

#include "grader/runtime/launcher.hpp"
#include "grader/runtime/peer.hpp"
#include "grader/runtime/transfers.hpp"

namespace warplab::runtime {

/// What the wire knew of a program when it went.
struct LastWords {
  std::optional<wire::Fault> fault;
  std::optional<wire::Copy> unfinished_copy;
};

/// Answers one program's runtime calls. Nothing that the program sends is trusted.
class Server {
 public:
  enum class Pause : uint8_t {
    ready,    ///< The program waits for begin_call().
    stopped,  ///< The Ledger says why. The program has been told to end.
    hung_up,
  };

  /// Loads the image. If its variables do not fit, the Ledger is stopped from the start.
  Server(Context context, device::Image image, std::vector<toolchain::KernelResources> resources);

  Pause serve(Peer& peer);
  void begin_call(Peer& peer, std::span<const uint64_t> arguments);

  /// What the program has done since this was last asked.
  CallResult take_result();

  Ledger& ledger() { return context_.ledger; }
  Memory& memory() { return memory_; }
  Launcher& launcher() { return launcher_; }
  const LastWords& last_words() const { return last_words_; }
  /// The bytes that kernels printed after the program last waited for the device.
  uint64_t lost_output() const { return lost_output_; }

 private:
  struct Response {
    wire::Reply reply;
    std::string payload;
  };

  template <class T>
  static Response respond(const Answer<T>& answer, std::string payload = {});
  static Response respond(cudaError_t error) { return {{error}}; }

  void load();
  bool send(Peer& peer, Response response);
  bool copy(Peer& peer, const wire::Copy& copy);
  Response answer(const wire::Request& request, const std::string& payload, Peer& peer);
  Response answer_about_kernel(const wire::Request& request, const std::string& payload, Peer& peer);
  Response set(const wire::Set& set);
  Response find_kernel(const std::string& name);
  Response describe_pointer(const wire::DescribePointer& pointer);
  Response clock(const wire::Clock& clock);
  Response guards();
  Response touched(const wire::Touched& touch, const std::string& payload);
  Response reset();
  void refuse(const std::string& call);

  Context context_;
  const device::Image image_;
  const std::vector<toolchain::KernelResources> resources_;
  Memory memory_{context_};
  Transfers transfers_{context_, memory_};
  StreamWatch streams_{context_, memory_, image_.ptx};
  Launcher launcher_{context_, memory_, streams_};
  LastWords last_words_;
  bool timed_itself_ = false;
  uint64_t ticks_ = 0, lost_output_ = 0;
};

}  // namespace warplab::runtime
