// The build machine's static libraries were compiled for its own glibc, and use a few things that an older one lacks.
// With these stand-ins a wheel starts there too. One that is missing here is an undefined reference in scripts/wheel.
#include <sys/random.h>

#include <cerrno>
#include <cinttypes>
#include <cstdint>
#include <cstdlib>

// Since glibc 2.36.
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

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

#if !__GLIBC_PREREQ(2, 32)
// Zero says that there may be other threads, which is always safe.
char __libc_single_threaded = 0;
#endif

#if !__GLIBC_PREREQ(2, 38)
// C23's versions differ only in reading the prefix 0b.
long __isoc23_strtol(const char* text, char** end, int base) { return std::strtol(text, end, base); }
unsigned long __isoc23_strtoul(const char* text, char** end, int base) { return std::strtoul(text, end, base); }
intmax_t __isoc23_strtoimax(const char* text, char** end, int base) { return std::strtoimax(text, end, base); }
uintmax_t __isoc23_strtoumax(const char* text, char** end, int base) { return std::strtoumax(text, end, base); }
#endif
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
