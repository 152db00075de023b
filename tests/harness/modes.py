"""The ways to run a test file. A mode returns False where the file has nothing for it to check."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import expectations
import record
import stages
import toolkit
from stages import Job
from testfile import Failure, TestFile

# Errors that are minicu's own, in programs that nvcc may well accept.
OUR_RESTRICTION = re.compile(r"not supported|limit")


def is_compiled(test: TestFile) -> bool:
    """False for a file that only holds commands."""
    wants_compiler = test.diagnostics or test.runs or test.ptx_checks or test.expects_clean
    return bool(wants_compiler) and test.path.suffix != ".test"


def computes_values(test: TestFile) -> bool:
    """True if every launch should succeed, and so on any device and from any compiler."""
    cpu_only = ("--check", "--profile", "--max-")
    plain = all(not step.exit_code and not any(flag in step.text for flag in cpu_only) for step in test.runs)
    return bool(test.runs) and plain and not test.findings


def levels(test: TestFile) -> tuple[str, ...]:
    return test.levels[:1] if test.path.suffix == ".ptx" else test.levels


def as_written(job: Job) -> bool:
    test = job.test
    if test.path.suffix == ".ptx" and test.diagnostics:
        expectations.check_diagnostics(test, stages.run_minicurun(job, test.path, ["--list-kernels"]))
    elif is_compiled(test):
        for level in levels(test):
            ptx = stages.compile_at(job, level)
            if test.ptx_checks and (level == "-O2" or "-O2" not in test.levels):
                expectations.check_ptx(test, ptx.read_text(encoding="ascii"))
            stages.launch_all(job, ptx, ["--device", "cpu"])
    stages.run_commands(job)
    return True


def on_gpu(job: Job) -> bool:
    if not computes_values(job.test):
        return False
    job.tools.require("gpu")
    for level in levels(job.test):
        stages.launch_all(job, stages.compile_at(job, level), ["--device", "gpu"])
    return True


def under_check(job: Job) -> bool:
    if not computes_values(job.test):
        return False
    stages.launch_all(job, stages.compile_at(job, "-G"), ["--check"])
    return True


def through_ptxas(job: Job) -> bool:
    if not is_compiled(job.test) or job.test.errors:
        return False
    for level in levels(job.test):
        toolkit.assemble(job, stages.compile_at(job, level))
    return True


def through_opt(job: Job) -> bool:
    test = job.test
    if not computes_values(test) or test.path.suffix == ".ptx" or "opt" in test.skipped_modes:
        return False
    major = re.findall(r"LLVM (\d+)", job.tools.run([job.tools.minicuc, "--version"], job.scratch).stdout)[0]
    ir, bitcode, ptx = (job.scratch / name for name in ("lowered.ll", "optimized.bc", "optimized.ptx"))
    for command in (
        [job.tools.minicuc, test.path.name, *test.flags, "--emit=llvm", "-o", str(ir)],
        [job.tools.require(f"opt-{major}"), "-O2", str(ir), "-o", str(bitcode)],
        [job.tools.minicuc, str(bitcode), "-o", str(ptx)],
    ):
        job.tools.run(command, test.path.parent).expect_exit(0)
    stages.launch_all(job, ptx, ["--device", "cpu"])
    return True


def nvcc_build(job: Job) -> Path:
    ptx = job.scratch / "from-nvcc.ptx"
    ours = stages.compile_at(job, "-O0").read_text(encoding="ascii")
    ptx.write_text(toolkit.with_signatures(job, toolkit.nvcc_ptx(job), ours), encoding="utf-8")
    return ptx


def from_nvcc(device: str, job: Job, flags: tuple[str, ...] = ()) -> bool:
    if not computes_values(job.test) or job.test.path.suffix == ".ptx" or "nvcc" in job.test.skipped_modes:
        return False
    if device == "gpu":
        job.tools.require("gpu")
    stages.launch_all(job, nvcc_build(job), ["--device", device, *flags])
    return True


def nvcc_under_check(job: Job) -> bool:
    return "check" not in job.test.skipped_modes and from_nvcc("cpu", job, ("--check",))


def nvcc_rejects(job: Job) -> bool:
    errors = [error for error in job.test.errors if not OUR_RESTRICTION.search(error.text)]
    if not errors or job.test.path.suffix == ".ptx":
        return False
    ptx = job.scratch / "nvcc.ptx"
    if toolkit.run_nvcc(job, ptx).code != 0:
        return True
    try:
        toolkit.assemble(job, ptx)  # nvcc leaves some of its checks to ptxas
    except Failure:
        return True
    raise Failure(f"nvcc accepts what minicuc rejects: {errors[0].text}")


def recording(job: Job) -> bool:
    if not any("?" in step.values.values() for step in job.test.runs):
        return False
    record.fill_in(job, nvcc_build(job), "gpu" if job.tools.has_gpu else "cpu")
    return True


MODES: dict[str, Callable[[Job], bool]] = {
    "cpu": as_written,
    "gpu": on_gpu,
    "check": under_check,
    "ptxas": through_ptxas,
    "opt": through_opt,
    "nvcc": partial(from_nvcc, "cpu"),
    "nvcc-gpu": partial(from_nvcc, "gpu"),
    "nvcc-check": nvcc_under_check,
    "nvcc-rejects": nvcc_rejects,
    "record": recording,
}
