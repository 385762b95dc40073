#include "grader/ptx/parser.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "grader/ptx/body_parser.hpp"
#include "grader/ptx/literals.hpp"
#include "grader/ptx/units.hpp"

namespace warplab::ptx {
namespace {

using Kind = Operand::Kind;

constexpr uint64_t kLargestParameter = 1 << 20;

class Parser {
 public:
  explicit Parser(std::string_view text) : lexer_(text) {}

  Module read() {
    while (!lexer_.at_end()) read_directive();
    finish_unit();
    resolve_locations();
    return std::move(module_);
  }

 private:
  enum class Linkage : uint8_t { own, external, weak, visible };

  /// The file that is being read; see units.hpp.
  struct CurrentUnit {
    uint32_t module = 0, lines_before = 0;
    uint32_t files_before = 0;
    size_t first_frame = 1;
    std::vector<uint32_t> variables;  ///< Those that it defines.
  };

  Linkage read_linkage() {
    if (lexer_.accept(".extern")) return Linkage::external;
    if (lexer_.accept(".weak") || lexer_.accept(".common")) return Linkage::weak;
    return lexer_.accept(".visible") ? Linkage::visible : Linkage::own;
  }

  void read_directive() {
    const Linkage linkage = read_linkage();
    if (is_state_space(lexer_.peek().text)) return add_variable(linkage);
    const std::string_view directive = lexer_.word();
    if (directive == ".entry" || directive == ".func") {
      read_function(directive == ".entry", linkage);
    } else if (directive == kUnitDirective) {
      start_unit();
    } else if (directive == ".target") {
      const std::string_view target = lexer_.word();
      const char* end = target.data() + target.size();
      std::from_chars(std::find(target.data(), end - 1, '_') + 1, end, module_.architecture);
      while (lexer_.accept(",")) lexer_.word();
    } else if (directive == ".version" || directive == ".address_size") {
      lexer_.take();
    } else if (directive == ".file") {
      const auto number = static_cast<uint32_t>(read_count(lexer_, UINT32_MAX));
      module_.files[unit_.files_before + number] = lexer_.take().text;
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
    } else {
      lexer_.fail("the directive " + std::string(directive) + " is unknown");
    }
  }

  const Operand& named(const std::string& name) const {
    const auto found = names_.find(name);
    if (found == names_.end()) lexer_.fail("'" + name + "' is not declared");
    return found->second;
  }

  void start_unit() {
    finish_unit();
    const auto line = static_cast<uint32_t>(lexer_.peek().line);
    const auto module = static_cast<uint32_t>(read_count(lexer_, UINT32_MAX));
    if (module != unit_.module) shared_names_.clear();
    names_.clear();
    unit_ = {module, line, module_.files.empty() ? 0 : module_.files.rbegin()->first, frames_.size()};
  }

  void finish_unit() {
    for (size_t i = unit_.first_frame; i < frames_.size(); ++i) frames_[i].where.file += unit_.files_before;
    for (const uint32_t variable : unit_.variables) {
      for (Relocation& relocation : module_.variables[variable].relocations) {
        const int64_t addend = relocation.target.value;
        relocation.target = named(relocation.target.name);
        relocation.target.value = addend;
      }
    }
  }

  /// The place of a function or a variable, which this file or one that it is linked with may have declared before.
  /// It has no name if not.
  template <class T>
  uint32_t declare(std::vector<T>& all, Kind kind, const std::string& name, Linkage linkage) {
    Operand entry{.kind = kind, .index = static_cast<uint32_t>(all.size())};
    if (linkage != Linkage::own && !names_.contains(name)) entry = shared_names_.try_emplace(name, entry).first->second;
    entry = names_.try_emplace(name, entry).first->second;
    if (entry.kind != kind) lexer_.fail("'" + name + "' is both a function and a variable");
    if (entry.index == all.size()) all.emplace_back();
    return entry.index;
  }

  void add_variable(Linkage linkage) {
    Variable variable = read_variable(lexer_);
    variable.external = linkage == Linkage::external;
    lexer_.expect(";");
    const bool dynamic = variable.external && variable.space == Space::shared;
    const uint32_t index = declare(module_.variables, Kind::global, variable.name, dynamic ? Linkage::own : linkage);
    Variable& place = module_.variables[index];
    if (!place.name.empty() && !place.external && (variable.external || linkage == Linkage::weak)) return;
    variable.name = in_module(variable.name, unit_.module);
    place = std::move(variable);
    if (std::ranges::count(unit_.variables, index) == 0) unit_.variables.push_back(index);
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

  void read_function(bool is_kernel, Linkage linkage) {
    Function header{.is_kernel = is_kernel};
    if (lexer_.accept(".attribute")) lexer_.skip_past(")");
    header.results = read_parameters(header);
    header.name = lexer_.word();
    header.parameters = read_parameters(header);
    read_tuning(header);
    header.defined = !lexer_.accept(";");
    Function& place = module_.functions[declare(module_.functions, Kind::function, header.name, linkage)];
    if (header.defined) {
      lexer_.expect("{");
      read_body(lexer_, names_, frames_, header);
      const bool own = linkage == Linkage::own && !is_kernel;
      header.name = own ? in_unit(header.name, unit_.lines_before) : in_module(header.name, unit_.module);
    }
    // Each file that uses a template or an inline function has a copy. The first stands for all.
    const bool replaces = header.defined && !(place.defined && linkage == Linkage::weak);
    if (place.name.empty() || replaces) place = std::move(header);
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
  CurrentUnit unit_;
  Names names_, shared_names_;
  std::vector<InlineFrame> frames_{1};
};

}  // namespace

Module parse(std::string_view text) { return Parser(text).read(); }

}  // namespace warplab::ptx
