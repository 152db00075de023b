"""Reads a file of benchmark kernels, and turns each into OpenCL C.

A kernel runs from its `// bench:` line to the next, and takes some buffers and then `int n`. The line says how to
launch it, in terms of n:

    // bench: n=2048 small=384 threads=n,n block=16,16 buffers=n*n,n*n

`small` is the n for Oclgrind, which would take minutes over the other. `buffers` has the elements of each: the last
is the result and starts as zeros, and the others are random.
"""

import math
import re
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent

# What minicurun calls each C type.
SCALARS = {"float": "f32", "double": "f64", "int": "i32", "unsigned": "u32", "short": "i16", "unsigned char": "u8",
           "uchar": "u8"}


@dataclass(frozen=True)
class Element:
    scalar: str
    count: int  # 4 for a float4


@dataclass(frozen=True)
class Kernel:
    name: str
    source: str
    settings: dict[str, str]
    elements: list[Element]  # of each buffer

    @property
    def large(self) -> int:
        return int(self.settings["n"])

    @property
    def small(self) -> int:
        return int(self.settings["small"])

    def numbers(self, setting: str, n: int) -> list[int]:
        return [evaluate(product, n) for product in self.settings[setting].split(",")]

    def block(self, n: int) -> list[int]:
        return (self.numbers("block", n) + [1, 1])[:3]

    def grid(self, n: int) -> list[int]:
        threads = self.numbers("threads", n) + [1, 1]
        return [math.ceil(count / side) for count, side in zip(threads, self.block(n))]

    def opencl(self) -> str:
        """The kernel as an OpenCL programmer would write it."""
        def on_axis(function: str, text: str, pattern: str) -> str:
            return re.sub(pattern, lambda found: f"(int){function}({'xyz'.index(found[1])})", text)

        text = on_axis("get_global_id", self.source, r"blockIdx\.([xyz]) \* blockDim\.\1 \+ threadIdx\.\1")
        for variable, function in (("threadIdx", "get_local_id"), ("blockIdx", "get_group_id"),
                                   ("blockDim", "get_local_size"), ("gridDim", "get_num_groups")):
            text = on_axis(function, text, rf"{variable}\.([xyz])")
        text = re.sub(r"__global__ void \w+\([^)]*\)",
                      lambda head: re.sub(r"(?<=[(,])([\w\s]+\*)", r"__global \1", head[0]), text)
        return (HERE / "cuda.cl").read_text() + text


def evaluate(product: str, n: int) -> int:
    """Of a text such as n*n/256."""
    value = 1
    for operator, factor in re.findall(r"([*/]?)(\w+)", product):
        number = n if factor == "n" else int(factor)
        value = value // number if operator == "/" else value * number
    return value


def parse(source: str) -> Kernel:
    settings = dict(re.findall(r"(\w+)=(\S+)", source.splitlines()[0]))
    name, parameters = re.findall(r"__global__ void (\w+)\(([^)]*)\)", source)[0]
    elements = [Element(SCALARS[scalar], int(count or 1))
                for scalar, count in re.findall(r"(?:^|,)\s*(?:const )?([a-z ]+)(\d?) \*", parameters)]
    return Kernel(name, source, settings, elements)


def read_kernels(path: Path) -> list[Kernel]:
    return [parse(source) for source in re.split(r"(?m)^(?=// bench:)", path.read_text())[1:]]
