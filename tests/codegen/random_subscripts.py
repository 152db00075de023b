#!/usr/bin/env python3
"""Random windows over global and shared memory, at -O2, against the elements that Python finds for them.

It aims at the passes that rewrite addresses: rows that follow from one another, constants that leave a sum, and
unsigned subscripts that step. Widths may be negative, so that the terms of an unsigned subscript wrap around.
Usage: random_subscripts.py [FIRST_SEED [COUNT]]
"""

import os
import random
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

SIZE, MIDDLE = 4096, 2048
SHAPES = ("(y + i) * w + x + j", "((k + y) * h + i) * w + j", "i * w + k * 3 + j", "x - (y + i) * w + k + j",
          "(k * h + i) * w + (x + j) * 2", "j * w * h + (k + i) * w + x", "k * w + (x + i) * h + (y + j)")
PAIRS = (("y + i", "x + j + k"), ("y + (k + i)", "x + j"), ("i + y + h", "w + (j + x)"), ("k - (y + i)", "j + k * 2"))
KERNEL = """__global__ void window(const int *a, unsigned *out, int x0, int y0, int w0, int h0, int n) {{
    __shared__ int tile[{size}];
    for (int i = 0; i < {size}; i++)
        tile[i] = a[i];
    {type} x = x0, y = y0, w = w0, h = h0;
    unsigned hash = 1;
    for ({type} k = 0; k < n; k++)
        for (int i = {rows.start}; i < {rows.stop}; i++)
            for (int j = {columns.start}; j < {columns.stop}; j++)
                hash = hash * 31 + {element};
    *out = hash;
}}
"""


def check(seed, programs, source):
    rng = random.Random(seed)
    shape, memory = rng.choice(SHAPES), rng.choice(("a", "tile"))
    rows, columns = (range(start, start + rng.randint(1, 3)) for start in rng.choices((-1, 0, 1), k=2))
    element = rng.choice((f"{memory}[{MIDDLE} + {shape}]", f"({memory} + {MIDDLE})[(int)({shape})]"))
    if rng.random() < 0.25:
        row, column = rng.choice(PAIRS)
        element, shape = f"((int (*)[64])tile)[32 + {row}][32 + {column}]", f"({row}) * 64 + 32 + {column}"
    kind = rng.choice(("int", "int", "unsigned", "unsigned", "long", "size_t"))
    source.write_text(KERNEL.format(size=SIZE, type=kind, rows=rows, columns=columns, element=element))

    values = {name: rng.randint(-9, 9) for name in "xywh"}
    turns, state = rng.randint(1, 9), 1
    for k, i, j in product(range(turns), rows, columns):
        state = (state * 31 + MIDDLE + eval(shape, {**values, "k": k, "i": i, "j": j})) % 2**32
    flags = [f"--arg={name}0={value}" for name, value in values.items()]
    flags += [f"--arg=n={turns}", f"--arg=a=iota:{SIZE}", "--arg=out=zeros:1", f"--expect=out={state}"]
    command = [programs / "minicurun", source, "-O2", "--device=cpu", "--grid=1", "--block=1", "--quiet", *flags]
    if subprocess.run(command, check=False).returncode == 0:
        return True
    print(f"seed {seed} fails with {' '.join(flags)}:\n{source.read_text()}")
    return False


def main(first=0, count=100):
    programs = Path(os.environ.get("MINICU_BIN", Path(__file__).resolve().parents[2] / "build/bin"))
    with tempfile.TemporaryDirectory() as folder:
        passed = sum(check(seed, programs, Path(folder, "window.mcu")) for seed in range(first, first + count))
    print(f"{passed} of {count} kernels agree")
    return int(passed != count)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
