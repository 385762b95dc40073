#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/ptx/type.hpp"

namespace warplab::ptx {

enum class Space : uint8_t { generic, global, shared, local, constant, param };

/// A line of the user's code: lines inlined from system headers have been charged to their caller.
struct Location {
  uint32_t file = 0;  ///< A key of Module::files.
  int line = 0;       ///< 0 when unknown.
};

/// Names are resolved: every index below is valid.
struct Operand {
  enum class Kind : uint8_t {
    sink,      ///< `_`
    reg,       ///< Function::registers[index]
    integer,   ///< `value`
    f32,       ///< `value` holds the bits
    f64,       ///< `value` holds the bits
    special,   ///< `name`, such as "%tid.x"
    variable,  ///< The address of Function::variables[index], plus `value`
    global,    ///< The address of Module::variables[index], plus `value`
    function,  ///< Module::functions[index]
    label,     ///< Function::body[index]
    targets,   ///< A `.branchtargets` list of labels, in `items`; empty for a call prototype
    address,   ///< `[items[0] + value]`; a texture access has further items
    vector,    ///< `{items}`
    list,      ///< `(items)`
    pair,      ///< `items[0]|items[1]`
  };

  Kind kind = Kind::sink;
  bool negated = false;  ///< `!%p`
  uint32_t index = 0;
  int64_t value = 0;
  std::string name;
  std::vector<Operand> items;
};

/// Where an instruction stands in the PTX text, which is what ties it to its machine code.
struct Origin {
  /// Which of the pieces of an unrolled loop a copy is in: before the main loop, in it, or in the two iterations or the
  /// one that follow.
  enum class Part : uint8_t { whole, entry, main, pair, last };

  int line = 0;  ///< 0 if it has no machine code of its own.
  Part part = Part::whole;

  auto operator<=>(const Origin&) const = default;  // NOLINT(modernize-use-nullptr): a fault of clang-tidy 14
};

struct Instruction {
  std::string opcode;                  ///< "ld"
  std::vector<std::string> modifiers;  ///< {"global", "v4", "f32"}
  std::vector<Operand> operands;
  std::optional<Operand> guard;  ///< A predicate register.
  Location where;
  Origin origin;
  /// One of several that stand for an instruction, and only a helper: the machine code may do its work in any way.
  bool incidental = false;

  bool has(std::string_view modifier) const;
  /// The modifiers that are types, in order.
  std::vector<Type> types() const;
  /// The first state space named.
  Space space() const;
  /// 4 for `.v4`; 1 without.
  uint32_t vector_length() const;
  /// "ld.global.v4.f32"
  std::string spelling() const;

  /// Whether the first operand is a result.
  bool has_result() const;
  std::vector<uint32_t> registers_written() const;
  /// The guard is among them.
  std::vector<uint32_t> registers_read() const;
};

/// An address to store in a variable once the module is loaded.
struct Relocation {
  uint64_t offset = 0;
  Operand target;      ///< A global or a function.
  int only_byte = -1;  ///< In a byte array, which byte of the address goes here.
};

struct Variable {
  std::string name;
  Space space = Space::global;
  uint64_t size = 0;
  uint32_t alignment = 1;
  bool external = false;  ///< In shared memory: sized at launch.
  bool managed = false;
  std::vector<std::byte> initial;  ///< The rest is zero.
  std::vector<Relocation> relocations;
};

struct Function {
  std::string name;
  bool is_kernel = false;
  bool defined = false;
  Location where;
  uint32_t max_threads = 0;  ///< From `.maxntid` or `.reqntid`; 0 without.
  bool uses_clusters = false;

  std::vector<Variable> variables;            ///< Parameters, results and all declared in the body, in any scope.
  std::vector<uint32_t> parameters, results;  ///< Indices of `variables`.
  std::vector<Type> registers;
  std::vector<Instruction> body;  ///< Ends with an unguarded `ret`.
};

struct Module {
  uint32_t architecture = 0;  ///< 90 for sm_90.
  std::map<uint32_t, std::string> files;
  std::vector<Variable> variables;
  std::vector<Function> functions;
};

/// The offset of each of a kernel's parameters in its argument block, and last the block's size.
std::vector<uint32_t> parameter_offsets(const Function& kernel);

/// The function and all that it can call, by index. A call through a pointer can reach any device function.
std::vector<uint32_t> reachable_functions(const Module& module, uint32_t function);

}  // namespace warplab::ptx
