#include "grader/course/common_checks.hpp"

namespace warplab::course {

std::vector<Check> common_checks() {
  return {
      {.id = std::string(kBuild),
       .summary = "The file compiles and defines the lab's function.",
       .hints = {"Mend the compiler's first error, then check again: the later ones often follow from it.",
                 "The host function must keep the stub's name and parameter types exactly, `const` included. The "
                 "kernels are yours to rename and change.",
                 "If the file is past mending, `warplab reset` brings back the stub and keeps a copy of your work."}},
      {.id = std::string(kMemorySafe),
       .summary = "No access is misaligned or outside its buffer, even where the value is unused.",
       .hints = {"The report names a thread, a block and a size. Work out by hand the index that this thread computes.",
                 "A grid is rounded up to whole blocks, so the last block usually has threads with no element. Is "
                 "every access guarded, loads as well as stores?",
                 "A vector access must lie wholly inside the buffer, and start at a multiple of its own size."}},
      {.id = std::string(kRaceFree),
       .summary = "No two threads touch a word without ordering, one of them writing.",
       .hints = {"The report names two lines and two threads. What guarantees which of them goes first?",
                 "Within a block, `__syncthreads()` orders a write before another thread's read. Reusing the memory "
                 "needs a second one, between that read and the next write.",
                 "The lanes of a warp need not run in step, and blocks run in any order. Use `__syncwarp()` for the "
                 "first, and atomics or a second launch for the second."}},
      {.id = std::string(kCorrect),
       .points = 30,
       .summary = "Every launch is valid, every output is right, and nothing else changed.",
       .hints = {"The report shows the smallest case that fails. Follow one thread through it on paper.",
                 "Elements that were never written point at the grid's size or a bounds test. Right values in wrong "
                 "places point at an index.",
                 "Memory from `cudaMalloc` and shared memory do not start as zeros, and the function is called many "
                 "times in one process."}},
  };
}

}  // namespace warplab::course
