#!/usr/bin/env python3
"""Times source to result for whole programs: minicuc and the run on the CPU device, against nvcc's build alone."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
PROGRAMS = ["vector_add_book", "tiled_matmul", "template_reduction", "managed_blog"]


def milliseconds(*commands: list) -> float:
    start = time.perf_counter()
    for command in commands:
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env={**os.environ, "MINICU_DEVICE": "cpu"})
    return 1000 * (time.perf_counter() - start)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", type=Path)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--repeat", type=int, default=5)
    args = parser.parse_args()
    if not shutil.which("nvcc"):
        print("skipped: no nvcc to compare with")
        return 77

    print(f"{'median of ' + str(args.repeat):24}{'minicuc + run':>14}{'nvcc':>10}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as folder:
        binary = Path(folder, "program")
        for source in args.programs or [ROOT / f"tests/programs/styles/{name}.cu" for name in PROGRAMS]:
            pairs = [  # in turns, so that a change of load falls on both
                (milliseconds([args.bin / "minicuc", source, "-o", binary], [binary]),
                 milliseconds(["nvcc", source, "-o", binary]))
                for _ in range(args.repeat)
            ]
            ours, theirs = (statistics.median(times) for times in zip(*pairs))
            print(f"{source.stem:24}{ours:11.0f} ms{theirs:7.0f} ms{theirs / ours:7.1f}x")
    return 0


if __name__ == "__main__":
    sys.exit(main())
