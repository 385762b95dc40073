#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "common/error.hpp"
#include "grader/device/launch.hpp"

namespace warplab::device {

/// What a frame holds. Each request gets one `done` or `failed`.
enum class Tag : uint32_t {
  done,
  failed,    ///< The text of an Error.
  progress,  ///< Of a launch, before its reply.
  setup,
  load,
  allocate,
  release,
  upload,
  download,
  copy,
  set,
  take_written,
  create_texture,
  destroy_texture,
  start_journal,
  finish_journal,
  launch,
  start_recording,
  stop_recording,
  time_recording,
};

/// The request of a copy or a set, or of an upload or a download of what fits in the TransferBuffer.
struct Transfer {
  Address to = 0, from = 0;
  uint64_t size = 0;
  std::byte value{};
};

/// The other end hung up, or sent what is not a frame.
class ChannelClosed : public Error {
 public:
  using Error::Error;
};

class ChannelTimedOut : public Error {
 public:
  using Error::Error;
};

/// Frames on a stream socket that someone else owns.
class Channel {
 public:
  struct Frame {
    Tag tag = Tag::done;
    std::string body;
  };

  explicit Channel(int socket) : socket_(socket) {}

  /// All that follows must be over within this time.
  void set_deadline(std::optional<std::chrono::milliseconds> from_now);

  void send(Tag tag, std::string_view body);
  Frame receive();

 private:
  struct Header {
    Tag tag = Tag::done;
    uint32_t size = 0;
  };

  void fill(std::span<std::byte> bytes);
  void wait_for(short event) const;

  int socket_;
  std::optional<std::chrono::steady_clock::time_point> deadline_;
};

}  // namespace warplab::device
