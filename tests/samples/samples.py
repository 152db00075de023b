"""Runs the command in each sample's header, and holds the result against the same computation in Python.

Usage: samples.py cpu|gpu [NAME...]. On the CPU, each runs once plainly and once under --check."""
import itertools
import math
import os
import re
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import workplace


def matmul(a, b):
    n = math.isqrt(len(a))
    return [sum(x * y for x, y in zip(a[row * n:row * n + n], b[col::n])) for row in range(n) for col in range(n)]


def weighted(image, weights):
    """Each pixel from its neighbours, with the edges repeated."""
    n = math.isqrt(len(image))
    inside = lambda i: min(max(i, 0), n - 1)
    return [sum(w * image[inside(y + dy) * n + inside(x + dx)] for (dy, dx), w in weights.items())
            for y in range(n) for x in range(n)]


def stencil(values):
    padded = [0, 0] + values + [0, 0]
    return [sum(w * v for w, v in zip([1, 4, 6, 4, 1], padded[i:i + 5])) / 16 for i in range(len(values))]


def julia():
    """None for a pixel that escapes late, where rounding decides."""
    pixels = []
    for y, x in itertools.product(range(256), repeat=2):
        z, steps = complex(3 * x / 256 - 1.5, 3 * y / 256 - 1.5), 0
        while steps < 12 and abs(z) < 1.999:
            z, steps = z * z + complex(-0.8, 0.156), steps + 1
        shade = 255 * steps // 100
        pixels += [shade, 2 * shade, 40 + 4 * shade, 255] if steps < 12 and abs(z) > 2.001 else [None] * 4
    return pixels


def nbody(numbers):
    bodies = [numbers[i:i + 4] for i in range(0, len(numbers), 4)]
    pulls = []
    for me in bodies:
        strengths = [other[3] * (math.dist(me[:3], other[:3]) ** 2 + 0.01) ** -1.5 for other in bodies]
        pulls += [sum(s * (other[axis] - me[axis]) for s, other in zip(strengths, bodies)) for axis in range(3)]
    return pulls


def as_halves(values):
    """A half is saved with only the digits that tell it from the next."""
    return [struct.unpack("e", struct.pack("e", x))[0] for x in values]


def block_sums(values):
    return [sum(values[i:i + 256]) for i in range(0, len(values), 256)]


BLUR = {(dy, dx): (2 - abs(dy)) * (2 - abs(dx)) / 16 for dy in (-1, 0, 1) for dx in (-1, 0, 1)}
FLOW = {(0, 0): 0.2, (0, 1): 0.2, (0, -1): 0.2, (1, 0): 0.2, (-1, 0): 0.2}

