"""The CUDA toolkit as an oracle: nvcc's PTX and verdicts, and ptxas's."""

from __future__ import annotations

import hashlib
import json
import re
from pathlib import Path

from stages import Job
from tools import Result

METADATA = re.compile(r"^// minicu (\w+) (.*)$", re.MULTILINE)
# What nvcc's own headers leave undeclared, and minicu knows without an #include.
PREAMBLE = ("cassert", "cfloat", "climits", "cstdint", "cstdio")
SHARED_FLAGS = ("-D", "-U", "-I", "-arch=", "--use_fast_math", "--fmad=")


def run_nvcc(job: Job, output: Path) -> Result:
    test = job.test
    flags = [flag for flag in test.flags if flag.startswith(SHARED_FLAGS)]
    for header in PREAMBLE:
        flags += ["-include", header]
    nvcc = job.tools.require("nvcc")
    command = [nvcc, "-x", "cu", "-ptx", "-w", "--expt-relaxed-constexpr", *flags, test.path.name, "-o", str(output)]
    return job.tools.run(command, test.path.parent)


def nvcc_ptx(job: Job) -> str:
    """nvcc's PTX for the test, kept under a digest of its code, since nvcc is the slow part of any mode."""
    code = [line for line in job.test.path.read_bytes().splitlines() if not line.startswith(b"//")]
    digest = hashlib.sha256(repr((code, job.test.flags)).encode()).hexdigest()[:16]
    cached = job.tools.cache / f"{job.test.path.stem}-{digest}.ptx"
    if not cached.exists():
        fresh = cached.with_suffix(f".{job.scratch.name}")
        cached.parent.mkdir(parents=True, exist_ok=True)
        run_nvcc(job, fresh).expect_exit(0)
        fresh.replace(cached)
    return cached.read_text(encoding="utf-8")


def by_source_name(job: Job, ptx: str) -> dict[str, str]:
    """The PTX names of nvcc's kernels and variables: "reverse<int,4>" gives "_Z7reverseIiLi4EEvPT_"."""
    names = re.findall(r"^[.\w ]*\.(?:entry|(?:global|const) .*?\.\w+) ([\w$]+) ?[(\[;=]", ptx, re.MULTILINE)
    if not names:
        return {}
    readable = job.tools.run([job.tools.require("c++filt"), "--no-params", *names], job.scratch).stdout
    return dict(zip(readable.replace(" ", "").splitlines(), names))


def with_signatures(job: Job, theirs: str, ours: str) -> str:
    """nvcc's PTX with minicuc's signature comments, so that a test's arguments keep their names and types."""
    their_names = by_source_name(job, theirs)
    comments = []
    for kind, text in METADATA.findall(ours):
        item = json.loads(text)
        if kind in ("kernel", "variable"):
            item.pop("twin", None)
            item["name"] = their_names.get(item["source_name"].replace(" ", ""))
            if item["name"] is None or item.get("space") == "shared":
                continue
        comments.append(f"// minicu {kind} {json.dumps(item, separators=(',', ':'))}\n")
    return "".join(comments) + theirs


def assemble(job: Job, ptx: Path) -> None:
    target = re.search(r"^\.target sm_(\d+)", ptx.read_text(encoding="ascii"), re.MULTILINE)
    oldest_known_to_ptxas = 75
    arch = max(int(target.group(1)) if target else 0, oldest_known_to_ptxas)
    command = [job.tools.require("ptxas"), f"-arch=sm_{arch}", "-O0", str(ptx), "-o", "out.cubin"]
    job.tools.run(command, job.scratch).expect_exit(0)
