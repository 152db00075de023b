"""What each theme writes its kernel with: random choices, fresh names, and events that the kernel notes."""
from __future__ import annotations

import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.declarations: list[str] = []
        self.count = 0

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def some(self, choices: Sequence[T], least: int, most: int) -> list[T]:
        return self.random.sample(choices, min(len(choices), self.between(least, most)))

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def chance(self, percent: int) -> bool:
        return self.random.randrange(100) < percent

    def maybe(self, text: str, percent: int = 50) -> str:
        return text if self.chance(percent) else ""

    def number(self) -> int:
        self.count += 1
        return self.count

    def name(self, prefix: str) -> str:
        return f"{prefix}{self.number()}"

    def note(self, value: str = "0") -> str:
        """An expression that notes an event of its own, and has that value."""
        return f"note({self.number()}, {value})"

    def value(self) -> str:
        """A U with no side effect. Every kernel has x and y, which differ from thread to thread."""
        return self.pick("x", "y", f"{self.between(1, 99)}u", f"(x >> {self.between(1, 9)})", "(x ^ y)")

    def condition(self) -> str:
        return f"({self.pick('x', 'y')} & {1 << self.between(0, 5)})"

    def declare(self, *lines: str) -> None:
        """Adds to what stands before the kernel."""
        self.declarations += lines

    def declare_class(self, head: str, members: Sequence[str]) -> None:
        self.declare(head + " {", *indent([member for member in members if member]), "};")

    def declare_function(self, head: str, statements: Sequence[str]) -> None:
        self.declare(*block(head, statements))


def indent(lines: Sequence[str]) -> list[str]:
    return ["    " + line for line in lines]


def block(head: str, statements: Sequence[str], end: str = "}") -> list[str]:
    return [f"{head} {{".lstrip(), *indent(statements), end]


def noisy_class(w: Writer) -> str:
    """Declares a class with a value `v`, whose special members note their calls. It can always be copied."""
    name = w.name("C")
    can_move = w.chance(60)
    members = [
        "U v;",
        f"DEV {name}() : v({w.between(1, 9)}) {{ {w.note('v')}; }}",
        f"DEV {name}(U n) : v(n) {{ {w.note('v')}; }}",
        f"DEV {name}(const {name} &o) : v(o.v + 1) {{ {w.note('v')}; }}",
        f"DEV {name} &operator=(const {name} &o) {{ v = {w.note('o.v + 2')}; return *this; }}",
        w.maybe(f"DEV ~{name}() {{ {w.note('v')}; }}", 85),
        f"DEV U get() const {{ return {w.note('v')}; }}",
    ]
    if can_move:
        members.append(f"DEV {name}({name} &&o) : v(o.v + 3) {{ o.v = {w.note('v')} * 5; }}")
        members.append(w.maybe(f"DEV {name} &operator=({name} &&o) {{ v = {w.note('o.v + 4')}; return *this; }}"))
    w.declare_class(f"struct {name}", members)
    return name
