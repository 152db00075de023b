#!/usr/bin/env python3
"""Runs the kernels of mistakes/ and correct/ as NVIDIA's tools see them.

    peers.py nvcc        --check must judge nvcc's PTX as it does minicuc's
    peers.py sanitizer   on a GPU machine: print, as CSV, which mistakes compute-sanitizer reports
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "harness"))

import stages  # noqa: E402
import testfile  # noqa: E402
import toolkit  # noqa: E402
from tools import Tools  # noqa: E402

PROGRAMS = Path(os.environ.get("MINICU_BIN", HERE.parents[1] / "build" / "bin"))
NVCC = shutil.which("nvcc") or shutil.which("nvcc", path="/usr/local/cuda/bin")
# By the first word of a mistake's name.
SANITIZER_TOOLS = {
    "race": "racecheck",
    "bounds": "memcheck",
    "misaligned": "memcheck",
    "uninitialized": "initcheck",
    "barrier": "synccheck",
    "mask": "synccheck",
}
SANITIZER_SUMMARY = re.compile(r"(?:ERROR|RACECHECK) SUMMARY: (\d+)")

# nvcc's PTX has no checks of subscripts, and this overrun stays within its array.
ONLY_FROM_MINICUC = {"bounds_column_into_the_next_row"}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def build_with_nvcc(path: Path, flag: str, folder: Path) -> Path:
    ptx = folder / f"{path.stem}{flag}.ptx"
    output_of(str(NVCC), "-x", "cu", "-ptx", "-w", flag, path, "-o", ptx)
    ours = output_of(PROGRAMS / "minicuc", "-w", "-O0", path, "-o", "-")
    job = stages.Job(testfile.load(path), Tools(PROGRAMS, folder, batches_launches=False), folder)
    ptx.write_text(toolkit.with_signatures(job, ptx.read_text(), ours))
    return ptx


def launch_command(test: testfile.TestFile, ptx: Path) -> list[str]:
    step = test.runs[0]
    return [str(PROGRAMS / "minicurun"), str(ptx), *stages.launch_flags(step), *stages.value_flags(step)]


def judge(folder: Path, path: Path, flag: str) -> str | None:
    """What is wrong with the findings on nvcc's build of `path`, if anything."""
    test = testfile.load(path)
    ptx = build_with_nvcc(path, flag, folder)
    report = ptx.with_suffix(".json")
    subprocess.run([*launch_command(test, ptx), "--json", report], check=False, capture_output=True)
    result = json.loads(report.read_text())
    seen = [(f"{found['kind']} {found['severity']}", found["line"]) for found in result["findings"]]
    wanted = [(finding.kind, finding.line) for finding in test.findings]
    if path.parent.name == "correct" and flag != "-G":  # an optimiser may remove what deserves a warning
        return None if result["status"] == "ok" else f"{path.name} {flag}: {result['status']}, {seen}"
    if seen != wanted or (path.parent.name == "correct" and result["status"] != "ok"):
        return f"{path.name} {flag}: {result['status']}, {seen} instead of {wanted}"
    return None


def check_nvcc_builds(folder: Path) -> int:
    builds = [(path, "-G") for path in sorted(HERE.glob("mistakes/*.mcu")) if path.stem not in ONLY_FROM_MINICUC]
    builds += [(path, flag) for path in sorted(HERE.glob("correct/*.mcu")) for flag in ("-G", "-lineinfo")]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        problems = [problem for problem in pool.map(partial(judge, folder), *zip(*builds)) if problem]
    print(*problems, f"{len(builds)} builds, {len(problems)} misjudged", sep="\n")
    return 1 if problems else 0


def sanitize(folder: Path, path: Path) -> list[str]:
    tool = SANITIZER_TOOLS[path.stem.partition("_")[0]]
    launch = launch_command(testfile.load(path), build_with_nvcc(path, "-G", folder))
    launch.remove("--check")
    # A misused barrier can hang the launch where nothing in the process can stop it.
    command = ["timeout", "-s", "KILL", "30", "compute-sanitizer", "--tool", tool, *launch, "--device", "gpu"]
    done = subprocess.run(command, check=False, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    print(f"{path.stem}:\n{done.stdout}", file=sys.stderr)
    summary = SANITIZER_SUMMARY.search(done.stdout)
    if summary and int(summary.group(1)) > 0:
        return [path.stem, tool, "found"]
    return [path.stem, tool, "missed" if summary and done.returncode == 0 else "did not run to its end"]


def record_sanitizer(folder: Path) -> int:
    print("kernel,tool,verdict")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for row in pool.map(partial(sanitize, folder), sorted(HERE.glob("mistakes/*.mcu"))):
            print(*row, sep=",", flush=True)
    return 0


def main() -> int:
    actions = {"nvcc": check_nvcc_builds, "sanitizer": record_sanitizer}
    if len(sys.argv) != 2 or sys.argv[1] not in actions:
        sys.exit(__doc__)
    if not NVCC:
        print("skipped: no nvcc")
        return 77
    with tempfile.TemporaryDirectory() as folder:
        return actions[sys.argv[1]](Path(folder))


if __name__ == "__main__":
    sys.exit(main())