# sample: the buffer that it writes, those that it reads, and what the first should be
KERNELS = {
    "vecadd": ("c", ["a", "b"], lambda a, b: [x + y for x, y in zip(a, b)]),
    "02_one_thread_a_block": ("out", ["in"], lambda values: [x * x for x in values]),
    "03_grid_stride": ("y", ["x"], lambda xs: [2 * x + 1 for x in xs]),
    "04_julia": ("image", [], julia),
    "05_dot_product": ("result", ["a", "b"], lambda a, b: [sum(x * y for x, y in zip(a, b))]),
    "06_reduce": ("sums", ["in"], block_sums),
    "07_reduce_in_steps": ("sums", ["in"], block_sums),
    "08_matmul": ("c", ["a", "b"], matmul),
    "09_matmul_tiled": ("c", ["a", "b"], matmul),
    "10_transpose": ("out", ["in"], lambda values: [x for col in range(64) for x in values[col::64]]),
    "11_stencil": ("out", ["in"], stencil),
    "12_convolution": ("out", ["in"], lambda image: weighted(image, BLUR)),
    "13_heat": ("next", ["plate"], lambda plate: weighted(plate, FLOW)),
    "14_histogram": ("bins", ["values"], lambda values: [sum(v // 10 == b for v in values) for b in range(10)]),
    "15_scan": ("out", ["in"], lambda values: list(itertools.accumulate(values))),
    "16_nbody": ("accelerations", ["bodies"], nbody),
    "20_groups": ("out", ["in"], lambda values: [x / sum(values) for x in values]),
    "21_tensor_cores": ("c", ["a", "b"], lambda a, b: matmul(as_halves(a), as_halves(b))),
}
PROGRAMS = {"17_whole_program": "c = 0, 3, 6, ..., 2997\n", "18_several_gpus": "sum: 5000050000\n", "19_c_api": "2 4 6\n",
            "22_thrust": " 721 throws score at most 14\n1226 throws score at most 19\n1296 throws score at most 24\n"}


def commands(sample, device):
    """The header's command, for each kernel if it names one."""
    text = sample.read_text()
    command = " ".join(re.findall(r"^//     (.*)", text, re.M))
    if device == "gpu":
        command = re.sub(r" --profile| --cpu-devices \d+", "", command)
    if os.environ.get("MINICU_SANITIZE"):
        command = command.replace("cc ", f"cc -fsanitize={os.environ['MINICU_SANITIZE']} ")
    kernels = re.findall(r"__global__ void (\w+)", text) if "--kernel" in command else [""]
    return [re.sub(r"--kernel \w+", f"--kernel {kernel}", command) for kernel in kernels]


def problem(sample, command, variables):
    written, read, reference = KERNELS.get(sample.stem, ("", [], None))
    saves = "".join(f" --save {name}={name}.txt" for name in [written] + read if name)
    with workplace.folder() as folder:
        done = subprocess.run(command + saves, shell=True, cwd=folder, env=workplace.environment(**variables),
                              capture_output=True, text=True, timeout=300)
        if done.returncode != 0 or "warning:" in done.stderr:
            return f"exit {done.returncode}\n{done.stderr}"
        if not reference:
            return None if done.stdout.endswith(PROGRAMS[sample.stem]) else f"it printed {done.stdout!r}"
        load = lambda name: [float(word) for word in (folder / f"{name}.txt").read_text().split()]
        got, wanted = load(written), reference(*map(load, read))
    slack = 1e-3 if sample.stem == "16_nbody" else 1e-6  # its terms cancel
    wrong = [i for i, (x, y) in enumerate(zip(got, wanted)) if y is not None and not math.isclose(x, y, rel_tol=1e-5, abs_tol=slack)]
    if len(got) != len(wanted):
        return f"{written} has {len(got)} numbers, not {len(wanted)}"
    return f"number {wrong[0]} of {written} is {got[wrong[0]]}, not {wanted[wrong[0]]}" if wrong else None


def main():
    device, names = sys.argv[1], sys.argv[2:]
    listed = subprocess.run([workplace.BIN / "minicurun", "--list-devices"], capture_output=True, text=True).stdout
    if device == "gpu" and not re.search("^gpu:", listed, re.M):
        print("skipped: there is no GPU")
        return 77
    ways = [{"MINICU_DEVICE": device}] + [{"MINICU_CHECK": "1"}] * (device == "cpu")
    samples = [path for path in sorted((workplace.ROOT / "samples").iterdir())
               if path.suffix in (".mcu", ".cu", ".c") and (path.stem in names or not names)]
    runs = [(sample, command, way) for sample in samples for command in commands(sample, device) for way in ways]
    with ThreadPoolExecutor(min(os.cpu_count(), 4)) as pool:
        failures = [(run, text) for run, text in zip(runs, pool.map(lambda run: problem(*run), runs)) if text]
    for (_, command, way), text in failures:
        print(f"FAILED {way} {command}\n    {text}")
    print(f"samples: {len(runs) - len(failures)} passed, {len(failures)} failed")
    return int(bool(failures) or not runs)


if __name__ == "__main__":
    sys.exit(main())
