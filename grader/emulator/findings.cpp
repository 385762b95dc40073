#include "grader/emulator/findings.hpp"

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/emulator/block.hpp"
#include "grader/emulator/runner.hpp"

namespace warplab::emulator {
namespace {

using analysis::verb;
using analysis::with_sign;
using device::Finding;
using device::Hazard;

analysis::Thread thread_of(const Warp& warp, int lane) {
  return {warp.block().linear_index(), warp.index() * kWarpSize + lane};
}

std::string extent_of(const names::Array& array, const Place& place, int64_t width) {
  const int64_t size = array.element_size != 0 ? array.element_size : width;
  const bool whole = (place.end - place.begin) % size == 0 && (place.begin - array.first) % size == 0;
  if (!whole || place.begin == place.end || array.kind == '?')
    return "holds " + counted(place.end - place.begin, "byte");
  if (array.scalar) return "is a single value";
  if (array.is_phrase())
    return warplab::format("has {} of {}", counted((place.end - place.begin) / size, "element"), counted(size, "byte"));
  if (place.end - place.begin == size) return "has only " + names::element(array, place.begin, size, "`");
  return warplab::format("runs from {} to {}", names::element(array, place.begin, size, "`"),
                         names::element(array, place.end - size, size, "`"));
}

std::string overrun(const Job& job, const Place& place, int64_t width) {
  const names::Array array = job.array_at(place);
  const int64_t wrapped = (place.offset - array.first) / width - (int64_t{1} << 32);
  if (wrapped < 0 && wrapped > -(1 << 20)) {
    return warplab::format(
        "which is element {} held in an unsigned. threadIdx, blockIdx and blockDim are unsigned, so "
        "keep an index that can be negative in an int.",
        with_sign(wrapped));
  }
  std::string text =
      warplab::format("{} of the array, which {}.", place.offset < place.begin ? "before the start" : "past the end",
                      extent_of(array, place, width));
  if (place.space == device::Space::shared && job.program.shared.back().dynamic &&
      job.program.shared.back().name == place.name) {
    text += warplab::format(" Its size is the third value in the launch's <<< >>>, which counts bytes: here {}.",
                            grouped(job.launch.dynamic_shared_bytes));
  }
  return text;
}

}  // namespace

std::string Findings::thread_name(const Warp& warp, int lane) const {
  return FindingLog::thread_name(thread_of(warp, lane));
}

Finding* Findings::add_for(Hazard kind, const Warp& warp, int lane, ptx::Location where) {
  warp.runner().work_left -= 4;
  return add(kind, thread_of(warp, lane), where);
}

void Findings::bad_access(Hazard kind, const Warp& warp, int lane, const AccessSite& site, const Place& place) {
  Finding* finding = add_for(kind, warp, lane, site.where);
  if (!finding) return;
  std::string cause = "which kernels cannot write.";
  if (kind == Hazard::out_of_bounds) cause = overrun(warp.runner().job(), place, site.width);
  if (kind == Hazard::use_after_free) cause = "which has already been freed.";
  if (kind == Hazard::misaligned) {
    cause = warplab::format("which is misaligned: an access of {0} bytes needs an address that is a multiple of {0}.",
                            site.width);
  }
  finding->message = warplab::format("{}, {}", describe(*finding, thread_of(warp, lane), site, place), cause);
}

void Findings::wild_access(const Warp& warp, int lane, const AccessSite& site, Address address) {
  Finding* finding = add_for(Hazard::invalid_address, warp, lane, site.where);
  if (!finding) return;
  // A host address is not shown: it differs from run to run.
  const char* cause = address < (1 << 20) || -address < (1 << 20)
                          ? "through a null pointer."
                          : "at an address that is not device memory. Is it a pointer to host memory, or one that "
                            "was never set?";
  finding->message = capitalised(
      warplab::format("{} {} {} {}", thread_name(warp, lane), verb(site.kind), counted(site.width, "byte"), cause));
}

void Findings::left_before_barrier(const Block& block, ptx::Location where, uint32_t threads) {
  Finding* finding = add(Hazard::left_before_barrier, {block.linear_index()}, where);
  if (!finding) return;
  finding->message = warplab::format(
      "{} of block {} left the kernel without reaching this barrier. The rest go on, "
      "but whatever those threads would have written is missing.",
      counted(threads, "thread"), block_name(block.linear_index()));
}

void Findings::divergent_barrier(const Warp& warp, int lane, ptx::Location where) {
  if (Finding* finding = add_for(Hazard::inactive_lane, warp, lane, where)) {
    finding->message = capitalised(warplab::format(
        "{} waits at this barrier while other lanes of its warp wait at another. CUDA leaves that undefined: move "
        "__syncthreads() out of the branches, so that all threads reach the same one.",
        thread_name(warp, lane)));
  }
}

void Findings::absent_lane(const Warp& warp, int lane, ptx::Location where, int source) {
  if (Finding* finding = add_for(Hazard::inactive_lane, warp, lane, where)) {
    finding->message =
        capitalised(warplab::format("{} shuffles from lane {}, which is in the mask but has left the "
                                    "kernel or never existed, so the value is undefined.",
                                    thread_name(warp, lane), source));
  }
}

void Findings::lane_outside_mask(const Warp& warp, int lane, ptx::Location where, Mask members) {
  if (Finding* finding = add_for(Hazard::inactive_lane, warp, lane, where)) {
    finding->message =
        capitalised(warplab::format("{} is lane {}, which the mask {:#010x} of this call leaves out, so "
                                    "the result is undefined.",
                                    thread_name(warp, lane), lane, members));
  }
}

void Findings::part_of_warp(const Warp& warp, Mask lanes, ptx::Location where) {
  if (Finding* finding = add_for(Hazard::inactive_lane, warp, first_lane(lanes), where)) {
    finding->message = capitalised(warplab::format(
        "{} comes to this tensor-core instruction with only {} of its warp's 32 lanes, so the result is undefined. A "
        "block must be a whole number of warps, and a condition around the instruction the same for all of a warp.",
        thread_name(warp, first_lane(lanes)), std::popcount(lanes)));
  }
}

void Findings::lanes_disagree(const Warp& warp, int lane, ptx::Location where) {
  if (Finding* finding = add_for(Hazard::inactive_lane, warp, lane, where)) {
    finding->message = capitalised(warplab::format(
        "{} gives another address or stride here than lane 0 of its warp, so the result is undefined. The warp moves "
        "a fragment together: choose the tile by the warp's number, not by the thread's.",
        thread_name(warp, lane)));
  }
}

void Findings::bad_texel(Hazard kind, const Warp& warp, int lane, ptx::Location where, const std::string& deed) {
  if (Finding* finding = add_for(kind, warp, lane, where)) {
    finding->message = capitalised(thread_name(warp, lane) + " " + deed);
  }
}

void Findings::source_overwritten(const Warp& warp, int lane, ptx::Location where) {
  if (Finding* finding = add_for(Hazard::race, warp, lane, where)) {
    finding->message = capitalised(warplab::format(
        "{} starts this bulk store, and its source is overwritten while the copy may still be reading it. That thread "
        "must commit the copy and wait for it, with cp.async.bulk.wait_group.read, before anyone writes there again.",
        thread_name(warp, lane)));
  }
}

}  // namespace warplab::emulator
