// mma.sync in each form, on numbers chosen to show how a tensor core aligns, cuts, adds and rounds them.
#include "probe.cuh"

constexpr int kWarpsOfKind = 8, kKinds = 12, kThreads = kWarpsOfKind * kKinds * 32, kMostRegisters = 8;

struct Format {
  int exponent_bits, fraction_bits;  // Neither, for integers.

  int bits() const { return exponent_bits == 0 ? 32 : 1 + exponent_bits + fraction_bits; }
};
// A tf32 is given all of a float's bits, of which the card must ignore 13.
constexpr Format kHalf{5, 10}, kBrain{8, 7}, kFloat{8, 23}, kDouble{11, 52}, kE4M3{4, 3}, kE5M2{5, 2}, kInteger{0, 0};

uint32_t draw() {
  static uint32_t count = 0;
  return scramble(++count);
}
int between(int low, int high) { return low + static_cast<int>(draw() % (high - low + 1)); }

// A factor, or else a term of the sum.
uint64_t number(Format format, int kind, bool factor) {
  if (format.exponent_bits == 0) return factor || kind % 2 == 0 ? draw() : 0x80000000u + between(-50000, 50000);
  const int bias = (1 << (format.exponent_bits - 1)) - 1, top = 2 * bias + 1;
  const uint64_t ones = (uint64_t{1} << format.fraction_bits) - 1, high = draw();
  uint64_t fraction = (high << 32 | draw()) & ones, sign = draw() % 2;
  int exponent = bias + between(-2, 2);
  switch (kind) {
    case 1: exponent = bias + between(-7, 7); break;
    case 2: exponent = between(0, top - 1); break;
    case 3: exponent = between(0, 2); break;                                                        // Subnormal inputs,
    case 4: exponent = factor ? bias / 2 + between(-12, 0) : between(0, 1) * between(0, 3); break;  // and results.
    case 5: exponent = factor ? bias + bias / 2 + between(-2, 0) : top - between(1, 3); break;      // Overflow.
    case 6:                                                                                         // Infinity and NaN.
      if (draw() % 40 == 0) exponent = top, fraction *= draw() % 4 == 0;
      if (exponent != top && draw() % 8 == 0) exponent = 0, fraction = 0;
      break;
    case 7: exponent = 0, fraction = 0, sign = factor ? draw() % 32 != 0 : sign; break;  // Signs of zero.
    case 8:                                                                              // Zeros beside small terms.
      exponent = between(0, top - 1);
      if (draw() % 4 != 0) exponent = 0, fraction = 0;
      break;
    case 9: sign = 0, exponent = bias, fraction |= ones & ~(ones >> 2); break;        // The most carries.
    case 10: exponent = bias + between(-1, 0) * between(0, 13), fraction = 0; break;  // Cancellation and ties.
    case 11:                                                                          // Tiny products, and no sum yet.
      exponent = factor ? bias / 2 + between(-14, -2) : 0, fraction *= factor;
      break;
  }
  exponent = exponent < 0 ? 0 : exponent > top ? top - 1 : exponent;
  return (sign << format.exponent_bits | exponent) << format.fraction_bits | fraction;
}

template <class Register>
Register* operand(Format format, bool factor, bool positive_zeros = false) {
  std::vector<Register> host(kThreads * kMostRegisters);
  for (size_t i = 0; i < host.size(); ++i) {
    const int kind = i / kMostRegisters / 32 / kWarpsOfKind;
    for (size_t at = 0; at < 8 * sizeof(Register); at += format.bits()) {
      host[i] |= static_cast<Register>(kind == 7 && positive_zeros ? 0 : number(format, kind, factor)) << at;
    }
  }
  Register* device = nullptr;
  must(cudaMalloc(&device, host.size() * sizeof(Register)));
  must(cudaMemcpy(device, host.data(), host.size() * sizeof(Register), cudaMemcpyHostToDevice));
  return device;
}

// Operands 0 to 3 are the sums, 4 to 11 the registers of A, and 12 to 15 those of B. A form uses the first few of each.
#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"
#define A1 "{%4}"
#define A2 "{%4, %5}"
#define A4 "{%4, %5, %6, %7}"
#define A8 "{%4, %5, %6, %7, %8, %9, %10, %11}"
#define B1 "{%12}"
#define B2 "{%12, %13}"
#define B4 "{%12, %13, %14, %15}"
#define KERNEL(name, Register, r, form, sums, as, bs)                                                                 \
  __global__ void name(const Register* a, const Register* b, const Register* c, Register* out) {                      \
    const int thread = blockIdx.x * 32 + threadIdx.x, at = thread * kMostRegisters;                                   \
    Register d[4] = {c[at], c[at + 1], c[at + 2], c[at + 3]};                                                         \
    asm("mma.sync.aligned." form " " D##sums ", " A##as ", " B##bs ", " D##sums ";"                                   \
        : "+" r(d[0]), "+" r(d[1]), "+" r(d[2]), "+" r(d[3])                                                          \
        : r(a[at]), r(a[at + 1]), r(a[at + 2]), r(a[at + 3]), r(a[at + 4]), r(a[at + 5]), r(a[at + 6]), r(a[at + 7]), \
          r(b[at]), r(b[at + 1]), r(b[at + 2]), r(b[at + 3]));                                                        \
    for (int i = 0; i < 4; ++i) out[thread * 4 + i] = i < sums ? d[i] : 0;                                            \
  }

