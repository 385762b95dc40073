#pragma once

#include "grader/names/array.hpp"
#include "grader/names/tokens.hpp"

namespace warplab::names {

/// `*const name[a][b]`: what follows the type in a declaration. Any tokens of the type before it are passed over.
struct Declarator {
  explicit Declarator(Tokens tokens);

  Tokens type;  ///< All that comes before the name.
  std::string_view name;
  int stars = 0;
  std::vector<Tokens> extents;
};

/// What the source defines, anywhere: scopes are not told apart.
struct Scope {
  Definitions definitions;
  Definitions structs;  ///< What stands between the braces.
};

/// An Array with no name whose elements have this type. It is left blank if the type is not known.
Array array_of(Tokens type, const Scope& scope);

}  // namespace warplab::names
