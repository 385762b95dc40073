#include "grader/runtime/blas/blas.hpp"

#include <blis.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/runtime/blas/elements.hpp"
#include "grader/runtime/blas/operand.hpp"

namespace warplab::runtime {
namespace {

using wire::Element;
using wire::Routine;

/// Below this many multiplications, starting threads costs more than it saves.
constexpr double kWorthThreads = 1 << 26;

/// Deeper sums, and those of a matrix with a vector, are left in pieces, which is the more accurate.
constexpr int64_t kDeepestInOrder = 16384;

/// Has BLIS sum each element over all of k in order, as a plain kernel does, where it would add up sums of a few
/// hundred terms. Programs compare with tolerances that leave no room for another order.
void sum_in_order(num_t type, int64_t k, cntx_t& blocking, rntm_t& how) {
  bli_rntm_disable_l3_sup(&how);
  const int64_t usual = bli_cntx_get_blksz_def_dt(type, BLIS_KC, &blocking);
  if (k <= usual) return;
  // A deeper block of A has fewer rows, to stay in the cache.
  const int64_t step = bli_cntx_get_blksz_def_dt(type, BLIS_MR, &blocking);
  const int64_t rows =
      std::max<int64_t>(bli_cntx_get_blksz_def_dt(type, BLIS_MC, &blocking) * usual / k / step, 4) * step;
  for (const auto& [which, size] : {std::pair{BLIS_KC, k}, std::pair{BLIS_MC, rows}}) {
    bli_cntx_set_blksz_def_dt(type, which, size, &blocking);
    bli_cntx_set_blksz_max_dt(type, which, size, &blocking);
  }
}

/// Why an operand cannot be used. It follows "because".
struct BadOperand {
  std::string why;
};

/// One call.
class BlasCall {
 public:
  BlasCall(const wire::BlasWork& work, Context& context, const Memory& memory, StreamWatch& streams, uint32_t threads)
      : work_(work), device_(context.device), memory_(memory), streams_(streams), threads_(threads) {}

  double run() {
    alpha_ = scalar(work_.alpha, "alpha");
    beta_ = scalar(work_.beta, "beta");
    if (work_.routine >= Routine::dot) return reduce();
    if (work_.rows == 0 || work_.columns == 0) return 0;
    const bool wide = work_.c.element == Element::f64 || work_.c.element == Element::i32;
    for (; member_ < work_.batch; ++member_) {
      if (work_.routine != Routine::product) {
        combine();
      } else if (wide) {
        multiply<double>(bli_dgemm_ex);
      } else {
        multiply<float>(bli_sgemm_ex);
      }
    }
    return 0;
  }

 private:
  Operand checked(device::Address address, const wire::Matrix& layout, int64_t rows, int64_t columns,
                  std::string_view role) const {
    const Block* block = memory_.find(address);
    if (block == nullptr) {
      throw BadOperand{
          warplab::format("its {} is not in device memory. It is a host pointer, has been freed, or lies "
                          "outside its allocation",
                          role)};
    }
    const std::optional<Operand> operand = Operand::at(address, layout, rows, columns);
    const wire::Range bytes = operand ? operand->bytes() : wire::Range{};
    if (operand && block->holds(bytes.begin, bytes.end - bytes.begin)) return *operand;
    throw BadOperand{warplab::format(
        "its {}, of {} by {} elements from byte {} of '{}', does not fit in that allocation's {}. cuBLAS keeps a "
        "matrix column after column, so a leading dimension is the distance between two columns",
        role, grouped(rows), grouped(columns), grouped(address - block->first), block->name,
        counted(block->size, "byte"))};
  }

  Operand locate(const wire::Matrix& matrix, int64_t rows, int64_t columns, std::string_view role) const {
    const uint64_t step = matrix.listed != 0 ? sizeof(device::Address)
                                             : static_cast<uint64_t>(matrix.batch_step) * wire::size_of(matrix.element);
    device::Address address = matrix.address + member_ * step;
    if (matrix.listed != 0) {
      const Operand entry = checked(address, {.element = Element::f64}, 1, 1, "array of pointers");
      device_.download(std::as_writable_bytes(std::span(&address, 1)), entry.bytes().begin);
    }
    return checked(address, matrix, rows, columns, role);
  }

  void note(const Operand& operand, device::AccessKind kind) {
    const auto [rows, pitch] = operand.runs();
    streams_.add({warplab::format("a {}", work_.name), kind, operand.bytes().begin, pitch, rows});
  }

  template <class Real>
  std::vector<Real> read(const wire::Matrix& matrix, int64_t rows, int64_t columns, std::string_view role) {
    const Operand operand = locate(matrix, rows, columns, role);
    note(operand, device::AccessKind::load);
    return operand.load<Real>(device_);
  }

  template <class Real>
  void write(const Operand& operand, const std::vector<Real>& values) {
    operand.store(device_, values);
    note(operand, device::AccessKind::store);
  }

  double scalar(const wire::Scalar& given, std::string_view role) const {
    if (given.address == 0) return given.value;
    return checked(given.address, {.element = given.element}, 1, 1, role).load<double>(device_).front();
  }

