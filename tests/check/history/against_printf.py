#!/usr/bin/env python3
"""Holds the values of --trace against those that printf gives, over the differential generator's kernels.

A copy of each kernel prints what each of its assignments has left, and is built with -O2 and run with no trace. The
trace of the kernel as it was must have the same values, at the same lines and in the same order.
"""

import argparse
import json
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "differential"))

import kernels  # noqa: E402

PROGRAMS = Path(os.environ.get("MINICU_BIN", HERE.parents[2] / "build" / "bin"))
BLOCKS, THREADS, INPUTS = 2, 64, 256  # as in differential/launch.h
OUTPUTS = (4 + 32) * BLOCKS * THREADS + 8

SHOW = """
#define IS_TRACED (threadIdx.x == {thread} && blockIdx.x == {block})
__device__ void show(int line, long long v) {{ if (IS_TRACED) printf("%d integer %lld\\n", line, v); }}
__device__ void show(int line, unsigned long long v) {{ if (IS_TRACED) printf("%d integer %llu\\n", line, v); }}
__device__ void show(int line, float v) {{ if (IS_TRACED) printf("%d float %a\\n", line, v); }}
__device__ void show(int line, double v) {{ if (IS_TRACED) printf("%d double %a\\n", line, v); }}
template <class T> __device__ auto print(int line, T v, int) -> decltype(v * 1, void()) {{ show(line, v * 1ll); }}
template <class T> __device__ void print(int, const T &, long) {{}}
#line 1
"""
OPERATOR = r" (?:[-+*/%&|^]|<<|>>)?= "
STATEMENTS = [
    re.compile(rf"(?P<target>[^;{{}}=]+?){OPERATOR}[^;]*;"),
    re.compile(r"(?:\+\+|--)(?P<target>[^;]+);"),
    re.compile(r"(?P<target>[^;]+)(?:\+\+|--);"),
]
DECLARATION = re.compile(r"(?:\w+ )+(?P<name>\w+)")
# Statements that control others, declarations of pointers and arrays, and atomics, whose words the trace shows too.
LEFT_ALONE = re.compile(r"(if|else|for|while|do|switch|return|case)\b|\w[\w ]* (\w+\[|[*(&])|.*atomic")


def printing(line, number):
    """The line with a printf after its assignment, if it is one statement that assigns once."""
    match = next(filter(None, (statement.fullmatch(line) for statement in STATEMENTS)), None)
    assignments = len(re.findall(rf"{OPERATOR}|\+\+|--", line))
    if not match or assignments != 1 or LEFT_ALONE.match(line):
        return line
    target = match["target"]
    if declared := DECLARATION.fullmatch(target):
        return f"{line} print({number}, {declared['name']}, 0);"
    if re.search(r"\[(?!\d+\]|threadIdx\.x\])", target):
        if not target.endswith("]"):  # perhaps a bit-field, which takes no reference
            return line
        # The assignment may change what the subscript depends on.
        return f"{{ auto &place = {target}; {line.replace(target, 'place', 1)} print({number}, place, 0); }}"
    return f"{{ {line} print({number}, {target}, 0); }}"


def is_same(kind, printed, traced):
    if kind == "integer":
        return printed == {"true": "1", "false": "0"}.get(traced, traced)
    if "nan" in printed:
        return traced == "nan"
    code = "f" if kind == "float" else "d"
    return struct.pack(code, float.fromhex(printed)) == struct.pack(code, float(traced))


def run(source, *flags):
    command = [PROGRAMS / "minicurun", source, "-w", "--fmad=false", "--device=cpu", "--quiet", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{source.name} failed:\n{done.stderr[-2000:]}")
    return done.stdout


def compare(seed, folder):
    """How many values agree. It exits at the first that does not."""
    rng = random.Random(seed)
    thread, block = rng.randrange(THREADS), rng.randrange(BLOCKS)
    inputs = ",".join(str(rng.choice((rng.randrange(32), rng.getrandbits(32)))) for _ in range(INPUTS))
    launch = [f"--grid={BLOCKS}", f"--block={THREADS}", f"--arg=in={inputs}", f"--arg=out=zeros:{OUTPUTS}"]
    lines = kernels.source([seed]).splitlines()
    (folder / "plain.mcu").write_text("\n".join(lines))
    with_printf = [printing(line, number) for number, line in enumerate(lines, 1)]
    (folder / "printing.mcu").write_text(SHOW.format(thread=thread, block=block) + "\n".join(with_printf))

    printed = [line.split() for line in run(folder / "printing.mcu", *launch).splitlines()]
    run(folder / "plain.mcu", *launch, f"--trace={thread}@{block}", f"--json={folder / 'r.json'}", "--max-output=1G")
    numbers = {int(number) for number, _, _ in printed}
    traced = [(step["line"], value["name"], value["value"])
              for step in json.loads((folder / "r.json").read_text())["trace"]
              for value in step["values"] if step["line"] in numbers]
    for (number, kind, value), (line, name, seen) in zip(printed, traced):
        if int(number) != line or not is_same(kind, value, seen):
            sys.exit(f"seed {seed}: printf gives {value} at line {number}, the trace {name} = {seen} at line {line}")
    if len(printed) != len(traced):
        sys.exit(f"seed {seed}: printf gives {len(printed)} values, but the trace {len(traced)}")
    return len(printed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=6)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        count = sum(compare(seed, Path(folder)) for seed in range(options.first, options.first + options.count))
    print(f"{count} values of {options.count} kernels agree")
    return int(count < options.count)


if __name__ == "__main__":
    sys.exit(main())
