#include "grader/report/attempts.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <functional>
#include <optional>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/report/page.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

constexpr size_t kLatestAttempts = 10;

std::string local_time(int64_t seconds) {
  const std::time_t time = seconds;
  std::tm parts{};
  char text[32] = "";
  if (localtime_r(&time, &parts)) std::strftime(text, sizeof text, "%b %d, %H:%M", &parts);
  return text;
}

/// "▼ 88%", "▲ 8.0 times".
std::string change_between(double before, double now) {
  if (now == before) return "same";
  if (before == 0) return "▲ from 0";
  if (now >= 2 * before) return warplab::format("▲ {:.1f} times", now / before);
  return (now > before ? "▲ " : "▼ ") + percent(std::abs(now - before) / before);
}

std::string news_since(const Attempt& before, const Attempt& now) {
  const auto among = [](std::vector<std::string> checks, const std::vector<std::string>& others) {
    std::erase_if(checks, [&](const auto& id) { return std::count(others.begin(), others.end(), id) == 0; });
    return listed(checks);
  };
  const int gain = now.score - before.score;
  std::string text = warplab::format(
      "{} attempt {}.",
      gain == 0 ? "The same score as" : counted(std::abs(gain), "point") + (gain > 0 ? " more than" : " fewer than"),
      before.number);
  const std::string mended = among(now.passed, before.failed), broken = among(now.failed, before.passed);
  if (!mended.empty()) text += " Now passing: " + mended + ".";
  if (!broken.empty()) text += " Now failing: " + broken + ".";
  return text;
}

/// A count or the estimate: what an attempt has of it that can be set beside the last attempt's.
struct AttemptColumn {
  std::string head;
  bool estimate = false;
  std::function<std::optional<double>(const Attempt&)> of;
};

/// Of the kind that `like` has, or `timed` for the estimate.
std::vector<AttemptColumn> columns_like(const Attempt* like, const Attempt* timed) {
  std::vector<AttemptColumn> columns;
  for (const auto& entry : like ? like->counts : std::map<std::string, uint64_t>()) {
    columns.push_back({replace_all(entry.first, "_", " "), false, [like, name = entry.first](const Attempt& attempt) {
                         const auto count = attempt.counts.find(name);
                         const bool known = attempt.counted_with == like->counted_with && count != attempt.counts.end();
                         return known ? std::optional<double>(count->second) : std::nullopt;
                       }});
  }
  if (!timed) return columns;
  columns.push_back({"estimated time", true, [timed](const Attempt& attempt) {
                       const bool known = attempt.estimated_with == timed->estimated_with;
                       return known ? std::optional(attempt.estimated_us) : std::nullopt;
                     }});
  return columns;
}

/// Newest first: the latest, and the best of the earlier ones.
std::vector<const Attempt*> worth_showing(const std::vector<Attempt>& attempts, const Attempt& best) {
  std::vector<const Attempt*> shown;
  for (auto attempt = attempts.rbegin(); attempt != attempts.rend(); ++attempt) {
    if (shown.size() < kLatestAttempts || &*attempt == &best) shown.push_back(&*attempt);
  }
  return shown;
}

/// Drops the counts that are 0 throughout, and those that never changed. Returns the heads of the latter.
std::vector<std::string> drop_dull_columns(std::vector<AttemptColumn>& columns,
                                           const std::vector<const Attempt*>& shown) {
  std::vector<std::string> unchanged;
  std::erase_if(columns, [&](const AttemptColumn& column) {
    std::vector<double> values;
    for (const Attempt* attempt : shown) {
      if (const std::optional<double> value = column.of(*attempt)) values.push_back(*value);
    }
    const auto all_are = [&](double wanted) {
      return std::count(values.begin(), values.end(), wanted) == std::ssize(values);
    };
    if (all_are(0)) return true;
    if (column.estimate || values.size() < 2 || !all_are(values.front())) return false;
    unchanged.push_back(column.head);
    return true;
  });
  return unchanged;
}

Fields attempt_row(const Attempt& attempt, const Attempt& now, const std::vector<AttemptColumn>& columns) {
  List cells;
  for (const AttemptColumn& column : columns) {
    const std::optional<double> value = column.of(attempt);
    const std::string text = !value ? "–" : column.estimate ? "≈ " + duration(*value) : figure(*value);
    cells.emplace_back(Fields{{"estimate", column.estimate}, {"text", text}});
  }
  return {{"number", attempt.number},
          {"now", &attempt == &now},
          {"when", local_time(attempt.checked_at)},
          {"other_file", attempt.file == now.file ? "" : attempt.file},
          {"score", warplab::format("{}/{}", attempt.score, attempt.max_score)},
          {"bar", bar(attempt.max_score > 0 ? 1.0 * attempt.score / attempt.max_score : 0)},
          {"failed", attempt.failed.empty() ? "" : attempt.failed.front()},
          {"cells", cells}};
}

/// From the nearest earlier attempt that has figures like these.
Fields changes_row(const std::vector<const Attempt*>& shown, const std::vector<AttemptColumn>& columns) {
  const auto comparable = [&](const Attempt* attempt) { return !columns.empty() && columns.front().of(*attempt); };
  const auto base = std::find_if(shown.begin() + 1, shown.end(), comparable);
  if (!comparable(shown.front()) || base == shown.end()) return {};
  List cells;
  for (const AttemptColumn& column : columns) {
    const std::optional<double> before = column.of(**base), now = column.of(*shown.front());
    cells.emplace_back(
        Fields{{"estimate", column.estimate}, {"text", before && now ? change_between(*before, *now) : "–"}});
  }
  return {{"base", (*base)->number}, {"cells", cells}};
}

}  // namespace

Html attempts_html(const std::vector<Attempt>& attempts) {
  if (attempts.size() < 2) return {};
  const Attempt& now = attempts.back();
  const Attempt& best = *std::max_element(attempts.rbegin() + 1, attempts.rend(),
                                          [](const Attempt& a, const Attempt& b) { return a.score < b.score; });
  const std::vector<const Attempt*> shown = worth_showing(attempts, best);
  const auto latest_with = [&](std::string Attempt::*label) -> const Attempt* {
    const auto found = std::find_if(shown.begin(), shown.end(), [&](auto* each) { return !(each->*label).empty(); });
    return found == shown.end() ? nullptr : *found;
  };
  const Attempt *with_counts = latest_with(&Attempt::counted_with), *timed = latest_with(&Attempt::estimated_with);
  std::vector<AttemptColumn> columns = columns_like(with_counts, timed);
  const std::vector<std::string> unchanged = drop_dull_columns(columns, shown);

  List heads, rows;
  for (const AttemptColumn& column : columns) {
    heads.emplace_back(Fields{{"estimate", column.estimate}, {"text", column.head}});
  }
  for (const Attempt* attempt : shown) rows.emplace_back(attempt_row(*attempt, now, columns));
  const std::string record = now.score > best.score ? "It is your best so far."
                             : now.score < best.score
                                 ? warplab::format("Your best is {} points, in attempt {}.", best.score, best.number)
                                 : "";
  return render("attempts", {{"news", news_since(*shown[1], now)},
                             {"record", record},
                             {"unchanged", listed(unchanged)},
                             {"heads", heads},
                             {"rows", rows},
                             {"changes", changes_row(shown, columns)},
                             {"counted_with", with_counts ? with_counts->counted_with : ""},
                             {"estimated_with", timed ? timed->estimated_with : ""}});
}

}  // namespace warplab::report
