#include "grader/classroom/tables/moment.hpp"

#include <array>
#include <cstdlib>
#include <ctime>
#include <regex>
#include <set>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/students/names.hpp"

namespace warplab::classroom {
namespace {

constexpr std::array kDateForms = {"%Y-%m-%d",    "%Y/%m/%d",    "%Y.%m.%d", "%d.%m.%Y", "%d/%m/%Y",
                                   "%m/%d/%Y",    "%d-%m-%Y",    "%m-%d-%Y", "%d-%b-%Y", "%b %d %Y",
                                   "%a %b %d %Y", "%a %d %b %Y", "%d %b %Y"};
constexpr std::array kTimeForms = {"", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p", " %I %p"};

/// Nothing unless all of the text has that form and names a day that exists.
std::optional<int64_t> minute_in(const std::string& text, const std::string& form) {
  std::tm parts{};
  const char* end = strptime(text.c_str(), form.c_str(), &parts);
  // A year of two digits could as well be the day.
  if (end == nullptr || *end != '\0' || parts.tm_year < 70) return std::nullopt;
  const int day = parts.tm_mday;
  const int64_t minute = timegm(&parts) / 60;
  return parts.tm_mday == day ? std::optional(minute) : std::nullopt;
}

/// Takes "Z", "UTC" or "+02:00" off the end of a time.
std::optional<int> take_offset(std::string& text) {
  static const std::regex zoned(R"((.*\d:\d\d(?: ?[ap]m)?) ?(?:z|utc|gmt|(?:utc|gmt)?([-+])([01]\d):?([0-5]\d)?))");
  std::smatch parts;
  if (!std::regex_match(text, parts, zoned)) return std::nullopt;
  const int minutes = 60 * std::atoi(parts.str(3).c_str()) + std::atoi(parts.str(4).c_str());
  const int offset = parts.str(2) == "-" ? -minutes : minutes;
  text = parts.str(1);
  return offset;
}

}  // namespace

std::string Moment::text() const {
  const std::time_t seconds = minute * 60;
  std::tm parts{};
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), whole_day ? "%F" : "%F %R", gmtime_r(&seconds, &parts));
  if (!offset) return date.data();
  return warplab::format("{} {}{:02}:{:02}", date.data(), *offset < 0 ? '-' : '+', std::abs(*offset) / 60,
                         std::abs(*offset) % 60);
}

Moment parse_moment(std::string_view text) {
  static const std::regex iso_t(R"((\d)t(\d))"), fraction(R"((:\d\d:\d\d)\.\d+)");
  const std::string shown = shortened(trim(text), 80);
  std::string plain = replace_all(caseless(shown), ",", " ");
  plain = std::regex_replace(std::regex_replace(plain, iso_t, "$1 $2"), fraction, "$1");
  Moment moment{.offset = take_offset(plain)};
  std::set<int64_t> readings;
  for (const std::string date : kDateForms) {
    for (const std::string time : kTimeForms) {
      const std::optional<int64_t> minute = minute_in(plain, date + time);
      if (!minute) continue;
      moment.whole_day = time.empty();
      moment.minute = *minute + (moment.whole_day ? kMinutesInDay - 1 : 0);
      readings.insert(moment.minute);
    }
  }
  if (readings.size() == 1) return moment;
  throw Error(warplab::format(
      "'{}' {}. Write it as 2026-10-05 23:59, with the year first.", printable_line(shown),
      readings.empty() ? "is not a date that warplab can read" : "could have the day or the month first"));
}

std::optional<Moment> moment_in(std::string_view text) try { return parse_moment(text); } catch (const Error&) {
  return std::nullopt;
}

}  // namespace warplab::classroom
