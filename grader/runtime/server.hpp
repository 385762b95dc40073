#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>

#include "common/wire/blas.hpp"
#include "grader/runtime/blas/blas.hpp"
#include "grader/runtime/launcher.hpp"
#include "grader/runtime/peer.hpp"
#include "grader/runtime/textures/textures.hpp"
#include "grader/runtime/transfers.hpp"

namespace warplab::runtime {

/// What the wire knew of a program when it went.
struct LastWords {
  std::optional<wire::Fault> fault;
  std::optional<wire::Copy> unfinished_copy;
};

/// What kernels printed here, but would not have on a card.
struct LostOutput {
  uint64_t unawaited_bytes = 0;  ///< Printed after the program last waited for the device.
  /// Of the launch that most overfilled printf's buffer, if any did: its lines, and the calls that the buffer holds.
  uint64_t lines = 0, room = 0;

  void add_launch(std::string_view printed, uint32_t buffer_bytes);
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
  /// The block must last until serve() has returned.
  void begin_call(Peer& peer, std::span<const uint64_t> arguments, const HostBlock& block = {},
                  CopyAllowance copies = {});

  /// What the program has done since this was last asked.
  CallResult take_result();

  Ledger& ledger() { return context_.ledger; }
  Memory& memory() { return memory_; }
  Launcher& launcher() { return launcher_; }
  const LastWords& last_words() const { return last_words_; }
  const LostOutput& lost_output() const { return lost_output_; }
  const LibraryCalls& library_calls() const { return library_calls_; }

 private:
  struct Response {
    wire::Reply reply;
    std::string payload;
  };

  template <class T>
  static Response respond(const Answer<T>& answer, std::string payload = {});
  static Response respond(cudaError_t error) { return {{error}}; }

  void load();
  Pause finish_call(Peer& peer, uint32_t payload);
  bool send(Peer& peer, Response response);
  bool copy(Peer& peer, const wire::Copy& copy);
  Response answer(const wire::Request& request, const std::string& payload, Peer& peer);
  Response answer_about_kernel(const wire::Request& request, const std::string& payload, Peer& peer);
  Response set(const wire::Set& set);
  Response find_kernel(const std::string& name);
  Response blas(const wire::Blas& call, const std::string& payload);
  Response clock(const wire::Clock& clock);
  Response guards();
  Response touched(const wire::Touched& touch, const std::string& payload);
  Response reset();
  void no_such_device(int64_t device);
  void refuse(const std::string& call);

  Context context_;
  const device::Image image_;
  const std::vector<toolchain::KernelResources> resources_;
  Memory memory_{context_};
  Transfers transfers_{context_, memory_};
  Textures textures_{context_, memory_};
  StreamWatch streams_{context_, memory_, image_.ptx};
  Launcher launcher_{context_, memory_, streams_};
  LastWords last_words_;
  std::span<std::byte> host_block_;
  bool timed_itself_ = false;
  uint64_t ticks_ = 0;
  LostOutput lost_output_;
  LibraryCalls library_calls_;
};

}  // namespace warplab::runtime
