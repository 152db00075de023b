"""The things that a mode does with a test: compile it, launch its kernels, run its commands."""

from __future__ import annotations

import shlex
from dataclasses import dataclass
from pathlib import Path

import batch
import expectations
from testfile import Failure, Message, Step, TestFile
from tools import Result, Tools

SHELL_FUNCTIONS = Path(__file__).resolve().with_name("functions.sh")


@dataclass
class Job:
    """One test at work, in a scratch folder of its own."""

    test: TestFile
    tools: Tools
    scratch: Path


def compile_at(job: Job, level: str) -> Path:
    """Compiles the test and checks its diagnostics. A PTX test is its own result."""
    test = job.test
    if test.path.suffix == ".ptx":
        return test.path
    ptx = job.scratch / f"{test.path.stem}{level}.ptx"
    command = [job.tools.minicuc, test.path.name, level, *test.flags, "-o", str(ptx)]
    expectations.check_diagnostics(test, job.tools.run(command, test.path.parent))
    return ptx


def has_argument(words: list[str], name: str) -> bool:
    return any(word.startswith((f"{name}=", f"--arg={name}=")) for word in words)


def launch_flags(step: Step) -> list[str]:
    """The step's flags, with one thread as the launch unless it says more."""
    words = shlex.split(step.text)
    for flag in ("--grid", "--block"):
        if not any(word.partition("=")[0] == flag for word in words):
            words += [flag, "1"]
    return words


def value_flags(step: Step) -> list[str]:
    """`out = 1,2` checks those values, in a buffer of as many zeros unless the step gives one."""
    words = []
    for name, values in step.values.items():
        if values == "?":
            raise Failure(f"the values of '{name}' are still to be recorded: use --mode record")
        if not has_argument(shlex.split(step.text), name):
            words += ["--arg", f"{name}=zeros:{len(values.rstrip(',').split(','))}"]
        words += ["--expect", f"{name}={values}"]
    return words


def run_minicurun(job: Job, ptx: Path, flags: list[str]) -> Result:
    command = [job.tools.minicurun, str(ptx), *flags]
    if job.tools.batches_launches:
        return batch.run(job.tools, command, job.test.path.parent, job.scratch)
    return job.tools.run(command, job.test.path.parent)


def launch_all(job: Job, ptx: Path, flags: list[str]) -> None:
    """Makes each of the test's launches from `ptx`, and checks values, output, exit codes and findings."""
    test = job.test
    report = job.scratch / "report.json"
    findings: list[Message] = []
    for step in test.runs:
        words = [*launch_flags(step), *value_flags(step), *flags]
        faulted = False
        if test.findings:
            report.unlink(missing_ok=True)
            result = run_minicurun(job, ptx, [*words, "--json", str(report)])
            seen = expectations.read_findings(test, report, result)
            faulted = any(finding.kind.endswith("error") for finding in seen)
            findings += seen
        else:
            result = run_minicurun(job, ptx, words)
        result.expect_exit(int(faulted) if step.exit_code is None else step.exit_code)
        expectations.check_output(step, result)
    problems = expectations.differences(test.findings, findings)
    if problems:
        raise Failure("\n".join(problems))


def run_program(job: Job, step: Step) -> None:
    """Builds and runs the test as a whole program, whose findings must be exactly the test's."""
    test = job.test
    report = job.scratch / "report.json"
    command = [job.tools.minicurun, test.path.name, "--json", str(report), *shlex.split(step.text)]
    result = job.tools.run(command, test.path.parent)
    seen = expectations.read_findings(test, report, result)
    problems = expectations.differences(test.findings, seen)
    if problems:
        raise result.failure("\n".join(problems))
    faulted = any(finding.kind.endswith("error") for finding in seen)
    result.expect_exit(int(faulted) if step.exit_code is None else step.exit_code)
    expectations.check_output(step, result)


def run_commands(job: Job) -> None:
    path = job.test.path
    for step in job.test.steps:
        if step.is_program:
            run_program(job, step)
        elif not step.is_run:
            command = ["bash", "-eo", "pipefail", "-c", f"source {shlex.quote(str(SHELL_FUNCTIONS))}; {step.text}"]
            result = job.tools.run(command, job.scratch, FILE=str(path), DIR=str(path.parent))
            result.expect_exit(step.exit_code or 0)
            expectations.check_output(step, result)
