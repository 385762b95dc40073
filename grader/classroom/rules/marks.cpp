#include "grader/classroom/rules/marks.hpp"

#include <algorithm>
#include <cmath>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/classroom/gradebooks/gradebook.hpp"
#include "grader/classroom/students/directory.hpp"
#include "grader/classroom/students/names.hpp"

namespace warplab::classroom {
namespace {

class RulingFinder {
 public:
  explicit RulingFinder(const std::vector<Entry>& entries) : entries_(entries), directory_(students_of(entries)) {
    rulings.by_entry.resize(entries.size());
  }

  template <class Row>
  void place(const std::vector<Row>& rows, const Row* Ruling::*slot, bool whole_group) {
    std::vector<int> ranks(entries_.size());
    for (const Row& row : rows) {
      const Subject& subject = row.subject;
      const std::vector<size_t> named = student_named(subject);
      const std::vector<size_t> group = !named.empty() && !whole_group
                                            ? std::vector<size_t>{}
                                            : members_of(named.empty() ? subject.student : group_of(named[0]));
      if (named.empty() && group.empty()) {
        rulings.unmatched.push_back(
            warplab::format("{}: '{}' is nobody in this class", subject.place, subject.student));
      }
      for (const size_t i : group.empty() ? named : group) {
        // A row for this lab outranks one for every lab, and a student's own row outranks their group's.
        const int rank = (subject.every_lab ? 1 : 3) + (named == std::vector{i} ? 1 : 0);
        const Row*& held = rulings.by_entry[i].*slot;
        if (rank == ranks[i] && !(whole_group && !group.empty() && named != std::vector{i})) {
          throw Error(printable_line(warplab::format("{}: {} already has a line for this lab, at {}. Keep one of them.",
                                                     subject.place, entries_[i].student.label, held->subject.place)));
        }
        if (rank > ranks[i]) held = &row;
        ranks[i] = std::max(rank, ranks[i]);
      }
    }
  }

  Rulings rulings;

 private:
  std::vector<size_t> student_named(const Subject& subject) const {
    std::vector<size_t> found = directory_.find(typed_student(subject.student));
    if (found.size() < 2) return found;
    throw Error(printable_line(warplab::format("{}: '{}' could be '{}' or '{}'. Write one of those.", subject.place,
                                               subject.student, described(entries_[found[0]].student),
                                               described(entries_[found[1]].student))));
  }

  std::string group_of(size_t entry) const { return entries_[entry].student.group; }

  std::vector<size_t> members_of(const std::string& group) const {
    std::vector<size_t> members;
    const std::string wanted = caseless(group);
    for (size_t i = 0; i < entries_.size() && !group.empty(); ++i) {
      if (caseless(group_of(i)) == wanted) members.push_back(i);
    }
    return members;
  }

