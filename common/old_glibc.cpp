// Debian 12's static libstdc++ and libarchive call these two, which came with glibc 2.36. Bringing our own lets a wheel
// that was built there start on Ubuntu 22.04, where autograders and Colab run.
#include <sys/random.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>

extern "C" void arc4random_buf(void* buffer, size_t size) noexcept {
  for (size_t filled = 0; filled < size;) {
    const ssize_t got = ::getrandom(static_cast<char*>(buffer) + filled, size - filled, 0);
    if (got < 0 && errno != EINTR) std::abort();
    if (got > 0) filled += got;
  }
}

extern "C" uint32_t arc4random() noexcept {
  uint32_t value = 0;
  arc4random_buf(&value, sizeof value);
  return value;
}
