#!/usr/bin/env python3
"""Kernel speed on a GPU, beside nvcc's.

Builds each kernel with nvcc, with nvcc after adding __restrict__, and with minicuc at -O2 and -O3. It
checks that the four compute the same, times them in turns, and prints how many times as fast as nvcc's each one is,
with geometric means. It needs nvcc and two prebuilt programs, minicuc and time_kernel.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

HERE = Path(__file__).resolve().parent
BUILDS = ("nvcc", "restrict", "-O2", "-O3")
# A point on the edge of the Mandelbrot set may escape a step apart when a multiply and an add are fused differently.
MOST_DIFFERING = 0.005


@dataclass
class Result:
    launch_ms: float
    first_ms: float
    differing: float


def with_restrict(source: str) -> str:
    return re.sub(r"__global__[^{]*", lambda head: re.sub(r"\*( *__restrict__)?", "*__restrict__ ", head[0]), source)


def compile_kernel(kernel: Path, build: str, programs: Path, folder: Path) -> Path:
    ptx = folder / f"{kernel.stem}.{build}.ptx"
    if build.startswith("-O"):
        subprocess.run([programs / "minicuc", build, kernel, "-o", ptx], check=True)
    else:
        source = ptx.with_suffix(".cu")
        source.write_text(with_restrict(kernel.read_text()) if build == "restrict" else kernel.read_text())
        subprocess.run(["nvcc", "-O3", "-arch=native", "-ptx", source, "-o", ptx], check=True)
    return ptx


def launch_words(kernel: Path) -> list[str]:
    return " ".join(re.findall(r"^// (?:launch|arguments): (.*)", kernel.read_text(), re.MULTILINE)).split()


def time_builds(kernel: Path, files: list[Path], programs: Path) -> tuple[str, list[Result]]:
    """The device's name, and a result for each file."""
    environment = {**os.environ, "MINICU_DEVICE": "gpu", "CUDA_CACHE_DISABLE": "1"}
    command = [programs / "time_kernel", *launch_words(kernel), *files]
    output = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout
    device, *lines = output.splitlines()
    return device, [Result(*map(float, line.split())) for line in lines]


def print_row(name: str, first: str, ratios: list[float], remark: str = "") -> None:
    print(f"{name:<20}{first:>10}" + "".join(f"{ratio:>9.2f}x" for ratio in ratios) + remark, flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kernels", nargs="*", type=Path, help="default: those of held_out/")
    parser.add_argument("--bin", type=Path, default=HERE.parents[2] / "build/bin", help="where the two programs are")
    options = parser.parse_args()
    kernels = options.kernels or sorted(HERE.glob("held_out/*/*.mcu"))
    programs = options.bin.resolve()
    if not shutil.which("nvcc"):
        sys.exit("nvcc is not on the PATH")

    table: list[list[Result]] = []
    with tempfile.TemporaryDirectory() as folder:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            files = [[pool.submit(compile_kernel, k, b, programs, Path(folder)) for b in BUILDS] for k in kernels]
        print(f"{'kernel':<20}{'nvcc ms':>10}" + "".join(f"{build:>10}" for build in BUILDS[1:]))
        for kernel, futures in zip(kernels, files):
            device, results = time_builds(kernel, [future.result() for future in futures], programs)
            table.append(results)
            wrong = [build for build, result in zip(BUILDS, results) if result.differing > MOST_DIFFERING]
            speeds = [results[0].launch_ms / result.launch_ms for result in results[1:]]
            print_row(kernel.stem, f"{results[0].launch_ms:.3f}", speeds, f"  WRONG: {wrong}" if wrong else "")

    others = range(1, len(BUILDS))
    groups = {name: [r for k, r in zip(kernels, table) if k.parent.name == name]
              for name in dict.fromkeys(kernel.parent.name for kernel in kernels)}
    for name, rows in {**groups, "all": table}.items():
        means = [geometric_mean(r[0].launch_ms / r[i].launch_ms for r in rows) for i in others]
        print_row(f"mean of {name}", "", means)
    print_row("slowest", "", [min(r[0].launch_ms / r[i].launch_ms for r in table) for i in others])
    waits = "".join(f"{geometric_mean(r[i].first_ms for r in table):>10.1f}" for i in range(len(BUILDS)))
    print(f"{'first launch, ms':<20}{waits}\non {device}")
    return int(any(result.differing > MOST_DIFFERING for results in table for result in results))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (subprocess.CalledProcessError, FileNotFoundError) as error:
        sys.exit(str(error))
