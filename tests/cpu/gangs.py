#!/usr/bin/env python3
"""Checks that gangs do just what plain warps do, on random kernels that are full of index arithmetic.

Each kernel runs with and without MINICU_CPU_GANGS=0, and the two must agree on each byte of the results, on what is
printed and found, on the number of steps, and on the profile.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BIN = Path(os.environ["MINICU_BIN"])
BLOCKS = [(256, 1, 1), (64, 1, 1), (100, 1, 1), (288, 1, 1), (512, 1, 1), (16, 16, 1), (32, 8, 1), (8, 8, 4),
          (20, 10, 1), (64, 3, 2), (4, 40, 1), (1, 96, 1)]
GRID = 3
# Grids and blocks, with no more threads than the others may have.
CONVOYS = [((32, 1), (32, 1, 1)), ((43, 1), (32, 1, 1)), ((16, 3), (8, 4, 1)), ((19, 1), (64, 1, 1)),
           ((8, 3), (8, 8, 1)), ((4, 5), (4, 4, 4)), ((11, 1), (128, 1, 1)), ((2, 6), (16, 8, 1)),
           ((40, 1), (1, 32, 1))]
INPUT_BYTES = 1 << 15
AREAS, AREA_BYTES = 12, GRID * 512 * 3 * 16  # each store has an area to itself, so that none races
TYPES = {"signed char": 1, "unsigned char": 1, "short": 2, "unsigned short": 2, "int": 4, "long long": 8, "int4": 16,
         "uchar4": 4, "int2": 8, "short2": 4}
CONSTANTS = [1, 2, 3, 4, 5, 7, 8, 15, 16, 31, 32, 40, 64, 100, 255, 256, 1000, -1, -3, -32, 0x7fffff80, -0x7fffff80]
VARIABLES = ["a", "b", "c", "d"]

HEAD = """
__global__ void k%d(const char *in, char *out, float *total, int p, int q) {
    int threads = blockDim.x * blockDim.y * blockDim.z;
    int t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    int block = blockIdx.x + gridDim.x * blockIdx.y, g = block * threads + t;
    int a = threadIdx.x, b = threadIdx.y + threadIdx.z, c = g, d = p, own[8] = {1, 2, 3, 4, 5, 6, 7, q};
    signed char bytes[16] = {-1, 2, -3, 4};
    short shorts[8] = {-5, 6};
    long long longs[4] = {-7, 8LL << 32};
    unsigned sum = 0;
"""


class Writer:
    def __init__(self, seed, for_convoys):
        """A kernel for convoys has no shared memory, barrier, fence, call or atomic."""
        self.for_convoys = for_convoys
        self.random = random.Random(seed)
        self.areas = 1

    def pick(self, *choices):
        return self.random.choice(choices)

    def uniform(self):
        return self.pick("p", "q", "(int)blockIdx.x", *(f"({self.pick(*CONSTANTS)})" for _ in range(5)))

    def index(self, depth=2):
        if depth == 0:
            return self.pick(*VARIABLES, "t", "g", "(int)threadIdx.x", "(int)threadIdx.y", "p")
        x, y, u = self.index(depth - 1), self.index(self.random.randrange(depth)), self.uniform()
        count = self.pick(1, 2, 3, 4, 5, 9, "(q & 7)")
        return "(" + self.pick(
            x, x, f"{x} + {y}", f"{x} - {y}", f"{x} + {u}", f"{u} - {x}", f"{x} * {u} + {y}", f"~{x}", f"-{x}",
            f"{x} / {u}", f"{x} % {u}", f"(int)((unsigned){x} / {u})", f"(int)((unsigned){x} % {u})",
            f"{x} << {count}", f"{x} >> {count}", f"(int)((unsigned){x} >> {count})",
            f"{x} & {u}", f"{x} | {u}", f"{x} ^ {u}", f"{x} | {y} << 8", f"{x} ^ {y}", f"(int)(short){x}",
            f"(int)__byte_perm({x}, {y}, {self.pick(u, self.random.getrandbits(16))})",
            f"(int)sum / ({self.pick('p', 'q')} | 1)", "(int)(sum % q)", f"{x} * 999 % q", "(int)(~sum / (q + 0u))",
            f"min({x}, {u})", f"max({x}, {y})", f"(int)min((unsigned){x}, (unsigned){u})",
            f"(int)((long long){x} * {u} >> {count})", f"(int)(((size_t)(unsigned){x} + {y}) / (q + 40))",
            f"{self.condition(depth - 1)} ? {x} : {y}") + ")"

    def condition(self, depth=1):
        cast = self.pick("", "", "(unsigned)", "(long long)", "(float)")
        other = self.pick(self.uniform(), self.uniform(), self.index(0))
        return f"{cast}{self.index(depth)} {self.pick('<', '<=', '>', '>=', '==', '!=')} {other}"

    def load(self):
        kind = self.pick(*TYPES, "int", "int")
        count, index = INPUT_BYTES // TYPES[kind] - 4, self.index(self.pick(0, 1, 1, 2))
        members = [".x", ".y"] if kind[-1].isdigit() else ["", ""]
        first, second = (f"((const {kind} *)in)[i + {k}]{member}" for k, member in enumerate(members))
        between = self.pick("", "", "", "", "", "__threadfence();")  # which breaks the gang up
        if self.for_convoys:
            between = ""
        reads = f"{{ sum = sum * 3 + {first}; {between} sum ^= {second}; }}"
        if kind in ("int", "int4") and self.random.random() < 0.7:  # four words, which may be loaded at once
            words = [f"((const int *)in)[i * {TYPES[kind] // 4} + {k}]" for k in range(4)]
            reads = f"{{ sum = sum * 3 + {words[0]}; sum ^= {words[1]}; {between} a += {words[2]} & 3; " \
                    f"sum -= {words[3]}; }}"
        if self.random.random() < 0.04:  # it may fault
            return f"{{ int i = {index}; {reads} }}"
        return self.pick(f"{{ int i = {index}; if ((unsigned)i < {count}) {reads} }}",
                         f"{{ int i = {index} & {INPUT_BYTES // TYPES[kind] // 2 - 1}; {reads} }}")

    def store(self):
        if self.areas == AREAS:
            return self.load()
        kind, value = self.pick(*TYPES), self.pick("sum", self.index(1))
        if kind[-1].isdigit():
            value = f"make_{kind}({', '.join(f'{value} + {k}' for k in range(int(kind[-1])))})"
        place = self.pick("g", "g", "g + 1", "3 * g", "2 * g", "g ^ 5", f"{GRID * 512} - g",
                          "t * gridDim.x * gridDim.y + block")
        self.areas += 1
        return f"(({kind} *)(out + {(self.areas - 1) * AREA_BYTES}))[{place}] = {value};"

    def local(self):
        name, last = self.pick(("own", 7), ("own", 7), ("bytes", 15), ("shorts", 7), ("longs", 3))
        first, second = (f"{name}[{self.pick(self.index(1), self.index(0), 'q')} & {last}]" for _ in range(2))
        return f"{first} += sum * 0x100000003LL; sum += {second} % 1000003;"

    def statement(self, depth):
        variable = self.pick(*VARIABLES)
        simple = [lambda: f"{variable} = {self.index()};", lambda: f"sum = sum * 31 + {self.index(3)};", self.load,
                  self.store, self.local]
        rare = [lambda: f"if ({self.condition()}) return;", lambda: 'if (t % 50 == 1) printf("%d %u\\n", g, sum);',
                lambda: f"atomicAdd((int *)total + 1 + ({self.index(1)} & 15), sum);",
                lambda: "atomicAdd(total, 0.1f * sum);", lambda: "sum += atomicAdd((int *)total + 21, 1);",
                lambda: f"atomicMax((int *)total + 20, {self.index(1)});",
                lambda: f"sum += __ballot_sync(__activemask(), {self.condition()});"]
        if self.for_convoys:
            rare = [rare[0], rare[-1]]
        nested = [lambda: f"if ({self.condition()}) {self.block(depth - 1)} else {self.block(depth - 1)}",
                  lambda: f"if ({self.condition()}) {self.block(depth - 1)}",
                  lambda: f"for (int k = 0, n = {self.pick(self.index(1), 'q')} & 3; k < n; k++) "
                          f"{{ {variable} += {self.uniform()}; {self.block(depth - 1)} }}"]
        return self.pick(*simple * 4, self.pick(*rare), self.pick(*rare), *nested * (3 if depth else 0))()

    def block(self, depth):
        return "{\n" + "\n".join(self.statement(depth) for _ in range(self.random.randint(1, 3))) + "\n}"

    def exchange(self):
        """What all threads must do together."""
        ways = [
            f"tile[t] = sum; __syncthreads(); {{ int i = {self.index(1)}; if ((unsigned)i < threads) sum += tile[i]; }}"
            " __syncthreads();",
            f"sum += __shfl_{self.pick('', 'up_', 'down_', 'xor_')}sync(~0u, sum, {self.pick('q', '3', 'a')} & 31);",
            ""]
        return self.pick(*ways[1:] if self.for_convoys else ways)

    def kernel(self, number):
        body = "\n".join(self.block(2) + self.exchange() for _ in range(3))
        tile = "" if self.for_convoys else "__shared__ int tile[512];\n"
        return HEAD % number + tile + body + "\n((unsigned *)out)[g] = sum + a + 3 * b + 5 * c + 7 * d;\n}\n"


def outcome(folder, launch, *flags, **variables):
    """All that a run leaves behind, and its report."""
    files = [folder / "out.bin", folder / "total.bin"]
    for file in files:
        file.write_bytes(b"")
    done = subprocess.run([*launch, *flags, f"--save=out={files[0]}", f"--save=total={files[1]}",
                           f"--json={folder / 'report.json'}"], capture_output=True, check=False,
                          env=os.environ | variables)
    report = json.loads(re.sub("0x[0-9a-f]+", "ADDRESS", (folder / "report.json").read_text()))
    for line in report.get("profile") or []:  # of equally bad requests, advice describes the one that came first
        line["advice"] = [advice["topic"] for advice in line.get("advice", [])]
    printed = [line for line in done.stdout.splitlines() if line.replace(b" ", b"").isdigit()]
    return (done.returncode, printed, report["findings"], [file.read_bytes() for file in files]), report


def check(folder, seed, for_convoys):
    """What differs, or None."""
    chosen = random.Random(seed)
    grid, block = chosen.choice(CONVOYS) if for_convoys else ((GRID, 1), chosen.choice(BLOCKS))
    launch = [BIN / "minicurun", folder / "k.ptx", f"--kernel=k{seed}", "--device=cpu", "--quiet", "--threads=1",
              "--grid={},{}".format(*grid), "--block={},{},{}".format(*block), f"--arg=in=@{folder / 'in.bin'}",
              f"--arg=out=zeros:{AREAS * AREA_BYTES}", "--arg=total=zeros:32",
              f"--arg=p={chosen.choice([0, 16, 37, 256, 300, 1024, -5])}", f"--arg=q={chosen.randrange(1, 40)}"]
    plain, report = outcome(folder, launch, "--profile", MINICU_CPU_GANGS="0")
    if plain[0] not in (0, 1):
        return f"exit status {plain[0]}"
    if plain[0] == 1:
        return None if outcome(folder, launch)[0] == plain else "the faults differ"
    steps = sum(line["instructions"] for line in report["profile"])
    if outcome(folder, launch, f"--max-steps={steps}")[0] != plain:
        return "the results differ, or gangs take more steps"
    if outcome(folder, launch, f"--max-steps={steps - 1}")[0][0] == 0:
        return "gangs take fewer steps"
    if outcome(folder, launch, "--profile")[1]["profile"] != report["profile"]:
        return "the profiles differ"
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first kernel's seed")
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--level", default="-O2")
    parser.add_argument("--convoys", action="store_true", help="launch many small blocks, which share gangs")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "in.bin").write_bytes(random.Random(0).randbytes(INPUT_BYTES))
        failures = []
        for seed in seeds:
            (folder / "k.mcu").write_text(Writer(seed, options.convoys).kernel(seed))
            subprocess.run([BIN / "minicuc", "-w", options.level, folder / "k.mcu", "-o", folder / "k.ptx"], check=True)
            if fault := check(folder, seed, options.convoys):
                failures.append(f"seed {seed}: {fault}")
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
