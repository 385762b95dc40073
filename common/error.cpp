#include "common/error.hpp"

#include <system_error>

namespace warplab {

void throw_system_error(const std::string& what, int code) {
  throw Error(what + ": " + std::generic_category().message(code));
}

}  // namespace warplab
