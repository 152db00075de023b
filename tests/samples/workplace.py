"""A scratch folder that looks like the project's top one, with the programs on the PATH."""
import contextlib
import os
import tempfile
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("MINICU_BIN", ROOT / "build/bin")).resolve()


def environment(**more: str) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("MINICU_")}
    return inherited | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "NO_COLOR": "1"} | more


@contextlib.contextmanager
def folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "samples").symlink_to(ROOT / "samples")
        Path(scratch, "build").symlink_to(BIN.parent)
        yield Path(scratch)
