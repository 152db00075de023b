#!/usr/bin/env python3
"""Times the CPU device beside PoCL and Oclgrind, on eight kernels that are written in both CUDA and OpenCL C.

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
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Launch:
    grid: tuple[int, int]
    block: tuple[int, int]
    inputs: list[int]  # the length of each, in 4-byte elements
    output: int


@dataclass(frozen=True)
class Kernel:
    name: str
    element: str
    launch: Callable[[int], Launch]
    large: int
    small: int  # for Oclgrind, which would take minutes over the large size


def square(n: int, inputs: int) -> Launch:
    return Launch((n // 16, n // 16), (16, 16), [n * n] * inputs, n * n)


KERNELS = [
    Kernel("vecadd", "f32", lambda n: Launch((n // 256, 1), (256, 1), [n, n], n), 1 << 23, 1 << 18),
    Kernel("matmul", "f32", lambda n: square(n, 2), 384, 96),
    Kernel("tiled", "f32", lambda n: square(n, 2), 512, 96),
    Kernel("reduce", "f32", lambda n: Launch((n // 256, 1), (256, 1), [n], n // 256), 1 << 22, 1 << 16),
    Kernel("stencil", "f32", lambda n: square(n, 1), 2048, 384),
    Kernel("histogram", "i32", lambda n: Launch((64, 1), (256, 1), [n], 256), 1 << 23, 1 << 18),
    Kernel("mandelbrot", "i32", lambda n: square(n, 0), 1024, 128),
    Kernel("nbody", "f32", lambda n: Launch((n // 128, 1), (128, 1), [4 * n], 4 * n), 4096, 512),
]


def run(command: list[str | Path], **variables: str) -> str:
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder
        self.minicurun = options.build / "bin" / "minicurun"

    def compile(self, kernel: Kernel, *flags: str) -> Path:
        ptx = self.folder / f"{kernel.name}{''.join(flags)}.ptx"
        source = HERE / "kernels" / f"{kernel.name}.mcu"
        compiler = ["nvcc", "-x", "cu", "-ptx"] if self.options.nvcc else [self.options.build / "bin" / "minicuc"]
        if not ptx.exists():
            run([*compiler, *flags, source, "-o", ptx])
        return ptx

    def command(self, kernel: Kernel, n: int, *flags: str, threads: int = 0) -> list[str | Path]:
        launch = kernel.launch(n)
        ptx = self.compile(kernel, "-G") if "--check" in flags else self.compile(kernel)
        # nvcc's PTX has no signature, so the types are spelled out. With one, a length counts whole float4s.
        per_element = 4 if kernel.name == "nbody" and not self.options.nvcc else 1
        prefix = f"{kernel.element}:" if self.options.nvcc else ""
        specs = [f"{prefix}random:{length // per_element}" for length in launch.inputs]
        specs += [f"{prefix}zeros:{launch.output // per_element}", f"i32:{n}"]
        return [self.minicurun, ptx, "--device=cpu", "--quiet", f"--threads={threads or self.options.threads}",
                "--grid={},{}".format(*launch.grid), "--block={},{}".format(*launch.block),
                *(f"--arg={i}={spec}" for i, spec in enumerate(specs)), *flags]

    def minicu(self, kernel: Kernel, n: int, *flags: str, threads: int = 0) -> float:
        """The median time of a launch, in milliseconds."""
        report = self.folder / "report.json"
        command = self.command(kernel, n, *flags, f"--json={report}", threads=threads)
        is_observed = "--check" in flags or "--profile" in flags  # and --repeat observes only its first launch
        times = []
        for _ in range(3 if is_observed else 1):
            run(command if is_observed else [*command, f"--repeat={self.options.repeat}"])
            times.append(json.loads(report.read_text())["time_ms"])
        return statistics.median(times)

    def opencl(self, kernel: Kernel, n: int, repeat: int, *wrapper: str) -> float:
        launch = kernel.launch(n)
        files = [self.folder / f"{i}.bin" for i in range(len(launch.inputs) + 1)]
        run(self.command(kernel, n, *(f"--save={i}={file}" for i, file in enumerate(files[:-1]))))
        files[-1].write_bytes(bytes(4 * launch.output))
        numbers = map(str, (repeat, *launch.grid, *launch.block, n))
        threads = str(self.options.threads)
        printed = run([*wrapper, self.options.build / "tests/bench/cpu/opencl_run",
                       HERE / "kernels" / f"{kernel.name}.cl", kernel.name, *numbers, *files],
                      POCL_MAX_PTHREAD_COUNT=threads, OCLGRIND_NUM_THREADS=threads)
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
            "profile": ("plain", "--profile",
                        lambda k: (self.minicu(k, k.large), self.minicu(k, k.large, "--profile"))),
        }

    def compare(self, name: str, kernels: list[Kernel]) -> None:
        first, second, measure = self.comparisons()[name]
        print(f"\n{'milliseconds':14}{first:>12}{second:>12}{'ratio':>10}")
        ratios = []
        for kernel in kernels:
            ours, theirs = measure(kernel)
            ratios.append(theirs / ours)
            print(f"{kernel.name:14}{ours:12.3f}{theirs:12.3f}{ratios[-1]:10.2f}", flush=True)
        print(f"{'geometric mean':38}{statistics.geometric_mean(ratios):10.2f}")

    def start_up(self) -> None:
        """Whole processes: a tiny launch beside /bin/true, and how time and memory grow with the grid."""
        vecadd = KERNELS[0]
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
    parts = ["pocl", "oclgrind", "threads", "check", "profile", "start-up"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}; default: all")
    parser.add_argument("--build", type=Path, default=HERE.parents[2] / "build")
    parser.add_argument("--kernel", action="append", choices=[kernel.name for kernel in KERNELS])
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--repeat", type=int, default=5)
    parser.add_argument("--nvcc", action="store_true", help="run nvcc's PTX instead of minicuc's")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {unknown.pop()}")
    kernels = [kernel for kernel in KERNELS if not options.kernel or kernel.name in options.kernel]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        for part in options.parts or parts:
            if part == "start-up":
                bench.start_up()
            else:
                bench.compare(part, kernels)


if __name__ == "__main__":
    main()
