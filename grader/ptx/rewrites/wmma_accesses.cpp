#include <algorithm>
#include <array>
#include <map>

#include "grader/ptx/rewrites/expansion.hpp"
#include "grader/ptx/rewrites/fragment.hpp"
#include "grader/ptx/rewrites/rewrites.hpp"

namespace warplab::ptx {
namespace {

/// Moves a fragment between its registers and memory. A *row* here is what lies together in memory, be it a row or a
/// column of the matrix.
class FragmentMove {
 public:
  FragmentMove(Expansion& out, const Fragment& fragment, const Operand& stride)
      : out_(out),
        fragment_(fragment),
        stores_(out.original.has("store")),
        address_(out.original.operands[stores_ ? 0 : 1]),
        registers_(out.original.operands[stores_ ? 1 : 0].items),
        straight_(out.original.has("row") == fragment.lines_are_rows) {
    if (out.original.space() != Space::generic) space_ = {out.original.space() == Space::shared ? "shared" : "global"};
    out_.add_incidental(std::string(kAgreeOpcode), {}, {Operand{}, address_.items[0], stride});
    lane_ = integer("mov", {{.kind = Operand::Kind::special, .name = "%laneid"}});
    pitch_ = fragment.element_bits < 8 ? integer("shr", {stride, number(fragment.element_bits == 4 ? 1 : 3)})
                                       : times(stride, fragment.element_bits / 8, number(0));
  }

  void expand(bool factor_in_shared) {
    const uint32_t bits = fragment_.element_bits;
    if (factor_in_shared && (bits == 16 || (bits < 16 && straight_))) {
      load_matrices();
    } else if (straight_ || bits == 16) {
      move_runs();
    } else {
      move_elements();
    }
    // A fragment of halves always has eight registers, so the smaller ones repeat theirs.
    for (size_t i = fragment_.registers(); i < registers_.size(); ++i) {
      out_.add_incidental("mov", {"b32"}, {registers_[i], registers_[i % fragment_.registers()]});
    }
  }

 private:
  struct Corner {
    uint32_t row = 0, byte = 0;
  };

  Corner corner_of(size_t index) const {
    const Fragment::Piece& piece = fragment_.pieces[index];
    return {straight_ ? piece.line : piece.along, (straight_ ? piece.along : piece.line) * fragment_.element_bits / 8};
  }

  Operand integer(const char* opcode, std::vector<Operand> sources) {
    return out_.compute(Type::u32, opcode, {opcode == std::string_view("and") ? "b32" : "u32"}, std::move(sources));
  }
  Operand times(const Operand& a, uint32_t b, const Operand& plus) {
    return out_.compute(Type::u32, "mad", {"lo", "u32"}, {a, number(b), plus});
  }
  Operand lane_bits(uint32_t first, uint32_t count) {
    return integer("and", {integer("shr", {lane_, number(first)}), number((1 << count) - 1)});
  }

  /// Says where each lane's share of a piece lies, from the piece's corner.
  void place_lanes(const Operand& row, const Operand& byte) {
    from_corner_ = out_.compute(Type::u32, "mad", {"lo", "u32"}, {row, pitch_, byte});
  }

  Operand address_at(Corner corner) {
    const auto [known, fresh] = rows_.try_emplace(corner.row);
    if (fresh) {
      const Operand &base = address_.items[0], offset = times(pitch_, corner.row, from_corner_);
      known->second = out_.is_narrow(base)
                          ? integer("add", {base, offset})
                          : out_.compute(Type::u64, "add", {"u64"},
                                         {base, out_.compute(Type::u64, "cvt", {"u64", "u32"}, {offset})});
    }
    return {.kind = Operand::Kind::address, .value = address_.value + corner.byte, .items = {known->second}};
  }

  void access(std::vector<std::string> modifiers, const Operand& address, const Operand& value) {
    modifiers.insert(modifiers.begin(), space_.begin(), space_.end());
    out_.add(stores_ ? "st" : "ld", std::move(modifiers), {stores_ ? address : value, stores_ ? value : address});
  }

  const char* word() const { return fragment_.element_bits == 64 ? "b64" : "b32"; }

  /// Each eight lanes name the rows of one piece.
  void load_matrices() {
    const uint32_t together = fragment_.pieces_together;
    Operand row = lane_bits(0, 3), byte = number(0);
    for (uint32_t bit = 0; 1U << bit < together; ++bit) {
      const Operand set = lane_bits(3 + bit, 1);
      row = times(set, corner_of(1 << bit).row, row);
      byte = times(set, corner_of(1 << bit).byte, byte);
    }
    place_lanes(row, byte);
    std::vector<std::string> modifiers{"sync", "aligned", "m8n8", "x" + std::to_string(together), "b16"};
    if (!straight_) modifiers.emplace_back("trans");
    modifiers.insert(modifiers.end(), space_.begin(), space_.end());
    for (size_t first = 0; first < fragment_.pieces.size(); first += together) {
      out_.add("ldmatrix", modifiers, {vector_of(registers_, first, together), address_at(corner_of(first))});
    }
  }

