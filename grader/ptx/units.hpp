#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

/// A program of several files is one text: each file's PTX, after a line of our own such as `.unit 2`. The number is
/// the file's module. Neighbouring files of one module share what they declare `.visible`, `.weak` or `.extern`, as
/// nvlink has them do. All other names are a file's own, so the parser adds to them. `demangle` takes that off again.
namespace warplab::ptx {

inline constexpr std::string_view kUnitDirective = ".unit";

/// The name of a kernel, a variable or a shared function in the whole program.
inline std::string in_module(const std::string& name, uint32_t module) {
  return module == 0 ? name : name + '@' + std::to_string(module);
}

/// That of any other function. Its file starts after this many lines.
inline std::string in_unit(const std::string& name, uint32_t lines_before) {
  return lines_before == 0 ? name : name + "@0." + std::to_string(lines_before);
}

inline uint32_t module_of(const std::string& name) {
  const size_t mark = name.find('@');
  return mark == std::string::npos ? 0 : std::strtoul(&name[mark + 1], nullptr, 10);
}

inline std::string name_in_cubin(const std::string& name) { return name.substr(0, name.find('@')); }

}  // namespace warplab::ptx
