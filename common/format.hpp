#pragma once

// fmt's assertion handler lives in its shared library, which we do not link.
#define FMT_ASSERT(condition, message) ((void)0)
#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace warplab {

/// fmt's formatting code is compiled once, behind this function, rather than in every file.
std::string format_packed(fmt::string_view pattern, fmt::format_args arguments);

template <class... T>
std::string format(fmt::format_string<T...> pattern, T&&... arguments) {
  return format_packed(pattern, fmt::make_format_args(arguments...));
}

/// 1048576 as "1,048,576".
std::string grouped(uint64_t number);

/// "1 sector", "4,096 sectors".
std::string counted(uint64_t number, std::string_view noun);

}  // namespace warplab
