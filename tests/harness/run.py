#!/usr/bin/env python3
"""Runs test files that hold their own expectations. See docs/testing.md."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
import textwrap
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import testfile
from modes import MODES
from stages import Job
from tools import Tools

EXIT_SKIPPED = 77
ROOT = Path(__file__).resolve().parents[2]


def find_tests(paths: list[Path]) -> list[Path]:
    found = []
    for path in paths:
        found += [file for file in sorted(path.rglob("*")) if file.is_file()] if path.is_dir() else [path]
    return [path.resolve() for path in found if testfile.is_test(path)]


def run_one(path: Path, mode: str, tools: Tools) -> tuple[str, str]:
    """The outcome, and the reason for a failure or a skip."""
    try:
        test = testfile.load(path)
        if mode in test.skipped_modes:
            return "not applicable", ""
        for need in test.requires:
            tools.require(need)
        with tempfile.TemporaryDirectory(prefix="minicu-test-") as scratch:
            return "passed" if MODES[mode](Job(test, tools, Path(scratch))) else "not applicable", ""
    except testfile.Failure as failure:
        return "failed", str(failure)
    except testfile.Skip as skip:
        return "skipped", str(skip)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="test files, or folders to search")
    parser.add_argument("--mode", choices=MODES, default="cpu", help="default: cpu")
    binaries = os.environ.get("MINICU_BIN", ROOT / "build" / "bin")
    parser.add_argument("--bin", type=Path, default=binaries, help="the folder of minicuc and minicurun")
    parser.add_argument("--cache", type=Path, help="where to keep nvcc's PTX; default: beside that folder")
    parser.add_argument("--batch", action="store_true", help="launch through minicurun-batch, which starts a GPU once")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count(), help="default: one for each core")
    arguments = parser.parse_args()
    for path in arguments.paths:
        if not path.exists():
            parser.error(f"no such file or folder: {path}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    binaries = arguments.bin.resolve()
    tools = Tools(binaries, (arguments.cache or binaries.parent / "nvcc-cache").resolve(), arguments.batch)
    paths = find_tests(arguments.paths)
    if not paths:
        print("no file holds an expectation", file=sys.stderr)
        return 1

    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        outcomes = pool.map(lambda path: run_one(path, arguments.mode, tools), paths)
        for path, (outcome, reason) in zip(paths, outcomes):
            counts[f"skipped ({reason})" if outcome == "skipped" else outcome] += 1
            if outcome == "failed":
                print(f"FAILED {os.path.relpath(path)}\n{textwrap.indent(reason, '    ')}", flush=True)
    print(f"{arguments.mode}: " + ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()))
    if counts["failed"]:
        return 1
    return 0 if counts["passed"] else EXIT_SKIPPED


if __name__ == "__main__":
    sys.exit(main())
