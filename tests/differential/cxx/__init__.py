"""Random C++ kernels. Each has one theme, notes what happens as it runs, and gives a hash of that as its result."""
from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from cxx import hierarchies, lambdas, lifetimes, operators, overloads, templates
from cxx.writer import Writer, block

HERE = Path(__file__).resolve().parent
# A theme declares what it needs, and returns the kernel's statements.
THEMES: dict[str, Callable[[Writer], list[str]]] = {
    "lifetimes": lifetimes.write,
    "overloads": overloads.write,
    "operators": operators.write,
    "hierarchies": hierarchies.write,
    "templates": templates.write,
    "lambdas": lambdas.write,
}


def theme_of(seed: int) -> str:
    return list(THEMES)[seed % len(THEMES)]


def kernel(seed: int) -> str:
    w = Writer(seed)
    statements = THEMES[theme_of(seed)](w)
    lines = [f"namespace of_seed{seed} {{", *w.declarations, *block("DEV void body(U x, U y)", statements)]
    return "\n".join([*lines, f"KERNEL(k{seed})", "}", ""])


def source(seeds: Sequence[int]) -> str:
    headers = ["trace.cuh"] + ["type_id.cuh"] * any(theme_of(seed) == "templates" for seed in seeds)
    return "".join([(HERE / header).read_text() for header in headers] + [kernel(seed) for seed in seeds])
