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

/// A bound on one quantity (quantity.hpp) over another, which every counted case must meet.
struct Limit {
  std::string counter;
  std::string per;  ///< A quantity or a parameter of the case. Empty means 1.
  std::optional<double> min, max;

  /// Then it applies to a call at the bench size instead.
  bool on_speed() const { return counter == "speed"; }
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

  bool limits_speed() const;
};

struct Parameter {
  std::string name;
  int64_t value = 0;
};

/// One call of the lab's function.
struct CaseSpec {
  std::vector<Parameter> parameters;
  bool counted = false;  ///< The limits apply to it.
  bool hidden = false;   ///< Reports give neither its parameters nor its values.

  /// "rows = 33, cols = 65", or "a hidden case".
  std::string name() const;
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

  std::filesystem::path manifest() const { return folder / "lab.toml"; }
  /// The student's file, which starts as the stub.
  std::filesystem::path source() const { return folder / (name + ".cu"); }
  /// The stub as its author left it: the copy in .stub, where students edit source() in place, or else source().
  std::filesystem::path stub() const { return std::filesystem::exists(folder / ".stub") ? folder / ".stub" : source(); }
  std::filesystem::path header() const { return folder / (name + ".hpp"); }
  std::filesystem::path cases_source() const { return folder / "cases.cpp"; }

  /// The folder that holds labs/, solutions/ and handouts/. The three below need not exist.
  std::filesystem::path course() const { return folder.parent_path().parent_path(); }
  std::filesystem::path solution() const { return course() / "solutions" / name / (name + ".cu"); }
  std::filesystem::path attempts() const { return course() / "solutions" / name / "attempts"; }
  std::filesystem::path handout() const { return course() / "handouts" / (name + ".md"); }

  int max_score() const;
  /// Null if there is none.
  const Check* find_check(std::string_view id) const;
};

/// Lower-case letters, digits, dashes and underscores, so that it is safe in any path, script or gradebook.
bool is_lab_name(std::string_view name);

/// Reads FOLDER/lab.toml. Throws Error, with the file and line, if it is not a valid lab.
Lab load_lab(const std::filesystem::path& folder);

/// Changes when anything that decides a grade does: the manifest, the header, the cases or overridden points.
std::string content_hash(const Lab& lab);

/// Applies "CHECK=POINTS". Throws Error if that is malformed or names no check of the lab.
void override_points(Lab& lab, std::string_view assignment);

}  // namespace warplab::course
