#include <algorithm>

#include "grader/ptx/rewrites/expansion.hpp"
#include "grader/ptx/rewrites/fragment.hpp"

namespace warplab::ptx {
namespace {

using Registers = std::vector<Operand>;

Registers widened_halves(Expansion& out, const Registers& pairs) {
  Registers floats;
  for (const Operand& pair : pairs) {
    const Registers halves{out.fresh(Type::b16), out.fresh(Type::b16)};
    out.add_incidental("mov", {"b32"}, {vector_of(halves, 0, 2), pair});
    for (const Operand& half : halves) floats.push_back(out.compute(Type::f32, "cvt", {"f32", "f16"}, {half}));
  }
  return floats;
}

/// Whether a result is the register of a source other than its own sum, which a later product may yet need.
bool overwrites_sources(const Instruction& product) {
  const Registers& results = product.operands[0].items;
  for (size_t operand = 1; operand < 4; ++operand) {
    const Registers& sources = product.operands[operand].items;
    for (size_t from = 0; from < sources.size(); ++from) {
      for (size_t to = 0; to < results.size(); ++to) {
        const bool same = sources[from].kind == Operand::Kind::reg && sources[from].index == results[to].index;
        if (same && (operand != 3 || from != to)) return true;
      }
    }
  }
  return false;
}

/// A's or B's registers, without those that only repeat others.
struct Factor {
  Element element;
  Registers registers;
};

void add_products(Expansion& out, const MatrixForm& form, Element sum, const Factor& tall, const Factor& flat,
                  const Registers& before, const Registers& after) {
  // tf32 goes four of k at a time, although the machine could take all eight.
  const uint32_t sides = form.m * form.n == 64 ? 1 : 2, steps = tall.element == Element::tf32 ? 2 : 1;
  std::vector<std::string> modifiers{"sync", "aligned", MatrixForm{8 * sides, 8, form.k / steps}.shape(), "row", "col"};
  for (const Element element : {sum, tall.element, flat.element, sum}) modifiers.emplace_back(name_of(element));
  for (const char* option : {"satfinite", "rn", "rz", "rm", "rp", "xor", "and", "popc"}) {
    if (out.original.has(option)) modifiers.emplace_back(option);
  }
  const auto part = [&](const Registers& all, uint32_t parts, uint32_t index) {
    return vector_of(all, index % parts * (all.size() / parts), all.size() / parts);
  };
  const bool square = form.m == form.n;
  for (uint32_t step = 0; step < steps; ++step) {
    for (uint32_t side = 0; side < sides; ++side) {
      out.add("mma", modifiers,
              {part(after, sides, side), part(tall.registers, (square ? 1 : sides) * steps, side * steps + step),
               part(flat.registers, (square ? sides : 1) * steps, side * steps + step),
               part(step == 0 ? before : after, sides, side)});
    }
  }
}

}  // namespace

void expand_wmma_product(Expansion& expansion) {
  using enum Fragment::Matrix;
  const Instruction& product = expansion.original;
  const std::optional<MatrixForm> form = matrix_form(product);
  if (!form || product.operands.size() != 4) return;
  // In the operands' order. For halves, only the types of the sums are written.
  std::vector<Element> elements = form->elements;
  if (elements.size() == 2) elements.insert(elements.begin() + 1, 2, Element::f16);
  if (elements.size() != 4) return;
  std::vector<Registers> operands;
  for (const Fragment::Matrix matrix : {sums, a, b, sums}) {
    const std::optional<Fragment> fragment = fragment_of(*form, matrix, elements[operands.size()]);
    const Registers& given = product.operands[operands.size()].items;
    if (!fragment || given.size() < fragment->registers()) return;
    operands.push_back(vector_of(given, 0, fragment->registers()).items);
  }

  // Unless both sums are halves, the machine works in floats.
  const bool widens = elements[3] == Element::f16 && elements[0] == Element::f32;
  const bool narrows = elements[3] == Element::f32 && elements[0] == Element::f16;
  const Registers &results = operands[0], before = widens ? widened_halves(expansion, operands[3]) : operands[3];
  const bool detours = narrows || overwrites_sources(product);
  Registers after = results;
  if (detours) {
    after.resize(before.size());
    for (Operand& sum : after) sum = expansion.fresh(elements[0] == Element::f64 ? Type::b64 : Type::b32);
  }
  Factor tall{elements[1], operands[1]}, flat{elements[2], operands[2]};
  if (form->n > form->m) std::swap(tall, flat);
  add_products(expansion, *form, narrows ? Element::f32 : elements[0], tall, flat, before, after);
  for (size_t i = 0; detours && i < results.size(); ++i) {
    if (narrows) {
      expansion.add_incidental("cvt", {"rn", "f16x2", "f32"}, {results[i], after[2 * i + 1], after[2 * i]});
    } else {
      expansion.add_incidental("mov", {elements[0] == Element::f64 ? "b64" : "b32"}, {results[i], after[i]});
    }
  }
}

}  // namespace warplab::ptx
