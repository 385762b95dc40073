#include "grader/gpu/start.hpp"

int main() { return warplab::device::serve(warplab::gpu::start); }
