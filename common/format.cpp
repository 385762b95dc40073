#define FMT_HEADER_ONLY
#include "common/format.hpp"

#include <fmt/format.h>

namespace warplab {

std::string format_packed(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string grouped(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(uint64_t number, std::string_view noun) {
  return warplab::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

}  // namespace warplab
