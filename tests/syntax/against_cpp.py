"""Compares `minicuc -E` with the host compiler's preprocessor, token by token: against_cpp.py CXX

The inputs are the files in preprocessor/, and macros and conditions generated from fixed seeds.
"""

from __future__ import annotations

import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

MINICUC = Path(os.environ["MINICU_BIN"]) / "minicuc"
TOKEN = re.compile(
    r"""R"\(.*?\)"|L?"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\.?\d(?:[eE][+-]|[\w.'])*|\w+|<<=?|\+\+|--|[-+]=|\#\#|\S""",
    re.DOTALL,
)
ARITIES = {"A": None, "B": None, "C": None, "f": 1, "g": 2, "h": 1}
BINARY_OPERATORS = "+ - * & | ^ < > <= >= == != && ||".split()


def tokens(command: list[str]) -> list[str]:
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return TOKEN.findall(re.sub(r"^# \d+ .*$", "", output, flags=re.MULTILINE))


def random_text(rng: random.Random, parameters: list[str], depth: int = 0) -> str:
    words = []
    for _ in range(rng.randint(0 if depth else 1, 3)):
        name = rng.choice([*ARITIES, *parameters, *parameters, "z", "7"])
        arity = ARITIES.get(name)
        if arity and depth < 2 and rng.random() < 0.9:
            name += "(" + ", ".join(random_text(rng, parameters, depth + 1) for _ in range(arity)) + ")"
        elif name in parameters and rng.random() < 0.2:
            name = "#" + name
        words.append(name)
    return " ".join(words)


def random_macros(rng: random.Random) -> str:
    """Macros that use each other freely, and so also themselves."""
    lines = [f"#undef {name}" for name in ARITIES]
    for name, arity in ARITIES.items():
        parameters = ["x", "y"][: arity or 0]
        head = f"{name}({', '.join(parameters)})" if arity else name
        lines.append(f"#define {head} {random_text(rng, parameters)}")
    return "\n".join([*lines, random_text(rng, []), ";\n"])


def random_value(rng: random.Random, depth: int = 0) -> str:
    if depth == 3 or rng.random() < 0.2:
        return rng.choice(["0", "1", "2", "7", "3u", "0x8000000000000000", "UNKNOWN", "'a'"])
    a, b, c = (random_value(rng, depth + 1) for _ in range(3))
    forms = [f"{rng.choice('-~!')} {a}", f"({a} ? {b} : {c})", f"({a} >> 3)", f"({a} / -3)", f"({a} % 5u)"]
    return rng.choice([*forms, *(f"{a} {rng.choice(BINARY_OPERATORS)} {b}" for _ in range(4))])


def random_condition(rng: random.Random) -> str:
    value = random_value(rng)
    return f"#if ({value}) < 0\nnegative\n#elif ({value}) & 1\nodd\n#else\neven\n#endif\n"


def differs(compiler: str, path: Path) -> bool:
    want = tokens([compiler, "-E", "-w", "-std=c++20", "-x", "c++", str(path)])
    got = tokens([str(MINICUC), "-E", str(path)])
    if path.stem == "random_macros":  # compilers differ on the spaces that an empty argument leaves in a string
        want, got = ([token.replace(" ", "") for token in side] for side in (want, got))
    if got != want:
        at = next(i for i, pair in enumerate(zip([*got, None], [*want, None])) if pair[0] != pair[1])
        start = max(at - 5, 0)
        print(f"{path.name}, token {at}:\n  minicuc: {got[start : at + 5]}\n  host:    {want[start : at + 5]}")
    return got != want or not want


def main() -> int:
    inputs = {path.stem: path.read_text() for path in (Path(__file__).parent / "preprocessor").glob("[!.]*")}
    inputs["random_macros"] = "".join(random_macros(random.Random(seed)) for seed in range(300))
    inputs["random_conditions"] = "".join(random_condition(random.Random(seed)) for seed in range(1000))
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, text in inputs.items():
            path = Path(folder) / f"{name}.mcu"
            path.write_text(text)
            failures += differs(sys.argv[1], path)
    print(f"{len(inputs) - failures} of {len(inputs)} inputs agree")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
