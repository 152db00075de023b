"""Objects that note their birth, copies, moves and death, in scopes that are left in every way.

What the standard leaves open is avoided: no call has two arguments with side effects, and a function that returns a
named object has only that one, which every compiler builds in place."""
from __future__ import annotations

from dataclasses import dataclass, field, replace

from cxx.writer import Writer, block, noisy_class

PLAIN_DEPTH = 2  # an expression that deep holds no further one


@dataclass
class Kind:
    """A class that can be made from nothing or from a U, and has `get()`; and functions that take or give one."""
    name: str
    makers: list[str] = field(default_factory=list)
    takers: list[str] = field(default_factory=list)
    passers: list[str] = field(default_factory=list)


@dataclass
class Place:
    """Where a statement stands."""
    objects: list[tuple[str, Kind]]
    depth: int = 0
    in_loop: bool = False
    label: str = ""  # that a goto may jump forward to


def composite(w: Writer, parts: list[Kind]) -> str:
    """A class whose copies and moves are implicit, unless it has a destructor: then a move is a copy."""
    name = w.name("S")
    base = w.maybe(w.pick(*parts).name, 40)
    first, second = w.pick(*parts).name, w.pick(*parts).name
    is_array = w.chance(30)
    inits = [f"{base}(n + 1)"] * bool(base) + w.some(["a(n)"], 0, 1)
    if is_array and w.chance(50):
        inits.append("b{n + 2}")
    w.declare_class(f"struct {name}" + f" : {base}" * bool(base), [
        f"{first} a{w.pick('', '{7u}', ' = 8u', f' = {first}(9u)')};",
        f"{second} b{'[2]' * is_array};",
        w.pick(f"DEV {name}() {{ {w.note()}; }}", f"{name}() = default;",
               f"DEV {name}() : {name}(5u) {{ {w.note()}; }}"),
        f"DEV {name}(U n){' : ' * bool(inits)}{', '.join(inits)} {{ {w.note('n')}; }}",
        w.maybe(f"DEV ~{name}() {{ {w.note()}; }}", 30),
        f"DEV U get() const {{ U n = a.get(); return n + b{'[1]' * is_array}.get(); }}",
    ])
    return name


def add_functions(w: Writer, kind: Kind) -> None:
    name = kind.name
    for _ in range(w.between(1, 2)):
        maker = w.name("make")
        bodies = [[f"return {name}(n);"], ["return n;"], ["return {n};"], [f"{name} r(n);", "r.get();", "return r;"],
                  [f"{name} other(n + 1);", f"return {name}(other.get());"],
                  [f"{name} a(n), b(n + 1);", "return n & 1 ? a : b;"],
                  ["if (n & 2) return n;", f"return {name}();"]]
        bodies += [[f"return {earlier}(n + 1);"] for earlier in kind.makers]
        w.declare_function(f"DEV {w.maybe('__noinline__ ', 30)}{name} {maker}(U n)", w.pick(*bodies))
        kind.makers.append(maker)
    kind.takers.append(w.name("take"))
    parameter = w.pick(f"{name} p", f"const {name} &p")
    w.declare_function(f"DEV U {kind.takers[-1]}({parameter})", ["return p.get();"])
    kind.passers.append(w.name("pass"))
    parameter = w.pick(f"{name} p", f"const {name} &p")
    w.declare_function(f"DEV {name} {kind.passers[-1]}({parameter})", ["return p;"])


