#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::report {

enum class Severity : uint8_t { error, warning };

/// An error or a warning of one of nvcc's steps, each of which has its own way to give a place.
struct Remark {
  Severity severity = Severity::error;
  std::string file;
  int line = 0;        ///< 0 if it names no place.
  int column = 0;      ///< From 1. Only the host compiler gives one.
  std::string before;  ///< nvcc's front end quotes the line over a caret instead: the code to the left of that.
  std::string text;
};

std::vector<Remark> remarks_in(std::string_view messages);

}  // namespace warplab::report
