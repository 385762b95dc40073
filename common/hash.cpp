#include "common/hash.hpp"

#include <sha2.h>

namespace warplab {

std::string sha256(std::string_view bytes) {
  char digits[SHA256_DIGEST_STRING_LENGTH];
  return SHA256Data(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), digits);
}

std::string sha256_of_parts(const std::vector<std::string_view>& parts) {
  std::string hashes;
  for (const std::string_view part : parts) hashes += sha256(part);
  return sha256(hashes);
}

uint64_t hash64(std::string_view bytes) { return std::stoull(sha256(bytes).substr(0, 16), nullptr, 16); }

}  // namespace warplab
