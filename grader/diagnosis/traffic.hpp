#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/record/totals.hpp"

namespace warplab::diagnosis {

/// What one source line did to one buffer in one way, added up over its instructions and over launches.
struct Access {
  device::Site site;
  device::Dim3 block;  ///< The shape of the block that the sample came from.
};

/// The distinct sectors of one buffer, summed over launches: no cache is counted on from one launch to the next.
struct Touched {
  uint64_t sectors = 0;
  uint64_t launches = 0;  ///< Those that touched any.
  uint64_t most = 0;      ///< Of one launch.
};

struct BufferTraffic {
  Touched read, written;
};

/// What one source line's instructions did, added up over launches.
struct LineTotal {
  device::SourceLine where;
  device::Counters counters;  ///< As in device::LineCost.
  double time_us = 0;         ///< Its estimated part of the launches' time, less their overhead.
};

/// What some launches did, by source line and by buffer.
struct Traffic : record::Totals {
  std::vector<Access> accesses;  ///< In order of file and line.
  std::vector<LineTotal> lines;  ///< Likewise.
  std::map<std::string, BufferTraffic> buffers;
  uint64_t blocks = 0, warps = 0;                           ///< That ran.
  std::optional<double> l2_read_sectors, l2_write_sectors;  ///< If a GPU measured them for every launch.
};

Traffic traffic_of(const std::vector<record::FoldedLaunch>& launches);

/// The accesses without regard to buffers: one for each line, kind and width, with the sample that wastes the most.
std::vector<device::Site> by_line(const Traffic& traffic);

/// The bytes that move one way between a kernel and global memory.
struct Flow {
  double needed = 0;  ///< By the job, or else the distinct sectors touched.
  double at_l1 = 0;
  double l2_least = 0, l2_most = 0;  ///< Between L1 and L2. Equal if measured.
  bool measured = false;
};

struct Flows {
  Flow reads, writes;
  bool of_job = false;  ///< Whether `needed` is a lab's figure.
};

Flows flows_of(const Traffic& traffic, uint64_t job_load_bytes = 0, uint64_t job_write_bytes = 0);

/// A GPU's reading of that name, if it made one.
std::optional<double> reading(const record::LaunchRecord& launch, std::string_view name);

/// Sectors for a global site and wavefronts for a shared one: what `ideal` is the least of.
uint64_t cost(const device::Site& site);
/// Whether a site costs a tenth more than its ideal.
bool wasteful(const device::Site& site);

/// 0 when there is nothing to divide by.
double ratio(double amount, double per);

}  // namespace warplab::diagnosis
