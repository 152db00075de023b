"""Lambdas within lambdas, with random captures of numbers, arrays, objects and `this`.

The standard leaves open the order of a closure's members. Compilers agree on it all the same: first as the captures are
written, then as the body names the rest. It shows in the order of copies, and so it is tested."""
from __future__ import annotations

from dataclasses import dataclass, replace

from cxx.writer import Writer, block, noisy_class


@dataclass(frozen=True)
class Entity:
    """What a body may name: `name` as it is captured, and `text` to get at a U in it."""
    name: str
    text: str
    is_writable: bool = True


def capture_list(w: Writer, visible: list[Entity], is_mutable: bool) -> tuple[str, list[Entity]]:
    default = w.pick("", "", "=", "&")
    captures, inside = [default] * bool(default), []
    for entity in w.some(visible, len(visible), len(visible)):
        copied = replace(entity, is_writable=entity.is_writable and is_mutable)
        if entity.name == "this":
            how = w.pick("*this", "this" if default != "=" else "*this", "")
            seen = copied if how == "*this" else entity
        else:
            how = w.pick("", "", "&" + entity.name if default != "&" else "", entity.name if default != "=" else "")
            seen = entity if (how or default).startswith("&") else copied
        captures += [how] * bool(how)
        inside += [seen] * bool(how or default)
    if w.chance(35):
        name, source = w.name("c"), w.pick(*visible)
        by_reference = w.chance(40)
        captures.append(f"&{name} = {source.text}" if by_reference else f"{name} = {w.note(source.text)}")
        inside.append(Entity(name, name, source.is_writable if by_reference else is_mutable))
    return ", ".join(captures), inside


def a_lambda(w: Writer, visible: list[Entity], depth: int) -> list[str]:
    name, parameter = w.name("l"), w.name("a")
    is_mutable = w.chance(45)
    captures, inside = capture_list(w, visible, is_mutable)
    inside.append(Entity(parameter, parameter))
    head = f"auto {name} = [{captures}]({w.pick('U', 'U', 'auto')} {parameter})"
    head += " mutable" * is_mutable + w.maybe(" -> U", 30)
    lines = block(head, body(w, inside, depth + 1) + [f"return {w.pick(*inside).text};"], "};")
    lines += change(w, visible)
    for _ in range(w.between(1, 2)):
        argument = w.pick(*visible).text
        lines.append(w.note(w.pick(f"{name}({argument})", f"{name}({argument})", f"call_copy({name}, {argument})",
                                   f"call_same({name}, {argument})")) + ";")
    if not captures:
        lines.append(f"{{ U (*pointer)(U) = {name}; {w.note('pointer(5)')}; }}")
    return lines


def change(w: Writer, visible: list[Entity]) -> list[str]:
    writable = [entity for entity in visible if entity.is_writable]
    return [f"{entity.text} += {w.pick(*visible).text} * 3 + 1;" for entity in w.some(writable, 1, 2)]


def body(w: Writer, visible: list[Entity], depth: int) -> list[str]:
    lines = change(w, visible)
    if depth == 0 or (depth < 3 and w.chance(45)):
        lines += a_lambda(w, visible, depth)
    return lines + [w.note(entity.text) + ";" for entity in w.some(visible, 1, 3)]


def write(w: Writer) -> list[str]:
    noisy = noisy_class(w)
    w.declare("template <class F> DEV U call_copy(F f, U n) { return f(n); }",
              "template <class F> DEV U call_same(F &f, U n) { return f(n); }")
    locals_ = [("U n = x + 1;", Entity("n", "n")), ("U pair[2] = {x, y};", Entity("pair", "pair[1]")),
               (f"{noisy} first(x);", Entity("first", "first.v")),
               (f"{noisy} second(y);", Entity("second", "second.v")),
               ("U &alias = y;", Entity("alias", "alias")), ("const U fixed = y;", Entity("fixed", "fixed", False))]
    chosen = w.some(locals_, 2, 4)
    visible = [Entity("x", "x")] + [entity for _, entity in chosen]
    is_method = w.chance(50)
    visible += [Entity("this", w.pick("member.v", "this->member.v"))] * is_method
    statements = [line for line, _ in chosen] + body(w, visible, 0) + body(w, visible, 0)
    head = w.pick("DEV void run(U x, U y)", "template <class T> DEV void run(T x, U y)")
    if not is_method:
        w.declare_function(head, statements)
        return ["run(x, y);"]
    w.declare_class("struct Owner", [f"{noisy} member;", *block(head, statements)])
    return ["Owner().run(x, y);"]
