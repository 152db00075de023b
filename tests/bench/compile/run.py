#!/usr/bin/env python3
"""Compile time from process to process, source to PTX, beside nvcc, NVRTC and clang where they are installed.

Each figure is the median of runs that take turns with the other compilers'.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean, median
from typing import Callable

HERE = Path(__file__).resolve().parent
Command = list[str]
Clock = Callable[[], float]


def find_compilers(minicuc: Path, folder: Path) -> dict[str, Command]:
    """Each command takes the source and the output for SOURCE and OUTPUT."""
    compilers = {level: [str(minicuc), level, "SOURCE", "-o", "OUTPUT"] for level in ("-O2", "-O3")}
    nvcc = shutil.which("nvcc")
    if not nvcc:
        return compilers
    compilers["nvcc"] = [nvcc, "-x", "cu", "-ptx", "SOURCE", "-o", "OUTPUT"]

    toolkit = Path(nvcc).resolve().parents[1]
    nvrtc, libraries = folder / "nvrtc_compile", toolkit / "lib64"
    build = ["cc", "-O2", HERE / "nvrtc_compile.c", "-o", nvrtc, f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lnvrtc"]
    if subprocess.run(build, check=False).returncode == 0:
        compilers["NVRTC"] = [str(nvrtc), "SOURCE", "OUTPUT"]
    clang = shutil.which("clang-22") or shutil.which("clang")
    if clang:
        flags = f"-x cuda --cuda-device-only --cuda-gpu-arch=sm_75 --cuda-path={toolkit} -O3 -S -w".split()
        compilers["clang"] = [clang, *flags, "SOURCE", "-o", "OUTPUT"]
    return compilers


def processor_time() -> float:
    """Seconds used by all the processes that have been waited for."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_once(command: Command, source: Path, folder: Path, clock: Clock) -> float:
    places = {"SOURCE": str(source), "OUTPUT": str(folder / "out.ptx")}
    start = clock()
    subprocess.run([places.get(word, word) for word in command], check=True)
    return (clock() - start) * 1e3


def time_all(compilers: dict[str, Command], source: Path, folder: Path, runs: int, clock: Clock) -> dict[str, float]:
    rounds = [{name: time_once(words, source, folder, clock) for name, words in compilers.items()} for _ in range(runs)]
    return {name: median(times[name] for times in rounds) for name in compilers}


def print_row(name: str, times: dict[str, float]) -> None:
    ratios = [(peer, level) for peer, level in (("nvcc", "-O2"), ("NVRTC", "-O2"), ("nvcc", "-O3")) if peer in times]
    print(f"{name:<20}" + "".join(f"{ms:>9.1f}" for ms in times.values()), end="")
    print("".join(f"   {peer}/{level[1:]} {times[peer] / times[level]:4.1f}x" for peer, level in ratios), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", nargs="*", type=Path, help="default: the benchmark's kernels, and then math.mcu")
    parser.add_argument("--bin", type=Path, default=HERE.parents[2] / "build/bin", help="where minicuc is")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--without", action="append", default=[], metavar="PEER", help="nvcc, NVRTC or clang")
    parser.add_argument("--processor-time", action="store_true", help="not the wall clock's: for a busy machine")
    options = parser.parse_args()
    clock = processor_time if options.processor_time else time.perf_counter
    sources = options.sources or sorted((HERE.parent / "kernels/held_out").glob("*/*.mcu"))

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        compilers = find_compilers(options.bin.resolve() / "minicuc", folder)
        compilers = {name: command for name, command in compilers.items() if name not in options.without}
        time_all(compilers, sources[0], folder, 1, clock)  # into the file cache

        print(f"{'milliseconds':<20}" + "".join(f"{name:>9}" for name in compilers))
        table = []
        for source in sources:
            table.append(time_all(compilers, source, folder, options.runs, clock))
            print_row(source.stem, table[-1])
        print_row("geometric mean", {name: geometric_mean(times[name] for times in table) for name in compilers})
        if not options.sources:
            print_row("expf, sinf, powf", time_all(compilers, HERE / "math.mcu", folder, options.runs, clock))


if __name__ == "__main__":
    try:
        main()
    except (subprocess.CalledProcessError, FileNotFoundError) as error:
        sys.exit(str(error))
