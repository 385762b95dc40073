#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warplab::runtime {

/// If a function belongs to CUDA or one of its libraries, a sentence that says warplab lacks it, and names the feature.
std::optional<std::string> refusal(std::string_view function);

/// The same for a function that device code calls.
std::optional<std::string> device_refusal(std::string_view function);

}  // namespace warplab::runtime
