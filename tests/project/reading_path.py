"""Holds the reading path of docs/architecture.md to what the compiler really runs.

Builds minicuc with coverage and compiles vecadd. Each file that this enters must be on the path, or among those that
the page says to skip, and none may lie behind the door of sema/cxx/.
"""
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LENGTH_TOLERANCE = 0.1


def section(page, heading):
    return re.search(rf"^#+ {heading}\n(.*?)^#", page, re.M | re.S).group(1)


def named_files(text, column):
    """The files in a column of a table. A bare name lies beside the one before it, and a folder means all in it."""
    files = []
    for row in [line for line in text.splitlines() if line.startswith("|")]:
        folder = ROOT
        for name in re.findall(r"`([^`]+)`", row.split("|")[column]):
            path = ROOT / name if "/" in name else folder / name
            if not path.exists():
                sys.exit(f"docs/architecture.md names {path.relative_to(ROOT)}, which does not exist")
            folder = path.parent
            files += sorted(path.rglob("*.c")) if path.is_dir() else [path]
    return [str(path.relative_to(ROOT)) for path in files]


def entered_files(build):
    subprocess.run(["cmake", "-S", ROOT, "-B", build, "-DMINICU_TESTS=OFF", "-DCMAKE_BUILD_TYPE=None",
                    "-DCMAKE_C_COMPILER=gcc", "-DCMAKE_C_FLAGS=--coverage", "--log-level=WARNING"], check=True)
    subprocess.run(["cmake", "--build", build, "--target", "minicuc", "--parallel", str(os.cpu_count())],
                   check=True, stdout=subprocess.DEVNULL)
    for counts in build.rglob("*.gcda"):  # the build runs the lexer too, to index the prelude
        counts.unlink()
    subprocess.run([build / "bin/minicuc", ROOT / "samples/vecadd.mcu", "-o", build / "vecadd.ptx"], check=True)

    entered = set()
    for counts in build.rglob("*.gcda"):
        report = json.loads(subprocess.check_output(["gcov", "--json-format", "--stdout", counts], cwd=build))
        for source in report["files"]:
            path = Path(source["file"])
            if path.suffix == ".c" and ROOT in path.parents and any(line["count"] for line in source["lines"]):
                entered.add(str(path.relative_to(ROOT)))
    return entered


def main():
    if not shutil.which("gcov"):
        print("skipped: there is no gcov")
        return 77
    page = (ROOT / "docs/architecture.md").read_text()
    path_text = section(page, "A reading path")
    path = named_files(path_text, column=2)
    skipped = named_files(section(page, "What the path leaves out"), column=1)
    with tempfile.TemporaryDirectory() as build:
        entered = entered_files(Path(build))

    problems = [f"vecadd runs {name}, which is behind the door to C++"
                for name in sorted(entered) if name.startswith("sema/cxx/")]
    problems += [f"vecadd runs {name}, which the page does not name" for name in sorted(entered - {*path, *skipped})]
    if "sema/sema.c" not in entered:
        problems.append("the coverage is empty")
    lines = sum(len((ROOT / name).read_text().splitlines()) for name in path)
    stated = int(re.search(r"about ([\d,]+) lines", path_text).group(1).replace(",", ""))
    if abs(stated - lines) > LENGTH_TOLERANCE * lines:
        problems.append(f"the page says that the path has about {stated} lines")
    print("\n".join(problems + [f"vecadd enters {len(entered)} files; the path has {len(path)}, of {lines} lines"]))
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
