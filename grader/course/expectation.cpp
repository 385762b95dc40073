#include "grader/course/expectation.hpp"

#include <charconv>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::course {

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
      int score = -1;
      const char* end = value.data() + value.size();
      if (std::from_chars(value.data(), end, score).ptr != end || score < 0) throw refuse("a score is a whole number.");
      expected.score = score;
    } else if (key == "fails") {
      expected.fails.emplace();
      for (const std::string& id : split(replace_all(value, ",", " "), ' ')) {
        if (id.empty()) continue;
        if (lab.find_check(id) == nullptr) throw refuse(warplab::format("{} has no check '{}'.", lab.name, id));
        expected.fails->push_back(id);
      }
    } else if (key == "says") {
      expected.says.emplace_back(value);
    }
  }
  return expected;
}

}  // namespace warplab::course
