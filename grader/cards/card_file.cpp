#include "grader/cards/card_file.hpp"

#include "common/format.hpp"
#include "common/text.hpp"
#include "common/toml_table.hpp"
#include "grader/cards/speeds.hpp"

namespace warplab::cards {

Card read_card_file(const fs::path& file) {
  const Toml root = Toml::read(file);
  if (root["format"].integer() != 1) {
    root["format"].refuse("this warplab reads only `format = 1`. Install a newer one.");
  }
  root.allow_only({"format", "name", "architecture", "multiprocessors", "warps_per_multiprocessor",
                   "blocks_per_multiprocessor", "shared_kib_per_multiprocessor", "l2_kib", "memory_mib", "clock_mhz",
                   "memory_clock_mhz", "memory_bus_bits", "timing"});
  const auto figure = [&](const char* key, int64_t low, int64_t high) {
    return static_cast<uint32_t>(root[key].integer(low, high));
  };
  const auto architecture = static_cast<int>(figure("architecture", 50, 999));
  Card card{.id = printable_line(file.filename().string()),
            .name = printable_line(root["name"].text()),
            .major = architecture / 10,
            .minor = architecture % 10,
            .multiprocessors = figure("multiprocessors", 1, 1024),
            .warps_per_multiprocessor = figure("warps_per_multiprocessor", 32, 128),
            .blocks_per_multiprocessor = figure("blocks_per_multiprocessor", 1, 128),
            .shared_per_multiprocessor = figure("shared_kib_per_multiprocessor", 64, 1024) << 10,
            .memory = uint64_t{figure("memory_mib", 1024, 1 << 22)} << 20,
            .l2_bytes = figure("l2_kib", 128, 1 << 20) << 10,
            .clock_khz = figure("clock_mhz", 100, 10'000) * 1000,
            .memory_clock_khz = figure("memory_clock_mhz", 100, 100'000) * 1000,
            .memory_bus_bits = figure("memory_bus_bits", 32, 65'536)};
  if (const auto timing = root.find("timing")) read_timing(*timing, card);
  return card;
}

std::string sizes_as_toml(const Card& card) {
  return warplab::format(
      "format = 1\nname = \"{}\"\narchitecture = {}\nmultiprocessors = {}\nwarps_per_multiprocessor = {}\n"
      "blocks_per_multiprocessor = {}\nshared_kib_per_multiprocessor = {}\nl2_kib = {}\nmemory_mib = {}\n"
      "clock_mhz = {}\nmemory_clock_mhz = {}\nmemory_bus_bits = {}\n",
      replace_all(replace_all(printable_line(card.name), "\\", "\\\\"), "\"", "\\\""), card.compute_capability(),
      card.multiprocessors, card.warps_per_multiprocessor, card.blocks_per_multiprocessor,
      card.shared_per_multiprocessor >> 10, card.l2_bytes >> 10, card.memory >> 20, card.clock_khz / 1000,
      card.memory_clock_khz / 1000, card.memory_bus_bits);
}

}  // namespace warplab::cards
