#!/usr/bin/env python3
"""Times minicu's libraries beside NVIDIA's: the build of a Thrust program, and on a GPU their algorithms."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]


def seconds(command: list) -> float:
    """On a processor, with all of the command's children."""
    before = os.times()
    subprocess.run(command, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def time_builds(compilers: list, source: Path, binary: Path, repeat: int) -> None:
    pairs = [[seconds([compiler, "--extended-lambda", source, "-o", binary]) for compiler in compilers]
             for _ in range(repeat)]  # in turns, so that a change of load falls on both
    ours, theirs = (statistics.median(times) for times in zip(*pairs))
    print(f"{'build ' + source.name:28}{ours:10.2f} s{theirs:11.2f} s{ours / theirs:9.2f}", flush=True)


def time_algorithms(compilers: list, folder: Path) -> bool:
    """False if a result differs."""
    binaries = [folder / "ours", folder / "theirs"]
    builds = [subprocess.Popen([compiler, "-O2", "-arch=native", HERE / "time_libraries.cu", "-lcublas", "-o", binary])
              for compiler, binary in zip(compilers, binaries)]
    if any([build.wait() for build in builds]):
        return False
    environment = {**os.environ, "MINICU_DEVICE": "gpu"}
    outputs = [subprocess.check_output([binary], text=True, env=environment).splitlines() for binary in binaries]
    do_all_agree = True
    for our_line, their_line in zip(*outputs):
        name, ours, our_result = our_line.split()
        _, theirs, their_result = their_line.split()
        remark = "" if our_result == their_result else "  THE RESULTS DIFFER"
        do_all_agree &= not remark
        print(f"{name:28}{float(ours):9.3f} ms{float(theirs):10.3f} ms{float(ours) / float(theirs):9.2f}{remark}")
    return do_all_agree


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", type=Path, default=sorted(ROOT.glob("samples/*_thrust.cu")))
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--repeat", type=int, default=3, help="of each build; 0 leaves the builds out")
    args = parser.parse_args()
    if not shutil.which("nvcc"):
        print("skipped: no nvcc to compare with")
        return 77

    compilers = [args.bin / "minicuc", "nvcc"]
    print(f"{'':28}{'minicu':>12}{'NVIDIA':>13}{'ratio':>9}")
    with tempfile.TemporaryDirectory() as folder:
        for source in args.programs if args.repeat else []:
            time_builds(compilers, source, Path(folder, "program"), args.repeat)
        if "gpu:" not in subprocess.check_output([args.bin / "minicurun", "--list-devices"], text=True):
            print("skipped: no GPU for the algorithms")
            return 0
        return 0 if time_algorithms(compilers, Path(folder)) else 1


if __name__ == "__main__":
    sys.exit(main())
