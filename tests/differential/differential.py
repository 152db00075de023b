#!/usr/bin/env python3
"""Builds random kernels in several ways, runs each build, and reports the seeds whose results differ."""
from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import kernels

HERE = Path(__file__).resolve().parent
BATCH = 25  # kernels in a file
SKIPPED = 77
Digests = dict[int, str]  # by seed


class BuildFailed(Exception):
    pass


def call(*command: str | Path) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, timeout=1800)
    if done.returncode != 0:
        raise BuildFailed(f"{' '.join(map(str, command))} exited {done.returncode}\n{done.stderr[-1500:]}")
    return done.stdout


def digests(output: str) -> Digests:
    return {int(name[1:]): digest for name, digest in map(str.split, output.splitlines())}


def on_host(options: argparse.Namespace, seeds: list[int], folder: Path) -> Digests:
    """The sanitizer is what shows that the generator keeps its promise of no undefined behaviour."""
    alone = [seed for seed in seeds if not kernels.communicates(seed)]
    runs = "".join(f'run("k{seed}", of_seed{seed}::k{seed});\n' for seed in alone)
    (folder / "host.cpp").write_text(f'#include "host.hpp"\n{kernels.source(alone)}int main() {{\n{runs}}}\n')
    checks = ["-fsanitize=undefined,float-cast-overflow", "-fno-sanitize-recover=all"] if options.sanitize else []
    # Without -frounding-math, GCC 12 turns 0.0 - i into -(double)i, which is -0.0 where the true result is +0.0.
    exact = ["-ffp-contract=off", "-frounding-math", "-fsigned-char"]
    call(os.environ.get("CXX", "c++"), "-std=c++17", "-w", *exact, *checks, *options.macros, "-I", HERE,
         folder / "host.cpp", "-o", folder / "host")
    return digests(call(folder / "host"))


def build(options: argparse.Namespace, seeds: list[int], folder: Path) -> dict[str, Digests]:
    """Compiles a batch, and runs it everywhere but on the GPU."""
    folder.mkdir(exist_ok=True)
    source = folder / "kernels.mcu"
    source.write_text(kernels.source(seeds))
    flags = ["-w", "--fmad=false", *options.macros]
    for level in options.levels:
        call(options.minicuc, source, f"-{level}", *flags, "-o", folder / f"{level}.ptx")
    if options.nvcc:
        call("nvcc", "-x", "cu", "-ptx", *flags, source, "-o", folder / "nvcc.ptx")
    results = {f"{name} on cpu": digests(call(options.runner, "cpu", folder / f"{name}.ptx")) for name in options.builds}
    return results | {"host": on_host(options, seeds, folder)}


def build_or_blame(options: argparse.Namespace, seeds: list[int], folder: Path) -> dict[str, Digests]:
    try:
        return build(options, seeds, folder)
    except BuildFailed as failure:
        if len(seeds) == 1:
            print(f"seed {seeds[0]}: {failure}", flush=True)
            return {}
    results: dict[str, Digests] = {}
    for seed in seeds:
        merge(results, build_or_blame(options, [seed], folder))
    return results


def merge(results: dict[str, Digests], more: dict[str, Digests]) -> None:
    for name, values in more.items():
        results.setdefault(name, {}).update(values)


def disagrees(seed: int, results: dict[str, Digests], expected: int) -> bool:
    found = {name: values[seed] for name, values in results.items() if seed in values}
    is_bad = len(set(found.values())) != 1 or len(found) != expected + (not kernels.communicates(seed))
    if is_bad:
        print(f"seed {seed}: " + (", ".join(f"{name} {digest}" for name, digest in found.items()) or "no result"), flush=True)
    return is_bad


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=os.environ.get("MINICU_BIN", HERE / "../../build/bin"))
    parser.add_argument("--runner", type=Path, default=HERE / "../../build/tests/differential/differential_runner")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--levels", type=lambda text: text.split(","), default=["O0", "O3"], help="such as O0,O2,G")
    parser.add_argument("--nvcc", action="store_true", help="run nvcc's PTX too")
    parser.add_argument("--gpu", action="store_true", help="run each build on a GPU too")
    parser.add_argument("--sanitize", action="store_true", help="build the host's version with UBSan")
    parser.add_argument("--show", type=int, metavar="SEED", help="only print that kernel")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    options.minicuc = options.bin / "minicuc"
    options.builds = options.levels + ["nvcc"] * options.nvcc
    # nvcc 13.0 itself gets some of the loops of edges.py wrong, and makes them endless.
    options.macros = ["-DWITHOUT_EDGES"] * options.nvcc
    return options


def main() -> int:
    options = parse_options()
    if options.show is not None:
        print(kernels.source([options.show]), end="")
        return 0
    if options.nvcc and not shutil.which("nvcc"):
        print("skipped: there is no nvcc")
        return SKIPPED
    if options.gpu and subprocess.run([options.runner, "gpu"], capture_output=True).returncode == SKIPPED:
        print("skipped: there is no GPU")
        return SKIPPED
    seeds = list(range(options.first, options.first + options.count))
    batches = [seeds[i:i + BATCH] for i in range(0, len(seeds), BATCH)]
    results: dict[str, Digests] = {}
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(options.jobs) as pool:
        folders = [Path(scratch, str(batch[0])) for batch in batches]
        for more in pool.map(build_or_blame, [options] * len(batches), batches, folders):
            merge(results, more)
        # Most of a GPU run is the driver's compiling, so a few processes share the files.
        runs = [(name, pool.submit(call, options.runner, "gpu", *(folder / f"{name}.ptx" for folder in folders[i::4])))
                for name in options.builds for i in range(4) if options.gpu]
        for name, run in runs:
            merge(results, {f"{name} on gpu": digests(run.result())})
    failed = sum(disagrees(seed, results, len(options.builds) * (1 + options.gpu)) for seed in seeds)
    print(f"compared: {', '.join(results)}" + ("; --show SEED prints a kernel" if failed else ""))
    print(f"differential: {len(seeds) - failed} passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
