"""Overload sets over random parameter types, called with random arguments.

Many such calls are ambiguous or match nothing. Each goes through a pair of templates of which the second is chosen if
the call is ill-formed, so the kernel notes that verdict too."""
from __future__ import annotations

from cxx.writer import Writer

ARITHMETIC = ["bool", "char", "short", "int", "U", "long", "float", "double"]


def declare_types(w: Writer) -> None:
    w.declare("enum Plain { plain = 3 };", f"enum Small : {w.pick('char', 'short', 'U')} {{ small = 2 }};",
              "struct Base { int b; };", "struct Middle : Base {};", "struct Derived : Middle {};",
              "struct Last { DEV Last(int) {} };")
    sources = w.some(ARITHMETIC + ["const Base &", "const void *", "Plain"], 1, 2)
    w.declare_class("struct From", [
        f"{w.maybe('explicit ', 20)}DEV From({source}) {{ {w.note()}; }}" for source in sources])
    targets = w.some(ARITHMETIC + ["int *", "Middle", "Plain"], 1, 2)
    w.declare_class("struct To", [
        f"{w.maybe('explicit ', 15)}DEV operator {target}() {qualifier} {{ {w.note()}; return {{}}; }}"
        for target in targets for qualifier in w.some(["", "const"], 1, 2)])


def parameter(w: Writer, family: list[str]) -> str:
    chosen = w.pick(*family)
    if chosen.endswith("*"):
        return w.pick(chosen, f"const {chosen}", f"{chosen}const &")
    return w.pick(chosen, chosen, f"const {chosen} &", f"{chosen} &", f"{chosen} &&")


def argument(w: Writer, family: list[str]) -> str:
    """The type that `declval` would be given."""
    chosen = w.pick(*[name for name in family if name not in ("From", "void *")], "To")
    constant = f"{chosen} const"
    return w.pick(f"{chosen} &", f"{chosen} &&", f"{constant} &")


def signature(parameters: list[str]) -> tuple[str, ...]:
    return tuple(text.replace(" ", "") for text in parameters)


def overload_set(w: Writer) -> list[str]:
    name = w.name("f")
    family = w.pick(ARITHMETIC + ["Plain", "Small"], ["Base", "Middle", "Derived", "From"],
                    ["Base *", "Middle *", "Derived *", "void *", "bool"], ["int", "long", "float", "From", "int *"])
    arity = w.pick(1, 1, 2)
    # Of two overloads that are each better for one argument, nvcc takes the one whose worst conversion is milder, and
    # the host's compilers take neither. So all get a last parameter whose conversion is as bad as any.
    last = ["Last"] * (arity - 1)
    lists = [[parameter(w, family) for _ in range(arity)] + last for _ in range(w.between(2, 4))]
    for parameters in {signature(parameters): parameters for parameters in lists}.values():
        w.declare(f"DEV void {name}({', '.join(parameters)}) {{ {w.note()}; }}")
    if w.chance(30):
        patterns = [w.pick("T", "T &", "const T &", "T &&", "T *")] + [parameter(w, family) for _ in range(arity - 1)]
        w.declare(f"template <class T> DEV void {name}({', '.join(patterns + last)}) {{ {w.note()}; }}")

    # Converting two arguments has side effects in no set order, so a `To` is only ever the first.
    heads = ", ".join(f"class A{i}" for i in range(arity))
    parameters_text = ", ".join(f"A{i} &&a{i}" for i in range(arity))
    passed = [f"static_cast<A{i} &&>(a{i})" for i in range(arity)] + ["0"] * len(last)
    call = f"{name}({', '.join(passed)})"
    action = w.note() if arity == 2 and "From" in family else call
    w.declare(f"template <{heads}> DEV auto try_{name}(int, {parameters_text}) -> decltype({call}) {{ {action}; }}")
    w.declare(f"template <{heads}> DEV void try_{name}(long, {parameters_text}) {{ {w.note()}; }}")

    statements = []
    for _ in range(w.between(3, 5)):
        types = [argument(w, family) for _ in range(arity)]
        types[1:] = [text.replace("To", "int") for text in types[1:]]
        variables = "".join(f"{text.rstrip('&')}a{i}{{}}; " for i, text in enumerate(types))
        arguments = ", ".join(f"static_cast<{text}>(a{i})" for i, text in enumerate(types))
        statements.append(f"{{ {variables}try_{name}(0, {arguments}); }}")
    return statements


def methods(w: Writer) -> list[str]:
    """The object is an argument too."""
    name = w.name("M")
    qualifiers = w.pick(["const"] + w.some([""], 0, 1), ["const &"] + w.some(["&", "&&", "const &&"], 1, 3))
    w.declare_class(f"struct {name}", [f"DEV void m() {qualifier} {{ {w.note()}; }}" for qualifier in qualifiers])
    casts = [f"{name} &", f"const {name} &", f"{name} &&", f"const {name} &&"]
    return [f"{{ {name} o; {' '.join(f'static_cast<{cast}>(o).m();' for cast in casts)} {name}().m(); }}"]


def write(w: Writer) -> list[str]:
    declare_types(w)
    return overload_set(w) + overload_set(w) + methods(w)
