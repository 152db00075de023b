#!/usr/bin/env python3
"""Calls each row of the builtin table and each function of the prelude, which a compile otherwise reads only on use.

    every_function.py ROWS compile   all of them compile
    every_function.py ROWS nvcc      each of CUDA's own has nvcc's result type and values, on the CPU device

ROWS is the program that prints the table.
"""

from __future__ import annotations

import math
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

PRELUDE = Path(__file__).resolve().parents[2] / "sema" / "prelude"
BIN = Path(os.environ["MINICU_BIN"])
EXIT_SKIPPED = 77
THREADS = 256  # one for each pair of inputs
RESULT_BYTES = 40  # the largest result, and its size

FUNCTION = re.compile(r"__device__ (?:constexpr |__noinline__ )*([\w ]+?[ *]+)(\w+) ?\(([^()]*)\)\s*[{;]")
# Helpers that only minicu has, and functions whose result depends on more than their arguments.
INTERNAL = re.compile(
    r"__(builtin|minicu|half2_|bfloat162_|odd|upper|exponent|power|split|wide|reduce|gamma|inver|squares|length"
    r"|(exp|exp2|log|sin|cos|asin|atan|erf|erfc)_|\w+_remainder)"
)
IMPURE = re.compile(r"_sync$|__sync|clock|__activemask|__cvta_")
HOST_ONLY_IN_NVCC = ("isnormal",)

# Edge values, then ordinary ones. Each parameter steps through them at its own pace.
INPUTS = """
__device__ const double reals[16] = {0, -0.0, 1, -1, 0.5, -2.5, 3.5, 0.1, -0.7, 7.25, 100.6, 1e-6, 65519, -3e9, 1e20,
                                     0.999};
__device__ const long long integers[16] = {0, 1, -1, 2, 7, 31, 32, 33, -100, 2049, 70000, 0x7fffffff, 0x80000000,
                                           0x12345678, 0x123456789abcdef, -0x76543210fedcba9};
#define PICK(values, n) values[(threadIdx.x >> 4 * (n % 2)) + threadIdx.x * (n / 2) & 15]
template <class T> __device__ void keep(char *out, T value) {
    out += threadIdx.x * RESULT_BYTES;
    memcpy(out, &value, sizeof value);
    out[RESULT_BYTES - 1] = sizeof value;
}
""".replace("RESULT_BYTES", str(RESULT_BYTES))


@dataclass
class Function:
    result: str
    name: str
    parameters: list[str]

    def __str__(self) -> str:
        return f"{self.result} {self.name}({', '.join(self.parameters)})"


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def free_functions(source: str) -> list[Function]:
    """Those at the top level of preprocessed source that are no templates."""
    found = []
    source = " ".join(line for line in source.splitlines() if not line.startswith("#"))
    for match in FUNCTION.finditer(" ".join(source.split())):
        before = match.string[: match.start()]
        if before.count("{") == before.count("}") and not before.endswith("> "):
            declarations = [text.partition("=")[0].strip() for text in match[3].split(",") if text.strip()]
            types = [re.sub(r"(?<=[ *&])\w+$", "", text).strip() for text in declarations]
            found.append(Function(match[1].strip(), match[2], types))
    return found


def argument(type_name: str, n: int) -> str:
    real, other = f"PICK(reals, {n})", f"PICK(reals, {n + 3})"
    if type_name.endswith("*"):
        return f"({type_name})out"
    if type_name == "__half":
        return f"__double2half({real})"
    if type_name == "__nv_bfloat16":
        return f"__double2bfloat16({real})"
    if type_name == "__nv_bfloat162":
        return f"__floats2bfloat162_rn({real}, {other})"
    if type_name.endswith("Complex"):
        return f"make_{type_name}({real}, {other})"
    if type_name in ("__half2", "float2"):
        return f"{'__floats2half2_rn' if type_name == '__half2' else 'make_float2'}({real}, {other})"
    if type_name.endswith("char4"):
        return f"make_{type_name}(PICK(integers, {n}), PICK(integers, {n + 1}), 100, 200)"
    if type_name.endswith("&") or type_name.startswith("__"):
        return f"*({type_name.rstrip('&')} *)out"
    return f"({type_name}){real if type_name in ('float', 'double') else f'PICK(integers, {n})'}"


def call(function: Function) -> str:
    arguments = [argument(type_name, n) for n, type_name in enumerate(function.parameters)]
    text = f"{function.name}({', '.join(arguments)})"
    return f"{text};" if function.result == "void" else f"keep(out, {text});"


def write_kernels(path: Path, functions: list[Function]) -> None:
    kernels = [f'extern "C" __global__ void k{i}(char *out) {{ {call(f)} }}\n' for i, f in enumerate(functions)]
    path.write_text("#include <cuda_bf16.h>\n#include <cuComplex.h>\n" + INPUTS + "".join(kernels), encoding="ascii")


