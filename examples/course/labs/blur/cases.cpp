#include <algorithm>
#include <warplab/lab.hpp>

#include "blur.hpp"

void warplab::make_case(Case& c) {
  const bool only_timed = c.only_timed();
  const int64_t rows = c.parameter("rows"), cols = c.parameter("cols");
  const auto in = c.input<uchar4>("in", {rows, cols});
  const auto weights = c.host_input<float>("weights", 9);
  for (float& weight : weights) weight = static_cast<float>(c.random_real(0.09, 0.11));
  const auto out = c.output<uchar4>("out", {rows, cols});
  c.job(3 * in.size(), out.bytes());
  c.call<decltype(blur)>(in, weights, out, rows, cols);
  if (only_timed) return;

  const auto photo = c.image<uchar4>("sunset.png");
  for (int64_t i = 0; i < in.size(); ++i) {
    in[i] = photo[i / cols % photo.rows() * photo.cols() + i % cols % photo.cols()];
  }
  for (int64_t i = 0; i < out.size(); ++i) {
    float red = 0.5F, green = 0.5F, blue = 0.5F;
    for (int tap = 0; tap < 9; ++tap) {
      const int64_t row = std::clamp<int64_t>(i / cols + tap / 3 - 1, 0, rows - 1);
      const int64_t col = std::clamp<int64_t>(i % cols + tap % 3 - 1, 0, cols - 1);
      const uchar4 pixel = in[row * cols + col];
      red += weights[tap] * pixel.x;
      green += weights[tap] * pixel.y;
      blue += weights[tap] * pixel.z;
    }
    out[i] = {static_cast<uint8_t>(red), static_cast<uint8_t>(green), static_cast<uint8_t>(blue), 255};
  }
  c.tolerate(out, /*relative=*/0, /*absolute=*/1);
  c.picture(in);
  c.picture(out);
}
