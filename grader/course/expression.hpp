#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

/// Arithmetic in lab.toml, such as "2 * m * n * k". It is written as in C, but every number is a double.
namespace warplab::course {

using Lookup = std::function<double(const std::string& name)>;

/// Empty if the text is no expression. Division by zero gives 0, and a comparison gives 1 or 0.
std::optional<double> evaluate(const std::string& expression, const Lookup& value_of);

/// Each once, in order.
std::vector<std::string> names_in(const std::string& expression);

}  // namespace warplab::course
