#pragma once

#include <string>
#include <string_view>

#include "grader/report/template.hpp"

namespace warplab::report {

/// Any bytes, made safe as one part of an address.
std::string percent_encoded(std::string_view bytes);

std::string base64(std::string_view bytes);

/// A whole HTML file that needs no network and can run no script but `script`, in light and dark. Images must be inline
/// SVG or data: addresses. templates/page.css styles plain elements and names the colours; `style_sheet` is a file
/// beside it that adds this page's own rules.
std::string page(std::string_view title, const Html& body, std::string_view style_sheet, const Html& script = {});

/// A horizontal bar filled to `share`, from 0 to 1. It is decoration: put the figure beside it.
Html bar(double share);

}  // namespace warplab::report
