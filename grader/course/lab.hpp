#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::course {

/// The checks that every lab has, in order. No points are given unless all four pass.
inline constexpr std::string_view kBuild = "build";
inline constexpr std::string_view kMemorySafe = "memory-safe";
inline constexpr std::string_view kRaceFree = "race-free";
inline constexpr std::string_view kCorrect = "correct";
inline constexpr std::array<std::string_view, 4> kCommonChecks = {kBuild, kMemorySafe, kRaceFree, kCorrect};

inline constexpr int kMostPoints = 1'000'000;  ///< For one check.

struct Parameter {
  std::string name;
  int64_t value = 0;
};

std::vector<std::string> names_of(const std::vector<Parameter>& parameters);

/// One call of the lab's function.
struct CaseSpec {
  std::vector<Parameter> parameters;
  bool counted = false;  ///< The limits apply to it.
  bool hidden = false;   ///< Reports give neither its parameters nor its values.

  // The lab's [rules], worked out for these parameters.
  uint64_t copy_to_host = 0, copy_on_device = 0;  ///< Bytes that host code may copy from device memory.
  std::optional<uint64_t> instruction_budget;     ///< In the emulator's units of work.

  uint64_t flops = 0;  ///< What the job needs. 0 unless the lab says, which makes it a lab about arithmetic.

  /// "rows = 33, cols = 65", or "a hidden case".
  std::string name() const;
};

/// A bound on one quantity (quantity.hpp) over an expression (expression.hpp), which counted cases must meet.
struct Limit {
  std::string counter;
  std::string per;  ///< Over quantities and the case's parameters. Empty means 1.
  std::optional<double> min, max;
  std::string when;  ///< Over the case's parameters: it applies where this is not 0. Empty means everywhere.
  /// With partial credit, the ratio at which the last point is lost. It lies beyond `min` or `max`.
  std::optional<double> zero_at;
  std::string message;  ///< The author's words for a student who misses it.
  std::string unit;     ///< The author's name for `counter / per`, to follow the figure: "flops a byte".

  bool applies_to(const std::vector<Parameter>& parameters) const;

  /// Then it applies to a call at the bench size instead.
  bool on_speed() const { return counter == "speed"; }
};

/// What the compiled code must and must not use. Of those that are needed, any one will do.
struct CodeRules {
  std::vector<std::string> barred_headers, needed_headers;            ///< "thrust", "mma.h".
  std::vector<std::string> barred_instructions, needed_instructions;  ///< Of PTX: "atom", "wmma.mma".

  bool on_headers() const { return !barred_headers.empty() || !needed_headers.empty(); }
  bool on_instructions() const { return !barred_instructions.empty() || !needed_instructions.empty(); }
};

/// Asks the student what a given version of the lab's function does on one case.
struct Question {
  std::filesystem::path file;
  CaseSpec spec;
  std::string counter;  ///< A quantity, or "bound".
  std::string per;
  double tolerance = 0;  ///< As a share of the true answer.
  std::string place;     ///< In lab.toml, as "FILE:LINE".

  bool on_bound() const { return counter == "bound"; }
};

struct Check {
  std::string id;
  int points = 0;
  std::string summary;             ///< What it asks for, in one sentence.
  std::vector<Limit> limits;       ///< Empty for the common checks.
  std::vector<std::string> needs;  ///< Other checks that must pass for this one to earn its points.
  /// While one of these checks fails, failing this one withholds no points: that one charges for the same fault.
  std::vector<std::string> excused_by;
  std::vector<std::string> hints;  ///< From the gentlest to the most direct. Never empty for the common checks.

  CodeRules rules;  ///< Those of the lab's [rules] belong to `correct`.
  std::optional<Question> question;

  bool limits_speed() const;
};

/// A folder with a lab.toml.
struct Lab {
  std::string name;  ///< The folder's.
  std::filesystem::path folder;
  bool bundled = false;  ///< It came with warplab, rather than from the user's course folder.

  std::string title;
  std::string summary;  ///< The task, in a sentence or two.
  int order = 0;
  std::string function;            ///< The host function that a submission defines.
  std::vector<std::string> cards;  ///< Counted on each of these. Empty means the card that the user chose.
  std::vector<Check> checks;       ///< The common four, then the lab's own.
  std::vector<CaseSpec> cases;     ///< In the order of the calls: correctness, counted, hidden.
  std::optional<CaseSpec> bench;
  std::string speed_card;  ///< A limit on speed is judged on this. Empty means the card that the user chose.
  bool brief = false;      ///< Its reports in the terminal explain only the first check that fails.

  bool limits_speed() const;
  std::filesystem::path manifest() const { return folder / "lab.toml"; }
  /// The student's file, which starts as the stub.
  std::filesystem::path source() const { return folder / (name + ".cu"); }
  /// The stub as its author left it: the copy in .stub, where students edit source() in place, or else source().
  std::filesystem::path stub() const { return std::filesystem::exists(folder / ".stub") ? folder / ".stub" : source(); }
  std::filesystem::path header() const { return folder / (name + ".hpp"); }
  std::filesystem::path cases_source() const { return folder / "cases.cpp"; }
  std::filesystem::path data() const { return folder / "data"; }
  std::filesystem::path questions() const { return folder / "questions"; }
  /// Every file in those two folders, but for hidden ones, in order.
  std::vector<std::filesystem::path> further_files() const;

  /// The folder that holds labs/, solutions/ and handouts/. The three below need not exist.
  std::filesystem::path course() const { return folder.parent_path().parent_path(); }
  std::filesystem::path solution() const { return course() / "solutions" / name / (name + ".cu"); }
  std::filesystem::path attempts() const { return course() / "solutions" / name / "attempts"; }
  std::filesystem::path handout() const { return course() / "handouts" / (name + ".md"); }

  int max_score() const;
  /// Null if there is none.
  const Check* find_check(std::string_view id) const;
};

/// An expression over parameters alone, which is known to be valid.
double value_for(const std::string& expression, const std::vector<Parameter>& parameters);

/// Lower-case letters, digits, dashes and underscores, so that it is safe in any path, script or gradebook.
bool is_lab_name(std::string_view name);

/// Reads FOLDER/lab.toml. Throws Error, with the file and line, if it is not a valid lab.
Lab load_lab(const std::filesystem::path& folder);

/// Changes when anything that decides a grade does: the manifest, the header, the cases, their data, a question
/// or overridden points.
std::string content_hash(const Lab& lab);

/// Applies "CHECK=POINTS". Throws Error if that is malformed or names no check of the lab.
void override_points(Lab& lab, std::string_view assignment);

}  // namespace warplab::course