  /// A lane moves its run in one access. Halves that lie the other way move as they lie, and are turned in registers.
  void move_runs() {
    place_lanes(lane_bits(2, 3), times(lane_bits(0, 2), fragment_.run_bytes(), number(0)));
    const std::vector<std::string> turn{"sync", "aligned", "m8n8", "trans", "b16"};
    for (size_t i = 0; i < fragment_.pieces.size(); ++i) {
      const Operand address = address_at(corner_of(i));
      if (fragment_.registers_of_piece() == 2) {
        access({"v2", word()}, address, vector_of(registers_, 2 * i, 2));
      } else if (straight_) {
        access({word()}, address, registers_[i]);
      } else if (stores_) {
        access({word()}, address, out_.compute(Type::b32, "movmatrix", turn, {registers_[i]}));
      } else {
        const Operand as_it_lies = out_.fresh(Type::b32);
        access({word()}, address, as_it_lies);
        out_.add_incidental("movmatrix", turn, {registers_[i], as_it_lies});
      }
    }
  }

  /// A run lies across the rows, so each of its elements takes an access.
  void move_elements() {
    place_lanes(times(lane_bits(0, 2), fragment_.run, number(0)),
                times(lane_bits(2, 3), fragment_.element_bits / 8, number(0)));
    for (size_t i = 0; i < fragment_.pieces.size(); ++i) {
      Operand packed = number(0);
      for (uint32_t j = 0; j < fragment_.run; ++j) {
        const Operand address = address_at({corner_of(i).row + j, corner_of(i).byte});
        if (fragment_.element_bits >= 32) {
          access({word()}, address, registers_[i * fragment_.run + j]);
          continue;
        }
        const Operand byte = out_.fresh(Type::u32);
        access({"u8"}, address, byte);
        packed = times(byte, 1U << 8 * j, packed);
      }
      if (fragment_.element_bits < 32) out_.add_incidental("mov", {"b32"}, {registers_[i], packed});
    }
  }

  Expansion& out_;
  const Fragment& fragment_;
  const bool stores_;
  const Operand& address_;
  const std::vector<Operand>& registers_;
  const bool straight_;  ///< The fragment's lines are memory's rows.
  std::vector<std::string> space_;
  Operand lane_, pitch_, from_corner_;
  std::map<uint32_t, Operand> rows_;  ///< The lanes' addresses for a corner at the start of each.
};

/// ptxas can tell that a generic address is a shared one where nvcc could not.
bool became_ldmatrix(const Instruction& load, const MachineCode& machine) {
  const std::vector<uint32_t> made = machine.made_from(load.origin, MachineCode::Kind::load);
  return std::any_of(made.begin(), made.end(), [&](uint32_t i) { return machine[i].width == 16; });
}

}  // namespace

void expand_wmma_access(Expansion& expansion, const MachineCode& machine) {
  using Matrix = Fragment::Matrix;
  const Instruction& access = expansion.original;
  const std::optional<MatrixForm> form = matrix_form(access);
  const bool stores = access.has("store");
  if (!form || form->elements.size() != 1 || access.operands.size() < 2 || access.space() > Space::shared) return;
  const Matrix matrix = access.has("a") ? Matrix::a : access.has("b") ? Matrix::b : Matrix::sums;
  const std::optional<Fragment> fragment = fragment_of(*form, matrix, form->elements[0]);
  if (!fragment || address_of(access) != &access.operands[stores ? 0 : 1] || (stores && matrix != Matrix::sums)) return;
  const bool by_rows = access.has("row"), repeats = form->elements[0] == Element::f16 && matrix != Matrix::sums;
  if (access.operands[stores ? 1 : 0].items.size() != (repeats ? 8 : fragment->registers())) return;
  if (fragment->element_bits < 8 && by_rows != fragment->lines_are_rows) return;

  const uint32_t packed = by_rows ? (matrix == Matrix::a ? form->k : form->n) : matrix == Matrix::b ? form->k : form->m;
  FragmentMove(expansion, *fragment, access.operands.size() > 2 ? access.operands[2] : number(packed))
      .expand(matrix != Matrix::sums && (access.space() == Space::shared || became_ldmatrix(access, machine)));
}

}  // namespace warplab::ptx
