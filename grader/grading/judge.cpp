#include "grader/grading/judge.hpp"

#include <algorithm>
#include <map>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/grading/explain.hpp"
#include "grader/grading/headline.hpp"
#include "grader/grading/measure.hpp"

namespace warplab::grading {
namespace {

CheckResult blank(const course::Check& check) {
  return {.id = check.id, .summary = check.summary, .max_points = check.points};
}

void settle(CheckResult& check, Status status, const Failure& finding) {
  check.status = status;
  check.message = finding.message;
  check.where = finding.where;
  check.row = finding.row;
}

void judge_hazards(CheckResult& check, const Evidence& evidence, const std::string& all_clear) {
  const auto first = std::find_if(evidence.hazards.begin(), evidence.hazards.end(),
                                  [&](const Hazard& hazard) { return hazard.check == check.id; });
  if (first != evidence.hazards.end()) {
    settle(
        check, Status::fail,
        {warplab::format("With {}: {}", first->case_name, first->finding.message), first->finding.where, first->row});
  } else if (check.id == course::kMemorySafe && evidence.bad_transfer) {
    settle(check, Status::fail, *evidence.bad_transfer);
  } else if (evidence.stop) {
    settle(check, Status::skipped, {"nothing found, but the run stopped early"});
  } else {
    settle(check, Status::pass, {all_clear});
  }
}

void judge_results(CheckResult& check, const Evidence& evidence) {
  const auto broken = evidence.broken_rules.find(check.id);
  // To mend a wrong result is no use while the way of getting it is barred.
  if (broken != evidence.broken_rules.end() && (broken->second.barred || !evidence.wrong)) {
    return settle(check, Status::fail, {broken->second.message, broken->second.where});
  }
  if (!evidence.wrong) {
    settle(check, Status::pass, {"right on " + counted(evidence.cases_run.size(), "case")});
    return;
  }
  Failure failure = *evidence.wrong;
  if (evidence.stop && !failure.message.starts_with(evidence.stop->message)) {
    failure.message += " Then the run stopped. " + evidence.stop->message;
  }
  settle(check, Status::fail, failure);
}

void judge_limits(CheckResult& check, const course::Check& rule, const Evidence& evidence) {
  const auto has_a_case = [&](const course::Limit& limit) {
    return std::any_of(evidence.counted.begin(), evidence.counted.end(),
                       [&](const CountedCase& call) { return limit.applies_to(call.parameters); });
  };
  if (!std::all_of(rule.limits.begin(), rule.limits.end(), has_a_case)) {
    settle(check, Status::skipped, {"the run stopped before the counted case had finished"});
    return;
  }
  const std::optional<BenchCase>& bench = evidence.bench;
  if (rule.limits_speed() && !bench)
    return settle(check, Status::skipped, {"not estimated until the other checks pass"});
  if (rule.limits_speed() && !bench->failure.empty()) {
    return settle(check, Status::fail, {warplab::format("With {}: {}", bench->name, bench->failure), bench->where});
  }
  for (const course::Limit& limit : rule.limits) {
    check.measures.push_back(limit.on_speed() && bench ? measure(limit, *bench) : measure(limit, evidence.counted));
  }
  std::stable_sort(check.measures.begin(), check.measures.end(),
                   [](const Measure& a, const Measure& b) { return a.margin < b.margin; });
  const Measure& decides = check.measures.front();

  // Kernels that leave the job undone are under every maximum, and that is no achievement.
  const bool over = !decides.met && decides.limit.max && decides.ratio > *decides.limit.max;
  for (const CountedCase& call : evidence.counted) {
    const std::optional<std::string> missing = over ? std::nullopt : shortfall(call);
    if (!missing) continue;
    check.measures.clear();
    settle(check, Status::skipped, {"not judged, as " + *missing});
    return;
  }
  const bool by_speed = decides.limit.on_speed() && bench;
  const Headline line =
      by_speed ? Headline{decides.text, bench->where} : headline(decides, evidence.counted[decides.counted_case]);
  settle(check, decides.met ? Status::pass : Status::fail, {line.message, line.where});
  check.diagnoses = by_speed && !decides.met ? bench->diagnoses : explain(check.measures, evidence.counted);
}

void judge_own_check(CheckResult& check, const course::Check& rule, const Evidence& evidence) {
  if (const auto answer = evidence.answers.find(rule.id); answer != evidence.answers.end()) {
    const Marked& marked = answer->second;
    return settle(check, marked.right ? Status::pass : Status::fail, {marked.message, marked.where});
  }
  const auto broken = evidence.broken_rules.find(rule.id);
  if (broken != evidence.broken_rules.end() && (broken->second.barred || !evidence.stop)) {
    return settle(check, Status::fail, {broken->second.message, broken->second.where});
  }
  if (!rule.limits.empty()) return judge_limits(check, rule, evidence);
  if (evidence.stop) return settle(check, Status::skipped, {"not judged, as the run stopped early"});
  settle(check, Status::pass, {kept_rules(rule.rules)});
}

/// If nothing that it needs is lacking. A check that fails is worth what its worst limit leaves, rounded down.
int points_earned(const CheckResult& check) {
  if (check.status == Status::pass) return check.max_points;
  if (check.status == Status::skipped || check.measures.empty()) return 0;
  double credit = 1;
  for (const Measure& measure : check.measures) credit = std::min(credit, measure.met ? 1 : measure.credit);
  return std::max(0, std::min(check.max_points - 1, static_cast<int>(check.max_points * credit + 1e-9)));
}

bool excused(const course::Check& rule, const std::vector<CheckResult>& checks) {
  return std::any_of(checks.begin(), checks.end(), [&](const CheckResult& other) {
    return other.status == Status::fail && std::count(rule.excused_by.begin(), rule.excused_by.end(), other.id) > 0;
  });
}

/// The most that failing a check can withhold. It is no more than its cheapest excuse costs, or a file could gain by
/// failing that one too.
int most_withheld(const course::Lab& lab, const course::Check& rule) {
  int most = lab.max_score();
  for (const std::string& excuse : rule.excused_by) most = std::min(most, lab.find_check(excuse)->points);
  return most;
}

void award(const course::Lab& lab, std::vector<CheckResult>& checks) {
  std::map<std::string, int> withheld_by;
  for (CheckResult& check : checks) {
    if (check.status != Status::pass && points_earned(check) == 0) continue;
    const std::vector<std::string>& needs = lab.find_check(check.id)->needs;
    std::vector<std::string> lacking;
    for (size_t i = 0; i < checks.size(); ++i) {
      const bool needed = i < course::kCommonChecks.size() || std::count(needs.begin(), needs.end(), checks[i].id) > 0;
      if (needed && checks[i].status != Status::pass && !excused(lab.checks[i], checks))
        lacking.push_back(checks[i].id);
    }
    int lost = 0;
    for (const std::string& id : lacking) {
      const int by_this = std::min(points_earned(check), most_withheld(lab, *lab.find_check(id)) - withheld_by[id]);
      withheld_by[id] += by_this;
      lost = std::min(points_earned(check), lost + by_this);
    }
    check.points = points_earned(check) - lost;
    if (lost == 0) continue;
    check.withheld =
        warplab::format("{} until {} {}", check.points == 0 ? "no points" : counted(lost, "point") + " fewer",
                        listed(lacking), lacking.size() == 1 ? "passes" : "pass");
  }
}

}  // namespace

std::vector<CheckResult> judge_unbuilt(const course::Lab& lab, const Failure& failure) {
  std::vector<CheckResult> checks;
  for (const course::Check& rule : lab.checks) {
    settle(checks.emplace_back(blank(rule)), Status::skipped, {"the file did not build"});
  }
  settle(checks.front(), Status::fail, failure);
  return checks;
}

bool speed_decides(const course::Lab& lab, const std::vector<CheckResult>& checks, bool passes_stand) {
  // The verdict if every check in doubt passes, against that if none does.
  const auto verdict_if = [&](Status status) {
    Result result{.max_score = lab.max_score(), .checks = checks};
    for (size_t i = 0; i < checks.size(); ++i) {
      result.checks[i].points = 0;
      if (!lab.checks[i].limits_speed() || (passes_stand && checks[i].status == Status::pass)) continue;
      // Its limits on counts are not in doubt.
      std::vector<Measure>& measures = result.checks[i].measures;
      std::erase_if(measures, [&](const Measure& one) { return status == Status::fail || one.limit.on_speed(); });
      const bool met = std::all_of(measures.begin(), measures.end(), [](const Measure& one) { return one.met; });
      result.checks[i].status = met ? status : Status::fail;
    }
    award(lab, result.checks);
    for (const CheckResult& check : result.checks) result.score += check.points;
    return std::pair(result.score, result.full_marks());
  };
  return verdict_if(Status::pass) != verdict_if(Status::fail);
}

std::vector<CheckResult> judge(const course::Lab& lab, const Evidence& evidence) {
  std::vector<CheckResult> checks;
  for (const course::Check& rule : lab.checks) {
    CheckResult& check = checks.emplace_back(blank(rule));
    if (rule.id == course::kBuild) {
      settle(check, Status::pass, {"compiles and defines " + lab.function});
    } else if (rule.id == course::kMemorySafe) {
      judge_hazards(check, evidence, "every access is aligned and inside its buffer");
    } else if (rule.id == course::kRaceFree) {
      judge_hazards(check, evidence, "no races in shared or global memory");
    } else if (rule.id == course::kCorrect) {
      judge_results(check, evidence);
    } else {
      judge_own_check(check, rule, evidence);
    }
  }
  award(lab, checks);
  return checks;
}

}  // namespace warplab::grading
