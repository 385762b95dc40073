#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grader/course/lab.hpp"
#include "grader/device/device.hpp"
#include "grader/diagnosis/diagnosis.hpp"
#include "grader/record/run.hpp"
#include "grader/record/totals.hpp"

/// All that one `check` found. Text in it may come from the student: escape it before showing it.
///
/// A SourceLine's file is a SourceFile::name wherever the line is in the submission.
namespace warplab::grading {

enum class Status : uint8_t { pass, fail, skipped };

/// "pass", "fail" or "skipped".
const char* name_of(Status status);

/// One limit, on the counted case where it fared worst.
struct Measure {
  course::Limit limit;
  size_t counted_case = 0;  ///< Index in Result::counted. 0 for a limit on speed, which is on Result::bench.
  double value = 0;         ///< Of Limit::counter.
  double base = 1;          ///< Of Limit::per.
  double ratio = 0;         ///< value / base, which Limit::min and max bound.
  double margin = 0;        ///< Room left, as a share of the bound. Negative if the limit is not met.
  bool met = false;
  std::string text;   ///< "1,572,864 write sectors, 8.00 times the 196,608 that the job needs; the limit is 1.02 times"
  double credit = 0;  ///< If it is not met, the share of the points that partial credit leaves.
};

struct CheckResult {
  std::string id;
  std::string summary;  ///< What the check asks for.
  Status status = Status::skipped;
  int points = 0, max_points = 0;
  std::string message;       ///< Leads with the figure and its ideal, or says what went wrong or why it was skipped.
  device::SourceLine where;  ///< The line to look at, if there is one.
  std::string withheld;      ///< Why a check that passed earned nothing: "no points until `correct` passes".

  // For the lab's own checks.
  std::vector<Measure> measures;                ///< One for each limit, the one that decides (the least margin) first.
  std::vector<diagnosis::Diagnosis> diagnoses;  ///< Why it failed. They point into the Result's launches.

  std::string row;  ///< The case in which `debug` can show why it failed, as `--case` takes it. Empty if there is none.
};

/// A hazard that the emulator found, on the first case that showed it. Repeats in later cases are added to its count.
struct Hazard {
  device::Finding finding;
  std::string check;  ///< The check that it fails; empty for a warning.
  std::string kernel;
  std::string case_name;
  std::string row;  ///< Of that case, unless it is hidden.
};

/// What kind of wrong a buffer is.
enum class Wrongness : uint8_t {
  never_written,    ///< Every wrong element still holds what it held before the call.
  edges_only,       ///< Only at the ends, or along the borders of a matrix.
  shifted,          ///< The right values, a fixed distance from their places.
  misplaced,        ///< The right values, in other places.
  low_bits_lost,    ///< Close, as after a trip through a narrower type.
  uninitialised,    ///< Poison: the values came from memory that nothing had written.
  not_a_number,     ///< NaN where a number is due.
  must_not_change,  ///< An input, or a part of an output that the task leaves alone, was changed.
  other,
  all_zeros,
  equals_input,
  never_cleared,  ///< An accumulator, or the output itself, was added to and never set.
};

/// "never-written", "edges-only" and so on.
const char* name_of(Wrongness kind);

/// A buffer as a coarse grid, row by row. A cell covers `cell_rows` by `cell_cols` elements. A buffer with no shape of
/// its own is wrapped: a cell is `cell_cols` consecutive elements, and each row goes on from the last.
struct WrongMap {
  /// `unwritten` if all of the cell's wrong elements are; `outside` pads the last row of a wrapped buffer.
  enum class Cell : uint8_t { right, wrong, unwritten, outside };

