#include "grader/device/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>

namespace warplab::device {

void Channel::set_deadline(std::optional<std::chrono::milliseconds> from_now) {
  deadline_.reset();
  if (from_now) deadline_ = std::chrono::steady_clock::now() + *from_now;
}

void Channel::wait_for(short event) const {
  for (;;) {
    int milliseconds = -1;
    if (deadline_) {
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(*deadline_ - std::chrono::steady_clock::now());
      milliseconds = static_cast<int>(std::clamp<int64_t>(left.count(), 0, INT_MAX));
    }
    pollfd watched{socket_, event, 0};
    const int ready = poll(&watched, 1, milliseconds);
    if (ready > 0) return;
    if (ready == 0) throw ChannelTimedOut("The device worker did not answer in time.");
    if (errno != EINTR) throw ChannelClosed("The device worker's socket cannot be read.");
  }
}

void Channel::send(Tag tag, std::string_view body) {
  if (body.size() > UINT32_MAX) throw Error("A message for the device worker is over 4 GiB.");
  Header header{tag, static_cast<uint32_t>(body.size())};
  std::array<iovec, 2> parts{{{&header, sizeof header}, {const_cast<char*>(body.data()), body.size()}}};
  while (parts[0].iov_len + parts[1].iov_len != 0) {
    msghdr message{};
    message.msg_iov = parts.data();
    message.msg_iovlen = parts.size();
    const ssize_t sent = sendmsg(socket_, &message, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0) {
      if (errno != EAGAIN && errno != EINTR) throw ChannelClosed("The device worker has stopped.");
      wait_for(POLLOUT);
      continue;
    }
    auto left = static_cast<size_t>(sent);
    for (iovec& part : parts) {
      const size_t step = std::min(left, part.iov_len);
      part = {static_cast<char*>(part.iov_base) + step, part.iov_len - step};
      left -= step;
    }
  }
}

void Channel::fill(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t got = recv(socket_, bytes.data(), bytes.size(), deadline_ ? MSG_DONTWAIT : 0);
    if (got > 0) {
      bytes = bytes.subspan(got);
    } else if (got < 0 && (errno == EAGAIN || errno == EINTR)) {
      wait_for(POLLIN);
    } else {
      throw ChannelClosed("The device worker has stopped.");
    }
  }
}

Channel::Frame Channel::receive() {
  Header header;
  fill(std::as_writable_bytes(std::span(&header, 1)));
  if (header.tag > Tag::time_recording) throw ChannelClosed("The device worker sent what is not a message.");
  // Grown as it arrives, so that a damaged size allocates nothing.
  constexpr size_t kGrowth = 256 << 10;
  Frame frame{header.tag};
  while (frame.body.size() < header.size) {
    const size_t had = frame.body.size();
    frame.body.resize(std::min<size_t>(header.size, had + kGrowth));
    fill(std::as_writable_bytes(std::span(frame.body)).subspan(had));
  }
  return frame;
}

}  // namespace warplab::device
