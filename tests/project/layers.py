"""Checks that each folder includes only the headers that docs/architecture.md allows it, and stays small."""
import re
import sys
from collections import Counter
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
API = ("runtime/include/",)
LISTENER = API + ("simulator/cpu/events.h", "simulator/cpu/lanes.h", "ptx/ptx.h")

# Beside its own and those of support/, a folder may include the headers that start with these.
ALLOWED: dict[str, tuple[str, ...]] = {
    "support/": (),
    "lexer/": (),
    "parser/": ("lexer/",),
    "sema/": ("parser/",),
    "codegen/": ("sema/", "ptx/ptx.h", "llvm-c/", "llvm/Config/"),
    "course/levels/": ("lexer/", "parser/ast.h", "sema/program.h"),
    "course/grader/": ("course/levels/count.h",),
    "course/starter/": ("llvm-c/",),
    "driver/flags/": (),
    "driver/editor/": ("sema/cuda/builtins.h",),
    "driver/minicuc/": ("driver/flags/", "lexer/", "parser/", "sema/sema.h", "sema/program.h", "codegen/codegen.h",
                        "course/levels/level.h"),
    "ptx/": (),
    "runtime/include/": (),
    "runtime/core/": API + ("runtime/gpu/gpu.h", "ptx/ptx.h"),
    "runtime/without_simulator.c": ("runtime/core/simulator.h",),
    "simulator/simulator.c": ("runtime/core/simulator.h", "simulator/cpu/machine.h"),
    "runtime/gpu/": API + ("runtime/core/device.h",),
    "simulator/cpu/": API + ("runtime/core/device.h", "ptx/"),
    "simulator/check/": LISTENER,
    "simulator/profile/": LISTENER + ("simulator/timing/",),
    "simulator/timing/": LISTENER,
    "simulator/trace/": LISTENER,
    "report/": API,
    "toolkit/": API + ("report/", "sema/prelude/shared/launch_queue.cuh"),
    "driver/minicurun/": API + ("driver/flags/", "report/",),
}
# From outside, each of these folders is reached through one header alone.
DOORS = {"sema/cxx/": "sema/cxx/cxx.h"}
MOST_C_FILES = 18
MOST_RUNTIME_LINES = 6000
GUARDED = ("llvm",) + tuple({folder.split("/")[0] + "/" for folder in ALLOWED})


def violations(folder: str, path: Path) -> list[str]:
    found = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        included = re.match(r'\s*#\s*include\s*["<]([^">]+)', line)
        header = included.group(1) if included else ""
        if included and (ROOT / "runtime/include" / header).is_file():
            header = f"runtime/include/{header}"
        is_allowed = header.startswith((folder, "support/") + ALLOWED[folder])
        if ".." in header or (header.startswith(GUARDED) and not is_allowed):
            found.append(f"{path.relative_to(ROOT)}:{number}: {folder} may not include {header}")
        for room, door in DOORS.items():
            if header.startswith(room) and header != door and not path.is_relative_to(ROOT / room):
                found.append(f"{path.relative_to(ROOT)}:{number}: include {door}, the one door to {room}")
    return found


def circles() -> list[str]:
    needs: dict[str, set[str]] = {}
    for folder, headers in ALLOWED.items():
        top = folder.split("/")[0]
        needs.setdefault(top, set()).update({header.split("/")[0] for header in headers} - {top})
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return ["these folders may include one another in a circle: " + " -> ".join(error.args[1])]
    return []


def crowds() -> list[str]:
    tops = {folder.split("/")[0] for folder in ALLOWED}
    sources = [path.relative_to(ROOT) for top in tops for path in (ROOT / top).rglob("*.c")]
    found = [f"{path} is in no folder that has a rule" for path in sources if not str(path).startswith(tuple(ALLOWED))]
    found += [f"{folder}/ holds {count} C files; past {MOST_C_FILES}, give it subfolders"
              for folder, count in Counter(path.parent for path in sources).items() if count > MOST_C_FILES]
    lines = sum(len(path.read_text().splitlines()) for path in (ROOT / "runtime").rglob("*") if path.is_file())
    if lines >= MOST_RUNTIME_LINES:
        found.append(f"runtime/ has {lines} lines, and must stay under {MOST_RUNTIME_LINES}")
    return found


def files_of(place: Path) -> list[Path]:
    return [place] if place.is_file() else sorted(place.rglob("*.[chly]"))


def main() -> int:
    files = [(folder, path) for folder in ALLOWED for path in files_of(ROOT / folder)]
    found = [problem for folder, path in files for problem in violations(folder, path)] + circles() + crowds()
    print("\n".join(found + [f"{len(files)} files, {len(found)} problems"]))
    return int(bool(found) or not files)


if __name__ == "__main__":
    sys.exit(main())