  uint32_t rows = 0, cols = 0;  ///< At most 32 by 64.
  uint64_t cell_rows = 1, cell_cols = 1;
  bool wrapped = false;
  std::vector<Cell> cells;
};

struct WrongElement {
  std::string place;  ///< "out[33]", or for a matrix "out[33] (row 1, column 0)".
  std::string expected, actual;
};

struct Mismatch {
  std::string buffer;
  uint64_t elements = 0, wrong = 0;
  Wrongness kind = Wrongness::other;
  std::string explanation;             ///< The kind of wrong and its region, in whole sentences.
  std::vector<WrongElement> examples;  ///< The first few. None, and no map, for a hidden case.
  WrongMap map;
};

/// One buffer of a small case, in full. A list that does not apply to the buffer is empty.
struct Values {
  std::string buffer;
  int64_t first = 0;  ///< The index of the first value: negative if there is a halo.
  int64_t cols = 0;   ///< 0 unless it is shown in rows.
  std::vector<std::string> input, expected, found;
  std::vector<size_t> wrong;  ///< Places in `found`, ascending.
};

/// The smallest case on which `correct` failed.
struct FailedCase {
  std::string name;  ///< "rows = 33, cols = 65", or "a hidden case".
  bool hidden = false;
  bool on_gpu = false;                    ///< It was right on the emulator.
  std::optional<Mismatch> mismatch;       ///< Empty if it failed in another way, which the check's message gives.
  std::vector<Values> values;             ///< If it is small and not hidden.
  std::vector<device::Finding> warnings;  ///< Of this call, which may explain it. None for a hidden case.
};

/// A buffer that the lab shows as an image, scaled down if it is large.
struct Picture {
  std::string caption;  ///< "out, as found".
  int rows = 0, cols = 0;
  std::vector<uint8_t> rgb;
};

/// The largest error that a tolerance let through.
struct ToleranceUse {
  double share = 0;  ///< Of what the tolerance allows.
  std::string buffer, case_name;
};

/// A call that the limits apply to, on one card.
struct CountedCase : record::Run {
  std::string name;
  std::vector<course::Parameter> parameters;
  uint64_t job_load_bytes = 0, job_write_bytes = 0;  ///< What the job needs.
  record::Totals totals;                             ///< Its `counters` are the sums that decide.
  double fill = 0;                                   ///< A model, from 0 to 1, over all the launches.
  uint64_t job_flops = 0;                            ///< 0 unless the lab gives them.
};

/// A call at the lab's bench size, and how fast it is.
struct BenchCase : CountedCase {
  bool estimated = true;      ///< Else a GPU timed it.
  bool extrapolated = false;  ///< It was stopped part-way, and the time is scaled up from the bytes moved until then.
  double time_us = 0;
  double share_of_copy = 0;                     ///< The job's bytes a second, over those of `cudaMemcpy`.
  std::string failure;                          ///< Why there is no time, in whole sentences.
  device::SourceLine where;                     ///< Of the failure, or else the line with the most time.
  std::vector<diagnosis::Diagnosis> diagnoses;  ///< The dearest in time first.

  double bytes_a_second() const { return 1e6 * static_cast<double>(job_load_bytes + job_write_bytes) / time_us; }
  double flops_a_second() const { return 1e6 * static_cast<double>(job_flops) / time_us; }
};

/// A count on which the GPU and the emulator disagree.
struct Difference {
  std::string case_name;
  std::string counter;
  uint64_t emulator = 0, gpu = 0;
};

struct KernelUse {
  record::KernelInfo kernel;
  uint64_t launches = 0;  ///< Over all cases. 0 if it was defined but never launched.
};

struct SourceFile {
  std::string name;  ///< Relative to the submission's folder: "transpose.cu".
  std::string text;  ///< As compiled: UTF-8, with plain line ends.
};

struct Timing {
  std::string phase;  ///< "compile", "emulator", "gpu", "total".
  double seconds = 0;
};

/// What follows a command's name to mean the same again, quoted for a shell.
struct Words {
  std::string lab;  ///< "transpose", with any --labs.
  std::string run;  ///< The same, with the file, the seed and the card where those are not the usual.
};

struct Result {
  std::string lab, title;
  std::string file;                 ///< As the user named it.
  std::vector<SourceFile> sources;  ///< The file, then its helper headers.

  std::string backend;             ///< Whose counts decide: "emulator" or "gpu".
  std::string device;              ///< The modelled card's id.
  std::string gpu;                 ///< The GPU that the cases also ran on, if any did.
  std::vector<std::string> notes;  ///< One line each: why `auto` did not use the counters, a missing confinement layer.

  int score = 0, max_score = 0;
  std::vector<CheckResult> checks;  ///< In the lab's order.

  std::string compiler_output;  ///< Errors and warnings, as nvcc gave them.
  std::string program_output;   ///< What the host code and the kernels printed, capped.
  std::vector<KernelUse> kernels;
  std::vector<Hazard> hazards;  ///< Errors before warnings.
  std::optional<FailedCase> failed_case;
  uint32_t cases = 0, cases_run = 0, cases_right = 0;
  std::vector<CountedCase> counted;
  std::optional<BenchCase> bench;  ///< If the lab has a limit on speed, and the file is right.
  std::vector<Difference> differences;
  std::vector<Picture> pictures;  ///< Of the largest case with any that failed, or else of the largest.
  std::string pictured_case;
  ToleranceUse tolerance_use;
  device::Image image;  ///< The PTX and machine code for the modelled card. Empty if there is no build.

  // What an appeal needs.
  uint64_t seed = 0;
  std::string source_hash, lab_hash;
  std::string ptx_hash;  ///< The same for kernels that differ only in names, comments and layout. Empty if no build.
  std::string warplab_version, nvcc_version;
  std::vector<std::string> compile_confinement, run_confinement;  ///< The layers that were seen to work.
  std::vector<Timing> timings;                                    ///< The only part that differs between runs.

  std::string only_case, only_row;  ///< If only one case was asked for, its name and its row. Then there is no score.
  Words words;
  bool brief = false;  ///< As in course::Lab.

  bool full_marks() const;
  /// Null if there is none.
  const CheckResult* find_check(std::string_view id) const;
  /// The check to work on now: the first that failed. Null if none did.
  const CheckResult* first_failure() const;
};

}  // namespace warplab::grading
