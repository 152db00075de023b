#!/usr/bin/env python3
"""How minicuc's time and memory grow from a generated file of 10,000 lines to one of 100,000."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent

HELPER = """\
__device__ float helper{n}(const float *data, int count, float scale) {{
    float sum = {n}.0f;
    for (int i = 0; i < count; i++) {{
        float value = data[i] * scale;
        if (value > {n}.5f)
            sum += value;
        else
            sum -= value * value;
    }}
    return sum;
}}

"""

KERNEL = """\
__global__ void kernel{n}(const float *in, float *out, int count) {{
    __shared__ float partial[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    partial[threadIdx.x] = i < count ? helper{n}(in, i, 0.5f) : 0.0f;
    __syncthreads();
    for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {{
        if (threadIdx.x < stride)
            partial[threadIdx.x] += partial[threadIdx.x + stride];
        __syncthreads();
    }}
    if (threadIdx.x == 0)
        out[blockIdx.x] = partial[0];
}}

"""

LINK = """\
__device__ int step{n}(int x, const int *table) {{
    int y = x * 31 + {n};
    for (int i = 0; i < (x & 3); i++)
        y ^= table[(y + i) & 255];
    if (y % 7 == 0)
        y += x >> 2;
    return {rest};
}}

"""


def many_kernels(lines: int) -> str:
    return "".join((HELPER + KERNEL).format(n=n) for n in range(lines // (HELPER + KERNEL).count("\n")))


def one_chain(lines: int) -> str:
    """One kernel that reaches every function, each through the next: the worst case for inlining."""
    count = lines // LINK.count("\n")
    links = "".join(LINK.format(n=n, rest=f"step{n - 1}(y, table)" if n else "y") for n in range(count))
    return links + f"__global__ void chain(int *data) {{ data[0] = step{count - 1}(data[1], data); }}\n"


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds of processor time, and the peak of memory in MiB."""
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=HERE.parents[2] / "build/bin", help="where minicuc is")
    parser.add_argument("--lines", type=int, default=10_000, help="of the smaller file")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        for generate in (many_kernels, one_chain):
            files = [Path(folder) / "small.mcu", Path(folder) / "large.mcu"]
            files[0].write_text(generate(options.lines))
            files[1].write_text(generate(options.lines * 10))
            for flag in ("-fsyntax-only", "-O2"):
                (time, memory), (large_time, large_memory) = (
                    measure([str(options.bin / "minicuc"), flag, str(file), "-o", os.devnull]) for file in files
                )
                print(
                    f"{generate.__name__:<13}{flag:<14}{time:7.3f} s ->{large_time:7.3f} s {large_time / time:5.1f}x"
                    f"{memory:7.0f} MiB ->{large_memory:5.0f} MiB {large_memory / memory:5.1f}x",
                    flush=True,
                )


if __name__ == "__main__":
    main()
