#include "grader/course/expectation.hpp"

#include <charconv>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::course {
namespace {

std::optional<int> whole_number(std::string_view text) {
  text = trim(text);
  int number = -1;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, number).ptr == end && number >= 0 ? std::optional(number) : std::nullopt;
}

}  // namespace

Expectation read_expectation(const Lab& lab, const std::string& file, const std::string& text) {
  Expectation expected;
  int number = 0;
  const auto refuse = [&](const std::string& why) {
    return Error(warplab::format("{}:{}: {}", file, number, printable_line(why)));
  };
  for (const std::string& whole : split_lines(text)) {
    ++number;
    const std::string_view line = trim(whole);
    if (line.empty()) continue;
    if (!line.starts_with("//")) break;
    const size_t colon = line.find(':');
    if (colon == std::string_view::npos) continue;
    const std::string_view key = trim(line.substr(2, colon - 2)), value = trim(line.substr(colon + 1));

    if (key == "score") {
      const size_t dash = value.find('-');
      expected.score = whole_number(value.substr(0, dash));
      expected.highest_score = dash == std::string_view::npos ? expected.score : whole_number(value.substr(dash + 1));
      if (!expected.score || expected.highest_score < expected.score) {
        throw refuse("a score is a whole number, or a range such as 75-85.");
      }
    } else if (key == "fails") {
      expected.fails.emplace();
      for (const std::string& id : split(replace_all(value, ",", " "), ' ')) {
        if (id.empty()) continue;
        if (lab.find_check(id) == nullptr) throw refuse(warplab::format("{} has no check '{}'.", lab.name, id));
        expected.fails->push_back(id);
      }
    } else if (key == "says") {
      expected.says.emplace_back(value);
    } else if (key == "scores" || key == "fail" || key == "say") {
      // Any other word is a plain comment.
      throw refuse(
          warplab::format("there is no key '{}'.{}", key, did_you_mean(std::string(key), {"score", "fails", "says"})));
    }
  }
  return expected;
}

}  // namespace warplab::course