def write_one_kernel(path: Path, functions: list[Function]) -> None:
    """Block i calls function i, so that one launch does for all."""
    cases = [f"case {i}: {call(f)} break;\n" for i, f in enumerate(functions)]
    kernel = f"""extern "C" __global__ void all(char *out) {{
        out += blockIdx.x * {THREADS * RESULT_BYTES};
        switch (blockIdx.x) {{ {"".join(cases)} }}
    }}"""
    path.write_text("#include <cuda_bf16.h>\n#include <cuComplex.h>\n" + INPUTS + kernel, encoding="ascii")


def results(ptx: Path, count: int) -> bytes:
    saved = ptx.with_suffix(".bin")
    buffer = f"0=i8:zeros:{count * THREADS * RESULT_BYTES}"
    launch = ["--grid", str(count), "--block", str(THREADS), "--arg", buffer, "--save", f"0={saved}"]
    run(BIN / "minicurun", ptx, "--device", "cpu", "--quiet", *launch)
    return saved.read_bytes()


def agree(function: Function, ours: bytes, theirs: bytes) -> bool:
    """Floating-point results may differ in a few last bits, or in a NaN's: tests/math is the judge of accuracy."""
    forms = {"float": ("<f", 1e-5), "double": ("<d", 1e-14), "__half": ("<e", 1e-3), "__half2": ("<ee", 1e-3)}
    forms |= {"cuFloatComplex": ("<ff", 1e-5), "cuDoubleComplex": ("<dd", 1e-14)}
    if function.result.startswith("__nv_bfloat16"):  # as the floats whose upper halves they are
        ours, theirs = (b"\0\0%b\0\0%b" % (bits[:2], bits[2:]) for bits in (ours, theirs))
        forms[function.result] = ("<ff", 8e-3)
    if ours == theirs or function.result not in forms or ours[-1] != theirs[-1]:
        return ours == theirs
    form, tolerance = forms[function.result]
    if re.search(r"_r[nzud]$", function.name):
        tolerance = 0
    pairs = zip(struct.unpack_from(form, ours), struct.unpack_from(form, theirs))
    return all(math.isclose(a, b, rel_tol=tolerance) or (math.isnan(a) and math.isnan(b)) for a, b in pairs)


def compare_with_nvcc(functions: list[Function], scratch: Path) -> int:
    nvcc = shutil.which("nvcc")
    if nvcc is None:
        return EXIT_SKIPPED
    functions = [
        f
        for f in functions
        if not (INTERNAL.match(f.name) or IMPURE.search(f.name) or f.name in HOST_ONLY_IN_NVCC)
        and f.result != "void"
        and "*" not in "".join(f.parameters)
    ]
    source = scratch / "all.cu"
    write_one_kernel(source, functions)
    flags = ["-ptx", "-w", "-arch=sm_80"]  # before which nvcc lacks some of bfloat16's
    run(nvcc, *flags, "--expt-relaxed-constexpr", source, "-o", scratch / "theirs.ptx")
    run(BIN / "minicuc", *flags, source, "-o", scratch / "ours.ptx")
    ours, theirs = (results(scratch / name, len(functions)) for name in ("ours.ptx", "theirs.ptx"))

    failures = 0
    for i, function in enumerate(functions):
        for thread in range(THREADS):
            start = (i * THREADS + thread) * RESULT_BYTES
            got, want = ours[start : start + RESULT_BYTES], theirs[start : start + RESULT_BYTES]
            if not agree(function, got, want):
                print(f"{function}, thread {thread}: bytes {got[: got[-1]].hex()}, nvcc's {want[: want[-1]].hex()}")
                failures += 1
                break
    print(f"{len(functions) - failures} of {len(functions)} functions agree with nvcc's")
    return 1 if failures else 0


def main() -> int:
    rows, mode = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        prelude = scratch / "prelude.mcu"
        # The device runtime needs a whole program, and tests/toolkit/projects/child_launches is one.
        parts = [path for path in sorted(PRELUDE.glob("*.cuh")) if path.name != "device_runtime.cuh"]
        prelude.write_text("".join(path.read_text("ascii") for path in parts), "ascii")
        functions = free_functions(run(rows) + run(BIN / "minicuc", "-E", "-I", PRELUDE, prelude))
        if mode == "nvcc":
            return compare_with_nvcc(functions, scratch)
        # This one takes only constants, as __ldg gives it.
        functions = [function for function in functions if function.name != "__builtin_load_read_only"]
        write_kernels(scratch / "all.mcu", functions)
        run(BIN / "minicuc", "-w", "-O0", scratch / "all.mcu", "-o", scratch / "all.ptx")
        print(f"{len(functions)} functions compile")
        return 0 if functions else 1


if __name__ == "__main__":
    sys.exit(main())
