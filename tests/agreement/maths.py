"""CUDA's maths library and intrinsics, applied to the operands of values.py."""

from __future__ import annotations

from running import Launch, Suite, Tolerance
from values import OPERANDS, table_launch

PREAMBLE = f"""\
#define ROW(name, R, A, B, C, call) \\
  extern "C" __global__ void name(const long long* in, long long* out, int, int) {{ \\
    int i = blockIdx.x * blockDim.x + threadIdx.x; \\
    in += i * {OPERANDS}; \\
    A a = *(const A*)in; B b = *(const B*)(in + 1); C c = *(const C*)(in + 2); \\
    *(R*)(out + i) = call; \\
  }}
"""

C_TYPES = {"f32": "float", "f64": "double", "b32": "unsigned", "s64": "long long", "count": "int"}

# By the number of arguments. Each has a float and a double form.
EXACT = {
    1: "ceil floor trunc round rint nearbyint fabs sqrt logb",
    2: "fmod remainder fmin fmax fdim copysign nextafter",
    3: "fma",
}
# These are built on approximate instructions, so the last bits may differ from the card's.
APPROXIMATE = {
    1: "exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan sinpi cospi asin acos atan sinh cosh tanh asinh acosh "
    "atanh rsqrt cbrt rcbrt erf erfc erfinv erfcinv erfcx normcdf normcdfinv tgamma",
    2: "pow atan2 hypot rhypot",
    3: "norm3d",
}
LIBRARY_ULPS = 4

INTRINSICS = {
    1: "__popc __clz __ffs __brev __vabs2 __vabs4 __vneg4 __vabsss2",
    2: "__mul24 __umul24 __mulhi __hadd __rhadd __uhadd __urhadd __vadd2 __vadd4 __vsub4 __vaddss2 __vaddus4 "
    "__vsubus4 __vavgu4 __vhaddu2 __vabsdiffu4 __vabsdiffs2 __vsadu4 __vmaxs2 __vminu4 __vcmpgtu4 __vcmpeq2 __vsetlts4",
    3: "__byte_perm __sad __usad __funnelshift_l __funnelshift_rc __vimax3_s32 __viaddmax_s16x2",
}


def suite() -> Suite:
    launches: list[Launch] = []

    def add(call: str, result: str, kinds: tuple[str, ...], tolerance: Tolerance | None = None) -> None:
        kernel = f"row{len(launches)}"
        call = call if "(" in call else f"{call}({', '.join('abc'[: len(kinds)])})"
        types = ", ".join(C_TYPES[kind] for kind in (result, *kinds, "b32", "b32")[:4])
        code = f"ROW({kernel}, {types}, {call})\n"
        launches.append(table_launch(call, kernel, code, result, kinds, tolerance))

    for kind, suffix in (("f32", "f"), ("f64", "")):
        for table, tolerance in ((EXACT, None), (APPROXIMATE, Tolerance(kind, LIBRARY_ULPS))):
            for count, names in table.items():
                for name in names.split():
                    add(name + suffix, kind, (kind,) * count, tolerance)
        for name in ("llround", "llrint", "ilogb"):
            add(name + suffix, "s64", (kind,))
        add(f"ldexp{suffix}(a, b * 5 - 170)", kind, (kind, "count"))
        add(f"frexp{suffix}(a, &b)", kind, (kind, "count"))
    for name in ("__expf", "__exp10f", "__logf", "__log2f", "__log10f"):
        add(name, "f32", ("f32",), Tolerance("f32", LIBRARY_ULPS, 2**-21 if "log" in name else 0))
    add("__fdividef", "f32", ("f32", "f32"), Tolerance("f32", 3))
    add("__saturatef", "f32", ("f32",))
    add("__frsqrt_rn", "f32", ("f32",))
    for count, names in INTRINSICS.items():
        for name in names.split():
            add(name + ("((int)a, (int)b)" if name == "__hadd" else ""), "b32", ("b32",) * count)
    return Suite(".cu", PREAMBLE, launches)
