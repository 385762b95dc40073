#include "grader/classroom/exports/public_lab.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/cards/card.hpp"

namespace warplab::classroom {
namespace {

/// Without its comment, spaces and quotes.
std::string bare_code(const std::string& line) {
  std::string code = line.substr(0, line.find('#'));
  std::erase_if(code, [](char c) { return c == ' ' || c == '\t' || c == '"' || c == '\''; });
  return code;
}

course::Lab load_edited(const course::Lab& lab, const std::string& manifest) try {
  const ScratchDirectory scratch;
  for (const fs::path& file : {lab.header(), lab.cases_source()}) write_file(scratch / lab.name / file.filename(), "");
  write_file(scratch / lab.name / "lab.toml", manifest);
  return course::load_lab(scratch / lab.name);
} catch (const Error&) {
  return {};
}

/// With counts and speed judged on that card, unless the lab names its own.
std::string with_card(std::string manifest, const course::Lab& lab, const std::string& card) {
  if (lab.speed_card.empty() && lab.limits_speed()) {
    manifest = warplab::format("speed_card = \"{}\"\n{}", card, manifest);
  }
  if (!lab.cards.empty() || contains(manifest, "\ncards")) return manifest;
  return warplab::format("cards = [\"{}\"]\n{}", card, manifest);
}

}  // namespace

std::string without_hidden_cases(const std::string& manifest) {
  std::vector<std::string> kept;
  int depth = 0;
  for (const std::string& line : split_lines(manifest)) {
    const std::string code = bare_code(line);
    if (depth == 0 && !code.starts_with("hidden=[") && !code.starts_with("cases.hidden=[")) {
      kept.push_back(line);
      continue;
    }
    while (depth == 0 && !kept.empty() && trim(kept.back()).starts_with('#')) kept.pop_back();
    depth += static_cast<int>(std::count(code.begin(), code.end(), '[') - std::count(code.begin(), code.end(), ']'));
  }
  return join(kept, "\n") + '\n';
}

std::string with_points(const std::string& manifest, const std::string& check, int points) {
  std::vector<std::string> lines = split_lines(manifest);
  const std::string setting = warplab::format("points = {}", points);
  const auto id = std::find_if(lines.begin(), lines.end(),
                               [&](const std::string& line) { return bare_code(line) == "id=" + check; });
  if (id == lines.end()) return warplab::format("{}\n\n[[check]]\nid = \"{}\"\n{}\n", trim(manifest), check, setting);
  const auto starts_check = [](const std::string& line) { return bare_code(line) == "[[check]]"; };
  const auto first = std::find_if(std::make_reverse_iterator(id), lines.rend(), starts_check).base();
  const auto last = std::find_if(id, lines.end(), starts_check);
  const auto old =
      std::find_if(first, last, [](const std::string& line) { return bare_code(line).starts_with("points="); });
  if (old == last) {
    lines.insert(id + 1, setting);
  } else {
    *old = setting;
  }
  return join(lines, "\n") + '\n';
}

std::string public_manifest(const course::Lab& lab, const CourseSettings& settings) {
  std::string text = decode_text(read_file(lab.manifest())).value_or("");
  const auto shown = static_cast<size_t>(
      std::count_if(lab.cases.begin(), lab.cases.end(), [](const course::CaseSpec& spec) { return !spec.hidden; }));
  if (shown < lab.cases.size()) text = without_hidden_cases(text);
  if (load_edited(lab, text).cases.size() != shown) {
    throw Error(warplab::format("Cannot take the hidden cases out of {}. Start a line under [cases] with `hidden = [`.",
                                lab.manifest().string()));
  }
  if (!settings.device.empty() && !cards::names_a_file(settings.device)) text = with_card(text, lab, settings.device);

  const course::Lab wanted = settings.apply_to(lab);
  for (size_t i = 0; i < lab.checks.size(); ++i) {
    const course::Check& check = wanted.checks[i];
    if (check.points != lab.checks[i].points) text = with_points(text, check.id, check.points);
  }
  const course::Lab edited = load_edited(lab, text);
  const auto same = [](const course::Check& a, const course::Check& b) { return a.id == b.id && a.points == b.points; };
  if (!std::equal(edited.checks.begin(), edited.checks.end(), wanted.checks.begin(), wanted.checks.end(), same)) {
    throw Error(
        warplab::format("Cannot put the course's points into {}. Start each check with [[check]], with `id` and "
                        "`points` on lines of their own.",
                        lab.manifest().string()));
  }
  return text;
}

}  // namespace warplab::classroom
