"""Operands for the arithmetic tables: the edges of each type, and random values of the kinds that find faults."""

from __future__ import annotations

import functools
import math
import struct

from running import Dice, Launch, Tolerance

CASES = 2048
OPERANDS = 4  # Each case is this many 64-bit words.

# Bits of exponent and of fraction.
FORMATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}


def width(kind: str) -> int:
    """Besides PTX's types there is `count`, a 32-bit shift, position or lane."""
    if kind.endswith("x2") or kind in ("count", "tf32"):
        return 32
    return 1 if kind == "pred" else int(kind.lstrip("bfsu"))


def as_float(kind: str, bits: int) -> float:
    exponent_bits, fraction_bits = FORMATS[kind]
    exponent, fraction = bits >> fraction_bits & (1 << exponent_bits) - 1, bits & (1 << fraction_bits) - 1
    sign = -1 if bits >> exponent_bits + fraction_bits & 1 else 1
    if exponent == (1 << exponent_bits) - 1:
        return math.nan if fraction else sign * math.inf
    bias = (1 << exponent_bits - 1) - 1
    return sign * math.ldexp(fraction + (bool(exponent) << fraction_bits), max(exponent, 1) - bias - fraction_bits)


def float_edges(kind: str) -> list[int]:
    exponent_bits, fraction_bits = FORMATS[kind]
    unit, bias = 1 << fraction_bits, (1 << exponent_bits - 1) - 1
    one, infinity, sign = bias * unit, (2 * bias + 1) * unit, unit << exponent_bits
    # Zero, subnormals, the least normal, 0.5, around 1, 1.5, 2.5, half an ulp of 1, the largest, infinity, two NaNs.
    both = [0, 1, unit - 1, unit, one - unit, one - 1, one, one + unit // 2, one + unit + unit // 4]
    both += [one - (fraction_bits + 1) * unit, infinity - 1, infinity, infinity + unit // 2 + 5]
    edges = [*both, *(sign | bits for bits in both), one + 1, infinity + 1, unit + 1, 2 * unit - 1]
    for power in (7, 8, 15, 16, 31, 32, 63, 64):  # Where integers end.
        if power <= bias:
            edges += [one + power * unit, sign | one + power * unit, one + power * unit - 1]
    for power in (-149, -150, -126, -14, -24, -25, 128):  # Where narrower floats end.
        if abs(power) < bias - 1:
            edges += [one + power * unit, one + power * unit - 1]
    return edges


@functools.cache
def edges(kind: str) -> list[int]:
    if kind in FORMATS:
        return float_edges(kind)
    if kind.endswith("x2"):
        halves = edges(kind[:-2])
        return [low | halves[(i * 7 + 3) % len(halves)] << 16 for i, low in enumerate(halves)]
    if kind == "count":
        return [0, 1, 2, 4, 7, 8, 15, 16, 17, 24, 31, 32, 33, 63, 64, 65, 255, 256, 257, 2**31, 2**32 - 1]
    bits = width(kind)
    powers = [p for p in (bits - 1, bits // 2, 7, 8, 15, 23, 24, 31, 53) if p < bits]
    near = [0, 1, -1, 2, -2, 3, 7, -7, *((1 << p) + step for p in powers for step in (0, -1, 1))]
    return list(dict.fromkeys(value % (1 << bits) for value in near))


def random_value(kind: str, dice: Dice) -> int:
    if kind.endswith("x2"):
        return random_value(kind[:-2], dice) | random_value(kind[:-2], dice) << 16
    if kind == "count":
        return dice.below(70)
    bits = width(kind)
    if dice.chance(0.1):
        return dice.pick(edges(kind))
    if kind not in FORMATS:
        value = dice.bits(bits) >> (dice.below(bits) if dice.chance(0.5) else 0)
        return -value % (1 << bits) if dice.chance(0.3) else value
    exponent_bits, fraction_bits = FORMATS[kind]
    bias = (1 << exponent_bits - 1) - 1
    spread = min(bias, dice.pick([2, 2, 6, 6, 34, 160, bias]))
    exponent = dice.below(3) if dice.chance(0.06) else bias - spread + dice.below(2 * spread + 1)
    zeros = dice.below(fraction_bits) if dice.chance(0.4) else 0  # Short fractions make ties.
    return (dice.bits(1) << exponent_bits | exponent) << fraction_bits | dice.bits(fraction_bits) >> zeros << zeros


@functools.cache
def operands(kinds: tuple[str, ...]) -> bytes:
    """Every edge of a lone operand comes first. Of two or more, edges are crossed in every other case."""
    dice = Dice("/".join(kinds))
    first = edges(kinds[0])
    if len(kinds) == 1:
        crossed = [[value] for value in first]
    else:
        crossed = [[a, b] for a in first[:32] for b in edges(kinds[1])[:32]]
        crossed.sort(key=lambda _: dice.bits(32))
    words = []
    for case in range(CASES):
        if crossed and (len(kinds) == 1 or case % 2 == 0):
            values = crossed.pop() + [dice.pick(edges(kind)) for kind in kinds[2:]]
        else:
            values = [random_value(kind, dice) for kind in kinds]
        words += values + [0] * (OPERANDS - len(values))
    return struct.pack(f"<{len(words)}Q", *words)


def table_launch(
    name: str, kernel: str, code: str, result: str, sources: tuple[str, ...], tolerance: Tolerance | None
) -> Launch:
    """A thread for each case, which writes one 64-bit word."""
    shape = (CASES // 256, (256, 1, 1))
    doubles = result == "f64"
    return Launch(name, kernel, code, operands(sources), 8 * CASES, *shape, tolerance=tolerance, gives_doubles=doubles)
