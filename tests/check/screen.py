#!/usr/bin/env python3
"""Holds the screen against the exact checks, on random kernels that have a race or only just lack one.

With --profile beside it, --check screens nothing. Findings and results must be the same without it, on one worker and
on several.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAMS = Path(os.environ.get("MINICU_BIN", Path(__file__).resolve().parents[2] / "build" / "bin"))
BATCH = 20  # kernels in a file
BLOCKS = 12
SHARE = 9216  # a block's bytes of each buffer, and of shared memory
SPARE = BLOCKS * SHARE // 4  # a word that is no block's
SIZES = {"unsigned char": 1, "short": 2, "int": 4, "long long": 8, "int4": 16}

# Of t, the thread's index in its block of n. Each of the first gives the threads elements of their own.
APART = ["t", "t", "t", "n - 1 - t", "t ^ 1", "(t + 1) % n", "t ^ 16", "t % 8 * (n / 8) + t / 8", "2 * t", "2 * t + 1",
         "t + 3", "t + 17", "t % 16 + t / 16 * 17", "t % 16 * 17 + t / 16"]
TOGETHER = ["0", "t / 2", "t / 16", "t % 16", "t % 32", "t / 32 * 32", "t * 7 % 5"]
GUARDS = [""] * 6 + ["if (t < 5) ", "if (t % 2) ", "if (t == 0) ", "if (t >= 24) ", "if (t == n - 1) ",
                     "if (t >= 32) ", "if (t < 64) "]
WAITS = ["__syncthreads();"] * 6 + ["__syncwarp();"] * 2 + [""] * 2
HEAD = """
__device__ int number(int4 v) { return v.x + v.w; }
__device__ int number(long long v) { return v; }
template <class T> __device__ void put(T *to, int v) { *to = v; }
__device__ void put(int4 *to, int v) { *to = make_int4(v, 1, 2, v); }
__device__ int *own(int v) { int kept[2] = {v, v}; int *volatile at = kept; kept[v & 1] += 1; return at; }
"""

# What the screen leaves to the other checks. Each is a mistake for some values of {k} alone.
EXTRAS = [
    "if (t == 3 && blockIdx.x > 6) sum += 100 / (int)(blockIdx.x % 2 + {k});",
    "sum += 100 / (t + {k} - 1) + t % (n - 64 * {k});",
    "int own[4]; for (int i = 0; i < 2 + {k}; i++) own[i] = t + i; sum += own[t % 3] + own[n / 100];",
    "int own[2]; if (t >= {k} || blockIdx.x < 9) own[0] = t; own[1] = 1; sum += own[blockIdx.x % 11 / 10 ^ 1];",
    "int own[2]; if (t < 32 * {k} + 32) own[0] = own[1] = t; if (t < 32) sum += own[t % 2]; sum += own[t / 2 % 2];",
    "int maybe; if (t != 40 + 100 * {k}) maybe = t; sum += maybe;",
    "if (blockIdx.x == 5 + 4 * {k}) sum += *own(t);",
    "if (t >= n - {k} * 32) return; __syncthreads();",
    "if (t % 32 < 16 + 8 * {k}) sum += __shfl_down_sync(0xffffffff >> 16 - 8 * {k}, sum, 16);",
    "sum += __shfl_xor_sync(0xffffffff, t, 1 << {k}) + __ballot_sync(0xffffffff, t % 3);",
    "if (t % 50 == 0) atomicAdd((float *)data + {last}, 0.1f * t + {k});",
    "if (t % 50 == {k}) sum += atomicAdd(data + {last}, 1);",
    'if (t == {k}) printf("%d\\n", sum);',
]


def access(verb, element, memory, index, overlap=0):
    start = "" if memory == "shared" else f" + blockIdx.x * {SHARE - overlap}"
    pointer = f"({'int' if verb == 'atomic' else element} *)((char *){memory}{start}) + ({index})"
    return {"load": f"sum += number(*({pointer}));", "store": f"put({pointer}, sum + t + 1);",
            "atomic": f"atomicAdd({pointer}, 1);"}[verb]


def medley(rng):
    """Accesses that are much like one another, and then perhaps something else."""
    usual_type, usual_index = rng.choice(["int"] * 4 + list(SIZES)), rng.choice(APART)
    overlap = rng.choice([0] * 6 + [SHARE - 256, SHARE - 16])
    lines = []
    for _ in range(rng.randint(2, 6)):
        element = usual_type if rng.random() < 0.85 else rng.choice(list(SIZES))
        verb = rng.choice(["load"] * 3 + ["store"] * 3 + ["atomic"])
        index = usual_index if rng.random() < 0.5 else rng.choice(APART + TOGETHER * (verb != "store"))
        memory = rng.choice(["shared", "shared", "data", "data", "fresh"] + ["in"] * (verb == "load"))
        lines += [rng.choice(GUARDS) + access(verb, element, memory, index, overlap), rng.choice(WAITS)]
    if rng.random() < 0.6:
        lines.append(rng.choice(EXTRAS).format(k=rng.randint(0, 2), last=SPARE))
    return lines


def needle(rng, threads):
    """All threads make one access, and one of them another to a single element. Since any doubt brings on the exact
    checks, only a kernel with no more than one mistake can show that the screen has missed it."""
    element, memory = rng.choice(["int"] * 3 + list(SIZES)), rng.choice(["shared", "data"])
    verb, other_verb = rng.choice([("load", "store")] * 4 + [("store", "load"), ("store", "store"), ("load", "atomic"),
                                                             ("atomic", "load"), ("atomic", "store")])
    index = f"({rng.choice(APART + TOGETHER * (verb != 'store'))}) + {rng.choice([0, 0, 63, 49, 33])}"
    thread = rng.randrange(min(threads, rng.choice([32, 256])))
    target = rng.choice([thread, thread ^ 1, thread ^ 16, rng.randrange(threads), rng.randrange(threads)])
    pair = [access(verb, element, memory, index),
            f"if (t == {thread}) {{ int t = {target}; {access(other_verb, element, memory, index)} }}"]
    rng.shuffle(pair)
    return [pair[0], rng.choice([""] * 4 + WAITS[5:8]), pair[1]]


def strangers(rng):
    """Two blocks, which may well be on different workers, at one word or at two."""
    actions = ["sum += data[{}];", "data[{}] = 5;", "atomicAdd(data + {}, 1);"]
    return [f"if (t == 0 && blockIdx.x == {block}) {rng.choice(actions).format(SPARE + (rng.random() < 0.15))}"
            for block in rng.sample(range(BLOCKS), 2)]


def kernel(seed):
    """Its source, and its block's size."""
    rng = random.Random(seed)
    threads = rng.choice([32, 40, 64, 96, 128, 128, 256, 256])
    is_medley = seed % 3 == 0
    shared_set = 12 if is_medley and rng.random() < 0.12 else SHARE // 16
    fresh_set = 40 if is_medley and rng.random() < 0.12 else SHARE // 4
    lines = [f'extern "C" __global__ void k{seed}(const int *in, int *data, int *fresh, int *out) {{',
             f"__shared__ int4 shared[{SHARE // 16}];",
             "int t = threadIdx.x, n = blockDim.x, sum = blockIdx.x;",
             f"for (int i = t; i < {shared_set}; i += n) put(shared + i, i);",
             f"for (int i = t; i < {fresh_set}; i += n) fresh[blockIdx.x * {SHARE // 4} + i] = i;",
             "__syncthreads();"]
    if is_medley:
        lines += medley(rng)
    else:
        lines += strangers(rng) if seed % 9 == 4 else needle(rng, threads)
    lines += ["out[blockIdx.x * n + t] = sum;", "}"]
    return "\n".join(lines) + "\n", threads


