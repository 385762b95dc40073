#include <warplab/lab.hpp>

#include "aos-to-soa.hpp"

void warplab::make_case(Case& c) {
  const int64_t n = c.parameter("n");
  const auto points = c.input<Point>("points", n);
  const auto coordinate = [&] { return static_cast<float>(c.random_real(-1000, 1000)); };
  for (Point& point : points) point = {coordinate(), coordinate(), coordinate()};

  const auto x = c.output<float>("x", n), y = c.output<float>("y", n), z = c.output<float>("z", n);
  for (int64_t i = 0; i < n; ++i) {
    x[i] = points[i].x;
    y[i] = points[i].y;
    z[i] = points[i].z;
  }
  c.job(points.bytes(), 3 * x.bytes());
  c.call<decltype(split_points)>(points, x, y, z, n);
}
