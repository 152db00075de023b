"""Reads the expectations in a test file's comments. docs/testing.md describes each directive."""

from __future__ import annotations

import difflib
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

SUFFIXES = (".mcu", ".cu", ".ptx", ".test")
DEFAULT_LEVELS = ("-O0", "-O2", "-G")
# Sources that are never run as tests, so that a directive in one would check nothing.
OTHER_SUFFIXES = (".c", ".cpp", ".h", ".cuh")
MODE_NAMES = ("cpu", "gpu", "check", "ptxas", "opt", "nvcc", "nvcc-gpu", "nvcc-check", "nvcc-rejects", "record")

DIAGNOSTICS = ("expect-error", "expect-warning", "expect-note")
FINDINGS = ("expect-finding", "expect-finding-warning")
PTX_CHECKS = ("ptx-has", "ptx-lacks", "ptx-count")
OF_A_STEP = ("expect-exit", "expect-values", "expect-stdout", "expect-stderr", "expect-no-stdout", "expect-no-stderr")
OF_THE_COMPILER = (*DIAGNOSTICS, *PTX_CHECKS, "expect-clean", "compile", "levels")
NAMES = (*OF_THE_COMPILER, *FINDINGS, *OF_A_STEP, "run", "command", "program", "requires", "skip")

# Any word that starts like a directive is taken for one, so that a misspelt check fails instead of checking nothing.
DIRECTIVE = re.compile(
    r"//\s*(expect-[a-z-]+|ptx-[a-z]+|run|command|program|compile|levels|requires|skip)(?:@([-+]?\d+|\*))?:[ \t]?"
)
# The first word of any comment, and what follows it, which near_miss() compares with the directives.
FIRST_WORD = re.compile(r"(?://+|/\*+)\s*([A-Za-z]+(?:[-_][A-Za-z]+)*(?: [a-z]+(?=:))?)(@\S*|\s*:)?")
# `set -e` lets a command that starts with `!` fail, unless it is the last.
NEGATION = re.compile(r"(?:^|[;&|({]|\b(?:then|else|do))\s*!\s")


class Failure(Exception):
    """A test did not do what its file says, or the file itself is malformed."""


class Skip(Exception):
    """A test needs something that this machine lacks."""


@dataclass
class Message:
    """A diagnostic or a finding, expected or seen. A line of None stands for any place."""

    kind: str
    line: int | None
    text: str


@dataclass
class Step:
    """One `run:`, `command:` or `program:` line, with the expectations that follow it."""

    is_run: bool
    text: str
    is_program: bool = False
    exit_code: int | None = None
    values: dict[str, str] = field(default_factory=dict)
    output: list[tuple[str, str]] = field(default_factory=list)  # (directive, text)


@dataclass
class TestFile:
    path: Path
    diagnostics: list[Message] = field(default_factory=list)
    findings: list[Message] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    ptx_checks: list[tuple[str, str]] = field(default_factory=list)  # (directive, text)
    flags: list[str] = field(default_factory=list)
    levels: tuple[str, ...] = ()
    requires: list[str] = field(default_factory=list)
    skipped_modes: list[str] = field(default_factory=list)
    expects_clean: bool = False

    @property
    def runs(self) -> list[Step]:
        return [step for step in self.steps if step.is_run]

    @property
    def errors(self) -> list[Message]:
        return [message for message in self.diagnostics if message.kind == "error"]


def read_source(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="surrogateescape")


def near_miss(line: str) -> str | None:
    """The start of a comment that was surely meant for a directive, and is none."""
    directive = DIRECTIVE.search(line)
    if line.lstrip().startswith("//+"):
        return None
    for comment in FIRST_WORD.finditer(line, 0, directive.start() if directive else len(line)):
        word = comment[1].lower()
        is_punctuated = comment[2] or "-" in word or "_" in word
        if is_punctuated and difflib.get_close_matches(word, NAMES, cutoff=0.82):
            return comment[0]
    return None


def is_test(path: Path) -> bool:
    """Files without directives are inputs to other tests."""
    if path.suffix not in SUFFIXES + OTHER_SUFFIXES:
        return False
    source = read_source(path)
    return path.suffix == ".test" or bool(DIRECTIVE.search(source)) or any(map(near_miss, source.split("\n")))


