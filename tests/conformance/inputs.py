"""The operands that the conformance kernels read: edge values first, then seeded random ones.

A column holds one operand of every case. In the first half, columns 0 and 1 pair each edge value with each other.
"""

import functools
import struct
import zlib
from typing import NamedTuple

CASES = 2048
EDGES = 32


class Format(NamedTuple):
    exponent_bits: int
    fraction_bits: int

    @property
    def bias(self) -> int:
        return (1 << self.exponent_bits - 1) - 1

    @property
    def sign(self) -> int:
        return 1 << self.exponent_bits + self.fraction_bits

    @property
    def infinity(self) -> int:
        return self.sign - (1 << self.fraction_bits)

    def power(self, exponent: int) -> int:
        """The bits of 2 ** exponent, kept within the finite range."""
        return min(max(exponent + self.bias, 0), 2 * self.bias) << self.fraction_bits

    def value(self, bits: int) -> float:
        exponent, fraction = divmod(bits & self.sign - 1, 1 << self.fraction_bits)
        if exponent > 2 * self.bias:
            magnitude = float("nan" if fraction else "inf")
        else:
            magnitude = (fraction / (1 << self.fraction_bits) + (exponent > 0)) * 2.0 ** (max(exponent, 1) - self.bias)
        return -magnitude if bits & self.sign else magnitude


FORMATS = {"f16": Format(5, 10), "bf16": Format(8, 7), "f32": Format(8, 23), "f64": Format(11, 52)}


def width_of(type_name: str) -> int:
    return 32 if type_name.endswith("x2") else int(type_name.lstrip("bustf"))


