#include "grader/diagnosis/access_patterns.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "common/format.hpp"
#include "grader/diagnosis/request.hpp"

namespace warplab::diagnosis {
namespace {

using device::AccessKind;
using device::kLineBytes;
using device::kSectorBytes;
using device::kWarpSize;

std::string_view verb(const device::Site& site) {
  return site.kind == AccessKind::load ? "read" : site.kind == AccessKind::store ? "write" : "update";
}

/// "4", or "4.5" where a whole number would mislead.
std::string average(double total, double count) {
  std::string text = warplab::format("{:.1f}", ratio(total, count));
  if (text.ends_with(".0")) text.resize(text.size() - 2);
  return text;
}

/// The sample request, measured.
struct Shape {
  std::vector<SectorUse> sectors;
  uint64_t bytes = 0, lines = 0;
  uint64_t runs = 0;  // Of consecutive bytes.
  int64_t start = 0;  // The place of the first byte in its line.
};

Shape shape_of(const device::Site& site) {
  Shape shape{.sectors = sectors_of(site)};
  const SectorUse* before = nullptr;
  for (const SectorUse& sector : shape.sectors) {
    const bool joined = before && before->offset + kSectorBytes == sector.offset && before->bytes >> 31;
    shape.bytes += std::popcount(sector.bytes);
    shape.runs += std::popcount(sector.bytes & ~(sector.bytes << 1 | (joined ? 1 : 0)));
    shape.lines += !before || before->line != sector.line;
    if (!before) shape.start = sector.place * kSectorBytes + std::countr_zero(sector.bytes);
    before = &sector;
  }
  return shape;
}

uint64_t fewest(uint64_t bytes, uint64_t unit) { return (bytes + unit - 1) / unit; }

Diagnosis misaligned(const Access& access, const Shape& shape) {
  const uint64_t past_sector = shape.start % kSectorBytes;
  const std::string what = shape.runs == 1
                               ? warplab::format("The warp's {} bytes are consecutive but start", shape.bytes)
                               : warplab::format("The warp's bytes lie in {} runs, and the first starts", shape.runs);
  if (past_sector == 0) {
    return diagnosis_at(
        access, Pattern::misaligned,
        warplab::format("{} {} past the start of a 128-byte line, so they touch {} where {} would do.", what,
                        counted(shape.start, "byte"), counted(shape.lines, "line"), fewest(shape.bytes, kLineBytes)));
  }
  return diagnosis_at(access, Pattern::misaligned,
                      warplab::format("{} {} past a 32-byte boundary, so they touch {} where {} would do.", what,
                                      counted(past_sector, "byte"), counted(shape.sectors.size(), "sector"),
                                      fewest(shape.bytes, kSectorBytes)));
}

/// "an 8-way conflict".
std::string conflict_of(size_t ways) {
  return warplab::format("a{} {}-way conflict", ways == 8 || ways == 11 || ways == 18 ? "n" : "", ways);
}

Diagnosis bank_conflict(const Access& access) {
  const device::Site& site = access.site;
  const BankUse banks = banks_of(site);
  const Step step = step_of(site.worst);
  const auto& words = banks.words[banks.fullest];
  std::string cause;
  if (site.of_matrices && step.dominant && step.bytes % 32 == 0 && step.bytes != 0) {
    return diagnosis_at(
        access, Pattern::bank_conflict,
        warplab::format(
            "The warp {}s a fragment 8 rows at a time, and its rows are {} bytes apart. The 32 banks repeat "
            "every 128 bytes, so {} of the 8 start in the same bank: {}. Rows that are an "
            "odd multiple of 16 bytes apart have none.",
            verb(site), grouped(std::abs(step.bytes)), banks.ways(), conflict_of(banks.ways())));
  }
  // An odd number of elements from lane to lane spreads over all the banks, so such a step is not the cause.
  if (step.dominant && step.bytes != 0 && step.bytes % (2 * std::max(site.width, 4U)) == 0) {
    cause = warplab::format("Neighbouring lanes {} {} bytes apart, and the 32 banks repeat every 128 bytes. ",
                            verb(site), grouped(std::abs(step.bytes)));
  } else if (words.size() > 1) {
    const int a = std::countr_zero(words[0]), b = std::countr_zero(words[1]);
    cause = warplab::format("Lanes {} and {} {} words {} bytes apart, and the 32 banks repeat every 128 bytes. ", a, b,
                            verb(site), grouped(std::abs(site.worst.offsets[b] - site.worst.offsets[a])));
  } else if (site.kind == AccessKind::atomic) {
    return diagnosis_at(
        access, Pattern::many_atomics,
        warplab::format("Several lanes update the same shared word and must take turns: {} wavefronts a request.",
                        average(site.wavefronts, site.requests)));
  } else {
    return diagnosis_at(
        access, Pattern::few_lanes,
        warplab::format("At {} bytes a lane, shared memory serves a warp in groups of lanes, and these groups "
                        "leave banks unused: {} wavefronts a request where {} would do.",
                        site.width, average(site.wavefronts, site.requests), average(site.ideal, site.requests)));
  }
  return diagnosis_at(access, Pattern::bank_conflict,
                      warplab::format("{}Bank {} must serve {} different words, one at a time: {}.", cause,
                                      banks.fullest, banks.ways(), conflict_of(banks.ways())));
}

}  // namespace

Diagnosis diagnosis_at(const Access& access, Pattern pattern, std::string message) {
  return {.pattern = pattern, .where = access.site.where, .message = std::move(message), .site = access.site};
}

Diagnosis name_shape(const Access& access) {
  const device::Site& site = access.site;
  if (site.space == device::Space::shared) return bank_conflict(access);

  const Shape shape = shape_of(site);
  const Step step = step_of(site.worst);
  const uint64_t lanes = std::popcount(site.worst.active);
  const bool sharing = shape.bytes < lanes * site.width;
  const std::string useful = average(shape.bytes, shape.sectors.size());
  const std::string carried =
      warplab::format("each sector carries {} useful {} of 32", useful, useful == "1" ? "byte" : "bytes");

  if (site.kind == AccessKind::atomic && sharing) {
    return diagnosis_at(
        access, Pattern::many_atomics,
        warplab::format("{} update {}. Atomics on one address are not merged: they take turns, and each "
                        "turn counts as a sector.",
                        counted(lanes, "lane"), counted(shape.bytes / site.width, "element")));
  }
  if (shape.runs == 1) return misaligned(access, shape);
  if (step.dominant && std::abs(step.bytes) > site.width) {
    const int gaps = 32 - std::countl_zero(site.worst.active) - std::countr_zero(site.worst.active) - lanes;
    return diagnosis_at(access,
                        gaps > 0 && lanes > 1 && std::abs(step.bytes) * lanes <= kWarpSize * site.width
                            ? Pattern::few_lanes
                            : Pattern::stride,
                        warplab::format("{} lanes {} {} bytes apart, so {}.",
                                        gaps > 0 ? warplab::format("The {} active", lanes) : "Neighbouring", verb(site),
                                        grouped(std::abs(step.bytes)), carried));
  }
  if (step.dominant && step.bytes == 0) return name_thinness(access);
  if (step.dominant) {
    const uint64_t run = shape.bytes / shape.runs;
    const bool rows = access.block.x < kWarpSize && access.block.volume() > access.block.x;
    if (run % kSectorBytes == 0 && shape.start % kSectorBytes != 0) return misaligned(access, shape);
    if (rows) {
      return diagnosis_at(
          access, Pattern::narrow_block,
          warplab::format("The block is {} wide, so a warp spans several of its rows and {}s {} separate "
                          "runs of about {} bytes: {}, and a request touches {}.",
                          counted(access.block.x, "thread"), verb(site), shape.runs, run, carried,
                          counted(shape.lines, "line")));
    }
    return diagnosis_at(access, Pattern::scattered,
                        warplab::format("The warp {}s {} separate runs of about {} bytes, so {}.", verb(site),
                                        shape.runs, run, carried));
  }
  return diagnosis_at(access, Pattern::scattered,
                      warplab::format("The lanes {} {} separate places with no regular step between them, so {}.",
                                      verb(site), shape.runs, carried));
}

Diagnosis name_thinness(const Access& access) {
  const device::Site& site = access.site;
  const double lanes = ratio(site.active_lanes, site.requests);
  const double elements = ratio(site.bytes, site.requests * site.width);
  const std::string carried = warplab::format("a request carries {} bytes where a full warp would carry {}",
                                              average(site.bytes, site.requests), kWarpSize * site.width);
  if (lanes - elements > kWarpSize - lanes) {
    return diagnosis_at(
        access, Pattern::same_address,
        warplab::format("{} lanes {} only {} distinct {} between them, so {}.", average(lanes, 1), verb(site),
                        average(elements, 1), elements < 1.05 ? "element" : "elements", carried));
  }
  const uint64_t threads = access.block.volume();
  const uint64_t warps = fewest(threads, kWarpSize);
  if (threads % kWarpSize != 0 && lanes > 0.9 * ratio(threads, warps)) {
    return diagnosis_at(
        access, Pattern::narrow_block,
        warplab::format("A block of {} fills only {} of the 32 lanes of its {}warp, so {}.", counted(threads, "thread"),
                        threads % kWarpSize, warps > 1 ? "last " : "", carried));
  }
  Diagnosis found = diagnosis_at(access, Pattern::few_lanes,
                                 warplab::format("On average {} of a warp's 32 lanes {} part here, so {}.",
                                                 average(lanes, 1), lanes < 1.05 ? "takes" : "take", carried));
  // The sample is the fullest of the worst requests, and may show few of the idle lanes or none.
  if (2 * std::popcount(~site.worst.active) < kWarpSize - lanes) found.site.reset();
  return found;
}

Diagnosis name_width(const Access& access) {
  const uint32_t width = access.site.width;
  return {Pattern::narrow_access, access.site.where,
          warplab::format("Each lane moves {}, so even a full warp moves only {} bytes a request.",
                          counted(width, "byte"), kWarpSize * width)};
}

}  // namespace warplab::diagnosis
