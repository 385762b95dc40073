#include "grader/cli/command.hpp"

#include <charconv>

#include "common/error.hpp"
#include "common/format.hpp"

namespace warplab::cli {

std::string Arguments::text(const std::string& name) const {
  if (has(name)) return given.at(name).back();
  const auto fallback = fallbacks.find(name);
  return fallback == fallbacks.end() ? "" : fallback->second;
}

std::optional<uint64_t> Arguments::number(const std::string& name) const {
  const std::string digits = text(name);
  if (digits.empty() && !has(name)) return std::nullopt;
  uint64_t value = 0;
  const char* end = digits.data() + digits.size();
  const auto parsed = std::from_chars(digits.data(), end, value);
  if (parsed.ec != std::errc{} || parsed.ptr != end) {
    throw Error(warplab::format("{} takes a whole number from 0 to {}, not '{}'.", name, UINT64_MAX, digits));
  }
  return value;
}

std::vector<std::string> Arguments::all(const std::string& name) const {
  return has(name) ? given.at(name) : std::vector<std::string>{};
}

}  // namespace warplab::cli
