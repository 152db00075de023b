"""Deduction, partial specialisation, partial ordering, packs and folds, over random types."""
from __future__ import annotations

import re

from cxx.writer import Writer

BASIC = ["int", "char", "float", "long", "U"]


def declare_templates(w: Writer) -> None:
    w.declare("template <class T> struct Box { static constexpr U id = Id<T>::value * 43; using type = T; T item; };",
              "template <class T, int N> struct Vec { static constexpr U id = Id<T>::value * 47 + N; T items[N]; };",
              "template <class A, class B = A> struct Two "
              "{ static constexpr U id = Id<A>::value * 53 + Id<B>::value; };",
              "template <class T> using Ptr = T *;", "template <class T> using Const = const T;")


def a_type(w: Writer, leaves: list[str], sizes: list[str], depth: int = 0) -> str:
    if depth >= 2 or w.chance(35):
        return w.pick(*leaves)
    first, second = a_type(w, leaves, sizes, depth + 1), a_type(w, leaves, sizes, depth + 1)
    return w.pick(f"Ptr<{first}>", f"Ptr<Const<{first}>>", f"Box<{first}>", f"Vec<{first}, {w.pick(*sizes)}>",
                  f"Two<{first}, {second}>", f"Two<{first}>")


def patterns(w: Writer) -> list[str]:
    """Types over T, S and N, no two of which differ only in those names."""
    found: dict[str, str] = {}
    for _ in range(w.between(2, 4)):
        pattern = a_type(w, ["T", "T", "S", "int"], ["N", "N", "2"])
        shape = re.sub(r"\b[TS]\b", "T", pattern)
        if shape != "T" and not ("Two" in shape and any("Two" in other for other in found)):
            found[shape] = pattern
    return list(found.values())


def parameters_of(pattern: str) -> tuple[str, str]:
    """The template's head, and a number for what was deduced."""
    names = sorted(set(re.findall(r"\b[TSN]\b", pattern)))
    head = ", ".join("int N" if name == "N" else f"class {name}" for name in names)
    terms = [name if name == "N" else f"Id<{name}>::value * {i + 2}" for i, name in enumerate(names)]
    return head, " + ".join(terms) or "0"


def instance_of(w: Writer, pattern: str) -> str:
    choices = {name: a_type(w, BASIC, ["2", "3"], 1) for name in "TS"} | {"N": w.pick("2", "3")}
    return re.sub(r"\b[TSN]\b", lambda name: choices[name[0]], pattern)


def partial_ordering(w: Writer) -> list[str]:
    name = w.name("f")
    chosen = patterns(w)
    for pattern in chosen + ["T"] * w.chance(60) or ["T"]:
        head, deduced = parameters_of(pattern)
        w.declare(f"template <{head}> " * bool(head) + f"DEV void {name}(Box<{pattern}> *) {{ {w.note(deduced)}; }}")
    w.declare(f"template <class A> DEV auto try_{name}(A *a, int) -> decltype({name}(a)) {{ {name}(a); }}",
              f"template <class A> DEV void try_{name}(A *, long) {{ {w.note()}; }}")
    return [f"try_{name}((Box<{instance_of(w, w.pick('T', *chosen))}> *)nullptr, 0);" for _ in range(4)]


def specialisations(w: Writer) -> list[str]:
    """No type may match two patterns of which neither is the more special, so each refines the one before."""
    name = w.name("Pick")
    w.declare(f"template <class T> struct {name} {{ static DEV U get(); }};",
              f"template <class T> DEV U {name}<T>::get() {{ return {w.note('Id<T>::value')}; }}")
    chain = ["T"]
    for _ in range(w.between(1, 3)):
        inner = w.pick("Ptr<T>", "Box<T>", "Two<T, T>", "Two<int, T>", "Vec<T, 2>", "Box<const T *>")
        chain.append(re.sub(r"\bT\b", inner, chain[-1]))
    chain += [re.sub(r"\bT\b", "int", chain[-1])] * w.chance(50)
    for pattern in chain[1:]:
        head, deduced = parameters_of(pattern)
        w.declare(f"template <{head}> struct {name}<{pattern}> "
                  f"{{ static DEV U get() {{ return {w.note(deduced)}; }} }};")
    return [f"{name}<{instance_of(w, w.pick(*chain))}>::get();" for _ in range(4)]


def deduction(w: Writer) -> list[str]:
    name = w.name("d")
    form = w.pick("T ", "T &&", "const T &")
    w.declare(f"template <class T> DEV {w.pick('auto', 'decltype(auto)', 'auto &&' if '&' in form else 'auto')} "
              f"{name}({form}a) {{ {w.note('Id<T>::value + 3 * Id<decltype(a)>::value')}; "
              "return static_cast<decltype(a)>(a); }")
    arguments = w.some(["x", "fixed", "array", "fixed_array", "&fixed", '"text"', "x + 1L", "box", "Box<char>()",
                        "box.item", "static_cast<U &&>(y)", "(x & 1 ? x : y)", "(x & 1 ? x : 1.f)"], 3, 4)
    statements = []
    for argument in arguments:
        specifiers = w.pick("auto", "auto &&", "const auto &")
        statements += [f"{name}({argument}); {w.note(f'Id<decltype({name}({argument}))>::value')};",
                       f"{{ {specifiers} v = {argument}; {w.note('Id<decltype(v)>::value')}; }}"]
    return ["{ const int fixed = 1, fixed_array[2] = {}; char array[3] = {}; Box<float> box{};", *statements, "}"]


def packs(w: Writer) -> list[str]:
    name = w.name("p")
    term = w.pick("U(a)", "Id<Ts>::value", "(U(a) + U(sizeof(Ts)))")
    symbol = w.pick("-", "+", "^", "*")
    bodies = [
        f"return ({term} {symbol} ... {symbol} 7u);", f"return (7u {symbol} ... {symbol} {term});",
        f"({w.note(term)}, ...); return sizeof...(Ts);", f"return (... {w.pick('&&', '||')} ({w.note(term)} & 1));",
        f"U all[] = {{1u, {w.note(term)}...}}; return all[sizeof...(a)];",
        f"return {name}_rest({term}...);", f"return {name}_count<Box<Ts>..., int>::value;",
    ]
    w.declare(f"DEV U {name}_rest() {{ return 1; }}",
              f"template <class T, class... Ts> DEV U {name}_rest(T t, Ts... a) "
              f"{{ return t + 3 * {name}_rest(a...); }}",
              f"template <class... Ts> struct {name}_count {{ static constexpr U value = 0; }};",
              f"template <class T, class... Ts> struct {name}_count<T, Ts...> "
              f"{{ static constexpr U value = Id<T>::value + 5 * {name}_count<Ts...>::value; }};",
              f"template <class... Ts> DEV U {name}({w.pick('Ts', 'Ts &&', 'const Ts &')}...a) {{ {w.pick(*bodies)} }}")
    lists = [", ".join(w.some(["x", "y", "'a'", "2.f", "3L", "short(x)"], 0, 4)) for _ in range(3)]
    return [w.note(f"{name}({arguments})") + ";" for arguments in lists]


def write(w: Writer) -> list[str]:
    declare_templates(w)
    return [line for part in w.some([partial_ordering, specialisations, deduction, packs], 2, 3) for line in part(w)]
