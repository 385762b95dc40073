// score: 0
// fails: correct
// says: host memory limit
//
// Asks for more host memory than there is to have.

#include <new>

void sum(const unsigned* in, int n, unsigned* total) {
  volatile char* memory = new char[static_cast<size_t>(n) << 33];
  *memory = 1;
}
