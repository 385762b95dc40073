#include "grader/emulator/ops/printf.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <string_view>
#include <utility>

#include "grader/emulator/address_map.hpp"

namespace warplab::emulator::ops {
namespace {

constexpr size_t kLongestText = 1 << 20;
constexpr int kWidestField = 4096;

class Printer {
 public:
  Printer(const ByteReader& read, std::string pattern, uint64_t arguments)
      : read_(read), pattern_(std::move(pattern)), next_argument_(arguments) {}

  Printed print() {
    while (at_ < pattern_.size() && printed_.text.size() < kLongestText) {
      if (pattern_[at_] == '%') {
        convert();
      } else {
        printed_.text += pattern_[at_++];
      }
    }
    return printed_;
  }

 private:
  uint64_t argument(size_t size) {
    ++printed_.arguments;
    next_argument_ = round_up(next_argument_, size);
    uint64_t bits = 0;
    for (size_t i = 0; i < size; ++i)
      bits |= static_cast<uint64_t>(read_(next_argument_++).value_or(std::byte{0})) << 8 * i;
    return bits;
  }

  std::string take_all_of(std::string_view characters) {
    const size_t start = std::exchange(at_, std::min(pattern_.find_first_not_of(characters, at_), pattern_.size()));
    return pattern_.substr(start, at_ - start);
  }

  int take_number() {
    if (!take_all_of("*").empty()) return std::clamp(static_cast<int>(argument(4)), -kWidestField, kWidestField);
    int number = 0;
    for (const char digit : take_all_of("0123456789")) number = std::min(number * 10 + digit - '0', kWidestField);
    return number;
  }

  // The pattern given to snprintf is put together here from known parts, so the kernel's own never reaches it.
  void convert() {
    const size_t start = at_++;
    const std::string flags = take_all_of("-+ #0");
    const int width = take_number();
    const int precision = take_all_of(".").empty() ? -1 : take_number();
    const std::string length = take_all_of("hlzjt");
    const char type = at_ < pattern_.size() ? pattern_[at_++] : '\0';
    const auto append = [&](const std::string& conversion, auto value) {
      const std::string pattern = "%" + flags + "*.*" + conversion;
      std::string text(std::max(std::snprintf(nullptr, 0, pattern.c_str(), width, precision, value), 0), '\0');
      std::snprintf(text.data(), text.size() + 1, pattern.c_str(), width, precision, value);
      printed_.text += text;
    };
    const auto is_one_of = [&](std::string_view types) { return types.find(type) != std::string_view::npos; };

    if (is_one_of("diouxX") && length.find_first_of("lzjt") != std::string::npos) {
      append(std::string("ll") + type, static_cast<long long>(argument(8)));
    } else if (is_one_of("diouxX")) {
      append(length.substr(0, 2) + type, static_cast<int>(argument(4)));
    } else if (is_one_of("eEfFgGaA")) {
      append({type}, std::bit_cast<double>(argument(8)));
    } else if (type == 'c') {
      append("c", static_cast<int>(argument(4)));
    } else if (type == 'p') {
      append("p", reinterpret_cast<void*>(argument(8)));
    } else if (type == 's') {
      const uint64_t address = argument(8);
      append("s", (address ? read_string(read_, address) : "(null)").c_str());
    } else {
      printed_.text += type == '%' ? "%" : pattern_.substr(start, at_ - start);
    }
  }

  const ByteReader& read_;
  const std::string pattern_;
  size_t at_ = 0;
  uint64_t next_argument_;
  Printed printed_;
};

}  // namespace

std::string read_string(const ByteReader& read, uint64_t address) {
  std::string text;
  while (text.size() < kLongestText) {
    const std::byte next = read(address + text.size()).value_or(std::byte{0});
    if (next == std::byte{0}) break;
    text += static_cast<char>(next);
  }
  return text;
}

Printed device_printf(const ByteReader& read, uint64_t format_address, uint64_t arguments_address) {
  return Printer(read, read_string(read, format_address), arguments_address).print();
}

}  // namespace warplab::emulator::ops
