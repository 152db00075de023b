"""Overloaded operators whose operands have side effects. C++17 gives each the order of the built-in one."""
from __future__ import annotations

from cxx.writer import Writer

ORDERED = ["<<", ">>", "&&", "||", ","]
UNORDERED = ["+", "-", "*", "^", "|"]  # so at most one operand may have a side effect
ASSIGNING = ["+=", "-=", "*=", "^=", "<<="]


def declare_class(w: Writer) -> None:
    """Each operator is a member, a hidden friend, or a function that only argument-dependent lookup finds."""
    members = [
        "U v;",
        f"DEV V operator[](V o) const {{ return {{{w.note('v * 7 + o.v')}}}; }}",
        f"DEV V operator()(V o) const {{ return {{{w.note('v * 11 + o.v')}}}; }}",
        f"DEV V operator-() const {{ return {{{w.note('~v')}}}; }}",
        f"DEV V &operator++() {{ {w.note('++v')}; return *this; }}",
        f"DEV V operator++(int) {{ return {{{w.note('v++')}}}; }}",
        w.maybe(f"DEV V &operator=(const V &o) {{ v = {w.note('o.v')}; return *this; }}"),
        f"explicit DEV operator bool() const {{ return {w.note('v')} & 1; }}",
    ]
    outside = []
    for symbol in ORDERED + UNORDERED + ASSIGNING:
        assigns = symbol in ASSIGNING
        head = f"DEV V {'&' * assigns}operator{symbol}"
        right = w.pick("V b", "const V &b")
        home = w.pick("member", "friend", "outside")
        left = "(*this)" if home == "member" else "a"
        value = w.note(f"{left}.v * 3 + b.v")
        body = f"{{ {left}.v = {value}; return {left}; }}" if assigns else f"{{ return {{{value}}}; }}"
        if home == "member":
            members.append(f"{head}({right}){' const' * (not assigns)} {body}")
        elif home == "friend":
            members.append(f"friend {head}({'V &a' if assigns else 'V a'}, {right}) {body}")
        else:
            outside.append(f"{head}({'V &a' if assigns else 'V a'}, {right}) {body}")
    w.declare("namespace inner {")
    w.declare_class("struct V", members)
    w.declare(*outside, "}", "using inner::V;",
              f"struct Arrow {{ V *p; DEV V *operator->() const {{ {w.note()}; return p; }} }};",
              f"struct Arrows {{ V *p; DEV Arrow operator->() const {{ {w.note()}; return {{p}}; }} }};")


def place(w: Writer, depth: int) -> str:
    choice = w.between(0, 4 if depth < 3 else 1)
    if choice <= 1:
        return w.pick(f"cells[{w.note('next++')} % 4]", f"({w.note('next++')} % 4)[cells]")
    if choice == 2:
        return f"(++{place(w, depth + 1)})"
    return f"({place(w, depth + 1)} {w.pick('=', *ASSIGNING)} {value(w, depth + 1)})"


def value(w: Writer, depth: int) -> str:
    """A prvalue, since it is left open when an argument is copied from a place that the other operand changes."""
    choice = w.between(0, 7 if depth < 3 else 1)
    if choice == 0:
        return f"V{{{w.note(w.value())}}}"
    if choice == 1:
        return w.pick(f"{place(w, depth + 1)}++", f"(-{place(w, depth + 1)})")
    if choice <= 3:
        return f"({value(w, depth + 1)} {w.pick(*ORDERED)} {value(w, depth + 1)})"
    if choice == 4:
        operands = w.some([value(w, depth + 1), f"V{{{w.value()}}}"], 2, 2)
        return f"({operands[0]} {w.pick(*UNORDERED)} {operands[1]})"
    if choice == 5:
        return w.pick("({})[{}]", "({})({})").format(value(w, depth + 1), value(w, depth + 1))
    if choice == 6:
        return f"({value(w, depth + 1)} ? {value(w, depth + 1)} : {value(w, depth + 1)})"
    return f"V{{Arrows{{&{place(w, depth + 1)}}}->v}}"


def write(w: Writer) -> list[str]:
    declare_class(w)
    statements = [w.pick(place(w, 0), w.note(value(w, 0) + ".v")) + ";" for _ in range(5)]
    return ["V cells[4] = {{x}, {y}, {3}, {4}};", "U next = x;", *statements,
            f"for (V &cell : cells) {w.note('cell.v')};"]