  const std::vector<Entry>& entries_;
  const Directory directory_;
};

std::optional<Moment> deadline_of(const LabRules& rules, const Extension* extension) {
  if (extension == nullptr) return rules.due;
  std::optional<Moment> due = extension->due ? extension->due : rules.due;
  if (!due || extension->waived) return std::nullopt;
  if (!due->offset && rules.due) due->offset = rules.due->offset;
  const int64_t more = std::llround(extension->days.value_or(0) * kMinutesInDay);
  due->minute += more;
  due->whole_day &= more % kMinutesInDay == 0;
  return due;
}

struct Lateness {
  bool late = false;
  std::optional<int64_t> days;  ///< If it is known.
  std::string question;         ///< What would have to be known, if the policy needs it.
};

Lateness lateness_of(const Moment& time, const Moment& due, int64_t grace) {
  if (time.offset && !due.offset) {
    return {.question = warplab::format("handed in at {}, but `due` has no offset from UTC: add one, such as -05:00",
                                        time.text())};
  }
  const int64_t minutes = time.minute - due.minute - (time.offset ? *time.offset - *due.offset : 0);
  const auto days_at = [&](int64_t over) { return over <= grace ? 0 : (over + kMinutesInDay - 1) / kMinutesInDay; };
  const int64_t days = days_at(minutes);
  if (time.whole_day && days != days_at(minutes - kMinutesInDay + 1)) {
    return {.question = warplab::format("the time of day on {} matters: give it in handed-in.csv", time.text())};
  }
  return {.late = days > 0, .days = days};
}

/// Canvas marks work as late without saying when it came.
Lateness marked_lateness(const LatePolicy& policy, bool has_extension, bool has_due) {
  if (policy.percent_per_day == 0 && !policy.most_days && policy.grace_minutes == 0 && !has_extension) {
    return {.late = true};
  }
  return {.late = true,
          .question = has_due ? "marked late, but the download does not say by how much: give the time in handed-in.csv"
                              : "marked late, but the course file gives this lab no `due`"};
}

Adjustment penalty(double score, const Mark& mark, const Lateness& lateness, const LatePolicy& policy) {
  const int64_t days = lateness.days.value_or(1);
  const std::string when = lateness.days ? warplab::format("Handed in {}, {} after the deadline of {}", mark.handed_in,
                                                           counted(days, "day"), mark.due)
                                         : "Handed in late";
  if (policy.most_days && days > *policy.most_days) {
    return {"late", warplab::format("{}. Work this late earns nothing.", when), score, 0};
  }
  const double percent = std::min(100.0, policy.percent + policy.percent_per_day * static_cast<double>(days));
  const double lost = (policy.of_maximum ? mark.max_score : score) * percent / 100;
  return {"late",
          warplab::format("{}. That costs {}% of {}.", when, score_text(percent),
                          policy.of_maximum ? "the lab's points" : "the score"),
          score, std::max(0.0, std::round((score - lost) * 100) / 100)};
}

void apply_deadline(Mark& mark, double score, const Student& student, const LabRules& rules, const Ruling& ruling) {
  const Extension* extension = ruling.extension;
  const std::optional<Moment> due = deadline_of(rules, extension);
  const std::optional<Moment> time = ruling.hand_in != nullptr ? ruling.hand_in->time : student.handed_in;
  const bool waived = extension != nullptr && extension->waived;
  const LatePolicy policy = rules.late.value_or(LatePolicy{});
  if (due) mark.due = due->text();
  if (time) mark.handed_in = time->text();
  if (extension != nullptr && (due || waived)) {
    const std::string granted = waived ? "The deadline was waived" : "The deadline was extended to " + mark.due;
    mark.adjustments.push_back(
        {"extension", granted + (extension->reason.empty() ? "." : ": " + extension->reason), score, score});
  }

  Lateness lateness;
  if (time && due) {
    lateness = lateness_of(*time, *due, policy.grace_minutes);
  } else if (student.late && !waived) {
    lateness = marked_lateness(policy, extension != nullptr, due.has_value());
  }
  mark.late = lateness.late;
  if (rules.late) mark.question = lateness.question;
  if (!mark.question.empty()) return;
  mark.score = score;
  if (!mark.late || !rules.late) return;
  mark.score = mark.adjustments.emplace_back(penalty(score, mark, lateness, policy)).after;
}

}  // namespace

Rulings find_rulings(const std::vector<Entry>& entries, const Decisions& decisions) {
  RulingFinder finder(entries);
  finder.place(decisions.extensions, &Ruling::extension, false);
  finder.place(decisions.overrides, &Ruling::override_score, false);
  finder.place(decisions.hand_ins, &Ruling::hand_in, true);
  return std::move(finder.rulings);
}

Mark mark_of(const Entry& entry, int max_score, const LabRules& rules, const Ruling& ruling) {
  Mark mark{.max_score = entry.verdict ? entry.verdict->max_score : max_score, .late = entry.student.late};
  if (entry.verdict) apply_deadline(mark, entry.verdict->score, entry.student, rules, ruling);
  if (const Override* decided = ruling.override_score) {
    if (!mark.score && entry.verdict) mark.score = entry.verdict->score;
    mark.adjustments.push_back({"override", "Set by the instructor: " + decided->reason, mark.score, decided->score});
    mark.score = decided->score;
    mark.max_score = max_score;
    mark.question.clear();
  }
  return mark;
}

}  // namespace warplab::classroom
