#include "grader/emulator/findings.hpp"

#include "common/format.hpp"
#include "grader/emulator/block.hpp"
#include "grader/emulator/core.hpp"

namespace warplab::emulator {
namespace {

using device::Finding;
using device::Hazard;

constexpr size_t kMostFindings = 100;

const char* verb(AccessKind kind) {
  return kind == AccessKind::load ? "reads" : kind == AccessKind::store ? "writes" : "atomically updates";
}

std::string sentence(std::string text) {
  text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

std::string with_sign(int64_t number) { return (number < 0 ? "-" : "") + grouped(std::abs(number)); }

std::string buffer_name(const Place& place) {
  const bool phrase = place.name.find(' ') != std::string_view::npos;
  const char* space = place.space == device::Space::shared     ? "shared "
                      : place.space == device::Space::constant ? "constant "
                                                               : "";
  return phrase ? std::string(place.name) : warplab::format("{}`{}`", space, place.name);
}

std::string overrun(const Place& place, int64_t width) {
  const int64_t wrapped = place.offset / width - (int64_t{1} << 32);
  if (wrapped < 0 && wrapped > -(1 << 20)) {
    return warplab::format(
        "which is element {} held in an unsigned. threadIdx, blockIdx and blockDim are unsigned, so "
        "keep an index that can be negative in an int.",
        with_sign(wrapped));
  }
  const std::string where = place.offset < place.begin
                                ? counted(place.begin - place.offset, "byte") + " before its start"
                                : counted(place.offset + width - place.end, "byte") + " past its end";
  if (place.offset % width != 0 || (place.end - place.begin) % width != 0 || place.begin == place.end) {
    return warplab::format("reaching {}. It holds {}.", where, counted(place.end - place.begin, "byte"));
  }
  return warplab::format("reaching {}: that is element {}, and the elements run from {} to {}.", where,
                         with_sign(place.offset / width), with_sign(place.begin / width),
                         with_sign(place.end / width - 1));
}

}  // namespace

std::string Findings::name_of(const device::Dim3& index, const device::Dim3& extent) {
  if (extent.z > 1) return warplab::format("({}, {}, {})", index.x, index.y, index.z);
  return extent.y > 1 ? warplab::format("({}, {})", index.x, index.y) : std::to_string(index.x);
}

std::string Findings::thread_name(uint64_t block, uint32_t thread) const {
  const device::Launch& launch = job_.launch;
  return warplab::format("thread {} of block {}", name_of(coordinates(thread, launch.block), launch.block),
                         name_of(coordinates(block, launch.grid), launch.grid));
}

std::string Findings::thread_name(const Warp& warp, int lane) const {
  return thread_name(warp.block().linear_index(), warp.index() * kWarpSize + lane);
}

Finding* Findings::add(Hazard kind, ptx::Location where, ptx::Location other) {
  const Line here{where.file, where.line}, there{other.file, other.line};
  const auto key = std::tuple(kind, std::max(here, there), std::min(here, there));
  if (const auto found = known_.find(key); found != known_.end()) {
    ++findings_[found->second].count;
    return nullptr;
  }
  // However many there are, no kind goes unreported.
  const auto same_kind = [&](const Finding& finding) { return finding.kind == kind; };
  if (findings_.size() >= kMostFindings && std::any_of(findings_.begin(), findings_.end(), same_kind)) return nullptr;
  known_[key] = findings_.size();
  findings_.push_back({.kind = kind, .where = job_.line_of(where), .other = job_.line_of(other)});
  return &findings_.back();
}

Finding* Findings::add(Hazard kind, const Warp& warp, int lane, ptx::Location where, ptx::Location other) {
  warp.core().work_left -= 4;
  Finding* finding = add(kind, where, other);
  if (finding) {
    finding->block = warp.block().index();
    finding->thread = coordinates(warp.index() * kWarpSize + lane, job_.launch.block);
  }
  return finding;
}

void Findings::bad_access(Hazard kind, const Warp& warp, int lane, const AccessSite& site, const Place& place) {
  Finding* finding = add(kind, warp, lane, site.where);
  if (!finding) return;
  finding->buffer = place.name;
  finding->offset = place.offset;
  std::string cause = "which kernels cannot write.";
  if (kind == Hazard::out_of_bounds) cause = overrun(place, site.width);
  if (kind == Hazard::use_after_free) cause = "which has already been freed.";
  if (kind == Hazard::misaligned) {
    cause = warplab::format("which is misaligned: the address of such an access must be a multiple of {}.", site.width);
  }
  finding->message =
      sentence(warplab::format("{} {} {} at byte offset {} of {}, {}", thread_name(warp, lane), verb(site.kind),
                               counted(site.width, "byte"), with_sign(place.offset), buffer_name(place), cause));
}

void Findings::wild_access(const Warp& warp, int lane, const AccessSite& site, Address address) {
  Finding* finding = add(Hazard::invalid_address, warp, lane, site.where);
  if (!finding) return;
  // A host address is not shown: it differs from run to run.
  const char* cause = address < (1 << 20) || -address < (1 << 20)
                          ? "through a null pointer."
                          : "at an address that is not device memory. Is it a pointer to host memory, or one that "
                            "was never set?";
  finding->message = sentence(
      warplab::format("{} {} {} {}", thread_name(warp, lane), verb(site.kind), counted(site.width, "byte"), cause));
}

void Findings::conflict(const analysis::Conflict& conflict, const Warp& warp, const AccessSite& site,
                        const Place& place) {
  using Kind = analysis::Conflict::Kind;
  const bool alone = conflict.kind == Kind::uninitialised;
  const Hazard kind = alone                         ? Hazard::uninitialised_shared
                      : conflict.kind == Kind::race ? Hazard::race
                                                    : Hazard::same_value_writes;
  const analysis::Record& earlier = conflict.earlier;
  const ptx::Location other = alone ? ptx::Location{} : job_.program.sites[earlier.site].where;
  Finding* finding = add(kind, warp, conflict.lane, site.where, other);
  if (!finding) return;
  finding->buffer = place.name;
  finding->offset = place.offset;
  const std::string access = sentence(warplab::format("{} {} byte offset {} of {}", thread_name(warp, conflict.lane),
                                                      verb(site.kind), with_sign(place.offset), buffer_name(place)));
  if (alone) {
    finding->message = access + ", which no thread of the block has written yet.";
    return;
  }
  const std::string rival =
      thread_name(warp.core().block_at(earlier.block), earlier.warp * kWarpSize + conflict.earlier_lane);
  if (kind == Hazard::same_value_writes) {
    finding->message = warplab::format(
        "{}, as does {} on line {}. Both write the same value, so the order does not "
        "matter, but one write would do.",
        access, rival, other.line);
    return;
  }
  const AccessKind earlier_kind = job_.program.sites[earlier.site].kind;
  const char* remedy =
      "They share a warp, but its lanes need not run in step: only __syncwarp() or __syncthreads() "
      "between the two accesses orders them.";
  if (earlier.warp != warp.index())
    remedy = "They are in different warps, with no __syncthreads() between the two accesses.";
  if (earlier.block != static_cast<uint32_t>(warp.block().turn())) {
    remedy = "Blocks run in any order, and __syncthreads() does not reach across them.";
  }
  if (site.kind == AccessKind::store && conflict.read_it_too && other.line == site.where.line) {
    remedy =
        "An update such as += is a read and then a write, so one thread can undo another's. Give each thread its own "
        "element, or use an atomic such as atomicAdd.";
  }
  finding->message = warplab::format("{}, which {} {} on line {}, and either may come first. {}", access, rival,
                                     verb(earlier_kind), other.line, remedy);
}

void Findings::left_before_barrier(const Block& block, ptx::Location where, uint32_t threads) {
  Finding* finding = add(Hazard::left_before_barrier, where);
  if (!finding) return;
  finding->block = block.index();
  finding->message = warplab::format(
      "{} of block {} left the kernel without reaching this barrier. The rest go on, "
      "but whatever those threads would have written is missing.",
      counted(threads, "thread"), name_of(block.index(), job_.launch.grid));
}

void Findings::absent_lane(const Warp& warp, int lane, ptx::Location where, int source) {
  if (Finding* finding = add(Hazard::inactive_lane, warp, lane, where)) {
    finding->message =
        sentence(warplab::format("{} shuffles from lane {}, which is in the mask but has left the "
                                 "kernel or never existed, so the value is undefined.",
                                 thread_name(warp, lane), source));
  }
}

void Findings::lane_outside_mask(const Warp& warp, int lane, ptx::Location where, Mask members) {
  if (Finding* finding = add(Hazard::inactive_lane, warp, lane, where)) {
    finding->message =
        sentence(warplab::format("{} is lane {}, which the mask {:#010x} of this call leaves out, so "
                                 "the result is undefined.",
                                 thread_name(warp, lane), lane, members));
  }
}

}  // namespace warplab::emulator
