#!/usr/bin/env python3
"""A benchmark: the time of a launch under --estimate over that of a plain one, for every Nth of the timed kernels.

    cost.py [N [THREADS]]

It prints the ratio of the launches' own times, and that of the processes' user CPU time, which load disturbs less but
which also covers making the inputs.
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from accuracy import PROGRAMS, command_for
from ladders import all_launches, compile_source


def measure(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return report["time_ms"], max(resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before, 1e-3)


def main(step="1", threads="1"):
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for launch in all_launches()[::int(step)]:
            ptx = compile_source(launch.source, "minicuc", PROGRAMS, Path(folder))
            command = [*command_for(launch, ptx), "--threads", threads]
            plain, estimated = measure(command), measure([*command, "--estimate"])
            ratios.append([slow / quick for slow, quick in zip(estimated, plain)])
            print(f"{launch.name:42} {plain[0]:8.1f} ms {ratios[-1][0]:6.1f}x {ratios[-1][1]:6.1f}x", flush=True)
    of_launches, of_processes = map(geometric_mean, zip(*ratios))
    print(f"geometric mean of {len(ratios)}: {of_launches:.1f}x the launch, {of_processes:.1f}x the user CPU time")


if __name__ == "__main__":
    main(*sys.argv[1:])
