#pragma once

#include <unistd.h>

#include <string_view>
#include <utility>

namespace warplab {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    if (this != &other) reset(other.release());
    return *this;
  }
  ~Descriptor() { reset(); }

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  int release() { return std::exchange(number_, -1); }
  void reset(int number = -1) {
    if (number_ >= 0) ::close(number_);
    number_ = number;
  }

 private:
  int number_ = -1;
};

struct Pipe {
  Descriptor read;
  Descriptor write;
};

// Both are closed on exec, so that a child gets only what is passed to it by name.
Pipe make_pipe();
std::pair<Descriptor, Descriptor> make_socket_pair();

/// False, with errno set, if the descriptor took less than everything.
bool write_all(int descriptor, std::string_view bytes);

}  // namespace warplab
