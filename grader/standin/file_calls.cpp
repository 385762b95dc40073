// A system call that is given a guarded page (see guards.hpp) fails, where the program's own access would be noted and
// let through. So under `profile` these stand in front of the C library's calls that hand a buffer to the kernel. This
// file is compiled on the user's machine. The functions are weak, as the program may have its own of the same names.
#include <dlfcn.h>
#include <stddef.h>
#include <sys/types.h>
#include <sys/uio.h>

extern "C" void warplab_will_use(const void* bytes, size_t size);

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPLAB_IN_FRONT(Result, name, parameters, arguments, size)                      \
  extern "C" __attribute__((weak)) Result name parameters {                              \
    static const auto real = reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name)); \
    warplab_will_use(bytes, size);                                                       \
    return real arguments;                                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

WARPLAB_IN_FRONT(size_t, fwrite, (const void* bytes, size_t each, size_t n, void* file), (bytes, each, n, file),
                 (each * n))
WARPLAB_IN_FRONT(size_t, fread, (void* bytes, size_t each, size_t n, void* file), (bytes, each, n, file), (each * n))
WARPLAB_IN_FRONT(ssize_t, write, (int file, const void* bytes, size_t n), (file, bytes, n), n)
WARPLAB_IN_FRONT(ssize_t, read, (int file, void* bytes, size_t n), (file, bytes, n), n)
WARPLAB_IN_FRONT(ssize_t, pwrite, (int file, const void* bytes, size_t n, off_t at), (file, bytes, n, at), n)
WARPLAB_IN_FRONT(ssize_t, pread, (int file, void* bytes, size_t n, off_t at), (file, bytes, n, at), n)

// C++ streams write through this one.
extern "C" __attribute__((weak)) ssize_t writev(int file, const iovec* parts, int count) {
  static const auto real = reinterpret_cast<decltype(&writev)>(dlsym(RTLD_NEXT, "writev"));
  for (int i = 0; i < count; ++i) warplab_will_use(parts[i].iov_base, parts[i].iov_len);
  return real(file, parts, count);
}