class Statements:
    def __init__(self, w: Writer, kinds: list[Kind]) -> None:
        self.w = w
        self.kinds = kinds

    def prvalue(self, kind: Kind, at: Place, depth: int) -> str:
        w = self.w
        choice = w.between(0, 6 if depth < PLAIN_DEPTH else 2)
        if choice <= 1:
            return w.pick(f"{kind.name}({w.value()})", f"{kind.name}{{{w.value()}}}", f"{kind.name}()")
        if choice == 2:
            return f"{w.pick(*kind.makers)}({w.value()})"
        if choice == 3:
            return f"{w.pick(*kind.passers)}({self.object(kind, at, depth + 1)})"
        if choice == 4:
            return f"({w.condition()} ? {self.prvalue(kind, at, depth + 1)} : {self.object(kind, at, depth + 1)})"
        if choice == 5:
            return f"({self.number(at, depth + 1)}, {self.prvalue(kind, at, depth + 1)})"
        return f"static_cast<{kind.name}>({self.object(kind, at, depth + 1)})"

    def object(self, kind: Kind, at: Place, depth: int = 0) -> str:
        names = [name for name, its in at.objects if its is kind]
        if not names or self.w.chance(50):
            return self.prvalue(kind, at, depth)
        name = self.w.pick(*names)
        return self.w.pick(name, name, f"static_cast<{kind.name} &&>({name})")

    def number(self, at: Place, depth: int = 0) -> str:
        w = self.w
        kind = w.pick(*self.kinds)
        choice = w.between(0, 3 if depth < PLAIN_DEPTH else 1)
        if choice == 0:
            return f"({self.object(kind, at, depth + 1)}).get()"
        if choice == 1:
            return f"{w.pick(*kind.takers)}({self.object(kind, at, depth + 1)})"
        if choice == 2:
            return f"U({w.condition()} {w.pick('&&', '||')} {self.number(at, depth + 1)})"
        return f"({w.condition()} ? {self.number(at, depth + 1)} : {w.value()})"

    def declaration(self, at: Place) -> list[str]:
        w = self.w
        kind, name = w.pick(*self.kinds), w.name("o")
        form = w.pick("{0} {1};", "{0} {1} = {2};", "{0} {1}{{{2}}};", "auto {1} = {2};", "{0} &&{1} = {3};",
                      "{0} {1} = {4};")
        line = form.format(kind.name, name, self.object(kind, at), self.prvalue(kind, at, 0), self.number(at))
        at.objects.append((name, kind))
        return [line]

    def compound_declaration(self, at: Place) -> list[str]:
        w = self.w
        kind, name = w.pick(*self.kinds), w.name("g")
        first, second = self.object(kind, at), self.object(kind, at)
        choice = w.between(0, 4)
        if choice == 0:  # these items make no temporaries, which would end earlier under nvcc than on the host
            first, second = self.object(kind, at, PLAIN_DEPTH), self.object(kind, at, PLAIN_DEPTH)
            return [f"{kind.name} {name}[3] = {{{first}, {second}}};",
                    f"for ({w.pick('auto', 'auto &', 'const auto &')} e : {name}) e.get();"]
        if choice == 1:
            return [f"{kind.name} *{name} = new {kind.name}({first});", f"{name}->get();", f"delete {name};"]
        if choice == 2:
            return [f"{kind.name} *{name} = new {kind.name}[1 + (x & 3)];", f"delete[] {name};"]
        pair = w.name("P")
        w.declare_class(f"struct {pair}", [f"{kind.name} first, second;"])
        if choice == 3:  # the whole temporary lives as long as the reference to its member
            return [f"const {kind.name} &{name} = {pair}{{{first}, {second}}}.second;", f"{name}.get();"]
        specifiers = w.pick("auto", "auto &&", "const auto &")
        return [f"{specifiers} [{name}a, {name}b] = {pair}{{{first}}};", f"{name}b.get();"]

    def jump(self, at: Place) -> list[str]:
        jumps = [f"return {self.number(at)}"] + ["break", "continue"] * at.in_loop
        jumps += [f"goto {at.label}"] * bool(at.label)
        return [f"if {self.w.condition()} {self.w.pick(*jumps)};"]

    def nested(self, at: Place) -> list[str]:
        w = self.w
        inner = replace(at, objects=list(at.objects), depth=at.depth + 1)
        kind, name = w.pick(*self.kinds), w.name("n")
        choice = w.between(0, 5)
        if choice == 0:
            return block(f"if ({self.number(at)} & 1)", self.block(inner)) + block("else", self.block(inner))
        if choice == 1:
            return block(f"if ({kind.name} {name} = {self.object(kind, at)}; {name}.get() & 2)", self.block(inner))
        if choice == 2:
            head = f"for (U {name} = 0; {name} < 2 + 0 * {self.number(at)}; {name}++, {self.number(at)})"
            return block(head, self.block(replace(inner, in_loop=True)))
        if choice == 3:
            cases = [line for case in ("case 0:", "case 2:", "default:")
                     for line in block(case, self.block(inner) + ["break;"] * w.chance(60))]
            return block(f"switch ({self.number(at)} & 3)", cases)
        if choice == 4:
            return block("", self.block(replace(inner, label=name))) + [f"{name}:;"]
        again = [f"if ({name}++ < (y & 1)) goto {name}again;"]
        return block("", [f"U {name} = 0;", f"{name}again:;"] + self.block(inner) + again)

    def statement(self, at: Place) -> list[str]:
        w = self.w
        choice = w.between(0, 9)
        if choice <= 2:
            return self.declaration(at)
        if choice == 3:
            return self.compound_declaration(at)
        if choice == 4 and at.objects:
            name, kind = w.pick(*at.objects)
            return [f"{name} = {self.object(kind, at)};"]
        if choice == 5 and at.depth > 0:
            return self.jump(at)
        if choice in (6, 7) and at.depth < 2:
            return self.nested(at)
        return [w.note(self.number(at)) + ";"]

    def block(self, at: Place) -> list[str]:
        at = replace(at, objects=list(at.objects))
        count = self.w.between(1, 3) if at.depth else 5
        return [line for _ in range(count) for line in self.statement(at)]


def write(w: Writer) -> list[str]:
    kinds = [Kind(noisy_class(w))]
    if w.chance(70):
        kinds.append(Kind(composite(w, kinds)))
    for kind in kinds:
        add_functions(w, kind)
    w.declare_function("DEV U scopes(U x, U y)", Statements(w, kinds).block(Place([])) + ["return 0;"])
    return [w.note("scopes(x, y)") + ";"]
