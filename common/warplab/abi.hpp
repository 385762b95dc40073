#pragma once

#include <stdint.h>

/// What passes between the grader and a lab's compiled cases. Plain C data, because the two may have been built by
/// different compilers. Authors use lab.hpp instead.
namespace warplab::abi {

/// `floating` is IEEE 754, of 2, 4 or 8 bytes.
enum class Element : uint32_t { signed_integer, unsigned_integer, floating, bytes, bfloat16 };
enum class Place : uint32_t { device, host, returned };
enum class Start : uint32_t { random, poison, zero };

struct BufferSpec {
  const char* name;
  Element element;
  uint32_t element_size;
  int64_t rows, cols;
  int64_t halo;  ///< Further elements on either side.
  Start start;
  Place place;
  uint32_t components;  ///< 4 for a float4, whose `element` and `element_size` are those of a float.
};

/// A file in the lab's data/ folder. The bytes last as long as the call of make_case, and end with a further zero.
struct Data {
  enum class Kind : uint32_t { bytes, text, image };

  Kind kind;
  uint32_t channels;  ///< Of an image.
  const unsigned char* bytes;
  int64_t rows, cols;
};

/// A function that fails returns null or false, and the grader knows why.
struct Grader {
  void* self;
  uint64_t seed;
  bool (*parameter)(void* self, const char* name, int64_t* value);
  /// Buffers are numbered in order of creation. Returns what the new one holds before the call.
  void* (*add_buffer)(void* self, const BufferSpec* spec);
  /// Returns what the buffer must hold after the call, at first a copy of what it holds before.
  void* (*expect)(void* self, int32_t buffer);
  void (*tolerate)(void* self, int32_t buffer, double relative, double absolute);
  void (*job)(void* self, int64_t load_bytes, int64_t write_bytes);
  /// A buffer's address, or if `buffer` is negative the number in `bits`.
  void (*argument)(void* self, int32_t buffer, uint64_t bits);
  void (*fail)(void* self, const char* message);
  /// If true, the buffers that are added from now on are not filled, and what they then hold is ignored.
  bool (*only_timed)(void* self);
  /// From this element on, the buffer is not compared.
  void (*ignore)(void* self, int32_t buffer, int64_t first);
  void (*picture)(void* self, int32_t buffer, double black, double white);
  /// Fills in what follows `channels`.
  bool (*read)(void* self, const char* name, Data* data);
  /// The arguments follow. `element_size` is 0 if the function returns nothing.
  void (*call)(void* self, const BufferSpec* returned);
};

enum class Moment : uint32_t { before, after, expected };

/// The grader's side of a checker.
struct Judge {
  void* self;
  bool (*parameter)(void* self, const char* name, int64_t* value);
  /// Finds the buffer by the spec's name, checks its type, and fills in its shape.
  const void* (*buffer)(void* self, BufferSpec* spec, Moment moment);
  /// The submission is wrong.
  void (*reject)(void* self, const char* message);
  /// The lab is wrong.
  void (*fail)(void* self, const char* message);
};

/// SplitMix64: the same numbers on every machine, unlike the distributions of <random>.
inline uint64_t next_random(uint64_t& state) {
  uint64_t mixed = state += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
  return mixed ^ (mixed >> 31);
}

using MakeCase = void (*)(const Grader* grader);
inline constexpr char kMakeCaseSymbol[] = "warplab_make_case_1";
/// Returns whether the lab has a checker. With no judge, that is all it does.
using CheckCase = bool (*)(const Judge* judge);
inline constexpr char kCheckCaseSymbol[] = "warplab_check_case_1";

}  // namespace warplab::abi
