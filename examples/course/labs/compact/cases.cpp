#include <map>
#include <warplab/lab.hpp>

#include "compact.hpp"

void warplab::make_case(Case& c) {
  const int64_t n = c.parameter("n"), percent_kept = c.parameter("percent_kept");
  const auto in = c.input<int>("in", n);
  const auto kept = c.returned<int>("kept");
  for (int& value : in) {
    const bool keep = c.random_integer(1, 100) <= percent_kept;
    value = static_cast<int>(keep ? c.random_integer(1, 1'000'000) : c.random_integer(-9, 0));
    kept[0] += keep;
  }
  const auto out = c.output<int>("out", n);
  c.ignore(out);
  c.job(in.bytes(), int64_t{4} * kept[0]);
  c.call<decltype(compact)>(in, out, n);
}

void warplab::check_case(Outcome& o) {
  std::map<int, int> left;
  for (const int value : o.before<int>("in")) left[value] += value > 0;
  const auto out = o.after<int>("out");
  for (int i = 0; i < o.after<int>("kept")[0]; ++i) {
    if (--left[out[i]] < 0) o.reject("out[%d] is %d, which is not a kept value, or is there too often.", i, out[i]);
  }
}
