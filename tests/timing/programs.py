#!/usr/bin/env python3
"""Holds what the programs of programs/ print under MINICU_ESTIMATE against what nvcc's builds printed on an H100.

    programs.py [NAME...]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from accuracy import MOST_MEDIAN_ERROR, PROGRAMS, is_within
from ladders import HERE


def times_in(text):
    return {name: float(time) for name, time in (line.rsplit(",", 1) for line in text.splitlines())}


def estimated_times(source):
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program")
        subprocess.run([PROGRAMS / "minicuc", "-rdc=true", source, "-o", program], check=True)
        ran = subprocess.run([program], env={**os.environ, "MINICU_ESTIMATE": "1"}, check=True, capture_output=True)
    return times_in(ran.stdout.decode())


def main(*names):
    ratios = []
    for source in [HERE / "programs" / f"{name}.cu" for name in names] or sorted((HERE / "programs").glob("*.cu")):
        estimated = estimated_times(source)
        for name, true in times_in(source.with_suffix(".csv").read_text()).items():
            ratios.append(estimated[name] / true)
            print(f"{source.stem + ': ' + name:48} {true:8.4f} ms, estimated {ratios[-1]:5.2f}x")
    error = median(abs(ratio - 1) for ratio in ratios)
    within = sum(is_within(ratio, 2) for ratio in ratios)
    print(f"{len(ratios)} times: median error {error:.1%}, {within} within 2x")
    return 0 if error <= MOST_MEDIAN_ERROR and within == len(ratios) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
