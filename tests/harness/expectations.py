"""Compares what a command did with what a test file expects."""

from __future__ import annotations

import json
import re
from pathlib import Path

from testfile import Failure, Message, Step, TestFile
from tools import Result

DIAGNOSTIC = re.compile(r"^(?:(.+?):(\d+):(?:\d+:)?|minicu\w+:) (?:fatal )?(error|warning|note): (.*)$", re.MULTILINE)


def differences(expected: list[Message], seen: list[Message]) -> list[str]:
    """Pairs each expectation with one message, and describes what is left on either side but for notes."""
    left = list(seen)
    problems = []
    for want in sorted(expected, key=lambda message: message.line is None):
        for got in left:
            if got.kind == want.kind and want.line in (None, got.line) and want.text in got.text:
                left.remove(got)
                break
        else:
            problems.append(f"line {want.line or '*'}: missing {want.kind}: {want.text}")
    unexpected = [got for got in left if got.kind != "note"]
    return problems + [f"line {got.line or '*'}: unexpected {got.kind}: {got.text}" for got in unexpected]


def line_in(test: TestFile, file: str | None, line: int | str | None) -> int | None:
    return int(line) if file and line and Path(file).name == test.path.name else None


def check_diagnostics(test: TestFile, result: Result) -> None:
    seen = [
        Message(kind, line_in(test, file, line), text) for file, line, kind, text in DIAGNOSTIC.findall(result.stderr)
    ]
    problems = differences(test.diagnostics, seen)
    if problems and result.code in (0, 1):
        raise Failure("\n".join(problems))
    result.expect_exit(1 if test.errors else 0)


def read_findings(test: TestFile, report: Path, result: Result) -> list[Message]:
    if not report.exists():
        raise result.failure(f"exit {result.code}, with no JSON report")
    return [
        Message(f"{f['kind']} {f['severity']}", line_in(test, f.get("file"), f.get("line")), f["message"])
        for f in json.loads(report.read_text(encoding="utf-8"))["findings"]
    ]


def check_output(step: Step, result: Result) -> None:
    """The texts that a stream should hold must come in their order."""
    streams = {"stdout": result.stdout, "stderr": result.stderr}
    position = {"stdout": 0, "stderr": 0}
    for directive, text in step.output:
        name = directive.rpartition("-")[2]
        if directive.startswith("expect-no-"):
            if streams[name] and text in streams[name]:
                raise result.failure(f"{name} should not hold: {text or 'anything'}")
        else:
            found = streams[name].find(text, position[name])
            if found < 0:
                raise result.failure(f"{name} lacks: {text}")
            position[name] = found + len(text)


def check_ptx(test: TestFile, ptx: str) -> None:
    for directive, pattern in test.ptx_checks:
        count = None
        if directive == "ptx-count":
            count, pattern = pattern.split(maxsplit=1)
        found = len(re.findall(pattern, ptx, re.MULTILINE))
        holds = found == int(count) if count else (found > 0) == (directive == "ptx-has")
        if not holds:
            raise Failure(f"{directive}: the PTX has {found} matches of: {pattern}")
