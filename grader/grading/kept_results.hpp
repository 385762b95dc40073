#pragma once

#include <optional>
#include <string>

#include "grader/cards/card.hpp"
#include "grader/course/case.hpp"
#include "grader/grading/result.hpp"

namespace warplab::grading {

/// Of every card that a grade rests on, as bytes for a key.
std::string figures_of_cards(const course::Lab& lab, const cards::Card& chosen);

/// The emulator's result for one file, kept in the user's cache so that a check of an unchanged file need not run it.
class KeptResult {
 public:
  /// `start` holds all that is known before the build: the sources, the lab's hash, the seed and the confinement.
  KeptResult(const course::Lab& lab, Result start, const cards::Card& card);

  /// Its phases are given as taking no time.
  std::optional<Result> find() const;

  /// Only a file that was right on every case is kept. Any other may have failed by the clock, or by chance.
  /// A wrong result at the bench size is neither, and is the slowest to find again.
  void keep(const Result& result, const course::CaseMaker& cases) const;

 private:
  const course::Lab& lab_;
  std::string file_;  ///< Not in the key: `hint` may spell the file's path otherwise than `check` did.
  std::string key_;
};

}  // namespace warplab::grading
