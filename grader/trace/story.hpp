#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grader/device/launch_report.hpp"

/// What a trace found, ready to be shown. Text in it may come from the student: escape it.
namespace warplab::trace {

/// Whole sentences, and the line that they speak of, if any.
struct Note {
  std::string text;
  device::SourceLine where;
};

/// One element on the way from the inputs to the element in question.
struct Link {
  int depth = 0;             ///< It went into the nearest link before it that is less deep.
  std::string element;       ///< "tile[3][5]". Empty if the link only says how many more there are.
  std::string value;         ///< Empty if it is not known.
  std::string origin;        ///< "an input", "by thread 3 of block 0", "never written".
  device::SourceLine where;  ///< Of the store.
  std::string formula;       ///< "in[2] + 2*in[3]", as the compiled code has it. Empty if that is too long to help.
  bool suspect = false;      ///< It had no proper value.
};

/// Elements of one buffer that a value came from or passed through.
struct Use {
  std::string buffer;
  uint64_t count = 0;
  std::string elements;  ///< "in[0] to in[31]", "rows 0 to 3, column 5 of b".
  std::string remark;    ///< "shared, written on line 7".
};

struct Origin {
  std::vector<Note> writers;  ///< Who wrote it, or why nobody did.
  std::string thread;         ///< The last to write it. Empty if none did.
  device::SourceLine where;
  uint64_t writes = 0;
  std::vector<Link> links;                    ///< The element itself comes first.
  std::vector<Use> inputs, picked_by, route;  ///< `picked_by` went into indices.
  std::vector<Use> unread;                    ///< Inputs that nothing read in the whole call. Only for a wrong element.
  std::vector<Use> left_out;                  ///< Of a tiny input that went into it, the elements that did not.
  std::vector<Note> suspicions;
};

}  // namespace warplab::trace
