#pragma once

#include <stdint.h>

/// What passes between the grader and a lab's compiled cases. Plain C data, because the two may have been built by
/// different compilers. Authors use lab.hpp instead.
namespace warplab::abi {

enum class Element : uint32_t { signed_integer, unsigned_integer, floating, bytes };
enum class Start : uint32_t { random, poison, zero };

struct BufferSpec {
  const char* name;
  Element element;
  uint32_t element_size;
  int64_t rows, cols;
  int64_t halo;  ///< Further elements on either side.
  Start start;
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

}  // namespace warplab::abi
