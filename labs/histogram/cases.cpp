#include <warplab/lab.hpp>

#include "histogram.hpp"

void warplab::make_case(Case& c) {
  const int64_t n = c.parameter("n"), percent_alike = c.parameter("percent_alike");
  // Even data is noise, which is what a call that is only timed gets.
  const bool only_timed = percent_alike == 0 && c.only_timed();
  const auto in = c.input<unsigned char>("in", n);
  const auto bins = c.zeroed_output<unsigned>("bins", 256);
  c.job(in.bytes(), sizeof(unsigned));
  c.call<decltype(histogram)>(in, bins, n);
  if (only_timed) return;

  const auto common = static_cast<unsigned char>(c.random_integer(0, 255));
  unsigned counts[256] = {};
  for (unsigned char& byte : in) {
    if (percent_alike > 0 && c.random_integer(0, 99) < percent_alike) byte = common;
    ++counts[byte];
  }
  for (int bin = 0; bin < 256; ++bin) bins[bin] = counts[bin];
}
