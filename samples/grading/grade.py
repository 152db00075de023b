#!/usr/bin/env python3
"""Grades a folder of submissions in parallel, and prints a line for each.

    samples/grading/grade.py samples/grading/submissions

The exercise: write `__global__ void total(const int *values, int *sum, int n)`, which adds n values to *sum, for
blocks of 256 threads. To set another, change EXERCISE.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Arguments go by position, so that students may name their parameters as they like.
EXERCISE = "--kernel total --grid 4 --block 256 --arg 0=iota:1000 --arg 1=zeros:1 --arg 2=1000 --expect 1=499500"

# Steps, unlike seconds, give the same grade on a busy machine. The timeout is only a last resort, for the compiler too.
LIMITS = "--device cpu --check --threads 1 --max-steps 1000000 --max-memory 256M --max-output 64K --timeout 60"


def grade(submission: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "report.json"
        command = ["minicurun", str(submission.resolve()), *EXERCISE.split(), *LIMITS.split(), "--json", str(path)]
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        # There is no report only if the flags are wrong, or something outside killed the run.
        report = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {"status": "environment"}

    errors = [finding for finding in report.get("findings", []) if finding["severity"] == "error"]
    if errors:
        reason = errors[0]["kind"] + (f" at line {errors[0]['line']}" if errors[0]["line"] else "")
    else:
        reason = report.get("message", "").partition("\n")[0]
    return f"{submission.stem:12}{report['status']:15}{reason}".rstrip()


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: grade.py FOLDER")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for line in pool.map(grade, sorted(Path(sys.argv[1]).glob("*.mcu"))):
            print(line)


if __name__ == "__main__":
    main()
