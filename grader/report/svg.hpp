#pragma once

#include <string>
#include <string_view>

#include "grader/report/template.hpp"

namespace warplab::report {

/// An inline drawing. Shapes are given a class of templates/report.css and no colours, so that they follow the page
/// into the dark.
class Svg {
 public:
  void rect(std::string_view style, double x, double y, double width, double height, std::string_view tooltip = {});
  void line(std::string_view style, double x1, double y1, double x2, double y2);
  /// `y` is the middle of the text. The styles `middle` and `end` align it.
  void text(std::string_view style, double x, double y, std::string_view text);
  /// Adds to a path, which is far shorter than an element for each of thousands of rectangles.
  static void add_rect(std::string& path, double x, double y, double width, double height);
  void path(std::string_view style, std::string_view path);

  /// The drawing with its caption, which must say in words what it shows: a screen reader gets nothing else.
  Html figure(std::string_view name, double height, std::string_view caption) const;

  static constexpr double kWidth = 900;

 private:
  void add(const char* kind, Fields shape);

  List shapes_;
};

}  // namespace warplab::report
