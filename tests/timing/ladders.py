"""The timed kernels, as the comments of ladders/ and held_out/ describe their launches.

    // arguments: f32:random:1024 i32:1024         for the launches below it, by position, as minicurun spells them
    // launch: KERNEL[.VARIANT] GRID BLOCK

A file is one ladder, from naive to tuned, unless `// ladder:` starts another. `// flags:` are for both compilers.
"""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
FOLDERS = ("ladders", "held_out")
COMPILERS = ("minicuc", "nvcc")


@dataclass
class Launch:
    source: Path
    ladder: str
    name: str
    kernel: str
    grid: str
    block: str
    arguments: list[str]


def launches_of(source: Path) -> list[Launch]:
    launches, arguments, ladder = [], [], source.stem
    for key, text in re.findall(r"^// (ladder|arguments|launch): (.*)$", source.read_text(), re.MULTILINE):
        if key == "ladder":
            ladder = f"{source.stem}:{text}"
        elif key == "arguments":
            arguments = text.split()
        else:
            label, grid, block = text.split()
            name, kernel = f"{source.stem}/{label}", label.split(".")[0]
            launches.append(Launch(source, ladder, name, kernel, grid, block, arguments))
    return launches


def all_launches(folders: tuple[str, ...] = FOLDERS) -> list[Launch]:
    sources = [source for name in folders for source in sorted((HERE / name).glob("*.mcu"))]
    return [launch for source in sources for launch in launches_of(source)]


def compile_source(source: Path, compiler: str, programs: Path, folder: Path) -> Path:
    ptx = folder / f"{source.stem}.{compiler}.ptx"
    command = ["nvcc", "-x", "cu", "-ptx"] if compiler == "nvcc" else [str(programs / "minicuc")]
    flags = " ".join(re.findall(r"^// flags: (.*)$", source.read_text(), re.MULTILINE)).split()
    subprocess.run([*command, *flags, str(source), "-o", str(ptx)], check=True)
    return ptx
