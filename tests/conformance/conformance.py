#!/usr/bin/env python3
"""Runs a kernel for each instruction form, and compares its results with those that a real GPU gave.

    conformance.py RUNNER                             check the CPU device against digests.txt
    conformance.py RUNNER --device gpu --record       write digests.txt anew (needs sm_90)
    conformance.py RUNNER --device gpu --save FOLDER  keep the full results, for the next line
    conformance.py RUNNER --against FOLDER            show the cases in which a form differs
"""

import argparse
import concurrent.futures
import gzip
import os
import re
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from typing import Optional

import bounds
import kernels
from forms import TEXTURES, Form, all_forms
from inputs import CASES, column

DIGESTS = Path(__file__).with_name("digests.txt")
FORMS_PER_MODULE = 128
CASES_SHOWN = 4
SKIP = 77


def digest(output: bytes) -> str:
    return f"{zlib.crc32(output):08x}"


def run_module(options: argparse.Namespace, forms: list[Form], inputs: kernels.Inputs, folder: Path) -> list[bytes]:
    command = [*options.runner, options.device, str(CASES), str(kernels.BLOCK), str(folder / "inputs")]
    command += [" ".join(map(str, texture)) for texture in TEXTURES]
    done = subprocess.run(command, input=kernels.module(forms, inputs).encode(), stdout=subprocess.PIPE, check=False)
    size = kernels.OUTPUT_SIZE
    if done.returncode == SKIP:
        sys.exit(SKIP)
    if done.returncode != 0:
        print(f"the runner ended with {done.returncode} at {forms[min(len(done.stdout) // size, len(forms) - 1)].name}")
    return [done.stdout[index * size : (index + 1) * size] for index in range(len(forms))]


def run_all(options: argparse.Namespace, forms: list[Form]) -> list[bytes]:
    """The output of each form, which is empty if it did not run."""
    inputs = kernels.Inputs(forms)
    batches = [forms[start : start + FORMS_PER_MODULE] for start in range(0, len(forms), FORMS_PER_MODULE)]
    with tempfile.TemporaryDirectory() as name, concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        (Path(name) / "inputs").write_bytes(inputs.bytes)
        results = pool.map(lambda batch: run_module(options, batch, inputs, Path(name)), batches)
        return [output for outputs in results for output in outputs]


def saved_path(folder: Path, form: Form) -> Path:
    return folder / (form.name.replace("/", "_") + ".gz")


def show_differences(form: Form, got: bytes, wanted: bytes) -> str:
    sources = [column(*key) for key in kernels.columns_of(form)]
    records = enumerate(zip(kernels.RECORD.iter_unpack(got), kernels.RECORD.iter_unpack(wanted)))
    lines = [f"\n    case {case}: {' '.join(f'{source[case]:#x}' for source in sources)}"
             f" gives {ours[0]:#x} {ours[1]:#x}, not {theirs[0]:#x} {theirs[1]:#x}"
             for case, (ours, theirs) in records if ours != theirs]
    return f" in {len(lines)} cases" + "".join(lines[:CASES_SHOWN])


def fault_of(form: Form, output: bytes, digests: dict[str, str], against: Optional[Path]) -> Optional[str]:
    if len(output) != kernels.OUTPUT_SIZE:
        return "did not run"
    if form.is_approximate:
        return bounds.first_violation(form, output)
    if form.name not in digests:
        return "has no digest: record one on a GPU"
    if digest(output) == digests[form.name]:
        return None
    details = show_differences(form, output, gzip.decompress(saved_path(against, form).read_bytes())) if against else ""
    return "differs from the GPU" + details


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runner", nargs="+", help="the program built from runner.c, after its emulator if any")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--only", default="", metavar="REGEX", help="the names of the forms to run")
    parser.add_argument("--record", action="store_true")
    parser.add_argument("--save", type=Path, metavar="FOLDER")
    parser.add_argument("--against", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    if options.record and not options.device.startswith("gpu"):
        parser.error("digests must come from a GPU")

    known = all_forms()
    forms = [form for form in known if re.search(options.only, form.name)]
    results = list(zip(forms, run_all(options, forms)))
    digests = dict(line.split() for line in DIGESTS.read_text().splitlines())
    if options.record:
        digests |= {form.name: digest(output) for form, output in results if output and not form.is_approximate}
        DIGESTS.write_text("".join(f"{form.name} {digests[form.name]}\n" for form in known if form.name in digests))
    if options.save:
        options.save.mkdir(parents=True, exist_ok=True)
        for form, output in results:
            saved_path(options.save, form).write_bytes(gzip.compress(output, 1))

    verdicts = [(form.name, fault_of(form, output, digests, options.against)) for form, output in results]
    faults = [f"{name} {fault}\n" for name, fault in verdicts if fault]
    approximate = sum(form.is_approximate for form in forms)
    print(f"{''.join(faults)}{len(forms) - approximate} exact and {approximate} approximate forms, {len(faults)} wrong")
    return 1 if faults or not forms else 0


if __name__ == "__main__":
    sys.exit(main())
