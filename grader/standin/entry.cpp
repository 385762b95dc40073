// Where a program under `check` starts. It is compiled with the lab's header included first and WARPLAB_FUNCTION
// defined, and linked with --wrap=main, so that a main() left in the student's file is never run.
#include "entry.hpp"

#ifdef WARPLAB_FUNCTION
extern "C" int __wrap_main() { warplab::standin::serve_calls(&WARPLAB_FUNCTION); }
#endif
