"""Checks that each folder includes only the headers that docs/architecture.md allows it."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
API = ("runtime/include/",)

# Beside its own and those of support/, a folder may include the headers that start with these.
ALLOWED: dict[str, tuple[str, ...]] = {
    "support/": (),
    "lexer/": (),
    "parser/": ("lexer/",),
    "sema/": ("parser/",),
    "codegen/": ("sema/", "llvm-c/", "llvm/Config/"),
    "driver/minicuc/": ("lexer/", "parser/", "sema/sema.h", "sema/program.h", "codegen/codegen.h"),
    "runtime/include/": (),
    "runtime/ptx/": (),
    "runtime/core/": API + ("runtime/gpu/gpu.h", "runtime/cpu/cpu.h", "runtime/check/check.h", "runtime/ptx/ptx.h"),
    "runtime/gpu/": API + ("runtime/core/device.h",),
    "runtime/cpu/": API + ("runtime/core/device.h", "runtime/ptx/"),
    "runtime/check/": API + ("runtime/cpu/events.h", "runtime/ptx/ptx.h"),
    "runtime/report/": API,
    "runtime/cudart/": API + ("runtime/report/",),
    "driver/minicurun/": API + ("runtime/report/",),
}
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
    return found


def main() -> int:
    files = [(folder, path) for folder in ALLOWED for path in sorted((ROOT / folder).rglob("*.[chly]"))]
    found = [problem for folder, path in files for problem in violations(folder, path)]
    print("\n".join(found + [f"{len(files)} files, {len(found)} includes in a wrong direction"]))
    return int(bool(found) or not files)


if __name__ == "__main__":
    sys.exit(main())
