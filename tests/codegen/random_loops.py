#!/usr/bin/env python3
"""Random inner loops over buffers that may overlap, at -O2 and -O3, against what Python computes for them.

It aims at what is minicu's own in the optimiser: unrolling, vector accesses, split subscripts, stepping pointers,
skipped and guarded turns, and no-alias twins.
Usage: random_loops.py [FIRST_SEED [COUNT]]
"""

import os
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

SIZE = 256  # elements in a buffer
MIDDLE = 128  # where subscripts start from, so that they may go either way
LARGEST_CONSTANT_END = 20
LOOPS_PER_KERNEL = 3
LAUNCHES_PER_KERNEL = 6
COMPARISONS = {"<": 0, "<=": 1, "!=": 0}  # and how far each goes past `end`
Buffers = dict[str, list[int]]


@dataclass
class Access:
    """buffer[MIDDLE + sign * k * stride + offset + shift], where `stride` and `shift` are arguments of the kernel."""

    buffer: str
    sign: int
    offset: int
    is_strided: bool
    is_shifted: bool

    def source(self) -> str:
        turn = f"k{' * stride' * self.is_strided}{' + shift' * self.is_shifted}"
        return f"{self.buffer}[{MIDDLE + self.offset} {'+-'[self.sign < 0]} {turn}]"

    def index(self, k: int, stride: int, shift: int) -> int:
        return MIDDLE + self.sign * k * (stride if self.is_strided else 1) + self.offset + shift * self.is_shifted


@dataclass
class Loop:
    counter_type: str
    comparison: str
    step: str
    end: str
    reads: list[Access]
    write: Optional[Access]
    has_branch: bool
    skips: bool  # the turn where k is `skipped`

    def source(self) -> str:
        body = "if (k == skipped) continue; " * self.skips
        body += "".join(f"hash = hash * 31 + {read.source()}; " for read in self.reads)
        if self.write:
            body += f"{'if (hash & 4) ' * self.has_branch}{self.write.source()} += hash;"
        test = f"k {self.comparison} {self.end}"
        return f"    for ({self.counter_type} k = start; {test}; k += {self.step}) {{ {body} }}\n"

    def run(self, buffers: Buffers, state: int, *, start: int, end: int, step: int, stride: int, shift: int,
            skipped: int) -> int:
        end = end if self.end == "end" else int(self.end)
        for k in range(start, end + COMPARISONS[self.comparison], step if self.step == "step" else int(self.step)):
            if self.skips and k == skipped:
                continue
            for read in self.reads:
                state = (state * 31 + buffers[read.buffer][read.index(k, stride, shift)]) % 2**32
            if self.write and (state & 4 or not self.has_branch):
                buffer, index = buffers[self.write.buffer], self.write.index(k, stride, shift)
                buffer[index] = (buffer[index] + state) % 2**32
        return state


def random_access(rng: random.Random, buffers: str) -> Access:
    sign, offset = rng.choice((1, 1, 1, 1, 1, -1)), rng.choice((0, 0, 0, 4, 1, -1))
    return Access(rng.choice(buffers), sign, offset, is_strided=rng.random() < 0.15, is_shifted=rng.random() < 0.3)


def random_loop(rng: random.Random) -> Loop:
    comparison = rng.choice(list(COMPARISONS))
    has_few_turns = comparison != "!=" and rng.random() < 0.3
    steps = ("2", "3", "4") if has_few_turns else ("1", "1", "1", "2", "step")
    return Loop(
        counter_type=rng.choice(("int", "int", "unsigned", "long", "size_t")),
        comparison=comparison,
        step="1" if comparison == "!=" else rng.choice(steps),
        end=str(rng.randint(1, LARGEST_CONSTANT_END)) if has_few_turns else "end",
        reads=[random_access(rng, "abc") for _ in range(rng.randint(1, 2))],
        write=random_access(rng, "bc") if rng.random() < 0.6 else None,
        has_branch=rng.random() < 0.2,
        skips=rng.random() < 0.25,
    )


def kernel_source(loops: list[Loop]) -> str:
    return (
        "__global__ void loops(const unsigned *a, unsigned *b, unsigned *c,\n"
        "                      int start, int end, int step, int stride, int shift, int skipped) {\n"
        "    unsigned hash = 1;\n" + "".join(loop.source() for loop in loops) + "    c[0] = hash;\n}\n"
    )


def launch_flags(rng: random.Random, loops: list[Loop]) -> list[str]:
    """The arguments of one launch, and the results that it must give."""
    start = rng.choice((0, 0, 1, 2, 3))
    end = start + rng.randint(0, rng.choice((20, 110)))
    scalars = {"start": start, "end": end, "step": rng.randint(1, 3), "shift": rng.choice((0, 0, 1, 4))}
    longest_stride = 110 // (max(end, LARGEST_CONSTANT_END) + 1) or 1
    scalars |= {"stride": rng.randint(-1, 1) * longest_stride, "skipped": rng.randint(-2, end + 2)}
    buffers: Buffers = {name: [rng.randrange(1000) for _ in range(SIZE)] for name in "abc"}
    specs = {name: ",".join(map(str, values)) for name, values in buffers.items()}
    if rng.random() < 0.3:
        alias, target = rng.choice(("ab", "ac", "bc"))
        buffers[alias], specs[alias] = buffers[target], f"&{target}"

    state = 1
    for loop in loops:
        state = loop.run(buffers, state, **scalars)
    buffers["c"][0] = state
    flags = [f"--arg={name}={value}" for name, value in {**specs, **scalars}.items()]
    return flags + [f"--expect={name}={','.join(map(str, buffers[name]))}" for name in "bc" if specs[name][0] != "&"]


def check(seed: int, programs: Path, folder: Path) -> bool:
    rng = random.Random(seed)
    loops = [random_loop(rng) for _ in range(LOOPS_PER_KERNEL)]
    source, ptx = folder / "loops.mcu", folder / "loops.ptx"
    source.write_text(kernel_source(loops))
    for level in ("-O2", "-O3"):
        subprocess.run([programs / "minicuc", level, source, "-o", ptx], check=True)
        for _ in range(LAUNCHES_PER_KERNEL):
            command = [programs / "minicurun", ptx, "--device=cpu", "--grid=1", "--block=1", "--quiet"]
            if subprocess.run(command + launch_flags(rng, loops), check=False).returncode != 0:
                print(f"seed {seed} fails at {level}:\n{kernel_source(loops)}")
                return False
    return True


def main() -> int:
    first = int(sys.argv[1]) if len(sys.argv) > 1 else 0
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 20
    programs = Path(os.environ.get("MINICU_BIN", Path(__file__).resolve().parents[2] / "build/bin"))
    with tempfile.TemporaryDirectory() as folder:
        results = [check(seed, programs, Path(folder)) for seed in range(first, first + count)]
    print(f"{sum(results)} of {count} kernels agree")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
