#!/usr/bin/env python3
"""Times the CPU device beside PoCL and Oclgrind, on kernels that run as both CUDA and OpenCL C (see kernels.py).

Each comparison runs both sides on the same inputs and number of threads, and checks that their results agree.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable

from kernels import HERE, Kernel, read_kernels


class BeyondOclgrind(Exception):
    """It lacks some of what newer versions of LLVM write."""


def run(command: list[str | Path], **variables: str) -> str:
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)
    if "OCLGRIND FATAL ERROR" in done.stderr:
        raise BeyondOclgrind
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder
        self.minicurun = options.build / "bin" / "minicurun"
        self.helpers = options.build / "tests/bench/cpu"
        self.clock = {"LD_PRELOAD": str(self.helpers / "libcpu_clock.so")} if options.cpu_time else {}

    def compile(self, kernel: Kernel, *flags: str) -> Path:
        ptx = self.folder / f"{kernel.name}{''.join(flags)}.ptx"
        source = self.folder / f"{kernel.name}.mcu"
        source.write_text(kernel.source)
        compiler = ["nvcc", "-x", "cu", "-ptx"] if self.options.nvcc else [self.options.build / "bin" / "minicuc"]
        if not ptx.exists():
            run([*compiler, *flags, source, "-o", ptx])
        return ptx

    def command(self, kernel: Kernel, n: int, *flags: str, threads: int = 0) -> list[str | Path]:
        ptx = self.compile(kernel, "-G") if "--check" in flags else self.compile(kernel)
        specs = []
        for element, length in zip(kernel.elements, kernel.numbers("buffers", n)):
            values = "zeros" if len(specs) == len(kernel.elements) - 1 else "random"
            if self.options.nvcc:  # its PTX has no signature, so the types are spelled out
                specs.append(f"{element.scalar}:{values}:{length * element.count}")
            else:
                specs.append(f"{values}:{length}")
        specs.append(f"i32:{n}")
        return [self.minicurun, ptx, "--device=cpu", "--quiet", f"--threads={threads or self.options.threads}",
                "--grid={},{},{}".format(*kernel.grid(n)), "--block={},{},{}".format(*kernel.block(n)),
                *(f"--arg={i}={spec}" for i, spec in enumerate(specs)), *flags]

    def minicu(self, kernel: Kernel, n: int, *flags: str, threads: int = 0) -> float:
        """The median time of a launch, in milliseconds."""
        report = self.folder / "report.json"
        command = self.command(kernel, n, *flags, f"--json={report}", threads=threads)
        is_observed = "--check" in flags or "--profile" in flags  # and --repeat observes only its first launch
        times = []
        for _ in range(3 if is_observed else 1):
            run(command if is_observed else [*command, f"--repeat={self.options.repeat}"], **self.clock)
            times.append(json.loads(report.read_text())["time_ms"])
        return statistics.median(times)

    def opencl(self, kernel: Kernel, n: int, repeat: int, *wrapper: str) -> float:
        files = [self.folder / f"{i}.bin" for i in range(len(kernel.elements))]
        run(self.command(kernel, n, *(f"--save={i}={file}" for i, file in enumerate(files))))
        files[-1].write_bytes(bytes(files[-1].stat().st_size))
        source = self.folder / f"{kernel.name}.cl"
        source.write_text(kernel.opencl())
        numbers = map(str, (repeat, *kernel.grid(n), *kernel.block(n), n))
        threads = str(self.options.threads)
        printed = run([*wrapper, self.helpers / "opencl_run", source, kernel.name, *numbers, *files],
                      POCL_MAX_PTHREAD_COUNT=threads, OCLGRIND_NUM_THREADS=threads, **self.clock)
        run(self.command(kernel, n, f"--expect={len(files) - 1}=@{files[-1]}", "--rtol=1e-3", "--atol=1e-2"))
        return float(printed)

    def comparisons(self) -> dict[str, tuple[str, str, Callable[[Kernel], tuple[float, float]]]]:
        """By name: the two sides, and how to time them."""
        checking = ("oclgrind", "--data-races", "--uninitialized")
        return {
            "pocl": ("minicu", "PoCL",
                     lambda k: (self.minicu(k, k.large), self.opencl(k, k.large, self.options.repeat))),
            "oclgrind": ("minicu", "Oclgrind",
                         lambda k: (self.minicu(k, k.small), self.opencl(k, k.small, 1, "oclgrind"))),
            "threads": ("2 threads", "1 thread",
                        lambda k: (self.minicu(k, k.large, threads=2), self.minicu(k, k.large, threads=1))),
            "check": ("--check", "Oclgrind",
                      lambda k: (self.minicu(k, k.small, "--check"), self.opencl(k, k.small, 1, *checking))),
            "check-cost": ("plain", "--check",
                           lambda k: (self.minicu(k, k.large), self.minicu(k, k.large, "--check"))),
            "profile": ("plain", "--profile",
                        lambda k: (self.minicu(k, k.large), self.minicu(k, k.large, "--profile"))),
        }

    def compare(self, name: str, kernels: list[Kernel]) -> None:
        first, second, measure = self.comparisons()[name]
        print(f"\n{'milliseconds':16}{first:>12}{second:>12}{'ratio':>10}")
        ratios = []
        for kernel in kernels:
            try:
                ours, theirs = measure(kernel)
            except BeyondOclgrind:
                print(f"{kernel.name:16}  Oclgrind cannot run it")
                continue
            ratios.append(theirs / ours)
            print(f"{kernel.name:16}{ours:12.3f}{theirs:12.3f}{ratios[-1]:10.2f}", flush=True)
        if ratios:
            print(f"{'geometric mean':40}{statistics.geometric_mean(ratios):10.2f}")

    def start_up(self) -> None:
        """Whole processes: a tiny launch beside /bin/true, and how time and memory grow with the grid."""
        vecadd = read_kernels(HERE / "tuning.mcu")[0]
        tiny = [self.minicurun, self.compile(vecadd), "--grid", "32", "--block", "32", "--device", "cpu"]
        pairs = [(measure_process(tiny)[0], measure_process(["/bin/true"])[0]) for _ in range(200)]
        ours, true = (statistics.median(side) for side in zip(*pairs))
        print(f"\nvecadd of 32 blocks of 32: {ours:.2f} ms, {ours / true:.1f} times /bin/true")
        for n in (1 << 22, 10 << 22):
            wall, memory = min(measure_process(self.command(vecadd, n)) for _ in range(3))
            print(f"vecadd of {n}: the launch takes {self.minicu(vecadd, n):.1f} ms, the process {wall:.0f} ms and "
                  f"{math.ceil((memory - 12 * n) / 2**20)} MiB beside its buffers")


def measure_process(command: list[str | Path]) -> tuple[float, int]:
    """Its milliseconds, and its peak memory in bytes."""
    silence = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ, file_actions=silence), 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return (time.perf_counter() - start) * 1e3, usage.ru_maxrss * 1024


def main() -> None:
    parts = ["pocl", "oclgrind", "threads", "check", "check-cost", "profile", "start-up"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}; default: all")
    parser.add_argument("--build", type=Path, default=HERE.parents[2] / "build")
    parser.add_argument("--kernels", type=Path, default=HERE / "fresh.mcu", help="the file that has them")
    parser.add_argument("--kernel", action="append", help="only this one of them")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--repeat", type=int, default=5)
    parser.add_argument("--cpu-time", action="store_true", help="count time on a processor, for a busy machine")
    parser.add_argument("--nvcc", action="store_true", help="run nvcc's PTX instead of minicuc's")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {unknown.pop()}")
    kernels = [kernel for kernel in read_kernels(options.kernels) if kernel.name in (options.kernel or [kernel.name])]
    if unknown := set(options.kernel or []) - {kernel.name for kernel in kernels}:
        parser.error(f"no such kernel: {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        for part in options.parts or parts:
            if part == "start-up":
                bench.start_up()
            else:
                bench.compare(part, kernels)


if __name__ == "__main__":
    main()
