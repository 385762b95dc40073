// The machine multiplies a tall matrix of 16 lines by a flat one of 8, and wmma's shapes are two such products side by
// side. In the shape m8n32, B is the tall one, and so the sums are held transposed.

#include "grader/ptx/rewrites/fragment.hpp"

namespace warplab::ptx {
namespace {

bool wmma_has(const MatrixForm& form, bool sums, Element element) {
  using enum Element;
  if (form.is(16, 16, 16) || form.is(32, 8, 16) || form.is(8, 32, 16)) {
    return element == f16 ||
           (sums ? element == f32 || element == s32 : element == bf16 || element == s8 || element == u8);
  }
  if (form.is(16, 16, 8)) return element == (sums ? f32 : tf32);
  if (form.is(8, 8, 4)) return element == f64;
  if (form.is(8, 8, 32)) return sums ? element == s32 : element == s4 || element == u4;
  return form.is(8, 8, 128) && element == (sums ? s32 : b1);
}

}  // namespace

std::optional<Fragment> fragment_of(const MatrixForm& form, Fragment::Matrix matrix, Element element) {
  const bool sums = matrix == Fragment::Matrix::sums, transposed = form.n > form.m;
  if (!wmma_has(form, sums, element)) return std::nullopt;
  const uint32_t bits = bits_of(element);
  Fragment fragment{.element_bits = bits,
                    .run = sums        ? 2
                           : bits < 32 ? 32 / bits
                                       : 1,
                    .lines_are_rows = sums ? !transposed : matrix == Fragment::Matrix::a};
  const uint32_t lines = fragment.lines_are_rows ? form.m : form.n;
  const uint32_t length = !sums ? form.k : transposed ? form.m : form.n;
  const uint32_t height = lines >= 16 && fragment.lines_are_rows != transposed ? 16 : 8;
  for (uint32_t top = 0; top < lines; top += height) {
    for (uint32_t along = 0; along < length; along += 4 * fragment.run) {
      for (uint32_t line = top; line < top + height; line += 8) fragment.pieces.push_back({line, along});
    }
  }
  fragment.pieces_together = fragment.pieces.size() / (lines == 32 ? 2 : 1);
  return fragment;
}

}  // namespace warplab::ptx
