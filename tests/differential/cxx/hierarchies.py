"""Random trees of base classes: their layout, virtual calls through each base, and deleting through one."""
from __future__ import annotations

from dataclasses import dataclass, field

from cxx.writer import Writer

FIELD_TYPES = ["unsigned char", "short", "int", "long"]
METHODS = ["f", "g", "h"]


@dataclass
class Class:
    name: str
    ancestors: list[Class] = field(default_factory=list)  # each once, so that no conversion is ambiguous
    fields: list[str] = field(default_factory=list)
    declared: list[str] = field(default_factory=list)  # its own methods
    has_virtual_destructor: bool = False

    def family(self) -> list[Class]:
        return [self, *self.ancestors]


def choose_bases(w: Writer, earlier: list[Class]) -> list[Class]:
    bases: list[Class] = []
    taken: set[str] = set()
    for candidate in w.some(earlier, 1, 3):
        names = {member.name for member in candidate.family()}
        if not names & taken:
            bases.append(candidate)
            taken |= names
    return bases


def method(w: Writer, made: Class, name: str, is_dynamic: bool) -> str:
    terms = ["n"] + [f"U({member})" for member in made.fields]
    terms += [f"{base.name}::{name}(n + 1)" for base in made.ancestors if name in base.declared][:w.between(0, 1)]
    return f"{'virtual ' * is_dynamic}DEV U {name}(U n) {{ return {w.note(' + '.join(terms))}; }}"


def add_class(w: Writer, earlier: list[Class], is_root: bool) -> Class:
    bases = [] if is_root else choose_bases(w, earlier)
    made = Class(w.name("H"), [member for base in bases for member in base.family()])
    is_dynamic = w.chance(65)
    made.fields = [w.name("m") for _ in range(w.pick(0, 1, 1, 2))]
    made.declared = w.some(METHODS, 0, 2)
    made.has_virtual_destructor = any(base.has_virtual_destructor for base in bases)
    members = [f"{w.pick(*FIELD_TYPES)} {name} = {w.between(1, 99)};" for name in made.fields]
    members += [method(w, made, name, is_dynamic) for name in made.declared]

    # While a base is built or destroyed, a virtual call stays within that base.
    call = "".join(f"static_cast<{base.name} *>(this)->{name}(1); "
                   for base in w.some(made.family(), 1, 1) for name in base.declared[:1])
    if w.chance(70):
        members.append(f"DEV {made.name}() {{ {call}{w.note()}; }}")
    if w.chance(70):
        members.append(f"{'virtual ' * is_dynamic}DEV ~{made.name}() {{ {call}{w.note()}; }}")
        made.has_virtual_destructor |= is_dynamic
    w.declare_class(f"struct {made.name}{' : ' * bool(bases)}{', '.join(base.name for base in bases)}", members)
    return made


def use(w: Writer, used: Class) -> list[str]:
    name = w.name("o")
    statements = [f"{used.name} {name};", w.note(f"sizeof {name} * 64 + alignof({used.name})") + ";"]
    statements += [w.note(f"(char *)&{name}.{member} - (char *)&{name}") + ";" for member in used.fields]
    for base in w.some(used.family(), 1, 3):
        pointer = w.name("p")
        statements += [f"{base.name} *{pointer} = {w.condition()} ? &{name} : nullptr;",
                       w.note(f"{pointer} ? (char *){pointer} - (char *)&{name} : 99") + ";",
                       w.note(f"static_cast<{used.name} *>({pointer}) == &{name}") + ";"]
        statements += [f"if ({pointer}) {pointer}->{called}({w.value()});" for called in base.declared]
        if w.chance(40):  # a lambda calls through the reference that it captures, or on its own copy of the base
            capture, parameter = w.pick("&", "&r", "&r = r", "r"), w.pick("U", "auto")
            statements += [f"{{ {base.name} &r = {name}; [{capture}]({parameter} n) mutable {{ r.{called}(n); }}(x); }}"
                           for called in base.declared]
        if w.chance(30):  # the copy is of the base alone
            statements.append(f"{{ {base.name} sliced = {name}; " +
                              "".join(f"(&sliced)->{called}(2); " for called in base.declared) + "}")
        if w.chance(30):  # this must spare what the derived class keeps in the base's padding
            statements.append(f"static_cast<{base.name} &>({name}) = {base.name}();")
        if base.has_virtual_destructor and w.chance(50):
            statements.append(f"delete static_cast<{base.name} *>(new {used.name});")
    return statements + [w.note(f"{name}.{member}") + ";" for base in used.family() for member in base.fields]


def write(w: Writer) -> list[str]:
    classes: list[Class] = []
    for i in range(w.between(3, 6)):
        classes.append(add_class(w, classes, is_root=i == 0 or (i < 3 and w.chance(60))))
    return use(w, classes[-1]) + use(w, w.pick(*classes))
