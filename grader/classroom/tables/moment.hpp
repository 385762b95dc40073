#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warplab::classroom {

inline constexpr int64_t kMinutesInDay = 24 * 60;

/// A time as a deadline or a download gives it. Seconds are dropped, so 23:59:40 meets a deadline of 23:59.
struct Moment {
  int64_t minute = 0;         ///< Since 1970, by the clock on the wall.
  std::optional<int> offset;  ///< Minutes ahead of UTC, if the text said.
  bool whole_day = false;     ///< Only a date was given, and `minute` is its last.

  /// "2026-10-05 23:59 -04:00", which parse_moment reads back.
  std::string text() const;
};

/// Reads ISO dates, dates with an English month, and numeric dates that can mean only one day. Otherwise throws an
/// Error that names the text and says what to write.
Moment parse_moment(std::string_view text);

/// Nothing where parse_moment would throw.
std::optional<Moment> moment_in(std::string_view text);

}  // namespace warplab::classroom
