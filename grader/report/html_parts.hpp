#pragma once

#include <string>
#include <vector>

#include "grader/cards/card.hpp"
#include "grader/diagnosis/diagnosis.hpp"
#include "grader/report/sources.hpp"
#include "grader/report/template.hpp"

/// What the pages of `check` and `profile` have in common. Each takes text and returns markup.
namespace warplab::report {

/// `page`, with the styles and definitions that figures and the parts below need.
std::string report_page(std::string_view title, const Html& body);
/// The same, with the script that colours a source view.
std::string source_page(std::string_view title, const Html& body);

/// A message, with what it has between backticks set as code.
Html prose(std::string_view message);
/// Labels with their text. One with no text is left out.
Html facts_html(const std::vector<std::pair<std::string, std::string>>& facts);

/// The line with a link to it in the source view, or nothing if it is unknown.
Html quote_html(const device::SourceLine& where, const Sources& sources);
Html diagnoses_html(const std::vector<diagnosis::Diagnosis>& diagnoses, const cards::Card& card,
                    const Sources& sources);
/// A hazard under the line that has it, and under the `other` line of a race. `context` says when it was seen.
Html hazard_html(std::string_view title, const device::SourceLine& where, const device::SourceLine& other,
                 std::string_view message, std::string_view context, const Sources& sources);

}  // namespace warplab::report
