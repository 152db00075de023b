"""Holds the .approx and .full forms to the error bounds of the PTX ISA, since their bits differ between GPUs too."""

import math
from collections.abc import Callable
from typing import Optional

from forms import Form
from inputs import FORMATS, Format, column
from kernels import RECORD, columns_of


def divide(a: float, b: float) -> float:
    return a / b if b != 0 else a * math.copysign(math.inf, b)


def root(a: float) -> float:
    return math.sqrt(a) if a >= 0 else math.nan


TRUE_VALUE: dict[str, Callable[..., float]] = {
    "div": divide,
    "rcp": lambda a: divide(1, a),
    "sqrt": root,
    "rsqrt": lambda a: divide(1, root(a)),
    "sin": lambda a: math.sin(a) if math.isfinite(a) else math.nan,
    "cos": lambda a: math.cos(a) if math.isfinite(a) else math.nan,
    "lg2": lambda a: math.log2(a) if a > 0 else -math.inf if a == 0 else math.nan,
    "ex2": lambda a: math.inf if a > 1000 else 2.0**a,
    "tanh": math.tanh,
}


def tolerance(opcode: str, type_name: str, flushes: bool, a: float, true: float) -> float:
    f = FORMATS[type_name]
    ulp = 2.0 ** (max(math.frexp(true)[1] - 1 if true else -f.bias, 1 - f.bias) - f.fraction_bits)
    if type_name == "f64":  # the ISA gives no bound; the .ftz forms have only the upper 32 bits to work with
        return abs(true) * 2**-19 if flushes else 2 * ulp
    if opcode in ("sin", "cos"):
        return 2**-20.5 if abs(a) <= 2 * math.pi else 2**-14.7 if abs(a) <= 100 * math.pi else 2
    if opcode == "lg2":
        return 2**-22 * max(1, abs(true))
    if opcode == "tanh" and type_name != "f32":
        return 2**-10.987 if type_name == "f16" else 2**-8
    if opcode == "ex2" and type_name != "f32":
        return max(ulp, abs(true) * (2**-9.9 if type_name == "f16" else 2**-7))
    if opcode in ("sqrt", "rsqrt", "tanh"):
        return abs(true) * {"sqrt": 2**-23, "rsqrt": 2**-22.9, "tanh": 2**-11}[opcode]
    return ulp * (1 if opcode == "rcp" else 2)


def is_close(f: Format, flushes: bool, got: float, true: float, allowed: float) -> bool:
    if math.isnan(true) or math.isnan(got):
        return math.isnan(true) and math.isnan(got)
    if math.isinf(true) or math.isinf(got):
        return got * true > 0 and abs(true) + allowed > f.value(f.infinity - 1) and math.isinf(got)
    if flushes and got == 0:
        return abs(true) - allowed < 2.0 ** (1 - f.bias)
    return abs(got - true) <= allowed


def first_violation(form: Form, output: bytes) -> Optional[str]:
    opcode, type_name = form.name.split(".")[0], form.results[0].removesuffix("x2")
    f, flushes = FORMATS[type_name], ".ftz" in form.name
    sources = [column(*key) for key in columns_of(form)]
    for case, (result, _) in enumerate(RECORD.iter_unpack(output)):
        for shift in (0, 16) if form.results[0].endswith("x2") else (0,):
            values = [f.value(source[case] >> shift) for source in sources]
            if flushes and type_name == "f64":
                values = [f.value(sources[0][case] >> 32 << 32)]
            if flushes:
                values = [math.copysign(0, v) if abs(v) < 2.0 ** (1 - f.bias) else v for v in values]
            if form.name.startswith("div.approx") and abs(values[1]) > 2.0**126:
                values[1] *= math.inf  # its reciprocal is flushed to zero
            true, got = TRUE_VALUE[opcode](*values), f.value(result >> shift)
            allowed = tolerance(opcode, type_name, flushes, values[0], true) if math.isfinite(true) else 0
            if not is_close(f, flushes, got, true, allowed):
                return f"of {values} is {got!r}, but should be within {allowed:.3g} of {true!r}"
    return None