  // As in BLAS, what is multiplied by zero is not read.
  template <class Real, class Gemm>
  void multiply(Gemm gemm) {
    const int64_t m = work_.rows, n = work_.columns, k = alpha_ == 0 ? 0 : work_.depth;
    const Operand out = locate(work_.c, m, n, "output");
    std::vector<Real> a, b, c = beta_ == 0 ? std::vector<Real>(m * n) : read<Real>(work_.c, m, n, "output");
    if (k > 0) {
      a = read<Real>(work_.a, m, k, "first input");
      b = read<Real>(work_.b, k, n, "second input");
    }
    if (work_.in_tf32 != 0) {
      for (Real& value : a) value = rounded_to_tf32(value);
      for (Real& value : b) value = rounded_to_tf32(value);
    }
    Real alpha = alpha_, beta = beta_;
    bli_thread_set_num_threads(static_cast<double>(m * n) * k < kWorthThreads ? 1 : threads_);
    cntx_t blocking = *bli_gks_query_cntx();
    rntm_t how;
    bli_rntm_init_from_global(&how);
    if (m > 1 && n > 1 && k <= kDeepestInOrder)
      sum_in_order(std::is_same_v<Real, float> ? BLIS_FLOAT : BLIS_DOUBLE, k, blocking, how);
    gemm(BLIS_NO_TRANSPOSE, BLIS_NO_TRANSPOSE, m, n, k, &alpha, a.data(), 1, m, b.data(), 1, std::max<int64_t>(k, 1),
         &beta, c.data(), 1, m, &blocking, &how);
    write(out, c);
  }

  void combine() {
    const int64_t m = work_.rows, n = work_.columns;
    const bool sum = work_.routine == Routine::sum;
    const Operand out = locate(sum ? work_.c : work_.b, m, n, "output");
    const auto input = [&](const wire::Matrix& matrix, double factor, std::string_view role) {
      return sum && factor == 0 ? std::vector<double>(m * n) : read<double>(matrix, m, n, role);
    };
    std::vector<double> a = input(work_.a, alpha_, "first input"), b = input(work_.b, beta_, "second input");
    const auto add_to = [&](std::vector<double>& y, double keep, std::vector<double> x, double factor) {
      bli_daxpbyv(BLIS_NO_CONJUGATE, m * n, &factor, x.data(), 1, &keep, y.data(), 1);
    };
    if (sum) {
      add_to(b, beta_, std::move(a), alpha_);
      return write(out, b);
    }
    if (work_.routine == Routine::rotate) {
      std::vector<double> before = a;
      add_to(a, alpha_, b, beta_);
      add_to(b, alpha_, std::move(before), -beta_);
    } else {
      a.swap(b);
    }
    write(locate(work_.a, m, n, "first input"), a);
    write(out, b);
  }

  double reduce() {
    double result = 0;
    if (const int64_t n = work_.rows; n > 0) {
      std::vector<double> a = read<double>(work_.a, n, 1, "first input");
      const auto smaller = [](double x, double y) { return std::abs(x) < std::abs(y); };
      switch (work_.routine) {
        case Routine::dot:
          bli_ddotv(BLIS_NO_CONJUGATE, BLIS_NO_CONJUGATE, n, a.data(), 1,
                    read<double>(work_.b, n, 1, "second input").data(), 1, &result);
          break;
        case Routine::norm: bli_dnormfv(n, a.data(), 1, &result); break;
        case Routine::absolute_sum: bli_dasumv(n, a.data(), 1, &result); break;
        case Routine::largest: result = std::max_element(a.begin(), a.end(), smaller) - a.begin() + 1; break;
        default: result = std::min_element(a.begin(), a.end(), smaller) - a.begin() + 1;
      }
    }
    if (work_.c.address != 0) write(locate(work_.c, 1, 1, "result"), std::vector{result});
    return result;
  }

  const wire::BlasWork& work_;
  device::Device& device_;
  const Memory& memory_;
  StreamWatch& streams_;
  const uint32_t threads_;
  double alpha_ = 0, beta_ = 0;
  int32_t member_ = 0;  ///< Of the batch.
};

}  // namespace

Answer<double> run_blas(std::string_view payload, Context& context, const Memory& memory, StreamWatch& streams,
                        uint32_t threads, LibraryCalls& calls) {
  wire::BlasWork work;
  if (payload.size() == sizeof(work)) std::memcpy(&work, payload.data(), sizeof(work));
  work.name[sizeof(work.name) - 1] = '\0';
  const std::string name = printable_line(work.name);
  if (!name.starts_with("cublas") || work.routine > Routine::smallest ||
      std::min({work.rows, work.columns, work.depth}) < 0) {
    context.ledger.stop_forged();
    return {};
  }
  if (context.graded) {
    throw Error(
        warplab::format("This program uses cuBLAS ({}), which a lab's submission may not: its own "
                        "kernels must do the work. `warplab profile` runs programs that use it.",
                        name));
  }
  if (work.routine == Routine::none) return {};
  try {
    const double result = BlasCall(work, context, memory, streams, threads).run();
    ++calls[name];
    return {cudaSuccess, result};
  } catch (const BadOperand& bad) {
    context.ledger.add(Violation::Kind::out_of_bounds,
                       warplab::format("A {} failed with CUBLAS_STATUS_EXECUTION_FAILED, because {}. A card would not "
                                       "have checked.",
                                       name, bad.why));
    return {cudaErrorInvalidValue};
  }
}

}  // namespace warplab::runtime
