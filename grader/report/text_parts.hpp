#pragma once

#include <string>

#include "grader/cards/card.hpp"
#include "grader/diagnosis/diagnosis.hpp"
#include "grader/report/sources.hpp"
#include "grader/report/terminal.hpp"

/// What the terminal reports of `check` and `profile` have in common. Details are indented by four.
namespace warplab::report {

/// "    transpose.cu:7   out[i] = in[j];", or nothing if the line is unknown.
std::string quote_text(const device::SourceLine& where, const Sources& sources, const Terminal& terminal);

/// The pattern's name, what it means here, and its picture. The caller quotes the line.
std::string diagnosis_text(const diagnosis::Diagnosis& found, const cards::Card& card, const Terminal& terminal);

/// What its bound means, each unit's share of its peak, and what the caches do.
std::string estimate_text(const device::Estimate& estimate, const Terminal& terminal);

/// Each under its line, which is quoted once for a run of them.
std::string diagnoses_text(const std::vector<diagnosis::Diagnosis>& diagnoses, const cards::Card& card,
                           const Sources& sources, const Terminal& terminal);

/// A line of the heading: "Back end  emulator".
std::string fact_text(std::string_view label, std::string_view text, const Terminal& terminal, Tone tone = Tone::plain);

/// The same for a command to run, which is never broken, so that it can be copied.
std::string command_text(std::string_view label, std::string_view command, const Terminal& terminal);

/// Another program's output as it was, cut after `most_lines`.
std::string output_text(std::string_view output, size_t most_lines, const Terminal& terminal);

}  // namespace warplab::report
