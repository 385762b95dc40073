#include "grader/gpu/gpu_lock.hpp"

#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <thread>

#include "grader/gpu/library.hpp"

namespace warplab::gpu {

// The lock is the name of an abstract socket on which nobody listens. Unlike a file it needs no folder that all users
// can write, is shared by jobs that each have a private /tmp, and cannot be left behind.
Descriptor lock_gpu(const std::string& uuid, std::chrono::milliseconds patience) {
  sockaddr_un address{.sun_family = AF_UNIX};
  ("warplab-" + uuid).copy(address.sun_path + 1, sizeof address.sun_path - 1);
  Descriptor lock(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const auto deadline = std::chrono::steady_clock::now() + patience;
  // Where there are no such sockets we go on unlocked, and CUPTI reports any clash.
  while (bind(lock.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 && errno == EADDRINUSE) {
    if (std::chrono::steady_clock::now() >= deadline) {
      throw Unavailable(device::Obstacle::busy, "another warplab is profiling this GPU",
                        "Try again when it has finished, or choose another GPU with CUDA_VISIBLE_DEVICES.");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return lock;
}

}  // namespace warplab::gpu
