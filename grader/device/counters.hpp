#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace warplab::device {

/// The exact counts. counter_table.hpp tells what each is.
enum class Counter : uint8_t {
#define COUNTER(name, ...) name,
#include "grader/device/counters.def"
#undef COUNTER
};

inline constexpr std::array kCounters = {
#define COUNTER(name, ...) Counter::name,
#include "grader/device/counters.def"
#undef COUNTER
};

struct Counters {
  std::array<uint64_t, kCounters.size()> values{};

  uint64_t& operator[](Counter counter) { return values[static_cast<size_t>(counter)]; }
  uint64_t operator[](Counter counter) const { return values[static_cast<size_t>(counter)]; }
  void add(const Counters& other, uint64_t times) {
    for (size_t i = 0; i < values.size(); ++i) values[i] += other.values[i] * times;
  }
  Counters& operator+=(const Counters& other) {
    add(other, 1);
    return *this;
  }
  bool operator==(const Counters&) const = default;
};

}  // namespace warplab::device
