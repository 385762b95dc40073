#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warplab {

/// SHA-256 in hexadecimal, as `sha256sum` prints it.
std::string sha256(std::string_view bytes);

/// One hash of several parts. Where one part ends and the next begins counts too.
std::string sha256_of_parts(const std::vector<std::string_view>& parts);

/// The first 64 bits of the SHA-256, as a seed.
uint64_t hash64(std::string_view bytes);

}  // namespace warplab
