#include "grader/sass/listing.hpp"

#include <algorithm>
#include <utility>

#include "grader/sass/elf_file.hpp"
#include "grader/sass/line_table.hpp"

namespace warplab::sass {
namespace {

constexpr std::string_view kCodePrefix = ".text.";

Listing decode_all(Bytes code, uint32_t architecture) {
  Listing listing;
  Encoding before{};
  for (size_t at = 0; at < code.size(); at += sizeof(Encoding)) {
    const auto encoding = read_at<Encoding>(code, at);
    listing.push_back(decode(encoding, architecture));
    listing.back().issue = decode_issue(encoding, std::exchange(before, encoding), architecture);
    const int64_t target = static_cast<int64_t>(at / sizeof(Encoding)) + listing.back().distance;
    // A jump into another function ends this one.
    if (static_cast<uint64_t>(target) >= code.size() / sizeof(Encoding)) {
      listing.back().kind = Instruction::Kind::exit;
      listing.back().distance = 0;
    }
  }
  return listing;
}

void set_lines(Listing& listing, uint64_t start, const std::vector<LineSequence::Row>& rows) {
  const auto index = [&](size_t row) {
    return std::min((start + rows[row].offset) / sizeof(Encoding), listing.size());
  };
  for (size_t row = 0; row + 1 < rows.size(); ++row) {
    for (size_t i = index(row); i < index(row + 1); ++i) listing[i].line = rows[row].line;
  }
}

}  // namespace

Listings read_listings(Bytes cubin, uint32_t architecture) {
  if (cubin.empty() || !can_decode(architecture)) return {};
  const ElfFile elf(cubin);
  // `.debug_line` leads to the CUDA source, and this one to the PTX.
  const std::optional<size_t> table = elf.find(".nv_debug_line_sass");
  if (!table) return {};
  const std::map<uint64_t, ElfFile::Place> starts = elf.relocations(*table);
  Listings listings;
  for (const LineSequence& sequence : read_line_table(elf.contents(*table))) {
    const auto start = starts.find(sequence.address_field);
    if (start == starts.end()) continue;
    const std::string_view name = elf.name(start->second.section);
    if (!name.starts_with(kCodePrefix)) continue;
    Listing& listing = listings[std::string(name.substr(kCodePrefix.size()))];
    if (listing.empty()) listing = decode_all(elf.contents(start->second.section), architecture);
    set_lines(listing, start->second.offset, sequence.rows);
  }
  return listings;
}

}  // namespace warplab::sass