class Random:
    """SplitMix64, written out since the recorded digests must outlive any version of Python's own generator."""

    def __init__(self, seed: str) -> None:
        self.state = zlib.crc32(seed.encode())

    def bits(self, count: int) -> int:
        self.state = z = (self.state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return (z ^ z >> 31) >> 64 - count

    def between(self, low: int, high: int) -> int:
        return low + self.bits(32) % (high - low + 1)


def integer_edges(width: int) -> list[int]:
    top = 1 << width - 1
    values = [0, 1, 2, 3, 7, 10, 127, 128, 255, 256, -1, -2, -3, -128, -129, top, top - 1, top + 1, top >> 1]
    values += [2**15 - 1, 2**16 - 1, 2**23, 2**24 - 1, 2**24 + 1, 2**31, 2**32 - 1, 2**32, 2**53 + 1, -(2**31) - 1]
    return [value % (2 * top) for value in values + [0x5555555555555555, 0xAAAAAAAAAAAAAAAA, 0x0123456789ABCDEF]]


def float_edges(f: Format) -> list[int]:
    one, normal, half_digit = f.power(0), 1 << f.fraction_bits, 1 << f.fraction_bits - 1
    both_signs = [0, 1, normal - 1, normal, one - 1, one, one + half_digit, f.infinity - 1, f.infinity]
    both_signs += [f.infinity + half_digit, f.power(-1)]
    positive = [normal + 1, one + 1, one - 2, f.power(1), f.power(1) + half_digit, f.power(-f.fraction_bits - 1)]
    positive += [f.power(f.fraction_bits + 1), f.power(f.bias), f.power(-(f.bias // 2)), f.infinity + 1]
    return both_signs + [bits | f.sign for bits in both_signs] + positive


def lone_float_edges(f: Format) -> list[int]:
    """For an operand with no partner: both sides of each power of two at which an integer or a float type ends."""
    exponents = [*range(-3, 17), 22, 23, 24, 30, 31, 32, 33, 51, 52, 53, 62, 63, 64, 65, 126, 127, 128]
    exponents += [-14, -15, -24, -25, -26, -126, -127, -133, -134, -149, -150]
    ties = [1 << f.fraction_bits - kept - 1 for kept in (0, 1, 7, 10, 23) if kept < f.fraction_bits]
    steps = [0, 1, -1] + ties + [-tie for tie in ties[2:]]
    values = [(f.power(e) + step) % f.sign for step in steps for e in exponents]
    return float_edges(f) + [bits | sign for bits in values for sign in (0, f.sign)]


def random_integer(random: Random, width: int) -> int:
    """Any bits, or a value of any size with either sign, or a few leading digits that make a rounding a tie."""
    style, bits = random.bits(2), random.bits(width)
    if style == 1:
        bits = (bits >> random.between(0, width - 1)) * (1 - 2 * random.bits(1))
    elif style == 2:
        bits = (bits >> random.between(0, width - 1) << random.between(0, width // 2)) + random.between(-1, 1)
    return bits % (1 << width)


def random_float(random: Random, f: Format) -> int:
    """Mostly near 1, so that sums round; else tiny, or such that a product is, or anything."""
    style, fraction = random.bits(3), random.bits(f.fraction_bits)
    if style == 0:
        return random.bits(1 + f.exponent_bits + f.fraction_bits)
    if random.bits(1):
        fraction &= -1 << random.between(0, f.fraction_bits)
    centre, spread = {1: (-f.bias, 3), 2: (-(f.bias // 2), 6), 3: (f.fraction_bits, 14)}.get(style, (0, 4))
    return random.bits(1) * f.sign | f.power(centre + random.between(-spread, spread)) | fraction


COUNT_EDGES = [0, 1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 23, 24, 30, 31, 32, 33, 47, 62, 63, 64, 65, 127, 255]
COUNT_EDGES += [256, 257, 0x10003, 2**31, 2**32 - 2, 2**32 - 1]


def f32_bits(value: float) -> int:
    return int.from_bytes(struct.pack("<f", value), "little")


def special_value(kind: str, random: Random, case: int) -> int:
    """The kinds of operand that are not simply any value of a type."""
    if kind == "lane":
        return random.bits(5)
    if kind == "offset":
        return random.between(-12, 12) % 2**32
    if kind == "few":  # so that lanes agree: in some warps all of them, in others only in the lower word
        return [7, random.bits(2), random.bits(1) << 32, random.bits(4) * 0x1111111111111111][case // 32 % 4]
    if kind == "segments":  # the last operand of shfl, as CUDA makes it from a width, and as it never would
        return [31, 0, 0x101F, 0x1000, 0x181F, 0x1800, 0x1F1F, random.bits(16)][case // 32 % 8]
    if kind == "index":
        return random.between(-3, 20) % 2**32
    if kind == "texel":  # whole numbers, whose filtering is exact, and then fractions
        scale = 1 if case < CASES // 2 else 1 / 77
        return f32_bits(random.between(-100, 100) * scale) | f32_bits(random.between(-100, 100) * scale) << 32
    if kind == "coordinate":
        return f32_bits(random.between(-3 << 10, 20 << 10) / 1024 if case % 2 else random.between(-6, 40) / 2)
    if kind == "fraction":
        return f32_bits(random.between(-3 << 13, 5 << 13) / 16384 if case % 2 else random.between(-48, 80) / 32)
    raise ValueError(f"unknown kind of operand: {kind}")


@functools.cache
def column(kind: str, position: int) -> list[int]:
    """`kind` is a float type, a bit type, `pred`, `count` or a special one. Position -1 is a lone operand."""
    random = Random(f"{kind} {position}")
    if kind.endswith("x2"):
        halves = column(kind[:-2], position)
        return [low | halves[(case * 5 + 1027) % CASES] << 16 for case, low in enumerate(halves)]
    if kind in FORMATS:
        f = FORMATS[kind]
        edges = lone_float_edges(f) if position < 0 else float_edges(f)
        draw = functools.partial(random_float, random, f)
    elif kind in ("b8", "b16", "b32", "b64"):
        edges, draw = integer_edges(width_of(kind)), functools.partial(random_integer, random, width_of(kind))
    elif kind == "count":
        edges, draw = COUNT_EDGES, functools.partial(random.between, 0, 70)
    elif kind == "pred":
        edges, draw = [0, 1] * (EDGES // 2), functools.partial(random.bits, 1)
    else:
        return [special_value(kind, random, case) for case in range(CASES)]
    if position >= 0:
        rows, columns = [(1, 0), (0, 1), (3, 5), (7, 11)][position]
        edges = [edges[(case // EDGES * rows + case * columns) % EDGES] for case in range(EDGES * EDGES)]
    return edges + [draw() for _ in range(CASES - len(edges))]
