#include "grader/report/svg.hpp"

#include "common/format.hpp"

namespace warplab::report {
namespace {

std::string length(double value) { return warplab::format("{:.5g}", value); }

}  // namespace

void Svg::add(const char* kind, Fields shape) { shapes_.emplace_back(Fields{{kind, std::move(shape)}}); }

void Svg::rect(std::string_view style, double x, double y, double width, double height, std::string_view tooltip) {
  add("rect", {{"style", style},
               {"x", length(x)},
               {"y", length(y)},
               {"w", length(width)},
               {"h", length(height)},
               {"tip", tooltip}});
}

void Svg::line(std::string_view style, double x1, double y1, double x2, double y2) {
  path(style, warplab::format("M{:.5g} {:.5g}L{:.5g} {:.5g}", x1, y1, x2, y2));
}

void Svg::text(std::string_view style, double x, double y, std::string_view text) {
  add("text", {{"style", style}, {"x", length(x)}, {"y", length(y)}, {"words", text}});
}

void Svg::add_rect(std::string& path, double x, double y, double width, double height) {
  path += warplab::format("M{:.4g} {:.4g}h{:.4g}v{:.3g}h{:.4g}z", x, y, width, height, -width);
}

void Svg::path(std::string_view style, std::string_view path) {
  if (!path.empty()) add("path", {{"style", style}, {"d", path}});
}

Html Svg::figure(std::string_view name, double height, std::string_view caption) const {
  return render("figure", {{"name", name},
                           {"width", length(kWidth)},
                           {"height", warplab::format("{:.0f}", height)},
                           {"caption", caption},
                           {"shapes", shapes_}});
}

}  // namespace warplab::report