#define FORMS(X)                                                                                          \
  X(half_k16, "m16n8k16.row.col.f32.f16.f16.f32", 4, 4, 2, kHalf, kHalf, kFloat)                          \
  X(half_k8, "m16n8k8.row.col.f32.f16.f16.f32", 4, 2, 1, kHalf, kHalf, kFloat)                            \
  X(half_sums_k16, "m16n8k16.row.col.f16.f16.f16.f16", 2, 4, 2, kHalf, kHalf, kHalf)                      \
  X(half_sums_k8, "m16n8k8.row.col.f16.f16.f16.f16", 2, 2, 1, kHalf, kHalf, kHalf)                        \
  X(bfloat_k16, "m16n8k16.row.col.f32.bf16.bf16.f32", 4, 4, 2, kBrain, kBrain, kFloat)                    \
  X(bfloat_k8, "m16n8k8.row.col.f32.bf16.bf16.f32", 4, 2, 1, kBrain, kBrain, kFloat)                      \
  X(tf32_k8, "m16n8k8.row.col.f32.tf32.tf32.f32", 4, 4, 2, kFloat, kFloat, kFloat)                        \
  X(tf32_k4, "m16n8k4.row.col.f32.tf32.tf32.f32", 4, 2, 1, kFloat, kFloat, kFloat)                        \
  X(s8_m8, "m8n8k16.row.col.s32.s8.s8.s32", 2, 1, 1, kInteger, kInteger, kInteger)                        \
  X(s8_u8_k16, "m16n8k16.row.col.s32.s8.u8.s32", 4, 2, 1, kInteger, kInteger, kInteger)                   \
  X(u8_k32, "m16n8k32.row.col.s32.u8.u8.s32", 4, 4, 2, kInteger, kInteger, kInteger)                      \
  X(s8_clamped_k16, "m16n8k16.row.col.satfinite.s32.s8.s8.s32", 4, 2, 1, kInteger, kInteger, kInteger)    \
  X(u8_s8_clamped_k32, "m16n8k32.row.col.satfinite.s32.u8.s8.s32", 4, 4, 2, kInteger, kInteger, kInteger) \
  X(s4_m8, "m8n8k32.row.col.s32.s4.s4.s32", 2, 1, 1, kInteger, kInteger, kInteger)                        \
  X(u4_s4_k32, "m16n8k32.row.col.s32.u4.s4.s32", 4, 2, 1, kInteger, kInteger, kInteger)                   \
  X(s4_u4_clamped_k64, "m16n8k64.row.col.satfinite.s32.s4.u4.s32", 4, 4, 2, kInteger, kInteger, kInteger) \
  X(xor_m8, "m8n8k128.row.col.s32.b1.b1.s32.xor.popc", 2, 1, 1, kInteger, kInteger, kInteger)             \
  X(and_k256, "m16n8k256.row.col.s32.b1.b1.s32.and.popc", 4, 4, 2, kInteger, kInteger, kInteger)          \
  X(e4m3_e5m2_k32, "m16n8k32.row.col.f32.e4m3.e5m2.f32", 4, 4, 2, kE4M3, kE5M2, kFloat)
#define DOUBLE_FORMS(X)                                           \
  X(double_m8, "m8n8k4.row.col.f64.f64.f64.f64", 2, 1, 1)         \
  X(double_m8_down, "m8n8k4.row.col.rm.f64.f64.f64.f64", 2, 1, 1) \
  X(double_k4, "m16n8k4.row.col.f64.f64.f64.f64", 4, 2, 1)        \
  X(double_k16, "m16n8k16.row.col.f64.f64.f64.f64", 4, 8, 4)

#define DEFINE(name, form, sums, as, bs, ...) KERNEL(name, uint32_t, "r", form, sums, as, bs)
#define DEFINE_DOUBLE(name, form, sums, as, bs) KERNEL(name, double, "d", form, sums, as, bs)
FORMS(DEFINE)
DOUBLE_FORMS(DEFINE_DOUBLE)

template <class Bits, class Register>
void run(const char* name, void (*kernel)(const Register*, const Register*, const Register*, Register*), Format a,
         Format b, Format c) {
  const auto as_registers = [](Bits* bits) { return reinterpret_cast<Register*>(bits); };
  Register* const left = as_registers(operand<Bits>(a, true));
  Register* const right = as_registers(operand<Bits>(b, true, true));
  Register* const sums = as_registers(operand<Bits>(c, false));
  Register* const out = device_array<Register>(kThreads * 4, 1);
  kernel<<<kThreads / 32, 32>>>(left, right, sums, out);
  if constexpr (sizeof(Register) == 8) {
    // A double's NaN may have any payload.
    std::vector<double> host(kThreads * 4);
    must(cudaMemcpy(host.data(), out, host.size() * 8, cudaMemcpyDeviceToHost));
    for (double& value : host) value = value == value ? value : 12345;
    must(cudaMemcpy(out, host.data(), host.size() * 8, cudaMemcpyHostToDevice));
  }
  finish(name, 0, out, kThreads * 4 * sizeof(Register));
}

int main() {
#define RUN(name, form, sums, as, bs, a, b, c) run<uint32_t>(#name, name, a, b, c);
#define RUN_DOUBLE(name, ...) run<uint64_t>(#name, name, kDouble, kDouble, kDouble);
  FORMS(RUN)
  DOUBLE_FORMS(RUN_DOUBLE)
}
