#include "grader/ptx/parser.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "grader/ptx/body_parser.hpp"
#include "grader/ptx/literals.hpp"

namespace warplab::ptx {
namespace {

using Kind = Operand::Kind;

constexpr uint64_t kLargestParameter = 1 << 20;

class Parser {
 public:
  explicit Parser(std::string_view text) : lexer_(text) {}

  Module read() {
    while (!lexer_.at_end()) read_directive();
    resolve_relocations();
    resolve_locations();
    return std::move(module_);
  }

 private:
  void read_directive() {
    const bool external = lexer_.accept(".extern");
    if (is_state_space(lexer_.peek().text)) return add_variable(external);
    const std::string_view directive = lexer_.word();
    if (directive == ".entry" || directive == ".func") {
      read_function(directive == ".entry");
    } else if (directive == ".target") {
      const std::string_view target = lexer_.word();
      const char* end = target.data() + target.size();
      std::from_chars(std::find(target.data(), end - 1, '_') + 1, end, module_.architecture);
      while (lexer_.accept(",")) lexer_.word();
    } else if (directive == ".version" || directive == ".address_size") {
      lexer_.take();
    } else if (directive == ".file") {
      const auto number = static_cast<uint32_t>(read_count(lexer_, UINT32_MAX));
      module_.files[number] = lexer_.take().text;
      while (lexer_.accept(",")) lexer_.take();
    } else if (directive == ".section") {
      lexer_.skip_past("}");
    } else if (directive == ".pragma") {
      lexer_.skip_past(";");
    } else if (directive == ".alias") {
      const std::string alias(lexer_.word());
      lexer_.expect(",");
      const Operand target = named(std::string(lexer_.word()));
      names_[alias] = target;
      lexer_.expect(";");
    } else if (directive != ".visible" && directive != ".weak" && directive != ".common") {
      lexer_.fail("the directive " + std::string(directive) + " is unknown");
    }
  }

  const Operand& named(const std::string& name) const {
    const auto found = names_.find(name);
    if (found == names_.end()) lexer_.fail("'" + name + "' is not declared");
    return found->second;
  }

  /// Adds a function or variable, or replaces its earlier declaration.
  template <class T>
  T& declare(std::vector<T>& all, Kind kind, T item) {
    const Operand fresh{.kind = kind, .index = static_cast<uint32_t>(all.size())};
    const Operand& entry = names_.try_emplace(item.name, fresh).first->second;
    if (entry.kind != kind) lexer_.fail("'" + item.name + "' is both a function and a variable");
    if (entry.index == all.size()) all.emplace_back();
    return all[entry.index] = std::move(item);
  }

  void add_variable(bool external) {
    Variable variable = read_variable(lexer_);
    variable.external = external;
    lexer_.expect(";");
    declare(module_.variables, Kind::global, std::move(variable));
  }

  std::vector<uint32_t> read_parameters(Function& function) {
    std::vector<uint32_t> indices;
    if (!lexer_.accept("(") || lexer_.accept(")")) return indices;
    do {
      if (lexer_.peek().text != ".param") lexer_.fail("a parameter is not in .param space");
      indices.push_back(static_cast<uint32_t>(function.variables.size()));
      function.variables.push_back(read_variable(lexer_));
      if (function.variables.back().size > kLargestParameter) lexer_.fail("a parameter is too large");
    } while (lexer_.accept(","));
    lexer_.expect(")");
    return indices;
  }

  void read_tuning(Function& function) {
    while (lexer_.peek().text.starts_with('.')) {
      const std::string_view directive = lexer_.word();
      if (directive == ".pragma") {
        lexer_.skip_past(";");
        continue;
      }
      uint64_t product = 1;
      while (lexer_.peek().kind == Token::Kind::number) {
        product = std::min<uint64_t>(product * read_count(lexer_, UINT32_MAX), UINT32_MAX);
        lexer_.accept(",");
      }
      if (directive == ".maxntid" || directive == ".reqntid") function.max_threads = static_cast<uint32_t>(product);
      if (directive == ".reqnctapercluster" && product > 1) function.uses_clusters = true;
    }
  }

  void read_function(bool is_kernel) {
    Function header{.is_kernel = is_kernel};
    if (lexer_.accept(".attribute")) lexer_.skip_past(")");
    header.results = read_parameters(header);
    header.name = lexer_.word();
    header.parameters = read_parameters(header);
    read_tuning(header);
    header.defined = !lexer_.accept(";");
    if (!header.defined && names_.contains(header.name)) return;
    Function& function = declare(module_.functions, Kind::function, std::move(header));
    if (!function.defined) return;
    lexer_.expect("{");
    read_body(lexer_, names_, frames_, function);
  }

  void resolve_relocations() {
    for (Variable& variable : module_.variables) {
      for (Relocation& relocation : variable.relocations) {
        const int64_t addend = relocation.target.value;
        relocation.target = named(relocation.target.name);
        relocation.target.value = addend;
      }
    }
  }

  void resolve_locations() {
    std::set<uint32_t> users_files;
    for (const auto& [number, path] : module_.files) {
      // The toolchain gives the user's files, and only those, relative names.
      if (!path.starts_with('/')) users_files.insert(number);
    }
    // A caller's frame always precedes those inlined at it.
    for (InlineFrame& frame : frames_) {
      const bool blameable = users_files.contains(frame.where.file) && frame.where.line > 0;
      if (!blameable && frame.caller != 0) frame.where = frames_[frame.caller].where;
    }
    for (Function& function : module_.functions) {
      function.where = frames_[function.where.file].where;
      Location previous = function.where;
      for (Instruction& instruction : function.body) {
        // Line 0 marks code that the compiler merged or moved; the nearest line above is the best guess.
        const Location where = frames_[instruction.where.file].where;
        previous = instruction.where = where.line > 0 ? where : previous;
      }
    }
  }

  Lexer lexer_;
  Module module_;
  Names names_;
  std::vector<InlineFrame> frames_{1};
};

}  // namespace

Module parse(std::string_view text) { return Parser(text).read(); }

}  // namespace warplab::ptx
