#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/device/launch_report.hpp"
#include "grader/names/tokens.hpp"

namespace warplab::trace {

/// Finds launches and calls in the user's source, as no run records their lines. It answers only where one line fits.
class Calls {
 public:
  /// The text must outlive this.
  void add(const std::string& file, std::string_view text) { files_.try_emplace(file, names::tokens_of(text)); }

  /// The `<<< >>>` of a kernel, by its name as a report gives it.
  std::optional<device::SourceLine> launch_of(std::string_view kernel) const;
  /// The call, within a function, of one whose name starts so. Of several, the one that is given `argument`.
  std::optional<device::SourceLine> call_of(std::string_view start, std::string_view argument) const;
  /// The function that has this line. Empty for a kernel, or if that is not known.
  std::string_view helper_at(const device::SourceLine& where) const;
  bool starts_loop(const device::SourceLine& where) const;

 private:
  names::Tokens tokens_in(const std::string& file) const;

  std::map<std::string, std::vector<names::Token>> files_;
};

}  // namespace warplab::trace
