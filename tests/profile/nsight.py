#!/usr/bin/env python3
"""Holds --profile against Nsight Compute, on the kernels of patterns.cuh.

    nsight.py            compare minicurun's counts with those recorded in nsight.csv
    nsight.py --record   on a GPU machine with minicuc and ncu: print a new nsight.csv
"""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PATTERNS = HERE / "patterns.cuh"
ELEMENTS = 65536

# For these, the GPU counts a few wavefronts more than the addresses explain, and not the same number each time.
MOST_EXTRA_WAVEFRONTS = {"register_tiled_4x4": 0.02}

# Each of the profile's counts, and the hardware counters whose sum it should be.
GLOBAL_OPERATIONS = ("ld", "st", "atom", "red")
COUNTERS = {
    "global_requests": [f"l1tex__t_requests_pipe_lsu_mem_global_op_{op}.sum" for op in GLOBAL_OPERATIONS],
    "global_sectors": [f"l1tex__t_sectors_pipe_lsu_mem_global_op_{op}.sum" for op in GLOBAL_OPERATIONS],
    "shared_wavefronts": [f"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{op}.sum" for op in ("ld", "st")],
}


def launches() -> list[tuple[str, str, str]]:
    """Each kernel's name, grid and block."""
    return re.findall(r"^KERNEL\((\w+)\) \{ // launch: (\S+) (\S+)$", PATTERNS.read_text(), re.MULTILINE)


def record(folder: Path) -> None:
    calls = "".join(f"{name}<<<dim3({grid}), dim3({block})>>>(a, b);\n" for name, grid, block in launches())
    (folder / "main.cu").write_text(
        f'#include "patterns.cuh"\nint main() {{\nfloat *a, *b;\n'
        f"cudaMalloc(&a, {ELEMENTS} * 4); cudaMalloc(&b, {ELEMENTS} * 4); cudaMemset(a, 0, {ELEMENTS} * 4);\n"
        f"{calls}return cudaDeviceSynchronize();\n}}\n"
    )
    subprocess.run(["minicuc", "-I", HERE, "main.cu", "-o", "main"], cwd=folder, check=True)
    metrics = ",".join(counter for counters in COUNTERS.values() for counter in counters)
    command = ["ncu", "--clock-control", "none", "--csv", "--page", "raw", "--metrics", metrics, "./main"]
    output = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout
    print("kernel", *COUNTERS, sep=",")
    for row in csv.DictReader(line for line in output.splitlines() if line.startswith('"')):
        if row["Kernel Name"]:  # the first row has the units
            sums = (sum(int(row[counter].replace(",", "")) for counter in counters) for counters in COUNTERS.values())
            print(row["Kernel Name"], *sums, sep=",")


def compare(folder: Path) -> int:
    programs = Path(os.environ.get("MINICU_BIN", HERE.parents[1] / "build" / "bin"))
    ptx, report = folder / "patterns.ptx", folder / "report.json"
    (folder / "patterns.mcu").write_text('#include "patterns.cuh"\n')
    subprocess.run([programs / "minicuc", "-I", HERE, folder / "patterns.mcu", "-o", ptx], check=True)
    recorded = {row["kernel"]: row for row in csv.DictReader((HERE / "nsight.csv").read_text().splitlines())}
    failures = 0
    for name, grid, block in launches():
        subprocess.run(
            [programs / "minicurun", ptx, "--kernel", name, "--grid", grid, "--block", block, "--profile", "--quiet"]
            + ["--arg", f"a=zeros:{ELEMENTS}", "--arg", f"b=zeros:{ELEMENTS}", "--json", report],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        lines = json.loads(report.read_text())["profile"]
        for key in COUNTERS:
            counted, wanted = sum(line[key] for line in lines), int(recorded[name][key])
            extra = MOST_EXTRA_WAVEFRONTS.get(name, 0) * counted if key == "shared_wavefronts" else 0
            if not counted <= wanted <= counted + extra:
                print(f"{name}: {key} is {counted}, but should be {wanted}")
                failures += 1
    print(f"{len(recorded)} kernels, {failures} wrong counts")
    return 1 if failures else 0


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1:] == ["--record"]:
            record(Path(folder))
            return 0
        return compare(Path(folder))


if __name__ == "__main__":
    sys.exit(main())
