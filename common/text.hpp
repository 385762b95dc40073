#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/unicode.hpp"

namespace warplab {

std::string_view trim(std::string_view text);

/// Keeps empty fields: "a,,b" has three.
std::vector<std::string> split(std::string_view text, char separator);

/// Without their line ends. A last newline adds no empty line.
std::vector<std::string> split_lines(std::string_view text);

std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// "a", "a and b", "a, b and c".
std::string listed(const std::vector<std::string>& parts, std::string_view conjunction = "and");

/// Changes ASCII letters only.
std::string lower_case(std::string_view text);
/// With a capital first letter, if that is ASCII.
std::string capitalised(std::string text);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// One word for a POSIX shell, in quotes only where it needs them.
std::string shell_quoted(std::string_view word);

/// The candidate that `typed` is most likely a slip for, if any is near.
std::optional<std::string> closest(std::string_view typed, const std::vector<std::string>& candidates);

/// " Did you mean 'transpose'?", to follow a sentence, or nothing.
std::string did_you_mean(std::string_view typed, const std::vector<std::string>& candidates);

/// A symbol as its author wrote it: "copy(const float*, float*)". A name that is not mangled comes back as it is.
std::string demangle(std::string_view symbol);

}  // namespace warplab
