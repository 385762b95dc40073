#include "grader/device/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>

namespace warplab::device {

Channel::Channel(int socket) : socket_(socket) {
  // Room for a few pieces, so that the sender seldom sleeps. The kernel may grant less.
  const int room = 4 * kPieceBytes;
  setsockopt(socket_, SOL_SOCKET, SO_SNDBUF, &room, sizeof room);
}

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

void Channel::send(Tag tag, std::span<const std::byte> body) {
  if (body.size() > UINT32_MAX) throw Error("A message for the device worker is over 4 GiB.");
  Header header{tag, static_cast<uint32_t>(body.size())};
  std::array<iovec, 2> parts{{{&header, sizeof header}, {const_cast<std::byte*>(body.data()), body.size()}}};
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

void Channel::receive(std::span<std::byte> body) {
  while (!body.empty()) {
    const ssize_t got = recv(socket_, body.data(), body.size(), deadline_ ? MSG_DONTWAIT : 0);
    if (got > 0) {
      body = body.subspan(got);
    } else if (got < 0 && (errno == EAGAIN || errno == EINTR)) {
      wait_for(POLLIN);
    } else {
      throw ChannelClosed("The device worker has stopped.");
    }
  }
}

Channel::Header Channel::receive_header() {
  Header header;
  receive(std::as_writable_bytes(std::span(&header, 1)));
  if (header.tag > Tag::time_recording) throw ChannelClosed("The device worker sent what is not a message.");
  return header;
}

std::string Channel::receive_body(Header header) {
  // Grown as it arrives, so that a damaged size allocates nothing.
  std::string body;
  while (body.size() < header.size) {
    const size_t had = body.size();
    body.resize(std::min<size_t>(header.size, had + kPieceBytes));
    receive(std::as_writable_bytes(std::span(body)).subspan(had));
  }
  return body;
}

}  // namespace warplab::device
