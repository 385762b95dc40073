#include "grader/diagnosis/diagnosis.hpp"

#include <iterator>

namespace warplab::diagnosis {
namespace {

struct Names {
  std::string_view id, title;
};

constexpr Names kNames[] = {
    {"misaligned", "Misaligned"},
    {"stride", "Stride"},
    {"scattered", "Scattered addresses"},
    {"narrow-block", "Block too narrow"},
    {"few-lanes", "Too few active lanes"},
    {"same-address", "Lanes share an address"},
    {"narrow-access", "Few bytes a lane"},
    {"read-again", "Data read again"},
    {"written-again", "Data written again"},
    {"partial-sectors", "Partial sectors written"},
    {"extra-traffic", "More traffic than the job needs"},
    {"many-atomics", "Many atomics on one place"},
    {"bank-conflict", "Bank conflict"},
    {"too-few-blocks", "Too few blocks"},
    {"last-wave", "Nearly empty last wave"},
    {"idle-blocks", "Idle blocks"},
    {"low-occupancy", "Low occupancy"},
    {"uneven-work", "Uneven work"},
    {"divergence", "Divergence"},
    {"spills", "Spills to local memory"},
    {"doubles", "Doubles by accident"},
};
static_assert(std::size(kNames) == static_cast<size_t>(Pattern::doubles) + 1);

}  // namespace

std::string_view id(Pattern pattern) { return kNames[static_cast<size_t>(pattern)].id; }
std::string_view title(Pattern pattern) { return kNames[static_cast<size_t>(pattern)].title; }

bool alike(const Diagnosis& a, const Diagnosis& b) {
  return a.pattern == b.pattern && a.where == b.where && a.message == b.message;
}

}  // namespace warplab::diagnosis
