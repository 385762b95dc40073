#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grader/grading/bench.hpp"

/// Versions of one program side by side, and what explains the difference between their times.
namespace warplab::comparison {

struct Finding {
  std::string title, message;
  int line = 0;
};

/// One file at a lab's bench size, or one saved profile.
struct Version {
  std::string file;
  std::string device;
  std::string card;               ///< What a sentence calls the device.
  bool unchecked = false;         ///< The card's speeds come from a data sheet.
  std::string failure;            ///< Why it has no figures at all.
  std::optional<double> time_us;  ///< A saved profile may have counts and no time.
  bool estimated = true;          ///< Else a GPU measured the time.
  bool extrapolated = false;      ///< As in grading::BenchCase. The totals are then of a part, and are not compared.
  std::optional<double> share_of_copy;
  record::Totals totals;
  std::set<device::Counter> uncounted;  ///< Those that a saved profile lacks.
  uint32_t registers = 0;               ///< The most of any kernel.
  double occupancy = 1;                 ///< The least, theoretical.
  uint64_t blocks = 0;                  ///< Of all launches.
  uint64_t threads = 0;                 ///< Of the largest launch.
  std::vector<Finding> findings;
  std::string explanation;  ///< How it stands against the fastest, in whole sentences.

  void add_launches(const record::Launches& launches);
};

/// A figure on which the versions differ by a tenth or more.
struct Contrast {
  std::string name;  ///< "write sectors".
  bool estimate = false;
  std::vector<std::optional<double>> values;  ///< For each version.
};

struct Comparison {
  std::string lab, case_name;  ///< Empty for saved profiles.
  std::vector<Version> versions;
  std::vector<Contrast> contrasts;
};

Version version_of(const grading::BenchResult& estimated);

/// Reads what `profile --json` wrote. Throws Error if the file is anything else.
Version read_saved_profile(const fs::path& file);

/// Finds the contrasts, and writes each version's explanation.
Comparison compare(std::vector<Version> versions);

}  // namespace warplab::comparison
