#include "grader/report/svg.hpp"

#include "common/format.hpp"
#include "grader/report/page.hpp"

namespace warplab::report {

void Svg::rect(std::string_view style, double x, double y, double width, double height, std::string_view tooltip) {
  body_ += warplab::format(R"(<rect class="{}" x="{:.5g}" y="{:.5g}" width="{:.5g}" height="{:.5g}")", style, x, y,
                           width, height);
  body_ += tooltip.empty() ? "/>" : "><title>" + escaped(tooltip) + "</title></rect>";
}

void Svg::line(std::string_view style, double x1, double y1, double x2, double y2) {
  path(style, warplab::format("M{:.5g} {:.5g}L{:.5g} {:.5g}", x1, y1, x2, y2));
}

void Svg::text(std::string_view style, double x, double y, std::string_view text) {
  body_ += warplab::format(R"(<text class="{}" x="{:.5g}" y="{:.5g}">{}</text>)", style, x, y, escaped(text));
}

void Svg::add_rect(std::string& path, double x, double y, double width, double height) {
  path += warplab::format("M{:.4g} {:.4g}h{:.4g}v{:.3g}h{:.4g}z", x, y, width, height, -width);
}

void Svg::path(std::string_view style, std::string_view path) {
  if (!path.empty()) body_ += warplab::format(R"(<path class="{}" d="{}"/>)", style, path);
}

std::string Svg::figure(std::string_view name, double height, std::string_view caption) const {
  return warplab::format(
      R"(<figure class="{0}"><div class="scroll"><svg viewBox="0 0 {1} {2:.0f}" role="img" aria-label="{3}">{4}</svg></div>)"
      "<figcaption>{3}</figcaption></figure>\n",
      name, kWidth, height, escaped(caption), body_);
}

std::string_view Svg::style() {
  return R"css(
figure svg { display: block; width: 100%; min-width: 40rem; max-width: 900px; print-color-adjust: exact; }
svg text { fill: var(--text); font-size: 12px; dominant-baseline: central; pointer-events: none; }
svg .middle { text-anchor: middle; } svg .end { text-anchor: end; }
svg .note { fill: var(--faint); } svg .bold { font-weight: 600; }
svg .inside { fill: var(--page); font-size: 11px; font-weight: 600; }
svg .used { fill: var(--accent); } svg .wrong { fill: var(--bad); } svg .need { fill: var(--faint); }
svg .waste { fill: url(#hatch); stroke: var(--bad); stroke-width: .8; }
svg .empty { fill: none; stroke: var(--rule); } svg .rule { stroke: var(--rule); }
svg .maybe { fill: none; stroke: var(--accent); stroke-dasharray: 4 3; }
svg .mark { fill: none; stroke: var(--text); stroke-dasharray: 3 3; }
svg .right { fill: var(--rule); fill-opacity: .45; }
#hatch path { stroke: var(--bad); stroke-opacity: .55; }
)css";
}

std::string_view Svg::definitions() {
  return R"svg(<svg width="0" height="0" style="position:absolute" aria-hidden="true"><pattern id="hatch" width="6" height="6" )svg"
         R"svg(patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><path d="M3 0v6"/></pattern></svg>)svg";
}

}  // namespace warplab::report
