#!/usr/bin/env python3
"""Builds whole programs, and compares what they print with what nvcc's build printed on a real GPU.

A program is NAME.cu, or a folder NAME of source files; NAME.expected holds its output. Those of styles/ are correct
programs: they must exit 0 and raise no finding, under MINICU_CHECK too. Those of codes/ make mistakes on purpose.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from difflib import unified_diff
from pathlib import Path

HERE = Path(__file__).resolve().parent
SKIP = 77


def run(command: list, **variables: str) -> subprocess.CompletedProcess:
    environment = {**os.environ, **variables}
    return subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace", timeout=120)


def sources_of(program: Path) -> list[Path]:
    return sorted(p for p in program.iterdir() if p.suffix in (".cu", ".cpp", ".c")) if program.is_dir() else [program]


def check(program: Path, compiler: str, device: str, record: bool, emulator: str) -> str:
    """What is wrong with one program, or nothing."""
    sources = sources_of(program)
    expected = program.with_suffix(".expected")
    variables = dict(re.findall(r"^// environment: (\w+)=(.*)", sources[0].read_text(), re.M), MINICU_DEVICE=device)
    is_correct = program.parent.name != "codes"
    with tempfile.TemporaryDirectory() as folder:
        binary = Path(folder, "program")
        flags = re.findall(r"^// nvcc: (\S+)", sources[0].read_text(), re.M)
        built = run([compiler, *flags, *sources, "-o", binary])
        if built.returncode != 0 or (built.stderr and not record):
            return f"the build said:\n{built.stderr}"
        if record:
            result = run([binary])
            expected.write_text(result.stdout)
            return f"exit {result.returncode}\n{result.stderr}" if result.returncode else ""
        for checking in ("0", "1") if is_correct and device == "cpu" else ("0",):
            result = run([*emulator.split(), binary], MINICU_CHECK=checking, **variables)
            difference = "".join(unified_diff(expected.read_text().splitlines(True), result.stdout.splitlines(True)))
            has_finding = re.search("error:|warning:", result.stderr)
            if difference or result.returncode not in (0, 1) or (is_correct and (result.returncode or has_finding)):
                return f"MINICU_CHECK={checking}: exit {result.returncode}\n{difference}{result.stderr[-3000:]}"
    return ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", type=Path)
    parser.add_argument("--bin", type=Path, default=os.environ.get("MINICU_BIN", HERE / "../../build/bin"))
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--emulator", default="", help="the command that runs a program for another processor")
    parser.add_argument("--record", action="store_true", help="write the expected output from nvcc's build, on a GPU")
    args = parser.parse_args()
    if args.device == "gpu" and not re.search("^gpu:", run([args.bin / "minicurun", "--list-devices"]).stdout, re.M):
        print("skipped: no GPU")
        return SKIP

    everything = [path for folder in ("styles", "codes") for path in sorted((HERE / folder).iterdir())]
    programs = args.programs or [path for path in everything if path.suffix == ".cu" or path.is_dir()]
    compiler = "nvcc" if args.record else str(args.bin / "minicuc")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        problems = list(pool.map(lambda each: check(each, compiler, args.device, args.record, args.emulator), programs))
    for program, problem in zip(programs, problems):
        if problem:
            print(f"FAILED {program.name}: {problem}")
    print(f"{problems.count('')} of {len(programs)} programs passed")
    return 1 if any(problems) else 0


if __name__ == "__main__":
    sys.exit(main())