def outcome(ptx, seed, threads, *flags):
    """The exit code, the findings, what was printed, and the buffers."""
    words = SPARE + 2
    report, data, out = (ptx.with_name(name) for name in ("report.json", "data.bin", "out.bin"))
    for file in (data, out):
        file.write_bytes(b"")
    report.unlink(missing_ok=True)  # or a crash would pass off the last run's
    command = [PROGRAMS / "minicurun", ptx, f"--kernel=k{seed}", f"--grid={BLOCKS}", f"--block={threads}", "--check",
               f"--arg=in=random:{words}", f"--arg=data=random:{words}", f"--arg=fresh=uninit:{words}",
               f"--arg=out=zeros:{BLOCKS * threads - (seed % 17 == 0)}", f"--save=data={data}", f"--save=out={out}",
               f"--json={report}", "--quiet"]
    done = subprocess.run([*command, *flags], capture_output=True, text=True, check=False)
    printed = done.stdout.partition("profile of")[0].strip()
    return done.returncode, json.loads(report.read_text())["findings"], printed, data.read_bytes(), out.read_bytes()


def check_batch(seeds, folder):
    """How many of the kernels have no finding."""
    made = {seed: kernel(seed) for seed in seeds}
    source, ptx = folder / "kernels.mcu", folder / "kernels.ptx"
    source.write_text(HEAD + "".join(text for text, _ in made.values()))
    subprocess.run([PROGRAMS / "minicuc", "-G", "-w", source, "-o", ptx], check=True)
    clean = 0
    for seed, (text, threads) in made.items():
        exact = outcome(ptx, seed, threads, "--profile", "--threads=1")
        for workers in (1, 4):
            screened = outcome(ptx, seed, threads, f"--threads={workers}")
            if screened != exact:
                sys.exit(f"seed {seed}, on {workers} workers:\n{text}\nexact: {exact[:2]}\nscreened: {screened[:2]}")
        clean += not exact[1]
    return clean


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    with tempfile.TemporaryDirectory() as folder:
        clean = sum(check_batch(seeds[i:i + BATCH], Path(folder)) for i in range(0, len(seeds), BATCH))
    print(f"{len(seeds)} kernels agree, of which {clean} are clean")
    return int(not 0 < clean < len(seeds))


if __name__ == "__main__":
    sys.exit(main())
