"""Seeded small kernels: index arithmetic, access widths, divergence, ragged loops, shared tiles and atomics."""

from __future__ import annotations

import struct
from collections.abc import Callable

from kernel_writer import ELEMENTS, FLOAT, REGION_BYTES, UNSIGNED, Element, Index, KernelWriter, constant
from running import Dice, Launch, Suite

PREAMBLE = """\
__device__ __noinline__ unsigned mix(const unsigned* table, unsigned x) { return x & 4 ? table[x & 127] : x * 9; }
extern __shared__ __align__(16) char dynamic[];
"""

ARITHMETIC = [
    "h = h * 2654435761u + t;",
    "h ^= h >> 13; h += __popc(h) + __clz(h);",
    "h += int(h) / (m + 2) + h % (t + 3);",
    "h += __umulhi(h, 0x9e3779b9u) + __brev(h);",
    "h += int(fminf(fmaxf(f, -1e6f), 1e6f) * 10);",
    "f = f * 0.37f + (h & 1023) * 0.011f;",
    "f = f / (1.5f + (h & 7)) - sqrtf(h & 255);",
    "f = (f - 1.25f) * (t * 0.003f) - f * 0.1f;",
    "d = d * 0.3 + f * 1.1; f += float(d) * 0.01f;",
    "d = d / (2.0 + m) - floor(d * 0.25);",
]


def arithmetic(k: KernelWriter) -> None:
    k.emit(k.dice.pick(ARITHMETIC))


