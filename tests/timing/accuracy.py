#!/usr/bin/env python3
"""Holds --estimate against the times and counters that record.py took from a GPU.

    accuracy.py [--compiler nvcc] [--gpu-model H200] [--only REGEX] [--verbose] FOLDER

It prints the model's errors, and fails if they pass the bounds below. nvcc's PTX is held against nvcc's times.
"""

import argparse
import csv
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from itertools import combinations
from pathlib import Path
from statistics import median

from ladders import COMPILERS, FOLDERS, HERE, all_launches, compile_source

PROGRAMS = Path(os.environ.get("MINICU_BIN", HERE.parents[1] / "build" / "bin"))
TIMES = {"H100": "times.csv", "H200": "times_h200.csv"}
MOST_MEDIAN_ERROR, LEAST_WITHIN_TWICE, LEAST_RIGHT_PAIRS = 0.20, 0.90, 0.85
MOST_TRAFFIC_ERROR = 0.10

# Below this, DRAM's counters show what the profiler and earlier launches left in L2, and not the kernel.
LEAST_DRAM_BYTES = 40e6


def command_for(launch, ptx):
    shape = ["--kernel", launch.kernel, "--grid", launch.grid, "--block", launch.block]
    arguments = [f"--arg={position}={spec}" for position, spec in enumerate(launch.arguments)]
    return [PROGRAMS / "minicurun", ptx, "--device", "cpu", "--json", "-", *shape, *arguments]


def estimate_all(launches, compiler, gpu):
    """Each launch's row of the JSON report's `kernels`."""
    with tempfile.TemporaryDirectory() as folder:
        sources = {launch.source for launch in launches}
        ptx = {source: compile_source(source, compiler, PROGRAMS, Path(folder)) for source in sources}
        reports = (subprocess.run([*command_for(launch, ptx[launch.source]), "--estimate", "--gpu-model", gpu],
                                  check=True, stdout=subprocess.PIPE).stdout for launch in launches)
        return {launch.name: json.loads(report)["kernels"][0] for launch, report in zip(launches, reports)}


def read_rows(path, compiler):
    rows = csv.DictReader(path.read_text().splitlines())
    return {row["kernel"]: row for row in rows if row.get("compiler", compiler) == compiler}


def is_within(ratio, factor):
    return abs(math.log(ratio)) <= math.log(factor)


def judge_times(launches, estimates, rows, is_verbose):
    true = {name: float(rows[name]["microseconds"]) for name in estimates}
    ratios = {name: 1000 * estimate["estimated_ms"] / true[name] for name, estimate in estimates.items()}
    for name, estimate in estimates.items():
        if is_verbose or not is_within(ratios[name], 2):
            print(f"{name:42} {true[name]:9.1f} us, estimated {ratios[name]:5.2f}x, by {estimate['bound_by']};",
                  f"{estimate['registers']} registers for {rows[name]['registers']}")

    error = median(abs(ratio - 1) for ratio in ratios.values())
    within = sum(is_within(ratio, 2) for ratio in ratios.values())
    pairs = [(a.name, b.name) for a, b in combinations(launches, 2)
             if a.ladder == b.ladder and not is_within(true[a.name] / true[b.name], 1.5)]
    right = sum(is_within(ratios[a] / ratios[b], 1.5) for a, b in pairs)
    print(f"{len(ratios)} kernels from {min(true.values()):.0f} to {max(true.values()):.0f} us: median error",
          f"{error:.1%}, {within} within 2x; {right} of {len(pairs)} speed-ups within 1.5x")
    return (error <= MOST_MEDIAN_ERROR and within >= LEAST_WITHIN_TWICE * len(ratios)
            and right >= LEAST_RIGHT_PAIRS * len(pairs))


def judge_counter(title, pairs, is_verbose):
    """`pairs` has the model's count and the GPU's, by name."""
    errors = {name: abs(ours / theirs - 1) for name, (ours, theirs) in pairs.items()}
    for name, error in errors.items():
        if is_verbose and error > 0.25:
            print(f"  {title} of {name}: {pairs[name][0]}, but the GPU counts {pairs[name][1]}")
    if not errors:
        return True
    print(f"{title}: median error {median(errors.values()):.1%},",
          f"{sum(error <= 0.25 for error in errors.values())} of {len(errors)} within 25%")
    return median(errors.values()) <= MOST_TRAFFIC_ERROR


def judge_counters(estimates, rows, is_verbose):
    l2, dram, wavefronts = {}, {}, {}
    for name in sorted(estimates.keys() & rows.keys()):
        ours, theirs = estimates[name], {key: int(value) for key, value in rows[name].items() if key != "kernel"}
        if theirs["l2_sectors"] > 0:
            l2[name] = (ours["l2_hits"] + ours["l2_misses"], theirs["l2_sectors"])
        moved = [counts["dram_bytes_read"] + counts["dram_bytes_written"] for counts in (ours, theirs)]
        if max(moved) >= LEAST_DRAM_BYTES:
            dram[name] = (moved[0], max(moved[1], 1))
        if theirs["shared_wavefronts"] > 0 and ours["atomics"] == 0:
            wavefronts[name] = (ours["shared_wavefronts"], theirs["shared_wavefronts"])
    counters = {"L2 sectors": l2, "DRAM bytes": dram, "shared wavefronts": wavefronts}
    return all([judge_counter(title, pairs, is_verbose) for title, pairs in counters.items()])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", choices=FOLDERS)
    parser.add_argument("--compiler", choices=COMPILERS, default="minicuc")
    parser.add_argument("--gpu-model", choices=TIMES, default="H100")
    parser.add_argument("--only", default="", metavar="REGEX")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    if options.compiler == "nvcc" and not shutil.which("nvcc"):
        print("skipped: no nvcc")
        return 77

    record = HERE / options.folder / TIMES[options.gpu_model]
    if not record.exists():
        print(f"skipped: {options.folder} has not been timed on an {options.gpu_model}")
        return 77

    times = read_rows(record, options.compiler)
    launches = [launch for launch in all_launches((options.folder,)) if re.search(options.only, launch.name)]
    for launch in launches:
        if launch.name not in times:
            print(f"{launch.name} has not been timed on an {options.gpu_model}")
    launches = [launch for launch in launches if launch.name in times]
    estimates = estimate_all(launches, options.compiler, options.gpu_model)
    is_right = judge_times(launches, estimates, times, options.verbose)
    if options.compiler == "minicuc" and options.gpu_model == "H100":
        counters = read_rows(HERE / options.folder / "counters.csv", options.compiler)
        is_right &= judge_counters(estimates, counters, options.verbose)
    return 0 if is_right else 1


if __name__ == "__main__":
    sys.exit(main())
