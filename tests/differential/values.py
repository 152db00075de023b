"""Random expressions with no undefined behaviour and no side effects.

Each integer expression carries a bound on its magnitude, so that signed arithmetic is written as such wherever it
cannot overflow, and goes through an unsigned type only where it could."""
from __future__ import annotations

import random
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Scalar:
    name: str
    bits: int
    signed: bool = False
    floating: bool = False


BOOL, INT, UINT = Scalar("bool", 1), Scalar("int", 32, True), Scalar("unsigned", 32)
LONG, ULONG = Scalar("long long", 64, True), Scalar("unsigned long long", 64)
FLOAT, DOUBLE = Scalar("float", 32, True, True), Scalar("double", 64, True, True)
INTEGERS = [BOOL, Scalar("char", 8, True), Scalar("signed char", 8, True), Scalar("unsigned char", 8),
            Scalar("short", 16, True), Scalar("unsigned short", 16), INT, INT, INT, UINT, UINT, LONG, ULONG]
SCALARS = INTEGERS + [FLOAT, FLOAT, DOUBLE]


@dataclass(frozen=True)
class Array:
    element: Type
    length: int


@dataclass(frozen=True)
class BitField:
    base: Scalar
    width: int


@dataclass(frozen=True)
class Struct:
    name: str
    fields: tuple[Type, ...]


Type = "Scalar | Array | BitField | Struct"


@dataclass(frozen=True)
class Place:
    """Something that the program can name, such as a variable or what a pointer points to."""
    text: str
    type: Type
    writable: bool = True


@dataclass(frozen=True)
class Value:
    text: str
    type: Scalar
    bits: int  # of an integer: its magnitude is at most 2 ** bits
    is_bit_field: bool = False


@dataclass(frozen=True)
class Function:
    name: str
    result: Scalar
    parameters: tuple[Scalar, ...]


def whole(text: str, scalar: Scalar) -> Value:
    return Value(text, scalar, scalar.bits - scalar.signed)


def promoted(scalar: Scalar) -> Scalar:
    return INT if scalar.bits < 32 else scalar


def common(a: Scalar, b: Scalar) -> Scalar:
    return max(promoted(a), promoted(b), key=lambda s: (s.floating, s.bits, not s.signed))


def unsigned(scalar: Scalar) -> Scalar:
    return ULONG if scalar.bits == 64 else UINT


def bounded(text: str, scalar: Scalar, bits: int) -> Value:
    """An unsigned result may have wrapped around, so only a signed one keeps its bound."""
    return Value(text, scalar, bits) if scalar.signed and not scalar.floating else whole(text, scalar)