def load(k: KernelWriter) -> None:
    element = k.dice.pick(ELEMENTS)
    run = k.dice.pick([1, 1, 1, 1, 2, 3, 4])
    index = k.any_index(in_block=False).within(REGION_BYTES // element.size - run)
    cached = k.dice.chance(0.15)
    for i in range(run):
        place = f"{k.source(element)}[{index.text} + {i}]"
        k.absorb(element, f"__ldg(&{place})" if cached else place)


def store(k: KernelWriter) -> None:
    element = k.dice.pick(ELEMENTS)
    run = k.dice.pick([1, 1, 1, 2, 4])
    index = k.own_index(in_block=False).times(run)
    if k.loops and k.loops[-1].most * index.most < 20000:
        index = index.plus(k.loops[-1].times(index.most + run))
    target = k.reserve_output(element, index.most + run)
    for i in range(run):
        k.emit(f"{target}[{index.text} + {i}] = {element.make.format(i)};")


def atomic(k: KernelWriter) -> None:
    dice = k.dice
    index = dice.pick([constant(0), Index("blockIdx.x", k.blocks), Index("m", k.m)])
    if dice.chance(0.6):
        index = k.any_index(in_block=False).within(2048)
    if dice.chance(0.2):  # Small whole numbers, whose sum is the same in any order.
        k.emit(f"atomicAdd(&{k.reserve_output(FLOAT, index.most + 1)}[{index.text}], float(h & 3));")
        return
    operation = dice.pick(["Add", "Add", "Add", "Max", "Or", "Xor"])
    k.emit(f"atomic{operation}(&{k.reserve_output(UNSIGNED, index.most + 1)}[{index.text}], {dice.pick(['h', '1u'])});")


def call(k: KernelWriter) -> None:
    k.emit(f"h += mix({k.source(UNSIGNED)}, h >> 5);")


Statement = Callable[[KernelWriter], None]


def branch(k: KernelWriter, leaves: list[Statement]) -> None:
    with k.scope(f"if ({k.condition()})"):
        statements(k, leaves, 1 + k.dice.below(2))
    if k.dice.chance(0.4):
        with k.scope("else"):
            statements(k, leaves, 1 + k.dice.below(2))


def loop(k: KernelWriter, leaves: list[Statement]) -> None:
    i = k.fresh("i")
    trips = k.dice.pick([2, 3, 4, 8])
    head, most = k.dice.pick(
        [
            (f"int {i} = 0; {i} < {trips}; ++{i}", trips),
            (f"int {i} = 0; {i} < m; ++{i}", k.m),
            (f"int {i} = 0; {i} < t % {trips + 3}; ++{i}", trips + 3),
            (f"int {i} = h & 7; {i} > 0; --{i}", 7),
            (f"int {i} = t; {i} < n; {i} += {k.threads}", k.n),
        ]
    )
    with k.scope(f"for ({head})", Index(i, most)):
        statements(k, leaves, 1 + k.dice.below(2))
        if k.dice.chance(0.2):
            k.emit(f"if ((h >> 9 & 3) == 0) {k.dice.pick(['break', 'continue'])};")
            statements(k, leaves, 1)


def statements(k: KernelWriter, leaves: list[Statement], count: int) -> None:
    for _ in range(count):
        if k.depth < 3 and k.dice.chance(0.35):
            k.dice.pick([branch, loop])(k, leaves)
        else:
            k.dice.pick(leaves)(k)


def declare_tile(k: KernelWriter, element: Element, size: int) -> str:
    name = k.fresh("tile")
    if k.dynamic_shared == 0 and k.dice.chance(0.2):
        k.dynamic_shared = size * element.size
        k.emit(f"{element.name}* {name} = ({element.name}*)dynamic;")
    else:
        k.emit(f"__shared__ {element.name} {name}[{size}];")
    k.shared_bytes += size * element.size
    return name


def tile(k: KernelWriter) -> None:
    """Fills a tile, perhaps overwrites a part in some pattern, and reads it in others."""
    dice = k.dice
    element = dice.pick(ELEMENTS)
    each = dice.pick([1, 1, 2, 4])
    halo = dice.pick([0, 0, 0, 2, 6, 16])
    size = k.threads * each + halo
    name = declare_tile(k, element, size)
    if halo or dice.chance(0.3):
        k.emit(f"for (int i = t; i < {size}; i += {k.threads}) {name}[i] = {k.source(element)}[i + blockIdx.x];")
    else:
        place = dice.pick([f"t * {each} + {{0}}", f"t + {{0}} * {k.threads}"])
        for i in range(each):
            k.emit(f"{name}[{place.format(i)}] = {element.make.format(i)};")
    k.emit("__syncthreads();")
    if dice.chance(0.3):
        index = k.own_index(in_block=True)
        k.emit(f"if ({index.text} < {size}) {name}[{index.text}] = {element.make.format(9)};")
        k.emit("__syncthreads();")

    def read(k: KernelWriter) -> None:
        run = dice.pick([1, 1, 1, 2, 3, 4, 7, 8])
        index = k.any_index(in_block=True).within(size - run + 1)
        if dice.chance(0.2):
            index = k.any_index(in_block=True).within(size // run).times(run)
        for i in range(run):
            k.absorb(element, f"{name}[{index.text} + {i}]")

    statements(k, [read, read, read, arithmetic], 1 + dice.below(3))


def reduction(k: KernelWriter) -> None:
    name = declare_tile(k, UNSIGNED, k.threads)
    count = k.dice.pick([str(k.threads), "blockDim.x * blockDim.y * blockDim.z"])
    k.emit(f"{name}[t] = h;")
    k.emit("__syncthreads();")
    head, test, mine = k.dice.pick(
        [
            (f"int s = {1 << (k.threads - 1).bit_length() - 1}; s > 0; s /= 2", "t < s && ", "t"),
            (f"int s = 1; s < {count}; s *= 2", "t % (2 * s) == 0 && ", "t"),
            (f"int s = 1; s < {count}; s *= 2", "", "2 * s * t"),
        ]
    )
    with k.scope(f"for ({head})"):
        k.emit(f"if ({test}{mine} + s < {count}) {name}[{mine}] += {name}[{mine} + s];")
        k.emit("__syncthreads();")
    k.emit(f"h += {name}[0];")


def product(k: KernelWriter) -> None:
    """The inner loop of a tiled matrix product."""
    x, y, _ = k.block
    element = k.dice.pick([FLOAT, FLOAT, UNSIGNED, next(e for e in ELEMENTS if e.name == "double")])
    depth, pad = k.dice.pick([4, 8, 16]), k.dice.pick([0, 0, 1, 2])
    a, b, columns = k.fresh("a"), k.fresh("b"), min(x, 32)
    k.emit(f"__shared__ {element.name} {a}[{y}][{depth + pad}], {b}[{depth}][{columns + pad}];")
    k.shared_bytes += (y * (depth + pad) + depth * (columns + pad)) * element.size
    for name, rows, width in ((a, y, depth), (b, depth, columns)):
        fill = f"{name}[i / {width}][i % {width}] = {k.source(element)}[i + m];"
        k.emit(f"for (int i = t; i < {rows * width}; i += {k.threads}) {fill}")
    k.emit("__syncthreads();")
    with k.scope(f"for (int j = 0; j < {k.dice.pick([depth, depth, f'min(m, {depth})'])}; ++j)"):
        k.absorb(element, f"{a}[threadIdx.y][j] * {b}[j][threadIdx.x % {columns}]")


def histogram(k: KernelWriter) -> None:
    bins = k.dice.pick([1, 8, 32])
    name = declare_tile(k, UNSIGNED, bins)
    k.emit(f"if (t < {bins}) {name}[t] = 0;")
    k.emit("__syncthreads();")
    k.emit(f"atomicAdd(&{name}[(h >> 4) % {bins}], {k.dice.pick(['1u', 'h'])});")
    k.emit("__syncthreads();")
    k.emit(f"h += {name}[t % {bins}];")


def warp_step(k: KernelWriter) -> None:
    if k.threads % 32 == 0:
        options = [
            "h += __shfl_xor_sync(~0u, h, m);",
            "for (int s = 16; s > 0; s /= 2) f += __shfl_down_sync(~0u, f, s);",
            "h ^= __ballot_sync(~0u, h & 64) + __shfl_up_sync(~0u, h, 3, 16);",
            "d += __shfl_sync(~0u, d, h & 31);",
        ]
        k.emit(k.dice.pick(options))
    else:
        k.emit("h += __syncthreads_count(h & 16);")


def kernel(seed: str, number: int, inputs: bytes) -> Launch:
    k = KernelWriter(Dice(f"{seed}/{number}"))
    leaves: list[Statement] = [*[load] * 6, *[store] * 4, *[arithmetic] * 3, atomic, atomic, call]
    k.emit("int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;")
    if k.block[1] == 1:
        k.lines[0] = "  int t = threadIdx.x;"
    k.emit(f"int g = blockIdx.x * {k.threads} + t;")
    k.emit("unsigned h = (g + n) * 2246822519u; float f = t * 0.01f; double d = m;")
    for _ in range(1 + k.dice.below(3)):
        statements(k, leaves, k.dice.below(3))
        if k.shared_bytes < 20000:
            k.dice.pick([tile] * 6 + [reduction, product, histogram, warp_step, load])(k)
    if k.dice.chance(0.3):
        k.emit("if (g >= n) return;")
    statements(k, leaves, k.dice.below(3))
    k.emit("((uint4*)out)[g] = make_uint4(h, __float_as_uint(f), __double2loint(d), __double2hiint(d));")
    name, only = f"kernel{number}", k.dice.pick(["", "__restrict__ "])
    head = f'extern "C" __global__ void {name}(const char* {only}in, char* {only}out, int n, int m) {{\n'
    code = head + "\n".join(k.lines) + "\n}\n"
    return Launch(name, name, code, inputs, k.output_bytes, k.blocks, k.block, k.dynamic_shared, k.n, k.m, counted=True)


def suite(seed: str, count: int) -> Suite:
    """Kernel i depends only on the seed and on i."""
    dice = Dice(seed)
    inputs = struct.pack(f"<{REGION_BYTES // 8}Q", *(dice.bits(64) for _ in range(REGION_BYTES // 8)))
    for code, size in (("f", 4), ("d", 8)):
        values = [dice.bits(52) / 2**50 - 2 for _ in range(REGION_BYTES // size)]
        inputs += struct.pack(f"<{len(values)}{code}", *values)
    return Suite(".cu", PREAMBLE, [kernel(seed, number, inputs) for number in range(count)])
