"""What the tests of minicurun share: a scratch folder, kernels compiled once, and a way to run the command."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

BIN = Path(os.environ["MINICU_BIN"])
ONE_THREAD = ("--grid", "1", "--block", "1")


@dataclass
class Outcome:
    stdout: str
    stderr: str
    report: dict[str, Any]


class Case(unittest.TestCase):
    """Each class of tests works in a folder of its own, where its SOURCE lies as k.mcu and k.ptx."""

    SOURCE: ClassVar[str]
    folder: ClassVar[Path]

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        (cls.folder / "k.mcu").write_text(cls.SOURCE)
        subprocess.run([BIN / "minicuc", "k.mcu"], cwd=cls.folder, check=True)

    def environment(self, **variables: str) -> dict[str, str]:
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("MINICU_", "NO_COLOR"))}
        return {**kept, "MINICU_DEVICE": "cpu", **variables}

    def write(self, name: str, contents: str | bytes) -> str:
        (self.folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def minicurun(self, *words: str, code: int = 0, says: str = "", **variables: str) -> Outcome:
        """Runs the command, and checks its exit code and that its stderr holds `says`."""
        path = self.folder / "report.json"
        path.unlink(missing_ok=True)
        done = subprocess.run(
            [BIN / "minicurun", *words],
            cwd=self.folder,
            env=self.environment(MINICU_JSON=str(path), **variables),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=60,
            check=False,
        )
        stderr = done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, code, f"{words}\n{stderr}")
        self.assertIn(says, stderr)
        report = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        return Outcome(done.stdout.decode(errors="replace"), stderr, report)

    def launch(self, kernel: str, *words: str, code: int = 0, says: str = "", **variables: str) -> Outcome:
        """Launches a kernel of k.ptx, with one thread unless `words` say more."""
        return self.minicurun("k.ptx", "--kernel", kernel, *ONE_THREAD, *words, code=code, says=says, **variables)
