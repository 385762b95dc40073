#include "grader/runtime/arena.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"

namespace warplab::runtime {
namespace {

// The largest page that Linux uses. One is left empty after each piece, so that an overrun does not land in the next.
constexpr uint64_t kPage = 64 << 10;

}  // namespace

Arena::Arena(int file) : file_(file), bytes_(std::max<off_t>(lseek(file, 0, SEEK_END), 0)) {}

std::optional<uint64_t> Arena::first_gap(uint64_t from, uint64_t size) const {
  for (auto piece = taken_.lower_bound(from); piece != taken_.end() && piece->first - from < size; ++piece) {
    from = piece->second;
  }
  return size <= bytes_ - from ? std::optional(from) : std::nullopt;
}

std::optional<device::Address> Arena::take(uint64_t size, uint64_t into_page) {
  if (size > wire::kArenaBytes) return std::nullopt;
  const uint64_t span = (into_page + size + kPage - 1) / kPage * kPage + kPage;
  // Addresses are reused as late as possible, so that a use after free is seen as one.
  std::optional<uint64_t> offset = first_gap(next_, span);
  if (!offset) offset = first_gap(0, span);
  if (!offset && bytes_ < wire::kArenaBytes) {
    throw Error(
        warplab::format("This machine's `ulimit -v` or `ulimit -f` leaves only {} MiB for managed and pinned "
                        "memory, and the program asks for more.",
                        grouped(bytes_ >> 20)));
  }
  if (!offset) return std::nullopt;
  next_ = taken_[*offset] = *offset + span;
  return wire::kArenaBase + *offset + kPage + into_page;
}

void Arena::give_back(device::Address address) {
  const auto piece = taken_.find(address / kPage * kPage - kPage - wire::kArenaBase);
  if (piece == taken_.end()) return;
  // If this fails, the pages only stay in use.
  (void)fallocate(file_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, piece->first, piece->second - piece->first);
  taken_.erase(piece);
}

void Arena::read(std::span<std::byte> to, device::Address from) const {
  if (pread(file_, to.data(), to.size(), from - wire::kArenaBase) != static_cast<ssize_t>(to.size())) {
    throw_system_error("Cannot read managed memory");
  }
}

void Arena::write(device::Address to, std::span<const std::byte> from) const {
  if (pwrite(file_, from.data(), from.size(), to - wire::kArenaBase) != static_cast<ssize_t>(from.size())) {
    throw_system_error("Cannot write managed memory");
  }
}

}  // namespace warplab::runtime
