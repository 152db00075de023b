#!/usr/bin/env python3
"""Holds the checker of stream order against a plain model, on random schedules.

The model keeps, for each operation, the set of all that come before it, and the set of bytes that it touches. Each
schedule is free of races, or ends with its first. The checker must find that one, and nothing sooner.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = Path(os.environ.get("MINICU_BIN", HERE.parents[2] / "build" / "bin"))
SIZE, STREAMS, EVENTS = 24, 5, 2
DEVICE, MANAGED, PINNED, PAGEABLE = range(4)
BLOCKING = (1, 2)

Bytes = frozenset[tuple[int, int]]
Step = tuple[str, int, int, int, int, int]


@dataclass(frozen=True)
class Work:
    stream: int
    before: frozenset[int]  # the indices of all earlier work that it comes after, and its own
    reads: Bytes = frozenset()
    writes: Bytes = frozenset()


@dataclass(frozen=True)
class Model:
    works: tuple[Work, ...] = ()
    waited: frozenset[int] = frozenset()
    events: dict[int, frozenset[int]] = field(default_factory=dict)
    has_race: bool = False

    def pending(self, stream: int) -> frozenset[int]:
        """What new work in the stream would come after."""
        awaited = {stream} | (set(BLOCKING) if stream == 0 else {0} if stream in BLOCKING else set())
        return self.waited.union(*(work.before for work in self.works if work.stream in awaited))

    def meets(self, before: frozenset[int], reads: Bytes, writes: Bytes) -> bool:
        others = [work for index, work in enumerate(self.works) if index not in before]
        return any(work.writes & (reads | writes) or work.reads & writes for work in others)

    def add(self, work: Work) -> "Model":
        before = self.pending(work.stream) | work.before | {len(self.works)}
        has_race = self.meets(before, work.reads, work.writes)
        return replace(self, works=(*self.works, replace(work, before=before)), has_race=has_race)

    def wait(self, works: frozenset[int]) -> "Model":
        return replace(self, waited=self.waited | works)


def span(buffer: int, start: int, size: int) -> Bytes:
    return frozenset((buffer, byte) for byte in range(start, start + size) if buffer != PAGEABLE)


def bits(buffer: int, mask: int) -> Bytes:
    return frozenset((buffer, byte) for byte in range(SIZE) if mask >> byte & 1)


def after_copy(model: Model, step: Step) -> Model:
    kind, stream, target, source, start, size = step
    stream = stream if kind == "async" else 0
    copied = model.add(Work(stream, frozenset(), span(source, start, size), span(target, start, size)))
    if kind == "async":
        waits = target == PAGEABLE or (target == PINNED and source == PAGEABLE)
        return copied.wait(copied.pending(stream)) if waits else copied
    if (target, source) == (DEVICE, PAGEABLE):  # it returns once its bytes are staged
        return copied.wait(model.pending(stream))
    return copied.wait(copied.pending(stream))


def after(model: Model, step: Step) -> Model:
    kind, stream, a, b, c, d = step
    nothing: Bytes = frozenset()
    if kind == "launch":
        return model.add(Work(stream, frozenset(), bits(a, b), bits(a, c)))
    if kind in ("copy", "async"):
        return after_copy(model, step)
    if kind == "fill":
        return model.add(Work(stream, frozenset(), nothing, span(a, c, d)))
    if kind == "record":
        model = model.add(Work(stream, frozenset()))
        return replace(model, events={**model.events, a: model.works[-1].before})
    if kind == "follow":
        return model.add(Work(stream, model.events[a])) if a in model.events else model
    if kind == "function":
        return model.add(Work(stream, frozenset(), nothing, span(a, b, 1)))
    if kind == "host":
        return replace(model, has_race=model.meets(model.waited, span(a, b, 1), span(a, b, c)))
    if kind == "wait-stream":
        return model.wait(model.pending(stream))
    if kind == "wait-event":
        return model.wait(model.events.get(a, frozenset()))
    return model.wait(frozenset(range(len(model.works))))


def random_step(rng: random.Random) -> Step:
    kinds = {"launch": 12, "copy": 1, "async": 4, "fill": 3, "record": 6, "follow": 6, "function": 2, "host": 5}
    kinds |= {"wait-stream": 2, "wait-event": 2, "wait-device": 1}
    (kind,) = rng.choices(list(kinds), list(kinds.values()))
    stream, start, size = rng.randrange(STREAMS), rng.randrange(SIZE - 6), rng.randint(1, 6)
    if kind == "launch":
        masks = [rng.getrandbits(SIZE) & rng.getrandbits(SIZE) & rng.getrandbits(SIZE) for _ in range(2)]
        return (kind, stream, rng.randrange(PAGEABLE), masks[0], masks[1], 0)
    if kind in ("copy", "async"):
        target, source = rng.sample(range(4), 2)
        return (kind, stream, target, source, start, size)
    if kind == "fill":
        return (kind, stream, rng.choice((DEVICE, MANAGED)), 0, start, size)
    if kind in ("function", "host"):
        return (kind, stream, rng.choice((MANAGED, PINNED)), start, int(kind == "function" or rng.random() < 0.5), 0)
    return (kind, stream, rng.randrange(EVENTS), 0, 0, 0)


def random_schedule(seed: int) -> tuple[list[Step], bool]:
    """The steps, and whether the last one races. Racing steps are passed over until the schedule is long enough."""
    rng = random.Random(seed)
    model, length = Model(), rng.randint(4, 60)
    steps: list[Step] = []
    while len(steps) < length + 10:
        step = random_step(rng)
        following = after(model, step)
        if following.has_race and len(steps) >= length:
            return [*steps, step], True
        if not following.has_race:
            model = following
            steps.append(step)
    return steps, False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=150)
    count = parser.parse_args().count
    races = failures = 0
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "scripted"
        subprocess.run([PROGRAMS / "minicuc", HERE / "scripted.cu", "-o", program], check=True)
        for seed in range(count):
            steps, has_race = random_schedule(seed)
            script = "".join(" ".join(map(str, step)) + "\n" for step in steps)
            environment = {**os.environ, "MINICU_CHECK": "1"}
            said = subprocess.run([program], input=script, env=environment, capture_output=True, text=True).stderr
            before, found, _ = said.partition("[race]")
            last_step = int(re.findall(r"^step (\d+)$", before, re.MULTILINE)[-1])
            races += has_race
            if bool(found) != has_race or last_step != len(steps) or "minicu: checked" not in said:
                failures += 1
                print(f"seed {seed}: the model finds {'a' if has_race else 'no'} race\n{script}{said}")
    print(f"{count} schedules, {races} with a race, {failures} judged otherwise")
    return int(failures > 0 or races in (0, count))


if __name__ == "__main__":
    sys.exit(main())
