#include "grader/analysis/finding_log.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::analysis {
namespace {

constexpr size_t kMostFindings = 100;

std::string name_of(uint64_t linear, const device::Dim3& extent) {
  const device::Dim3 index = coordinates(linear, extent);
  if (extent.z > 1) return warplab::format("({}, {}, {})", index.x, index.y, index.z);
  return extent.y > 1 ? warplab::format("({}, {})", index.x, index.y) : std::to_string(index.x);
}

}  // namespace

device::Finding* FindingLog::add(device::Hazard kind, Thread thread, ptx::Location where, ptx::Location other,
                                 device::Reach reach) {
  const Line here{where.file, where.line}, there{other.file, other.line};
  const auto key = std::tuple(kind, std::max(here, there), std::min(here, there));
  auto found = known_.find(key);
  if (found == known_.end()) {
    // However many there are, no kind goes unreported.
    const auto same_kind = [&](const device::Finding& finding) { return finding.kind == kind; };
    if (findings_.size() >= kMostFindings && std::any_of(findings_.begin(), findings_.end(), same_kind)) return nullptr;
    found = known_.emplace(key, findings_.size()).first;
    findings_.push_back({.count = 0});
  }
  device::Finding& finding = findings_[found->second];
  if (++finding.count > 1 && reach <= finding.reach) return nullptr;
  finding = {.kind = kind,
             .where = scene_.line_of(where),
             .other = scene_.line_of(other),
             .block = coordinates(thread.block, scene_.launch.grid),
             .thread = coordinates(thread.index, scene_.launch.block),
             .count = finding.count,
             .reach = reach};
  return &finding;
}

std::vector<device::Finding> FindingLog::all() const {
  std::vector<bool> outranked(findings_.size());
  for (const auto& [key, index] : known_) {
    const auto& [kind, line, other] = key;
    outranked[index] =
        device::is_warning(kind) && other != Line{} && known_.contains({device::Hazard::race, line, other});
  }
  std::vector<device::Finding> kept;
  for (size_t i = 0; i < findings_.size(); ++i) {
    if (!outranked[i]) kept.push_back(findings_[i]);
  }
  return kept;
}

std::string FindingLog::thread_name(Thread thread) const {
  return warplab::format("thread {} of block {}", name_of(thread.index, scene_.launch.block), block_name(thread.block));
}

std::string FindingLog::block_name(uint64_t block) const { return name_of(block, scene_.launch.grid); }

std::string FindingLog::describe(device::Finding& finding, Thread thread, const AccessSite& site,
                                 const Place& place) const {
  const names::Array array = scene_.array_at(place);
  finding.buffer = place.name;
  finding.offset = place.offset;
  finding.array = array.name;
  finding.element = names::element(array, place.offset, site.width);
  const char* space = array.is_phrase()                        ? ""
                      : place.space == device::Space::shared   ? "shared "
                      : place.space == device::Space::constant ? "constant "
                                                               : "";
  // Of a race, the place may be any byte of the access.
  const std::string touched = device::is_memory_error(finding.kind)
                                  ? names::elements(array, place.offset, site.width, "`")
                                  : names::element(array, place.offset, site.width, "`");
  const size_t code = std::min(touched.find('`'), touched.size());
  return capitalised(warplab::format("{} {} {}{}{}", thread_name(thread), verb(site.kind), touched.substr(0, code),
                                     space, touched.substr(code)));
}

void FindingLog::set_rival(device::Finding& finding, Thread thread) const {
  finding.other_block = coordinates(thread.block, scene_.launch.grid);
  finding.other_thread = coordinates(thread.index, scene_.launch.block);
}

const char* verb(AccessKind kind) {
  return kind == AccessKind::load ? "reads" : kind == AccessKind::store ? "writes" : "atomically updates";
}

std::string with_sign(int64_t number) {
  return warplab::format("{}{}", number < 0 ? "-" : "", grouped(std::abs(number)));
}

}  // namespace warplab::analysis
