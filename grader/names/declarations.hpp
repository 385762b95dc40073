#pragma once

#include <map>
#include <string>
#include <vector>

#include "grader/names/types.hpp"

namespace warplab::names {

/// Finds what the user's files call their arrays, and of which type and shape those are. PTX keeps none of that.
///
/// It reads tokens and is no compiler. What it cannot follow is left blank, and costs only a less familiar message.
class Declarations {
 public:
  /// The text must outlive this.
  void add(const std::string& file, std::string_view text);

  /// One for each parameter of the kernel whose code starts at that line, with a name if it is a pointer. None if the
  /// kernel is not found. `kernel` is demangled.
  std::vector<Array> parameters(const std::string& file, int line, std::string_view kernel) const;

  /// A shared, constant or device variable of this many bytes, or 0 if the launch decides. Of several by one name, it
  /// takes the first after that line, or else the last before it.
  Array variable(const std::string& name, uint64_t bytes, const std::string& file, int line) const;

 private:
  void define(Tokens statement, Tokens rest);

  std::map<std::string, std::vector<Token>> files_;
  Scope scope_;
  struct Variable {
    const std::string* file;
    Tokens type, declarator;
  };
  std::multimap<std::string_view, Variable> variables_;
};

}  // namespace warplab::names
