"""Reads the expectations in a test file's comments. docs/testing.md describes each directive."""

from __future__ import annotations

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

SUFFIXES = (".mcu", ".cu", ".ptx", ".test")
DEFAULT_LEVELS = ("-O0", "-O2", "-G")

# Any word that starts like a directive is taken for one, so that a misspelt check fails instead of checking nothing.
DIRECTIVE = re.compile(
    r"//\s*(expect-[a-z-]+|ptx-[a-z]+|run|command|compile|levels|requires|skip)(?:@([-+]?\d+|\*))?:[ \t]?"
)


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
    """One `run:` or `command:` line, with the expectations that follow it."""

    is_run: bool
    text: str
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


def is_test(path: Path) -> bool:
    """Files without directives are inputs to other tests."""
    return path.suffix in SUFFIXES and DIRECTIVE.search(read_source(path)) is not None


def directives(source: str) -> list[tuple[str, int | None, str]]:
    """Each directive's name, the line that it speaks of, and its text, with `//+` lines joined on."""
    found: list[tuple[str, int | None, str]] = []
    for number, line in enumerate(source.split("\n"), 1):
        if line.lstrip().startswith("//+") and found:
            name, place, text = found.pop()
            found.append((name, place, text + " " + line.lstrip()[3:].strip()))
        parts = DIRECTIVE.split(line)[1:]
        for name, at, text in zip(parts[0::3], parts[1::3], parts[2::3]):
            found.append((name, line_meant(number, at), text.rstrip()))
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
        step.exit_code = int(text)
    elif name == "expect-values":
        buffer, _, values = text.partition("=")
        step.values[buffer.strip()] = "".join(values.split())
    else:
        step.output.append((name, text))


def load(path: Path) -> TestFile:
    test = TestFile(path)
    for name, line, text in directives(read_source(path)):
        if name in ("expect-error", "expect-warning", "expect-note"):
            test.diagnostics.append(Message(name.removeprefix("expect-"), line, text))
        elif name in ("expect-finding", "expect-finding-warning"):
            kind, _, words = text.partition(":")
            severity = "warning" if name.endswith("warning") else "error"
            test.findings.append(Message(f"{kind.strip()} {severity}", line, words.strip()))
        elif name in ("run", "command"):
            test.steps.append(Step(name == "run", text))
        elif re.fullmatch(r"expect-(exit|values|(no-)?std(out|err))", name):
            add_to_step(test, name, text)
        elif name in ("ptx-has", "ptx-lacks", "ptx-count"):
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
    if not test.levels:
        if test.findings:
            test.levels = ("-G",)
        else:
            test.levels = DEFAULT_LEVELS if test.runs else ("-O2",)
    return test
