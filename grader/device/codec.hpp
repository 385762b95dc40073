#pragma once

#include <algorithm>
#include <array>
#include <boost/pfr/core.hpp>
#include <cstddef>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "common/error.hpp"
#include "grader/device/launch_report.hpp"
#include "grader/device/texture.hpp"
#include "grader/device/worker_setup.hpp"

/// Plain structs as bytes, member by member. Both ends are the same build, so there is no version and no byte order.
namespace warplab::device::codec {

// An enumeration can be decoded only if its last value is listed here.
constexpr Space last(Space) { return Space::constant; }
constexpr AccessKind last(AccessKind) { return AccessKind::atomic; }
constexpr Hazard last(Hazard) { return Hazard::uninitialised_global; }
constexpr Reach last(Reach) { return Reach::blocks; }
constexpr Order::Sequence last(Order::Sequence) { return Order::Sequence::shuffled; }
constexpr Outcome last(Outcome) { return Outcome::timeout; }
constexpr Bound last(Bound) { return Bound::launch; }
constexpr TexelFormat::Kind last(TexelFormat::Kind) { return TexelFormat::Kind::floating; }
constexpr Texels::Storage last(Texels::Storage) { return Texels::Storage::pitched; }
constexpr Obstacle last(Obstacle) { return Obstacle::wrong_counts; }

/// Every pattern of its bytes is a value.
template <class T>
concept Raw = (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) || std::is_same_v<T, std::byte>;

template <class T>
concept Sequence = requires(T sequence) {
  sequence.resize(0);
};

/// `Self` derives from this, and may add a `put` for a type that is not plain.
template <class Self>
class BasicWriter {
 public:
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      append(&value, sizeof value);
    } else if constexpr (Sequence<T>) {
      put(uint64_t{value.size()});
      if constexpr (Raw<typename T::value_type>) {
        append(value.data(), value.size() * sizeof value[0]);
      } else {
        for (const auto& element : value) self().put(element);
      }
    } else {
      boost::pfr::for_each_field(value, [this](const auto& member) { this->self().put(member); });
    }
  }
  template <Raw T, size_t N>
  void put(const std::array<T, N>& values) {
    append(values.data(), sizeof values);
  }
  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) self().put(*value);
  }

  std::string bytes;

 private:
  Self& self() { return static_cast<Self&>(*this); }
  void append(const void* data, size_t size) {
    if (size != 0) bytes.append(static_cast<const char*>(data), size);
  }
};

class Writer : public BasicWriter<Writer> {};

/// Throws Error on anything that a Writer cannot have made. Memory grows only as bytes are consumed.
template <class Self>
class BasicReader {
 public:
  explicit BasicReader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  void get(T& value) {
    if constexpr (Raw<T>) {
      take(&value, sizeof value);
    } else if constexpr (std::is_same_v<T, bool>) {
      value = byte_up_to(1) != 0;
    } else if constexpr (std::is_enum_v<T>) {
      static_assert(sizeof value == 1);
      value = static_cast<T>(byte_up_to(static_cast<uint8_t>(last(value))));
    } else if constexpr (Sequence<T>) {
      uint64_t count = 0;
      get(count);
      if constexpr (Raw<typename T::value_type>) {
        expect(count <= rest_.size() / sizeof value[0]);
        value.resize(count);
        take(value.data(), count * sizeof value[0]);
      } else {
        value.clear();
        while (value.size() < count) self().get(value.emplace_back());
      }
    } else {
      boost::pfr::for_each_field(value, [this](auto& member) { this->self().get(member); });
    }
  }
  template <Raw T, size_t N>
  void get(std::array<T, N>& values) {
    take(values.data(), sizeof values);
  }
  template <class T>
  void get(std::optional<T>& value) {
    value.reset();
    if (byte_up_to(1) != 0) self().get(value.emplace());
  }

  void finish() const { expect(rest_.empty()); }

 private:
  Self& self() { return static_cast<Self&>(*this); }
  static void expect(bool condition) {
    if (!condition) throw Error("A message between warplab and its device worker was malformed.");
  }
  void take(void* to, size_t size) {
    expect(size <= rest_.size());
    if (size != 0) std::memcpy(to, rest_.data(), size);
    rest_.remove_prefix(size);
  }
  uint8_t byte_up_to(uint8_t most) {
    uint8_t byte = 0;
    take(&byte, 1);
    expect(byte <= most);
    return byte;
  }

  std::string_view rest_;
};

class Reader : public BasicReader<Reader> {
 public:
  using BasicReader::BasicReader;
};

template <class... T>
std::string encode(const T&... values) {
  Writer writer;
  (writer.put(values), ...);
  return std::move(writer.bytes);
}

template <class T>
T decode(std::string_view bytes) {
  T value{};
  Reader reader(bytes);
  reader.get(value);
  reader.finish();
  return value;
}

}  // namespace warplab::device::codec
