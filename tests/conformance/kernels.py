"""Wraps each form in a kernel. One thread is one case: it loads the sources, and stores a record of the results."""

import struct

from forms import Form
from inputs import CASES, FORMATS, column, width_of

BLOCK = 256
RECORD = struct.Struct("<QQ")
OUTPUT_SIZE = CASES * RECORD.size

PROLOGUE = f"""(.param .u64 inputs, .param .u64 outputs, .param .u64 textures) {{
.reg .b64 source, record, texture; .reg .b32 thread, case, word; .reg .pred is_nan;
mov.u32 thread, %tid.x; mov.u32 case, %ctaid.x; mad.lo.u32 case, case, {BLOCK}, thread;
ld.param.u64 source, [inputs]; mad.wide.u32 source, case, 8, source;
ld.param.u64 record, [outputs]; mad.wide.u32 record, case, {RECORD.size}, record;"""


def register_type(kind: str) -> str:
    if kind in ("pred", "few"):
        return "pred" if kind == "pred" else "b64"
    return f"b{width_of(kind)}" if kind[-1].isdigit() else "b32"


def columns_of(form: Form) -> list[tuple[str, int]]:
    """All integers of one width share their columns."""
    kinds = [register_type(kind) if kind[0] in "us" and kind[-1].isdigit() else kind for kind in form.sources]
    if len(kinds) == 1 and kinds[0].removesuffix("x2") in FORMATS:
        return [(kinds[0], -1)]
    return list(zip(kinds, range(len(kinds))))


def drop_payload(register: str, type_name: str) -> str:
    """Makes every NaN all ones, by integer instructions, which the form under test cannot have in common."""
    if type_name.endswith("x2"):
        halves = drop_payload("low", type_name[:-2]) + drop_payload("high", type_name[:-2])
        return (f"{{ .reg .b16 low, high; mov.b32 {{low, high}}, {register}; {halves}"
                f" mov.b32 {register}, {{low, high}}; }}")
    f, width = FORMATS[type_name], width_of(type_name)
    return (f"{{ .reg .b{width} size; and.b{width} size, {register}, {f.sign - 1};"
            f" setp.gt.u{width} is_nan, size, {f.infinity}; selp.b{width} {register}, -1, {register}, is_nan; }}")


class Inputs:
    """The buffer of all the columns that some kernel reads."""

    def __init__(self, forms: list[Form]) -> None:
        keys = dict.fromkeys([("texel", 0)] + [key for form in forms for key in columns_of(form)])
        self.offsets = {key: index * CASES * 8 for index, key in enumerate(keys)}
        self.bytes = b"".join(struct.pack(f"<{CASES}Q", *column(*key)) for key in keys)


def kernel(name: str, form: Form, inputs: Inputs) -> str:
    lines = [f"// {form.name}", f".visible .entry {name}{PROLOGUE}"]
    for register, kind, key in zip("abcd", form.sources, columns_of(form)):
        address = f"[source+{inputs.offsets[key]}]"
        lines.append(f".reg .{register_type(kind)} {register};")
        if kind == "pred":
            lines.append(f"ld.global.b32 word, {address}; setp.ne.b32 {register}, word, 0;")
        else:
            lines.append(f"ld.global.{register_type(kind)} {register}, {address};")
    if form.texture is not None:
        lines.append(f"ld.param.u64 texture, [textures]; ld.global.u64 texture, [texture+{8 * form.texture}];")
    lines += [f".reg .{register_type(kind)} {register};" for register, kind in zip("xy", form.results)]
    lines.append(f"{{ {form.code} }}")
    for register, kind, offset in zip("xy", form.results, (0, 8)):
        if kind.removesuffix("x2") in FORMATS and not form.is_approximate:
            lines.append(drop_payload(register, kind))
        if kind == "pred":
            lines.append(f"selp.b32 word, 1, 0, {register}; st.global.b32 [record+{offset}], word;")
        else:
            lines.append(f"st.global.{register_type(kind)} [record+{offset}], {register};")
    return "\n".join(lines) + "\nret;\n}\n"


def module(forms: list[Form], inputs: Inputs) -> str:
    kernels = [kernel(f"form_{index}", form, inputs) for index, form in enumerate(forms)]
    return ".version 8.1\n.target sm_90\n.address_size 64\n" + "".join(kernels)
