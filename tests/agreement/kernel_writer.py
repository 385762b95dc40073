"""The state of one generated kernel, and the expressions that its statements are made of.

Every kernel is free of races and of undefined behaviour, so it has one right output. Each thread keeps three running
values, `h` (an integer), `f` and `d`, which it stores at the end.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from running import Dice

# The input is this many random bytes, then as many of floats, then as many of doubles.
REGION_BYTES = 1 << 16

BLOCKS = [(32, 1, 1), (64, 1, 1), (128, 1, 1), (128, 1, 1), (256, 1, 1), (256, 1, 1), (96, 1, 1), (100, 1, 1)]
BLOCKS += [(48, 1, 1), (16, 16, 1), (16, 16, 1), (32, 8, 1), (32, 4, 1), (8, 8, 1), (8, 4, 4), (33, 3, 1), (12, 10, 1)]


@dataclass(frozen=True)
class Element:
    name: str
    size: int
    region: int
    absorb: str  # Statements that mix the value {0} into the running values.
    make: str  # An expression of this type; {0} is a small integer.


UNSIGNED = Element("unsigned", 4, 0, "h = h * 31 + {0};", "h + {0}")
FLOAT = Element("float", 4, 1, "f = f * 0.75f + {0};", "f + {0}")
ELEMENTS = [UNSIGNED] * 3 + [FLOAT] * 4
ELEMENTS += [
    Element("unsigned char", 1, 0, "h = h * 33 + {0};", "(unsigned char)(h + {0})"),
    Element("short", 2, 0, "h = h * 5 - {0};", "(short)(h + {0})"),
    Element("double", 8, 2, "d = d * 0.5 + {0};", "d + {0}"),
    Element("double", 8, 2, "d += {0};", "d * f - {0}"),
    Element("unsigned long long", 8, 0, "h += unsigned({0} * 77 >> 20);", "h * 0x100000003ull + {0}"),
    Element("float2", 8, 1, "f += {0}.x * {0}.y;", "make_float2(f, h & 255 + {0})"),
    Element("float4", 16, 1, "f += {0}.x * {0}.y - {0}.z * {0}.w;", "make_float4(f, h & 15, -f, {0})"),
    Element("uint4", 16, 0, "h += ({0}.x ^ {0}.y) + {0}.z * {0}.w;", "make_uint4(h, ~h, h >> 3, {0})"),
]


@dataclass(frozen=True)
class Index:
    text: str
    most: int

    def plus(self, other: Index) -> Index:
        return Index(f"{self.text} + {other.text}", self.most + other.most)

    def times(self, factor: int) -> Index:
        return self if factor == 1 else Index(f"({self.text}) * {factor}", self.most * factor)

    def within(self, size: int) -> Index:
        return self if self.most < size else Index(f"({self.text}) % {size}", size - 1)


def constant(value: int) -> Index:
    return Index(str(value), value)


class KernelWriter:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.block = dice.pick(BLOCKS)
        self.blocks = 1 + dice.below(5)
        self.threads = self.block[0] * self.block[1] * self.block[2]
        self.total = self.blocks * self.threads
        self.n = self.total - dice.below(self.threads // 2)  # A ragged size.
        self.m = 1 + dice.below(11)  # A small number that the compiler cannot know.
        self.lines: list[str] = []
        self.loops: list[Index] = []
        self.depth = 1
        self.output_bytes = 16 * self.total
        self.shared_bytes = 0
        self.dynamic_shared = 0
        self._names = 0

    def emit(self, line: str) -> None:
        self.lines.append("  " * self.depth + line)

    @contextmanager
    def scope(self, head: str, counter: Index | None = None) -> Iterator[None]:
        self.emit(head + " {")
        self.depth += 1
        self.loops += [counter] if counter else []
        yield
        del self.loops[len(self.loops) - bool(counter) :]
        self.depth -= 1
        self.emit("}")

    def fresh(self, stem: str) -> str:
        self._names += 1
        return f"{stem}{self._names}"

    def absorb(self, element: Element, value: str) -> None:
        name = self.fresh("v")
        self.emit(f"{element.name} {name} = {value}; {element.absorb.format(name)}")

    def source(self, element: Element) -> str:
        return f"((const {element.name}*)(in + {element.region * REGION_BYTES}))"

    def reserve_output(self, element: Element, count: int) -> str:
        """A part of the output that no other statement writes."""
        start = (self.output_bytes + 127) // 128 * 128
        self.output_bytes = start + count * element.size
        return f"(({element.name}*)(out + {start}))"

    def own_index(self, in_block: bool) -> Index:
        """Differs between any two threads of a block, or of the grid."""
        x, y, z = self.block
        options = [Index("t", self.threads - 1)] * 4 + [Index(f"{self.threads - 1} - t", self.threads - 1)]
        options.append(Index(f"(t ^ {self.dice.pick([1, 2, 5, 16])})", self.threads + 31))
        if y > 1 and z == 1:
            pad = self.dice.pick([0, 0, 1, 4])
            options += [Index(f"threadIdx.x * {y + pad} + threadIdx.y", x * (y + pad) - 1)] * 2
            options += [Index(f"threadIdx.y * {x + pad} + threadIdx.x", y * (x + pad) - 1)] * 2
        index = self.dice.pick(options)
        if not in_block:
            index = Index("blockIdx.x", self.blocks - 1).times(index.most + 1).plus(index)
        index = index.times(self.dice.pick([1, 1, 1, 1, 2, 3, 4, 8, 17]))
        return index.plus(constant(self.dice.pick([1, 2, 3, 7, 16]))) if self.dice.chance(0.3) else index

    def any_index(self, in_block: bool) -> Index:
        dice, last = self.dice, self.threads - 1
        divisor = dice.pick([2, 3, 4, 8, 32])
        index = self.own_index(in_block)
        if dice.chance(0.5):
            index = dice.pick(
                [
                    Index(f"t / {divisor}", last // divisor),
                    Index(f"t % {divisor} * {dice.pick([1, 8, 32])}", divisor * 32),
                    Index("(h >> 7) % 251", 250),
                    Index("(h & 63)", 63),
                    Index("t * m", last * self.m),
                    Index("t + m", last + self.m),
                    Index("blockIdx.x", self.blocks - 1),
                    Index("threadIdx.x", self.block[0] - 1),
                    Index(f"threadIdx.y * {self.block[0]}", self.block[0] * self.block[1]),
                    Index("min(t + 3, n - 1)", last + 3),
                    Index("max(t - 2, 0)", last),
                ]
            )
        if self.loops and dice.chance(0.85):
            index = index.plus(self.loops[-1].times(dice.pick([1, 1, 2, 32, self.threads])))
        return index

    def condition(self) -> str:
        dice = self.dice
        return dice.pick(
            [
                "g < n",
                f"t < {dice.below(self.threads) + 1}",
                f"t % {dice.pick([2, 3, 4, 32])} == 0",
                f"(h >> {dice.below(20)} & {dice.pick([1, 3, 7])}) != 0",
                f"t / 32 % 2 == {dice.below(2)}",
                f"threadIdx.x >= {dice.below(self.block[0])} && g < n",
                "blockIdx.x % 2 == 0",
                "f > 0.5f || t == m",
                "t == 0",
            ]
        )
