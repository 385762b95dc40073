#include "grader/report/debug_report.hpp"
#include "grader/report/json_parts.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

Json notes_json(const std::vector<trace::Note>& notes, const Sources& sources) {
  Json list = Json::array();
  for (const trace::Note& note : notes) list.push_back(placed({{"message", note.text}}, note.where, sources));
  return list;
}

Json uses_json(const std::vector<trace::Use>& uses) {
  Json list = Json::array();
  for (const trace::Use& use : uses) {
    list.push_back(
        {{"buffer", or_null(use.buffer)}, {"count", use.count}, {"elements", use.elements}, {"remark", use.remark}});
  }
  return list;
}

Json element_json(const grading::TracedElement& element, const Sources& sources) {
  const trace::Origin& origin = element.origin;
  Json links = Json::array();
  for (const trace::Link& link : origin.links) {
    if (link.element.empty()) continue;
    links.push_back(placed({{"depth", link.depth},
                            {"element", link.element},
                            {"value", or_null(link.value)},
                            {"formula", or_null(link.formula)},
                            {"origin", link.origin}},
                           link.where, sources));
  }
  return placed({{"place", element.place},
                 {"expected", or_null(element.expected)},
                 {"actual", or_null(element.found)},
                 {"wrong", element.wrong},
                 {"writes", origin.writes},
                 {"writer", or_null(origin.thread)},
                 {"writers", notes_json(origin.writers, sources)},
                 {"links", links},
                 {"inputs", uses_json(origin.inputs)},
                 {"indexed_by", uses_json(origin.picked_by)},
                 {"route", uses_json(origin.route)},
                 {"never_read", uses_json(origin.unread)},
                 {"left_out", uses_json(origin.left_out)},
                 {"suspicions", notes_json(origin.suspicions, sources)}},
                origin.where, sources);
}

}  // namespace

std::string debug_json(const grading::Debugging& found) {
  const Sources sources(found.sources, found.file);
  Json hazards = Json::array();
  for (const grading::TracedHazard& hazard : found.hazards) {
    hazards.push_back(placed({{"kind", name_of(hazard.finding.kind)},
                              {"message", hazard.finding.message},
                              {"notes", notes_json(hazard.notes, sources)}},
                             hazard.finding.where, sources));
  }
  return dump({{"format", kJsonFormat},
               {"lab", found.lab},
               {"file", found.file},
               {"case", or_null(found.case_name)},
               {"notes", found.notes},
               {"launches", found.launches},
               {"failure", notes_json(found.unbuilt ? std::vector{*found.unbuilt} : found.failure, sources)},
               {"hazards", hazards},
               {"element", found.element ? element_json(*found.element, sources) : Json()}},
              2);
}

}  // namespace warplab::report
