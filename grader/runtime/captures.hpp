#pragma once

#include <string>

#include "common/wire/messages.hpp"

namespace warplab::runtime {

/// What went wrong and what to do about it, in whole sentences.
std::string explain(const wire::BadCapture& capture);

}  // namespace warplab::runtime
