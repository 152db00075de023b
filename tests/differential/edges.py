"""Random loops whose counter ends at or near a limit of its type.

The counter takes the values `first`, `first + step`, ... `last`, and the source never computes the one after `last`
where that would overflow. An optimiser that does, or that compares with a bound that it has moved, goes wrong here and
nowhere else.
"""
from __future__ import annotations

import random
from dataclasses import dataclass

from values import INT, INTEGERS, LONG, UINT, ULONG, Scalar

MOST_TURNS = 31  # a row has 64 words
SWAPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!=", "==": "=="}
NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "!=": "==", "==": "!="}


@dataclass
class Course:
    """The values that a counter goes through."""

    counter: Scalar
    is_upward: bool
    wraps: bool  # it may pass a limit on the way, so only `!=` can tell where it ends
    edge: int  # `last` is this, or a little short of it
    step: int  # the least; at run time it may be a little more
    turns: int  # a mask of the number of steps


def choose_course(rng: random.Random) -> Course:
    narrow = [kind for kind in INTEGERS if kind.bits == 16]
    counter = rng.choice([INT] * 8 + [UINT] * 4 + [LONG] * 2 + [ULONG] + narrow)
    is_upward = rng.random() < 0.75
    size = 1 << counter.bits
    lowest = -size // 2 if counter.signed else 0
    edge = lowest + size - 1 if is_upward else lowest
    turns = rng.choice([3, 7, 15, MOST_TURNS, MOST_TURNS])
    largest_step = size // (2 * turns + 8)
    step = rng.choice([1, 1, 1, 2, 2, 3, 32, rng.randint(1, largest_step), rng.randint(1, largest_step), largest_step])
    wraps = False
    if not counter.signed and rng.random() < 0.4:
        # Just past where a signed counter would overflow, or where this one wraps around.
        wraps = rng.random() < 0.5
        beyond = rng.randint(0, 3) * step * (1 if is_upward else -1)
        edge = (beyond + (0 if wraps else size // 2)) % size
    return Course(counter, is_upward, wraps, edge, step, turns)


def spell_test(rng: random.Random, operator: str, tested: str, bound: str) -> str:
    """One of the four ways to write a comparison."""
    is_negated = rng.random() < 0.25
    if is_negated:
        operator = NEGATED[operator]
    text = f"{tested} {operator} {bound}" if rng.random() < 0.7 else f"{bound} {SWAPPED[operator]} {tested}"
    return f"!({text})" if is_negated else text


def choose_test(rng: random.Random, course: Course) -> tuple[str, str]:
    """An operator and a bound, such that `i OPERATOR bound` holds for each value before `last`, and not for that."""
    if course.wraps or rng.random() < 0.25:
        return "!=", "last"
    operator, back = ("<", "-") if course.is_upward else (">", "+")
    if rng.random() < 0.6:
        return operator, rng.choice(["last", "last", f"last {back} (step - 1)", f"last {back} step / 2"])
    return operator + "=", rng.choice([f"last {back} 1", f"last {back} step"])


def choose_body(rng: random.Random, course: Course) -> str:
    """Loads are what make minicu unroll a loop, and neighbouring ones what make it use vectors."""
    reads = [f"in[(i >> {rng.randrange(course.counter.bits - 7)}) & 255]", "in[i & 255]", "in[turn]", "row[turn + 1]"]
    if course.step <= 3 and not course.wraps:
        reads += ["in[i - first]" if course.is_upward else "in[first - i]"] * 3
    target = rng.choice(["second = second * 33 +"] * 4 + ["row[turn] +=", "row[turn] = second ^"])
    body = f"{target} {rng.choice(reads)} {rng.choice(['+', '^'])} {rng.choice(reads + ['(unsigned)i'])}; turn++;"
    return f"if (i != skipped) {{ {body} }}" if rng.random() < 0.2 else body


def edge_loop(rng: random.Random) -> str:
    """A block for a kernel that has `in`, `row`, `thread` and `second`."""
    course = choose_course(rng)
    kind = course.counter.name
    onward, back = ("+", "-") if course.is_upward else ("-", "+")
    # The input hides a value from the compiler. It is the same for all threads, or not.
    unknown = [f"in[{rng.choice(['thread + ', ''])}{rng.randrange(128)}]" for _ in range(4)]
    step = rng.choice([f"{course.step}ull", f"{course.step}ull + ({unknown[0]} & 1)"])
    gap = rng.choice(["0", "0", "1", f"({unknown[1]} & 3)", f"{unknown[1]} % (unsigned long long)step"])
    operator, bound = choose_test(rng, course)
    goes_on = spell_test(rng, operator, "i", "bound")
    stops = spell_test(rng, NEGATED[operator], "i", "bound")
    body = choose_body(rng, course)

    advance = f"i {onward}= step"
    if course.counter == INT and rng.random() < 0.2:
        advance = f"i {onward}= step * factor"  # which overflows only where the loop takes no step
    loop = rng.choice([
        f"for (; {goes_on}; {advance}) {{ {body} }}",
        f"for (;; {advance}) {{ {body} if ({stops}) break; }}",
        f"for (;; {advance}) {{ {body} if ({stops}) break; }}",
        f"while (true) {{ {body} if ({stops}) break; second ^= in[turn + 7]; {advance}; }}",
        f"while (true) {{ {body} bool ends = {stops}; ends ? i : ({advance}); if (ends) break; }}",
        f"if (steps) do {{ {body} {advance}; }} while ({goes_on});",
    ])
    return "\n".join([
        "#ifndef WITHOUT_EDGES",
        f"{{ unsigned long long steps = {unknown[2]} & {course.turns}; int turn = 0, factor = steps ? 1 : 0x7fffffff;",
        f"{kind} step = {step}, last = {course.edge % (1 << 64)}ull {back} {gap}, bound = {bound};",
        f"{kind} first = last {back} steps * step, skipped = last {back} ({unknown[3]} & 7ull) * step, i = first;",
        loop,
        "second = second * 31 + turn; }" if rng.random() < 0.7 else "second = second * 31 + (unsigned)i; }",
        "#endif",
    ])
