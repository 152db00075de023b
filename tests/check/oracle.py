#!/usr/bin/env python3
"""Holds the race detector against happens-before by the book, on seeded random scripts: oracle.py [COUNT].

The oracle keeps every access and a full vector clock for every thread. A script is built to be free of races, and
every other one then gets a single access that has one.
"""

import os
import random
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = Path(os.environ.get("MINICU_BIN", HERE.parents[1] / "build" / "bin"))

BLOCKS, THREADS, STEPS, BYTES = 2, 40, 30, 32
IDLE, SYNC_BLOCK, SYNC_WARP, READ, WRITE, ATOMIC = 0, 1, 2, 3, 7, 11  # as in scripted.cuh


@dataclass
class Access:
    thread: int
    kind: int
    address: int  # shared memory, then global
    size: int
    time: int

    def conflicts_with(self, other: "Access") -> bool:
        same_memory = self.address >= BYTES or self.thread // THREADS == other.thread // THREADS
        overlap = self.address < other.address + other.size and other.address < self.address + self.size
        return same_memory and overlap and (self.kind != other.kind or self.kind == WRITE)


class Script:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        everyone = range(BLOCKS * THREADS)
        self.clocks = [[int(a == b) for a in everyone] for b in everyone]
        self.cast = self.random.sample(everyone, 7)  # a few threads meet more often than all would
        self.accesses: list[Access] = []
        self.steps: list[list[tuple[int, int]]] = []
        self.has_race = False
        racy_from = self.random.randrange(STEPS) if seed % 2 else STEPS
        for number in range(STEPS):
            self.steps.append([(IDLE, 0)] * len(everyone))
            choice = self.random.random()
            if choice < 0.15:
                self.meet(SYNC_BLOCK, self.random.randrange(BLOCKS) * THREADS, list(range(THREADS)))
            elif choice < 0.4:
                self.sync_a_warp()
            else:
                for thread in self.random.sample(self.cast, 4):
                    self.try_access(thread, may_race=number >= racy_from and not self.has_race)

    def meet(self, action: int, first: int, members: list[int]) -> None:
        known = [max(times) for times in zip(*(self.clocks[first + member] for member in members))]
        mask = sum(1 << member for member in members) if action == SYNC_WARP else 0
        for thread in (first + member for member in members):
            self.clocks[thread] = [time + (other == thread) for other, time in enumerate(known)]
            self.steps[-1][thread] = (action, mask)

    def sync_a_warp(self) -> None:
        thread = self.random.choice(self.cast)
        lane_count = 32 if thread % THREADS < 32 else THREADS - 32
        lanes = self.random.sample(range(lane_count), self.random.choice([lane_count, lane_count * 3 // 4]))
        self.meet(SYNC_WARP, thread - thread % THREADS % 32, lanes)

    def try_access(self, thread: int, may_race: bool) -> None:
        kind = self.random.choice([READ, READ, READ, WRITE, WRITE, ATOMIC])
        width = 2 if kind == ATOMIC else self.random.randrange(4)
        address = self.random.randrange(0, 2 * BYTES, 1 << width)
        access = Access(thread, kind, address, 1 << width, self.clocks[thread][thread])
        rivals = [old for old in self.accesses if old.time > self.clocks[thread][old.thread] and access.conflicts_with(old)]
        if len(rivals) > may_race:  # a race with one access alone is the hardest to find
            return
        self.has_race |= bool(rivals)
        self.accesses.append(access)
        self.steps[-1][thread] = (kind if kind == ATOMIC else kind + width, address)

    def as_bytes(self) -> bytes:
        return b"".join(struct.pack("<II", *line) for step in self.steps for line in step)


def main() -> int:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    wrong = racy = 0
    with tempfile.TemporaryDirectory() as name:
        source, ptx, data = (Path(name) / file for file in ("play.mcu", "play.ptx", "script.bin"))
        source.write_text('#include "scripted.cuh"\n')
        subprocess.run([PROGRAMS / "minicuc", "-G", "-w", "-I", HERE, source, "-o", ptx], check=True)
        launch = [PROGRAMS / "minicurun", ptx, "--check", f"--grid={BLOCKS}", f"--block={THREADS}"]
        for seed in range(count):
            script = Script(seed)
            data.write_bytes(script.as_bytes())
            arguments = [f"--arg=script=@{data}", f"--arg=steps={STEPS}", f"--arg=global=zeros:{BYTES}"]
            done = subprocess.run([*launch, *arguments], check=False, capture_output=True, text=True)
            racy += script.has_race
            if (done.returncode, "[race]" in done.stderr) != (int(script.has_race), script.has_race):
                print(f"seed {seed}: {'a race is missed' if script.has_race else 'a false alarm'}\n{done.stderr}")
                wrong += 1
    print(f"{count} scripts, {racy} with a race, {wrong} misjudged")
    return 1 if wrong or not racy else 0


if __name__ == "__main__":
    sys.exit(main())
