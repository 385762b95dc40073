#pragma once

#include <optional>
#include <vector>

#include "grader/trace/story.hpp"
#include "grader/trace/wording.hpp"

/// A value's way through memory, element by element.
namespace warplab::trace {

/// Bytes of shared, global or constant memory, as some thread came by them.
struct Reading {
  NodeId node = 0;
  uint32_t warp = Journal::kNone;  ///< Whose names to use.
  std::optional<uint64_t> bits;
  names::Member type;  ///< Of the instruction that read them.
};

/// All that went into a node by way of registers, shuffles and local memory alone, in the order of the code.
std::vector<Reading> readings_of(Flow& flow, NodeId id);

/// The first few elements that went into the address of this access.
std::vector<Reading> index_sources(Flow& flow, Moment at);

/// Whether it is memory that should have been written first, or something else without a proper value.
bool is_suspect(const Flow& flow, const Wording& wording, NodeId id);

Link link_of(Flow& flow, const Wording& wording, const Reading& reading);

/// A tree that fits a screen: the nearest links, and those on the way to a suspect.
/// `tainted` says of each node whether a suspect went into it.
std::vector<Link> links_from(Flow& flow, const Wording& wording, const Reading& root, const std::vector<bool>& tainted);

}  // namespace warplab::trace
