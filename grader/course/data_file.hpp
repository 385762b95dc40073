#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/warplab/abi.hpp"

namespace warplab::course {

/// Reads a file in a lab's data folder as `data.kind` asks, and sets its shape. Returns its bytes and a further zero.
/// Throws Error, with a message that has no full stop, if it cannot.
std::vector<unsigned char> read_data(const std::filesystem::path& folder, const std::string& name, abi::Data& data);

}  // namespace warplab::course
