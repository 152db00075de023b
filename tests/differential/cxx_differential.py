"""Holds random C++ kernels to the host's compilers, and reports the seeds whose results differ."""
from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import cxx

HERE = Path(__file__).resolve().parent
BATCH = 60  # kernels in a file
SKIPPED = 77
NO_RESULT = "failed (no result)"
Results = dict[int, str]  # by seed: a digest, or why there is none


class Failed(Exception):
    def __init__(self, messages: str) -> None:
        errors = [line for line in messages.splitlines() if "error" in line or "runner:" in line]
        super().__init__(f"failed ({errors[0] if errors else messages[-200:]})")
        self.seeds = {int(seed) for seed in re.findall(r"of_seed(\d+)", messages)}  # likely at fault


def call(*command: str | Path) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, errors="replace", timeout=1800)
    if done.returncode != 0:
        raise Failed(done.stderr or f"exit {done.returncode}")
    return done.stdout


@dataclass(frozen=True)
class Build:
    """One way to compile and run a file of kernels."""
    name: str
    compiler: tuple[str, ...]
    runner: tuple[str, ...] = ()  # none for a host compiler

    def output(self, seeds: list[int], *flags: str) -> str:
        with tempfile.TemporaryDirectory() as scratch:
            source, built = Path(scratch, "kernels.cpp" if not self.runner else "kernels.cu"), Path(scratch, "built")
            text = cxx.source(seeds)
            if not self.runner:
                runs = "".join(f'run("k{seed}", of_seed{seed}::k{seed});\n' for seed in seeds)
                text = f'#include "host.hpp"\n{text}int main() {{\n{runs}}}\n'
            source.write_text(text)
            call(*self.compiler, *flags, "-w", "-std=c++17", source, "-o", built)
            return call(*self.runner, built)

    def results(self, seeds: list[int]) -> Results:
        try:
            return {int(name[1:]): digest for name, digest in map(str.split, self.output(seeds).splitlines())}
        except Failed as failure:
            if len(seeds) == 1:
                return {seeds[0]: str(failure)}
            blamed = failure.seeds & set(seeds)
            if blamed and len(blamed) < len(seeds):
                alone = {seed: self.results([seed])[seed] for seed in blamed}
                return alone | self.results([seed for seed in seeds if seed not in blamed])
        half = len(seeds) // 2
        return self.results(seeds[:half]) | self.results(seeds[half:])


def host_builds(options: argparse.Namespace) -> list[Build]:
    clang = next(filter(shutil.which, ["clang++", *(f"clang++-{version}" for version in range(30, 13, -1))]), None)
    compilers = [name for name in ("g++", clang) if name and shutil.which(name)]
    checks = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all") * options.sanitize
    return [Build(name, (name, "-fsigned-char", "-I", str(HERE), *checks)) for name in compilers]


def device_builds(options: argparse.Namespace) -> list[Build]:
    compilers: dict[str, tuple[str, ...]] = {
        level: (str(options.bin / "minicuc"), "-ptx", f"-{level}") for level in options.levels}
    if options.nvcc:
        compilers["nvcc"] = ("nvcc", "-ptx")
    return [Build(f"{name} on {device}", compiler, (str(options.runner), device))
            for name, compiler in compilers.items() for device in ["gpu" if options.gpu else "cpu"]]


def explain(seed: int, reference: Build, builds: list[Build]) -> None:
    """Prints where each build's events first leave those of the reference."""
    def events(build: Build) -> list[str]:
        lines = [line for line in build.output([seed], "-DSHOW_TRACE").splitlines() if line.startswith("thread")]
        return sorted(lines, key=lambda line: int(line.split()[1].rstrip(":")))
    expected = events(reference)
    for build in builds:
        differences = [pair for pair in zip_longest(expected, events(build)) if pair[0] != pair[1]]
        for wanted, got in differences[:4]:
            print(f"{reference.name}: {wanted}    {build.name}: {got}")


def compare(batch: list[int], builds: list[Build], spare: list[Build]) -> list[dict[Build, str]]:
    """What each build makes of each seed. The spare ones are asked only where the others differ."""
    results = {build: build.results(batch) for build in builds}
    found = {seed: {build: results[build].get(seed, NO_RESULT) for build in builds} for seed in batch}
    disputed = [seed for seed in batch if len(set(found[seed].values())) > 1]
    for build in spare if disputed else []:
        digests = build.results(disputed)
        for seed in disputed:
            found[seed][build] = digests.get(seed, NO_RESULT)
    return list(found.values())


def judge(seed: int, found: dict[Build, str]) -> str:
    """A kernel on which the host's compilers differ has no one meaning, but it must get one of theirs. nvcc has
    faults of its own, such as copying the value of a comma expression, so it is counted but not obeyed."""
    allowed = {digest for build, digest in found.items() if not build.runner and not digest.startswith("failed")}
    wrong = [build for build, digest in found.items() if build.runner and digest not in allowed]
    if len(set(found.values())) == 1 and allowed:
        return "passed"
    if allowed and not wrong:
        return "passed where the host's compilers differ"
    if allowed and all(build.compiler[0] == "nvcc" for build in wrong):
        return "passed where nvcc differs from the host's compilers"
    print(f"seed {seed} ({cxx.theme_of(seed)}): " + ", ".join(f"{build.name} {found[build]}" for build in found))
    return "failed"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=os.environ.get("MINICU_BIN", HERE / "../../build/bin"))
    parser.add_argument("--runner", type=Path, default=HERE / "../../build/tests/differential/differential_runner")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--themes", type=lambda text: text.split(","), default=list(cxx.THEMES),
                        help="only the seeds of these: " + ",".join(cxx.THEMES))
    parser.add_argument("--levels", type=lambda text: text.split(",") if text else [], default=["O0", "O2"])
    parser.add_argument("--nvcc", action="store_true", help="run nvcc's PTX too")
    parser.add_argument("--gpu", action="store_true", help="run on a GPU, not on the CPU device")
    parser.add_argument("--sanitize", action="store_true", help="build the host's versions with ASan and UBSan")
    parser.add_argument("--quick", action="store_true",
                        help="ask g++ only where clang++ differs from the device, which fails the same seeds")
    parser.add_argument("--show", type=int, metavar="SEED", help="only print that kernel")
    parser.add_argument("--explain", type=int, metavar="SEED", help="only print the first events that differ")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    if options.show is not None:
        print(cxx.source([options.show]), end="")
        return 0
    hosts = host_builds(options)
    lacks_gpu = options.gpu and subprocess.run([options.runner, "gpu"], capture_output=True).returncode == SKIPPED
    if not hosts or lacks_gpu or (options.nvcc and not shutil.which("nvcc")):
        print("skipped: a compiler or the GPU is missing")
        return SKIPPED
    builds = hosts + device_builds(options)
    if options.explain is not None:
        explain(options.explain, builds[0], builds[1:])
        return 0

    seeds = list(range(options.first, options.first + options.count))
    seeds = [seed for seed in seeds if cxx.theme_of(seed) in options.themes]
    batches = [seeds[i:i + BATCH] for i in range(0, len(seeds), BATCH)]
    spare = hosts[:-1] if options.quick else []
    verdicts: Counter[str] = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        jobs = [pool.submit(compare, batch, builds[len(spare):], spare) for batch in batches]
        for batch, job in zip(batches, jobs):
            verdicts.update(map(judge, batch, job.result()))
            sys.stdout.flush()
    print(f"compared: {', '.join(build.name for build in builds)}")
    print("C++ differential: " + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))
    return int("failed" in verdicts or not seeds)


if __name__ == "__main__":
    sys.exit(main())
