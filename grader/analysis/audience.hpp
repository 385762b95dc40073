#pragma once

#include <tuple>
#include <type_traits>

#include "grader/analysis/observer.hpp"

namespace warplab::analysis {

/// Observers, each of a final class. Their types are known, so telling them is no virtual call: the short paths that
/// their headers hold are inlined, and an event that none overrides compiles to nothing.
template <class... T>
class Audience {
 public:
  void begin(const Context& context) {
    ((seat<T>().on = get<T>().begin(context)), ...);
    hears_local_ = ((seat<T>().on && overrides(&T::local_request)) || ...);
    hears_branches_ = ((seat<T>().on && overrides(&T::branch)) || ...);
  }

  /// Calls `tell(observer)` for those that are on: `observers.tell([&](auto& o) { o.fence(fence); })`.
  template <class Tell>
  [[gnu::always_inline]] void tell(Tell tell) {
    ((seat<T>().on ? tell(get<T>()) : void()), ...);
  }

  /// These events take some work to describe, so ask first.
  bool hears_local() const { return hears_local_; }
  bool hears_branches() const { return hears_branches_; }

  bool only_count_loads_from(const Buffer& variable) {
    return ((!hears_accesses<T>() || get<T>().only_counts_loads_from(variable)) && ...);
  }
  bool take_series_after(const Access& access) {
    return ((!hears_accesses<T>() || get<T>().takes_series_after(access)) && ...);
  }

  void release(const Buffer& buffer) { (get<T>().release(buffer), ...); }

  /// Adds what others saw of other blocks of the same launch.
  void merge(Audience& other) { ((seat<T>().on ? get<T>().merge(other.get<T>()) : void()), ...); }

  template <class U>
  U& get() {
    return seat<U>().observer;
  }

 private:
  template <class U>
  struct Seat {
    bool on = false;
    U observer;
  };

  template <class U>
  Seat<U>& seat() {
    return std::get<Seat<U>>(seats_);
  }

  template <class Owner, class Signature>
  static constexpr bool overrides(Signature Owner::* /*event*/) {
    return !std::is_same_v<Owner, Observer>;
  }

  template <class U>
  bool hears_accesses() {
    return (overrides(&U::access) || overrides(&U::request)) && seat<U>().on;
  }

  std::tuple<Seat<T>...> seats_;
  bool hears_local_ = false, hears_branches_ = false;
};

}  // namespace warplab::analysis
