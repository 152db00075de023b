"""Finds and runs the programs under test and the toolkit's."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from testfile import Failure, Skip

SECONDS_A_COMMAND = 120


@dataclass
class Result:
    command: list[str]
    code: int
    stdout: str
    stderr: str

    def failure(self, reason: str) -> Failure:
        """A failure that shows the command and the end of what it printed."""
        printed = (self.stdout[-1500:] + self.stderr[-2500:]).rstrip()
        return Failure(f"{reason}\n$ {shlex.join(self.command)[:600]}\n{printed}")

    def expect_exit(self, code: int) -> None:
        if self.code != code:
            raise self.failure(f"exit {self.code}, expected {code}")


class Tools:
    def __init__(self, binaries: Path, cache: Path, batches_launches: bool) -> None:
        self.minicuc = str(binaries / "minicuc")
        self.minicurun = str(binaries / "minicurun")
        self.cache = cache
        self.batches_launches = batches_launches
        self.environment = {**os.environ, "PATH": f"{binaries}{os.pathsep}{os.environ['PATH']}", "NO_COLOR": "1"}

    def run(self, command: list[str], folder: Path, **variables: str) -> Result:
        try:
            done = subprocess.run(
                command,
                cwd=folder,
                env={**self.environment, **variables},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=SECONDS_A_COMMAND,
                check=False,
            )
        except (subprocess.TimeoutExpired, OSError) as error:
            raise Failure(str(error)) from error
        return Result(
            command, done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
        )

    @cached_property
    def has_gpu(self) -> bool:
        listing = self.run([self.minicurun, "--list-devices"], Path.cwd()).stdout
        return any(line.lstrip().startswith("gpu:") for line in listing.splitlines())

    def require(self, need: str) -> str:
        """The path of a program that a test needs. The need `gpu` is met by a device."""
        if need == "gpu":
            found = "gpu" if self.has_gpu else None
        else:
            found = shutil.which(need) or shutil.which(need, path="/usr/local/cuda/bin")
        if found is None:
            raise Skip(f"no {need}")
        return found
