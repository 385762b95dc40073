#include "grader/grading/pictures.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "grader/grading/elements.hpp"

namespace warplab::grading {
namespace {

constexpr int64_t kLongestSide = 384;

using Colour = std::array<uint8_t, 3>;

/// A buffer's pixels, of which every `step`th in each direction is shown.
struct Canvas {
  const course::Buffer& buffer;
  int64_t rows = buffer.rows, cols = buffer.cols / buffer.components;
  int64_t step = (std::max(rows, cols) + kLongestSide - 1) / kLongestSide;

  size_t first_element(int64_t row, int64_t col) const { return buffer.halo + (row * cols + col) * buffer.components; }

  template <class ColourAt>
  Picture paint(const char* caption, ColourAt colour_at) const {
    Picture picture{buffer.name + caption, static_cast<int>((rows + step - 1) / step),
                    static_cast<int>((cols + step - 1) / step)};
    for (int64_t row = 0; row < rows; row += step) {
      for (int64_t col = 0; col < cols; col += step) {
        const Colour colour = colour_at(row, col);
        picture.rgb.insert(picture.rgb.end(), colour.begin(), colour.end());
      }
    }
    return picture;
  }
};

Picture values(const Canvas& canvas, const char* caption, std::span<const std::byte> bytes, course::Shades shades) {
  const Elements elements(canvas.buffer, bytes);
  return canvas.paint(caption, [&](int64_t row, int64_t col) {
    Colour colour{};
    for (size_t channel = 0; channel < colour.size(); ++channel) {
      const size_t index = canvas.first_element(row, col) + (canvas.buffer.components >= 3 ? channel : 0);
      const auto level =
          static_cast<double>((elements.value(elements.actual(index)) - shades.black) / (shades.white - shades.black));
      if (std::isnan(level)) return Colour{255, 0, 255};
      colour[channel] = static_cast<uint8_t>(std::lround(255 * std::clamp(level, 0.0, 1.0)));
    }
    return colour;
  });
}

/// Every pixel counts here, so that no wrong one is lost in scaling down.
Picture difference(const Canvas& canvas, const Elements& elements, course::Shades shades) {
  return canvas.paint(", difference: black is right, red is near, yellow is far", [&](int64_t top, int64_t left) {
    double worst = -1;
    for (int64_t row = top; row < std::min(top + canvas.step, canvas.rows); ++row) {
      const size_t end = canvas.first_element(row, std::min(left + canvas.step, canvas.cols));
      for (size_t i = canvas.first_element(row, left); i < end; ++i) {
        if (elements.right(i)) continue;
        const long double error = elements.value(elements.actual(i)) - elements.value(elements.expected(i));
        worst = std::max(worst, std::fmin(1.0, static_cast<double>(std::fabs(error / (shades.white - shades.black)))));
      }
    }
    return worst < 0 ? Colour{} : Colour{255, static_cast<uint8_t>(255 * std::sqrt(worst)), 0};
  });
}

}  // namespace

std::vector<Picture> pictures_of(const course::Buffer& buffer, std::span<const std::byte> actual) {
  if (!buffer.picture || buffer.rows * buffer.cols == 0) return {};
  const course::Shades shades = *buffer.picture;
  const Canvas canvas{buffer};
  std::vector<Picture> pictures;
  if (buffer.is_input()) pictures.push_back(values(canvas, "", buffer.before, shades));
  if (buffer.after.empty()) return pictures;
  pictures.push_back(values(canvas, ", as found", actual, shades));
  if (buffer.compared == 0) return pictures;
  pictures.push_back(values(canvas, ", as expected", buffer.after, shades));
  pictures.push_back(difference(canvas, Elements(buffer, actual), shades));
  return pictures;
}

}  // namespace warplab::grading
