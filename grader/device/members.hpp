#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>

/// Visits the members of a plain struct, so that a member added to a message cannot be left out of its encoding.
namespace warplab::device::codec {

template <class T>
inline constexpr bool kIsOptional = false;
template <class T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

/// Initialises any member. An optional is left to its own converting constructor, or the two would be ambiguous.
struct Anything {
  template <class T, class = std::enable_if_t<!kIsOptional<T>>>
  operator T() const;
};

/// The most initialisers that T takes.
template <class T, class... Given>
constexpr size_t member_count() {
  if constexpr (requires { T{Given{}..., Anything{}}; }) {
    return member_count<T, Given..., Anything>();
  } else {
    return sizeof...(Given);
  }
}

#define WARPLAB_MEMBERS(count, ...)                                                                         \
  template <class T, class Visit>                                                                           \
  std::enable_if_t<member_count<std::remove_const_t<T>>() == (count)> with_members(T& value, Visit visit) { \
    auto& [__VA_ARGS__] = value;                                                                            \
    visit(__VA_ARGS__);                                                                                     \
  }
WARPLAB_MEMBERS(1, a)
WARPLAB_MEMBERS(2, a, b)
WARPLAB_MEMBERS(3, a, b, c)
WARPLAB_MEMBERS(4, a, b, c, d)
WARPLAB_MEMBERS(5, a, b, c, d, e)
WARPLAB_MEMBERS(6, a, b, c, d, e, f)
WARPLAB_MEMBERS(7, a, b, c, d, e, f, g)
WARPLAB_MEMBERS(8, a, b, c, d, e, f, g, h)
WARPLAB_MEMBERS(9, a, b, c, d, e, f, g, h, i)
WARPLAB_MEMBERS(10, a, b, c, d, e, f, g, h, i, j)
WARPLAB_MEMBERS(11, a, b, c, d, e, f, g, h, i, j, k)
WARPLAB_MEMBERS(12, a, b, c, d, e, f, g, h, i, j, k, l)
WARPLAB_MEMBERS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
WARPLAB_MEMBERS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
WARPLAB_MEMBERS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
WARPLAB_MEMBERS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
WARPLAB_MEMBERS(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
WARPLAB_MEMBERS(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
WARPLAB_MEMBERS(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
WARPLAB_MEMBERS(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
#undef WARPLAB_MEMBERS

}  // namespace warplab::device::codec
