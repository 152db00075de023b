#!/usr/bin/env python3
"""Builds projects that were written for CUDA's toolkit, and compares what they print with its build on a real GPU.

A project is a folder of projects/ with build.sh and run.sh; NAME.expected holds its output. It is built against a
moved copy of the installation, with no real toolkit in reach. build.sh exits 77 if the machine lacks something.
A line `# slow` in it leaves the project to --slow, and `# mistakes` says that it makes some on purpose.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from difflib import unified_diff
from pathlib import Path

HERE = Path(__file__).resolve().parent
SKIP = 77


def bash(script, folder, environment):
    return subprocess.run(["bash", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True,
                          errors="replace", timeout=300)


def moved_environment(prefix, destination):
    """The variables that --env sets for a copy of the installation."""
    for part in ("include", "lib/minicu"):
        shutil.copytree(prefix / part, destination / part, symlinks=True)
    (destination / "bin").mkdir()
    for part in ("bin/minicuc", "bin/minicurun", "lib/libminicudart.a"):
        shutil.copy(prefix / part, destination / part)
    clean = {name: value for name, value in os.environ.items() if not re.match("CUDA|CPATH|LIBRARY_PATH", name)}
    folders = [folder for folder in clean["PATH"].split(":") if not Path(folder, "../nvvm").is_dir()]
    clean["PATH"] = ":".join([str(destination / "bin")] + folders)
    listing = bash('eval "$(minicuc --env)"; env -0', destination, clean).stdout
    return dict(entry.split("=", 1) for entry in listing.split("\0") if entry)


def has_mark(project, mark):
    return re.search(f"^# {mark}\\b", (project / "build.sh").read_text(), re.M)


def check(project, environment, device, record):
    """What is wrong with one project; nothing; or None if it cannot be built here."""
    expected = project.with_suffix(".expected")
    with tempfile.TemporaryDirectory() as parent:
        folder = shutil.copytree(project, Path(parent, "project"))
        built = bash(". ./build.sh", folder, environment)
        if built.returncode == SKIP:
            return None
        if built.returncode != 0:
            return f"the build said:\n{built.stdout[-2000:]}{built.stderr[-3000:]}"
        if record:
            result = bash(". ./run.sh", folder, environment)
            expected.write_text(result.stdout)
            return f"exit {result.returncode}\n{result.stderr}" if result.returncode else ""
        is_correct = not has_mark(project, "mistakes")
        for checking in ("0", "1") if is_correct and device == "cpu" else ("0",):
            result = bash(". ./run.sh", folder, dict(environment, MINICU_DEVICE=device, MINICU_CHECK=checking))
            difference = "".join(unified_diff(expected.read_text().splitlines(True), result.stdout.splitlines(True)))
            has_finding = re.search("error:|warning:", result.stderr)
            if difference or result.returncode not in (0, 1) or (is_correct and (result.returncode or has_finding)):
                return f"MINICU_CHECK={checking}: exit {result.returncode}\n{difference}{result.stderr[-3000:]}"
    return ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--bin", type=Path, default=os.environ.get("MINICU_BIN", HERE / "../../build/bin"))
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--slow", action="store_true")
    parser.add_argument("--record", action="store_true", help="write the expected output with the real toolkit")
    args = parser.parse_args()

    devices = subprocess.run([args.bin / "minicurun", "--list-devices"], capture_output=True, text=True).stdout
    if (args.record or args.device == "gpu") and not re.search("^gpu:0", devices, re.M):
        print("skipped: there is no GPU")
        return SKIP
    projects = [HERE / "projects" / name for name in args.names] or [
        project for project in sorted((HERE / "projects").iterdir())
        if project.is_dir() and bool(has_mark(project, "slow")) == args.slow]
    with tempfile.TemporaryDirectory() as moved, ThreadPoolExecutor(os.cpu_count()) as pool:
        environment = dict(os.environ) if args.record else moved_environment(args.bin.resolve().parent, Path(moved))
        environment["PYTHON"] = sys.executable
        if os.environ.get("MINICU_SANITIZE"):
            environment["LDFLAGS"] = "-fsanitize=" + os.environ["MINICU_SANITIZE"]
        problems = list(pool.map(lambda project: check(project, environment, args.device, args.record), projects))
    for project, problem in zip(projects, problems):
        print("skipped" if problem is None else "FAILED" if problem else "passed", project.name, problem or "")
    if all(problem is None for problem in problems):
        return SKIP
    return int(any(problems))


if __name__ == "__main__":
    sys.exit(main())
