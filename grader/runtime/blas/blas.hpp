#pragma once

#include <map>
#include <string>
#include <string_view>

#include "grader/runtime/streams/stream_watch.hpp"

namespace warplab::runtime {

/// How often each of cuBLAS's functions computed something, by name.
using LibraryCalls = std::map<std::string, uint64_t>;

/// Answers a wire::Blas. BLIS computes it here, on `threads` cores, whichever device holds the matrices.
Answer<double> run_blas(std::string_view payload, Context& context, const Memory& memory, StreamWatch& streams,
                        uint32_t threads, LibraryCalls& calls);

}  // namespace warplab::runtime
