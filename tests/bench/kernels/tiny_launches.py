#!/usr/bin/env python3
"""What a built program pays for each launch of a tiny kernel on a GPU, beside nvcc's build of it.

Each figure is the median of runs that take turns.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=HERE.parents[2] / "build/bin", help="where minicuc is")
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    compilers = {"nvcc": ["nvcc", "-O3", "-arch=native"], "minicuc": [options.bin / "minicuc", "-O2"]}
    environment = {**os.environ, "MINICU_DEVICE": "gpu"}
    times: dict[str, list[float]] = {name: [] for name in compilers}
    with tempfile.TemporaryDirectory() as folder:
        for name, compiler in compilers.items():
            subprocess.run([*compiler, HERE / "tiny_launches.cu", "-o", Path(folder, name)], check=True)
        for _ in range(options.runs):
            for name in compilers:
                times[name].append(float(subprocess.check_output([Path(folder, name)], env=environment)))
    for name, runs in times.items():
        print(f"{name:<8}{median(runs):.2f} us a launch, from {min(runs):.2f} to {max(runs):.2f}")


if __name__ == "__main__":
    main()
