#include "grader/listing/listing.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/listing/disassembly.hpp"
#include "grader/ptx/parser.hpp"
#include "grader/ptx/units.hpp"

namespace warplab::listing {
namespace {

/// The statement that starts on a line of the PTX, with single spaces. A call goes on for several lines.
std::string statement_at(const std::vector<std::string>& ptx, size_t number) {
  std::string text;
  for (size_t i = number - 1; i < ptx.size() && !contains(text, ";"); ++i) {
    for (const std::string& word : split(replace_all(ptx[i], "\t", " "), ' ')) {
      if (!word.empty()) text.append(text.empty() ? "" : " ").append(word);
    }
  }
  return text;
}

class Lister {
 public:
  Lister(const device::Image& image, const std::set<std::string>& kernels) : module_(ptx::parse(image.ptx)) {
    listing_.architecture = warplab::format("sm_{}", module_.architecture);
    std::set<uint32_t> reached;
    for (uint32_t i = 0; i < module_.functions.size(); ++i) {
      if (!kernels.contains(module_.functions[i].name)) continue;
      for (const uint32_t callee : ptx::reachable_functions(module_, i)) reached.insert(callee);
    }
    const std::vector<std::string> text = split_lines(image.ptx);
    for (const uint32_t i : reached) add_ptx(module_.functions[i], text);
  }

  /// A cubin's PTX is the part of the image's that lies after `lines_before` and up to `last_line`.
  void add_machine_code(sass::Bytes cubin, int lines_before, int last_line) {
    std::map<std::string, const ptx::Function*> functions;
    std::set<std::string> names;
    for (auto at = places_.upper_bound(lines_before); at != places_.upper_bound(last_line); ++at) {
      const ptx::Function& function = *at->second.function;
      const std::string name = ptx::name_in_cubin(function.name);
      functions[name] = &function;
      names.insert(name);
    }
    for (const auto& [name, code] : disassemble(cubin, names)) {
      const auto owner = functions.find(name);
      if (owner == functions.end()) continue;
      for (const MachineLine& line : code) {
        // What sets a kernel up comes from the line that declares it, which is no statement.
        const auto place = places_.find(lines_before + line.ptx_line);
        Piece* piece = place == places_.end() ? piece_at(*owner->second, owner->second->where)
                                              : piece_at(*place->second.function, place->second.where);
        if (piece) piece->machine_code.push_back(warplab::format("{:04x}  {}", line.address, line.text));
      }
    }
  }

  Listing take() { return std::move(listing_); }

 private:
  struct Place {
    const ptx::Function* function = nullptr;
    ptx::Location where;
  };

  /// Null if the line is not the user's. In the PTX, only the user's files have relative names.
  Piece* piece_at(const ptx::Function& function, const ptx::Location& where) {
    const auto file = module_.files.find(where.file);
    if (where.line < 1 || file == module_.files.end() || file->second.starts_with('/')) return nullptr;
    std::vector<Piece>& pieces = listing_.lines[{file->second, where.line}];
    const auto [index, fresh] = indices_.try_emplace({&pieces, &function}, pieces.size());
    if (fresh) pieces.push_back({demangle(function.name)});
    return &pieces[index->second];
  }

  void add_ptx(const ptx::Function& function, const std::vector<std::string>& text) {
    std::map<int, Place> places;
    bool own = false;
    for (const ptx::Instruction& instruction : function.body) {
      const int number = instruction.origin.line;
      if (number == 0 || !places.emplace(number, Place{&function, instruction.where}).second) continue;
      if (Piece* piece = piece_at(function, instruction.where)) {
        piece->ptx.push_back(statement_at(text, number));
        own = true;
      }
    }
    if (own) places_.merge(places);
  }

  const ptx::Module module_;
  Listing listing_;
  std::map<int, Place> places_;  // By line of the PTX.
  std::map<std::pair<const std::vector<Piece>*, const ptx::Function*>, size_t> indices_;
};

}  // namespace

Listing list(const device::Image& image, const std::set<std::string>& kernels, bool with_machine_code) {
  if (kernels.empty()) return {};
  Lister lister(image, kernels);
  std::string missing = with_machine_code ? "" : "It was left out on request.";
  try {
    if (with_machine_code && image.units.empty()) lister.add_machine_code(image.cubin, 0, INT32_MAX);
    for (size_t i = 0; with_machine_code && i < image.units.size(); ++i) {
      lister.add_machine_code(image.units[i].cubin, image.units[i].lines_before,
                              i + 1 < image.units.size() ? image.units[i + 1].lines_before : INT32_MAX);
    }
  } catch (const Error& error) {
    missing = error.what();
  }
  Listing listing = lister.take();
  listing.no_machine_code = std::move(missing);
  return listing;
}

}  // namespace warplab::listing
