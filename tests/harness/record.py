"""Fills in each `expect-values: NAME = ?` with what nvcc's build of the test computes."""

from __future__ import annotations

import re
import textwrap
from pathlib import Path

import stages
from stages import Job
from testfile import Step, read_source

LARGEST_BUFFER = 2048
LINE_WIDTH = 120


def final_values(job: Job, ptx: Path, step: Step, device: str, start: int) -> dict[str, list[str]]:
    """The step's buffers after a launch, in which those that it does not give began as all `start`."""
    given = stages.launch_flags(step)
    flags = [*given, "--device", device]
    for name in step.values:
        if not stages.has_argument(given, name):
            flags += ["--arg", f"{name}=fill:{start}:{LARGEST_BUFFER}"]
        flags += ["--save", f"{name}={job.scratch / name}.txt"]
    stages.run_minicurun(job, ptx, flags).expect_exit(0)
    return {name: (job.scratch / f"{name}.txt").read_text(encoding="ascii").split() for name in step.values}


def written_part(from_zeros: list[str], from_ones: list[str]) -> list[str]:
    """Drops the tail that kept its first value in both launches."""
    length = len(from_zeros)
    while length > 1 and float(from_zeros[length - 1]) == 0 and float(from_ones[length - 1]) == 1:
        length -= 1
    return from_zeros[:length]


def fill_in(job: Job, ptx: Path, device: str) -> None:
    source = read_source(job.test.path)
    for step in job.test.runs:
        unknown = [name for name, values in step.values.items() if values == "?"]
        if not unknown:
            continue
        from_zeros, from_ones = (final_values(job, ptx, step, device, start) for start in (0, 1))
        for name in unknown:
            values = ", ".join(written_part(from_zeros[name], from_ones[name]))
            lines = textwrap.fill(f"// expect-values: {name} = {values}", LINE_WIDTH, subsequent_indent="//+ ")
            source = re.sub(rf"// expect-values: {re.escape(name)} = \?", lines, source, count=1)
    job.test.path.write_text(source, encoding="utf-8")