@dataclass
class Expressions:
    rng: random.Random
    places: list[Place] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)  # those with no side effects

    def literal(self) -> Value:
        rng = self.rng
        if rng.random() < 0.2:
            number = rng.choice([0.0, 0.5, 1.0, -1.5, 0.1, 1e-3, 255.0, 1e10, rng.uniform(-99, 99)])
            return whole(f"({number!r}f)", FLOAT) if rng.random() < 0.7 else whole(f"({number!r})", DOUBLE)
        number = rng.choice([0, 1, 2, 3, 7, 8, 31, 255, 256, 65535, rng.getrandbits(6), rng.getrandbits(30)])
        kind = rng.random()
        if kind < 0.15:
            return whole(f"{rng.choice([number, 0xffffffff, 0x80000000])}u", UINT)
        if kind < 0.2:
            return whole(f"{rng.getrandbits(64):#x}ull", ULONG)
        return Value(f"(-{number})" if kind < 0.35 else str(number), INT, number.bit_length())

    def index(self, length: int, depth: int) -> str:
        if depth <= 0 or self.rng.random() < 0.4:
            return str(self.rng.randrange(length))
        value = self.integer(depth - 1).text
        return f"{value} & {length - 1}" if length & (length - 1) == 0 else f"(unsigned){value} % {length}"

    def step_into(self, place: Place, depth: int) -> Place:
        if isinstance(place.type, Array):
            return Place(f"{place.text}[{self.index(place.type.length, depth)}]", place.type.element, place.writable)
        chosen = self.rng.randrange(len(place.type.fields))
        return Place(f"{place.text}.f{chosen}", place.type.fields[chosen], place.writable)

    def leaf(self, depth: int, writable: bool = False) -> Place:
        place = self.rng.choice([p for p in self.places if p.writable or not writable])
        while isinstance(place.type, (Array, Struct)):
            place = self.step_into(place, depth)
        return place

    def find(self, wanted: Type, writable: bool) -> Place | None:
        """A place of this very type, if a few tries come upon one."""
        for _ in range(12):
            place = self.rng.choice([p for p in self.places if p.writable or not writable])
            while place.type != wanted and isinstance(place.type, (Array, Struct)):
                place = self.step_into(place, 1)
            if place.type == wanted:
                return place
        return None

    def read(self, place: Place) -> Value:
        if isinstance(place.type, BitField):  # narrower than an int, so it promotes to one
            return Value(place.text, INT, place.type.width, is_bit_field=True)
        return whole(place.text, place.type)

    def integer(self, depth: int) -> Value:
        return self.to_integer(self.any(depth))

    def to_integer(self, value: Value) -> Value:
        return Value(f"truncated({value.text})", INT, 30) if value.type.floating else value

    def convertible(self, target: Scalar, depth: int) -> str:
        """A value that converts to `target` whatever it is."""
        return (self.any(depth) if target.floating or target == BOOL else self.integer(depth)).text

    def any(self, depth: int) -> Value:
        rng = self.rng
        if depth <= 0 or rng.random() < 0.15:
            return self.literal() if rng.random() < 0.25 else self.read(self.leaf(depth))
        forms = [self.arithmetic] * 5 + [self.bitwise] * 2 + [self.division, self.shift, self.condition, self.unary,
                                                              self.cast, self.choice, self.call]
        return rng.choice(forms)(depth - 1)

    def arithmetic(self, depth: int) -> Value:
        a, b, op = self.any(depth), self.any(depth), self.rng.choice("++-*")
        result = common(a.type, b.type)
        bits = a.bits + b.bits if op == "*" else max(a.bits, b.bits) + 1
        if result.floating or not result.signed or bits < result.bits - 1:
            return bounded(f"({a.text} {op} {b.text})", result, bits)
        if self.rng.random() < 0.5:
            return whole(f"(({unsigned(result).name}){a.text} {op} {b.text})", unsigned(result))
        small = [self.shrink(v) for v in (a, b)]
        return Value(f"({small[0]} {op} {small[1]})", INT, 29)

    def shrink(self, value: Value) -> str:
        """An int below 2 ** 14 in magnitude."""
        return self.rng.choice([f"((int){value.text} % 9999)", f"((int){value.text} >> 18)", f"(int)({value.text} & 0x3fff)",
                                f"(signed char){value.text}"])

    def bitwise(self, depth: int) -> Value:
        a, b = self.integer(depth), self.integer(depth)
        result = common(a.type, b.type)
        return bounded(f"({a.text} {self.rng.choice('&|^^')} {b.text})", result, max(a.bits, b.bits) + 1)

    def division(self, depth: int) -> Value:
        a, b = self.any(depth), self.any(depth)
        if a.type.floating or b.type.floating:
            return whole(f"({a.text} / {b.text})", common(a.type, b.type))
        sign = self.rng.choice(["", "", "-"])
        varying = f"({sign}((int)({b.text} & 0xff) + 2))"
        divisor = varying if self.rng.random() < 0.5 else f"({sign}{self.rng.choice([2, 3, 7, 10, 16, 641])})"
        return bounded(f"({a.text} {self.rng.choice('/%')} {divisor})", promoted(a.type), a.bits)

    def shift_count(self, scalar: Scalar, depth: int) -> str:
        if self.rng.random() < 0.5:
            return str(self.rng.randrange(scalar.bits))
        return f"({self.integer(depth).text} & {scalar.bits - 1})"

    def shift(self, depth: int) -> Value:
        a = self.integer(depth)
        result = promoted(a.type)
        if self.rng.random() < 0.5:
            return bounded(f"({a.text} >> {self.shift_count(result, depth)})", result, a.bits)
        return whole(f"(({unsigned(result).name}){a.text} << {self.shift_count(result, depth)})", unsigned(result))

    def condition(self, depth: int) -> Value:
        kind = self.rng.random()
        if kind < 0.25 and depth > 0:
            a, b = self.condition(depth - 1), self.condition(depth - 1)
            return whole(f"({a.text} {self.rng.choice(['&&', '||'])} {b.text})", BOOL)
        if kind < 0.5:  # true for some of the threads
            return whole(f"(({self.integer(depth).text} & {self.rng.choice([1, 2, 3, 4])}) != 0)", BOOL)
        op = self.rng.choice(["<", "<=", ">", ">=", "==", "!="])
        return whole(f"({self.any(depth).text} {op} {self.any(depth).text})", BOOL)

    def unary(self, depth: int) -> Value:
        a = self.any(depth)
        result = promoted(a.type)
        if self.rng.random() < 0.2:
            return whole(f"(!{a.text})", BOOL)
        if a.type.floating:
            suffix = "f" if a.type == FLOAT else ""
            form = self.rng.choice(["(-{1})", "fabs{0}({1})", "floor{0}({1})", "sqrt{0}(fabs{0}({1}))"])
            return whole(form.format(suffix, a.text), a.type)
        can_negate = not result.signed or a.bits < result.bits - 1
        return bounded(f"({'-' if can_negate and self.rng.random() < 0.6 else '~'}{a.text})", result, a.bits + 1)

    def cast(self, depth: int) -> Value:
        target = self.rng.choice(SCALARS)
        return whole(f"(({target.name}){self.convertible(target, depth)})", target)

    def choice(self, depth: int) -> Value:
        a, b = self.any(depth), self.any(depth)
        # Here GCC leaves an unsigned bit-field unsigned, where nvcc and Clang promote it to int.
        yes, no = ("+" * arm.is_bit_field + arm.text for arm in (a, b))
        text = f"({self.condition(depth).text} ? {yes} : {no})"
        return bounded(text, common(a.type, b.type), max(a.bits, b.bits))

    def call(self, depth: int) -> Value:
        if not self.functions:
            return self.cast(depth)
        function = self.rng.choice(self.functions)
        arguments = ", ".join(self.convertible(p, min(depth, 1)) for p in function.parameters)
        return whole(f"{function.name}({arguments})", function.result)
