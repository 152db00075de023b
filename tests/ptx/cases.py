#!/usr/bin/env python3
"""Holds the PTX reader to the one-line cases of the *.cases files here, and to its limits.

    cases.py VERDICTS           the reader gives each case's verdict, at its ^ if it has one
    cases.py VERDICTS --huge    it refuses input that is too large, which takes a gigabyte to show
    cases.py VERDICTS --ptxas   ptxas refuses the errors, and accepts the rest

A case is `PTX  // VERDICT`, where VERDICT is `ok`, `error: TEXT` or `unsupported: TEXT`. The PTX goes into the body of
a kernel, or before it if the line starts with `module:`. A line that starts with `file:` is a whole file.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HEADER = ".version 8.1 .target sm_90 .address_size 64\n"
DECLARATIONS = """.global .u32 g; .const .u32 c[4]; .shared .u32 sh[4];
.func (.param .b32 result) fn(.param .b32 value) { ret; } .func (.reg .b32 result) fr(.reg .b32 value) { ret; }
"""
KERNEL = """.entry k(.param .u64 kp) {
.reg .pred p, q; .reg .b16 h; .reg .f16 fh; .reg .b32 r; .reg .u32 u; .reg .s32 s; .reg .f32 f; .reg .b64 rd;
.reg .u64 ud; .reg .f64 fd; .reg .v2 .f32 v; .reg .b32 %r<4>; .local .u32 loc[4];
"""


class Case(NamedTuple):
    label: str
    text: str  # with a ^ before the place of the error, if that matters
    verdict: str

    @property
    def ptx(self) -> bytes:
        return self.text.replace("^", "", 1).encode()


def in_kernel(statements: str) -> str:
    return f"{HEADER}{DECLARATIONS}{KERNEL}{statements}\nret; }}\n"


def written_cases() -> Iterator[Case]:
    for path in sorted(Path(__file__).parent.glob("*.cases")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if not line or line.startswith("#"):
                continue
            ptx, verdict = (part.strip() for part in line.rsplit(" // ", 1))
            if ptx.startswith("file:"):
                ptx = ptx.removeprefix("file:") + "\n"
            elif ptx.startswith("module:"):
                ptx = f"{HEADER}{DECLARATIONS}{ptx.removeprefix('module:')}\n"
            else:
                ptx = in_kernel(ptx)
            yield Case(f"{path.name}:{number}", ptx, verdict)


def generated_cases() -> Iterator[Case]:
    """Files as editors save them, and the limits. The driver never sees the first as they are."""
    mistake = in_kernel("/* two\nlines */\tadd.u32 r, r, ^missing;")
    for name, ending in ("LF", "\n"), ("CRLF", "\r\n"), ("CR", "\r"):
        yield Case(name, mistake.replace("\n", ending), "error: undeclared name 'missing'")
    yield Case("BOM and comments", "\ufeff// r\u00e9sum\u00e9\n" + in_kernel("/* \u4e2d\u6587 */").rstrip(), "ok")
    yield Case("missing ';'", in_kernel("add.u32 r, r, r^\nret;"), "error: expected ';' before 'ret'")
    yield Case("empty", "", "error: PTX must start with '.version'")
    yield Case("deep scopes", in_kernel("{" * 400 + "}" * 400), "ok")
    yield Case("too deep scopes", in_kernel("{" * 100000), "limit: nested too deeply")
    yield Case("too deep expression", in_kernel("mov.u32 r, " + "(-" * 100000), "limit: nested too deeply")
    yield Case("long name", in_kernel(f".reg .b32 {'x' * 100000}; mov.u32 {'x' * 100000}, 1;"), "ok")
    yield Case("many registers", in_kernel(".reg .b32 %many<4000000000>; mov.u32 %many3999999999, 1;"), "ok")
    yield Case("rank", in_kernel(".local .u8 a" + "[1]" * 17 + ";"), "limit: more than 16 dimensions")
    yield Case("variable size", in_kernel(".local .u64 a[4294967296][4294967296];"), "limit: larger than 1 TiB")
    yield Case("parameters", HEADER + ".func f(.param .b8 a[2000000]);", "limit: more than 1048576 bytes")


def huge_cases() -> Iterator[Case]:
    yield Case("text size", HEADER + " " * (64 << 20), "limit: larger than 64 MiB")
    yield Case("memory", in_kernel("mov.b32 {" + "r," * 8000000 + "r}, r;"), "limit: more than 1024 MiB")


def fault_of(case: Case, answer: str) -> str:
    kind, _, text = case.verdict.partition(": ")
    if answer.split()[0] != kind or text not in answer:
        return f"expected '{case.verdict}'"
    if "^" in case.text:
        lines = (case.text[: case.text.index("^")] + "^").splitlines()
        if answer.split()[1:3] != [str(len(lines)), str(len(lines[-1]))]:
            return f"expected it at {len(lines)}:{len(lines[-1])}"
    return ""


def check_reader(command: list[str], cases: list[Case]) -> int:
    done = subprocess.run(command, input=b"".join(c.ptx + b"\0" for c in cases), stdout=subprocess.PIPE, check=True)
    answers = done.stdout.decode().splitlines()
    assert len(answers) == len(cases)
    faults = [f"{c.label}: {fault}, but got '{a}'" for c, a in zip(cases, answers) if (fault := fault_of(c, a))]
    print(*faults, f"{len(cases)} cases, {len(faults)} wrong", sep="\n")
    return len(faults)


def check_ptxas(cases: list[Case]) -> int:
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "case.ptx"
        for case in cases:
            path.write_bytes(case.ptx)
            done = subprocess.run(["ptxas", "-arch=sm_90", path, "-o", os.devnull], capture_output=True, check=False)
            if (done.returncode != 0) != case.verdict.startswith("error"):
                print(f"{case.label}: ptxas disagrees: {done.stderr.decode() or 'it accepts this'}")
                faults += 1
    return faults


def main() -> int:
    cases = list(written_cases())
    if "--ptxas" in sys.argv:
        return min(check_ptxas(cases), 1) if shutil.which("ptxas") else 77
    if "--huge" in sys.argv:
        return min(check_reader([sys.argv[1]], list(huge_cases())), 1)
    # A GPU run reads only signatures, so nothing within a body may stop it.
    bodies = [c for c in cases if KERNEL in c.text and c.verdict != "ok" and "/*" not in c.text]
    faults = check_reader([sys.argv[1]], cases + list(generated_cases()))
    faults += check_reader([sys.argv[1], "signatures"], [Case(c.label, c.ptx.decode(), "ok") for c in bodies])
    return min(faults, 1)


if __name__ == "__main__":
    sys.exit(main())
