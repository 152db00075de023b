#!/usr/bin/env python3
"""The wait before a program's first kernel has run on a GPU, beside nvcc's build of it with PTX alone.

Each figure is the median of runs that take turns, with the driver's cache of compiled code off and then on.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent


def wait_ms(program: Path, is_cached: bool) -> float:
    environment = {**os.environ, "MINICU_DEVICE": "gpu", "CUDA_CACHE_DISABLE": str(int(not is_cached))}
    return float(subprocess.run([program], env=environment, check=True, stdout=subprocess.PIPE).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=HERE.parents[2] / "build/bin", help="where minicuc is")
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    compilers = {
        "nvcc": ["nvcc", "-arch=compute_75"],
        "-O2": [options.bin / "minicuc", "-O2"],
        "-O3": [options.bin / "minicuc", "-O3"],
    }
    with tempfile.TemporaryDirectory() as folder:
        programs = {name: Path(folder) / name for name in compilers}
        for name, compiler in compilers.items():
            subprocess.run([*compiler, HERE / "first_launch.cu", "-o", programs[name]], check=True)
        for is_cached in (False, True):
            rounds = [{name: wait_ms(path, is_cached) for name, path in programs.items()} for _ in range(options.runs)]
            waits = [f"{name} {median(times[name] for times in rounds):.0f} ms" for name in programs]
            print("cached:  " if is_cached else "uncached:", "   ".join(waits), flush=True)


if __name__ == "__main__":
    main()