def directives(source: str) -> list[tuple[str, int | None, str]]:
    """Each directive's name, the line that it speaks of, and its text, with `//+` lines joined on."""
    found: list[tuple[str, int | None, str]] = []
    latest = None  # the line on which the last directive ended
    for number, line in enumerate(source.split("\n"), 1):
        if miss := near_miss(line):
            raise Failure(f"line {number}: '{miss}' is nearly a directive, and would be ignored")
        if line.lstrip().startswith("//+"):
            if latest != number - 1:
                raise Failure(f"line {number}: '//+' must come straight after a directive")
            name, place, text = found.pop()
            found.append((name, place, text + " " + line.lstrip()[3:].strip()))
            latest = number
        parts = DIRECTIVE.split(line)[1:]
        for name, at, text in zip(parts[0::3], parts[1::3], parts[2::3]):
            if at and name not in DIAGNOSTICS + FINDINGS:
                raise Failure(f"line {number}: '{name}' speaks of no line, so '@{at}' would be ignored")
            found.append((name, line_meant(number, at), text.rstrip()))
            latest = number
    return found


def line_meant(number: int, at: str | None) -> int | None:
    if at is None:
        return number
    if at == "*":
        return None
    return number + int(at) if at[0] in "+-" else int(at)


def add_to_step(test: TestFile, name: str, text: str) -> None:
    if not test.steps:
        raise Failure(f"'{name}' must follow a 'run:' or a 'command:'")
    step = test.steps[-1]
    if name == "expect-exit":
        if step.exit_code is not None:
            raise Failure("a second 'expect-exit' would replace the first")
        step.exit_code = int(text)
    elif name == "expect-values":
        buffer, _, values = text.partition("=")
        if not step.is_run:
            raise Failure("'expect-values' would be ignored after a 'command:'; give minicurun --expect")
        if buffer.strip() in step.values:
            raise Failure(f"a second 'expect-values' of '{buffer.strip()}' would replace the first")
        step.values[buffer.strip()] = "".join(values.split())
    elif not text and not name.startswith("expect-no-"):
        raise Failure(f"'{name}' with no text cannot fail")
    else:
        step.output.append((name, text))


def refuse_ignored(test: TestFile, names: list[str]) -> None:
    """Fails if the file has a directive that no mode would act on."""

    def refuse(ignored: tuple[str, ...], why: str) -> None:
        for name in names:
            if name in ignored:
                raise Failure(f"'{name}' would be ignored {why}")

    if test.path.suffix in OTHER_SUFFIXES:
        refuse(NAMES, f"in a {test.path.suffix} file")
    if test.path.suffix == ".test":
        refuse((*OF_THE_COMPILER, *FINDINGS, "run"), "in a .test file, which is not compiled")
    if test.path.suffix == ".ptx":
        refuse(("compile", "levels", "expect-clean"), "in a .ptx file, which is not compiled")
    if test.errors or (test.path.suffix == ".ptx" and test.diagnostics):
        refuse((*PTX_CHECKS, "run", "expect-clean"), "in a file that is only checked for its diagnostics")
    if test.path.suffix != ".cu":
        refuse(("program",), "in a file that is no .cu file")
    if not test.runs and "program" not in names:
        refuse(FINDINGS, "in a file with no 'run:'")
    if not (test.diagnostics or test.runs or test.ptx_checks or test.expects_clean):
        refuse(("compile", "levels"), "in a file that only has commands")
        if not test.steps:
            raise Failure("the file checks nothing")
    if names.count("levels") > 1:
        raise Failure("a second 'levels' would replace the first")
    for mode in test.skipped_modes:
        if mode not in MODE_NAMES:
            raise Failure(f"there is no mode '{mode}' to skip")
    for step in test.steps:
        if not step.is_run and NEGATION.search(re.sub(r"'[^']*'", "", step.text)):
            raise Failure("`set -e` ignores a command that starts with '!'; write 'not'")


def load(path: Path) -> TestFile:
    test = TestFile(path)
    found = directives(read_source(path))
    for name, line, text in found:
        if name in DIAGNOSTICS:
            test.diagnostics.append(Message(name.removeprefix("expect-"), line, text))
        elif name in FINDINGS:
            kind, _, words = text.partition(":")
            severity = "warning" if name.endswith("warning") else "error"
            test.findings.append(Message(f"{kind.strip()} {severity}", line, words.strip()))
        elif name in ("run", "command", "program"):
            test.steps.append(Step(name == "run", text, is_program=name == "program"))
        elif name in OF_A_STEP:
            add_to_step(test, name, text)
        elif name in PTX_CHECKS:
            test.ptx_checks.append((name, text))
        elif name == "expect-clean":
            test.expects_clean = True
        elif name == "compile":
            test.flags += shlex.split(text)
        elif name == "levels":
            test.levels = tuple(text.split())
        elif name == "requires":
            test.requires += text.split()
        elif name == "skip":
            test.skipped_modes += text.partition("(")[0].split()
        else:
            raise Failure(f"unknown directive '{name}'")
    refuse_ignored(test, [name for name, _, _ in found])
    if not test.levels:
        if test.findings:
            test.levels = ("-G",)
        else:
            test.levels = DEFAULT_LEVELS if test.runs else ("-O2",)
    return test
