"""The instruction forms that are held against the hardware.

A form is a few lines of PTX. They find their sources in the registers a, b, c and d, and leave results in x and y.
"""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple, Optional

from inputs import width_of


class Form(NamedTuple):
    name: str
    code: str
    results: list[str]  # types. The payload of a NaN is dropped from a float type, and kept in a bit type.
    sources: list[str]  # types, or special kinds of inputs.py
    texture: Optional[int] = None

    @property
    def is_approximate(self) -> bool:
        return ".approx" in self.name or ".full" in self.name


INTEGER = "{u16,u32,u64,s16,s32,s64}"
ANY_INTEGER = "{u8,s8,u16,u32,u64,s16,s32,s64}"
BITS = "{b16,b32,b64}"
WORDS = "{u32,s32,u64,s64}"
HALF = "{f16,f16x2}"
BHALF = "{bf16,bf16x2}"
ROUND = "{rn,rz,rm,rp}"
WHOLE = "{rni,rzi,rmi,rpi}"
ORDERED = "eq,ne,lt,le,gt,ge"
FLOATING = "{" + ORDERED + ",equ,neu,ltu,leu,gtu,geu,num,nan}"

# Each row is mnemonics, with choices in braces, and then the types of the result and the sources.
# T and S are the mnemonic's first and second type, W is twice as wide as T, and B is as many plain bits as T.
VALUE_FORMS = [
    (f"{{add,sub,min,max,div,rem}}.{INTEGER} {{add,sub}}.sat.s32 mul.{{lo,hi}}.{INTEGER}", "T T T"),
    ("{add,min,max}.{u16x2,s16x2} {min,max}.relu.{s32,s16x2} mul24.{lo,hi}.{u32,s32}", "T T T"),
    ("mul.wide.{u16,s16,u32,s32}", "W T T"),
    ("mad.wide.{u16,s16,u32,s32}", "W T T W"),
    (f"mad.{{lo,hi}}.{INTEGER} {{mad,mad24}}.hi.sat.s32 mad24.{{lo,hi}}.{{u32,s32}} sad.{INTEGER}", "T T T T"),
    (f"{{abs,neg}}.{{s16,s32,s64}} {{not,cnot}}.{BITS} not.pred brev.{{b32,b64}}", "T T"),
    ("{dp4a,dp2a.lo,dp2a.hi}.{u32,s32}.{u32,s32}", "T T S T"),
    ("{and,or,xor}.{pred,b16,b32,b64}", "T T T"),
    (f"{{shl,shr}}.{BITS} shr.{INTEGER} szext.{{clamp,wrap}}.{{u32,s32}}", "T T count"),
    ("shf.{l,r}.{clamp,wrap}.b32", "T T T count"),
    (f"{{popc,clz}}.{{b32,b64}} bfind.{{,shiftamt}}.{WORDS}", "u32 T"),
    (f"bfe.{WORDS}", "T T count count"),
    ("bfi.{b32,b64}", "T T T count count"),
    ("bmsk.{clamp,wrap}.b32", "T count count"),
    ("fns.b32", "T T lane offset"),
    ("prmt.b32.{,f4e,b4e,rc8,ecl,ecr,rc16}", "T T T T"),
    # Floating point
    ("{add,sub,mul}.{,rn,rz,rm,rp}.{,ftz}.{,sat}.f32 {add,sub,mul}.{,rn,rz,rm,rp}.f64", "T T T"),
    (f"{{add,sub,mul}}.{{,ftz}}.{{,sat}}.{HALF} {{add,sub,mul}}.{BHALF}", "T T T"),
    (f"{{fma,mad}}.{ROUND}.{{,ftz}}.{{,sat}}.f32 {{fma,mad}}.{ROUND}.f64", "T T T T"),
    (f"fma.rn.{{,ftz}}.{{,sat,relu}}.{HALF} fma.rn.{{,relu}}.{BHALF}", "T T T T"),
    (f"div.{ROUND}.{{f32,ftz.f32,f64}} div.{{approx,full}}.{{,ftz}}.f32 copysign.{{f32,f64}}", "T T T"),
    (f"{{rcp,sqrt}}.{ROUND}.{{f32,ftz.f32,f64}} {{abs,neg}}.{{f64,bf16,bf16x2}}", "T T"),
    ("{abs,neg}.{,ftz}.{f32,f16,f16x2}", "T T"),
    ("{min,max}.{,ftz}.{,NaN}.{,xorsign.abs}.{f32,f16,f16x2} {min,max}.f64", "T T T"),
    (f"{{min,max}}.{{,NaN}}.{{,xorsign.abs}}.{BHALF}", "T T T"),
    ("{rcp,sqrt,rsqrt,sin,cos,lg2,ex2}.approx.{,ftz}.f32 rsqrt.approx.f64 {rcp,rsqrt}.approx.ftz.f64", "T T"),
    (f"ex2.approx.{HALF} ex2.approx.ftz.{BHALF} tanh.approx.{{f32,f16,f16x2,bf16,bf16x2}}", "T T"),
    ("testp.{finite,infinite,number,notanumber,normal,subnormal}.{f32,f64}", "pred T"),
    # Comparison and selection
    (f"setp.{{eq,ne}}.{BITS} setp.{{{ORDERED}}}.{INTEGER} setp.{{lo,ls,hi,hs}}.{{u16,u32,u64}}", "pred T T"),
    (f"setp.{FLOATING}.{{f32,ftz.f32,f64,f16,ftz.f16,bf16}}", "pred T T"),
    ("setp.lt.{and,or,xor}.{s32,u64,f32,f16}", "pred T T pred"),
    (f"set.{{eq,lt}}.{{u32,s32,f32,f16,bf16}}.{INTEGER} set.ne.{{u32,f32}}.{BITS}", "T S S"),
    (f"set.{FLOATING}.{{u32.f32,f32.f64,f16.f16,f16x2.f16x2}}", "T S S"),
    ("set.le.ftz.{s32.f32,f16.f32,f16.f16,u32.f16x2}", "T S S"),
    ("set.{ge,ltu}.{u16.f16,s32.f16,u32.f16x2,f16.f64,bf16.f32,bf16.bf16,u16.bf16,s32.bf16x2,bf16x2.bf16x2}", "T S S"),
    ("set.gt.{and,or,xor}.{u32.s32,f32.f32,f16x2.f16x2}", "T S S pred"),
    (f"selp.{BITS} selp.{INTEGER} selp.{{f32,f64}}", "B T T pred"),
    ("slct.{b16,u32,s64,f32,f64}.{s32,f32} slct.ftz.{b32,f64}.f32", "B T T S"),
    # Conversion
    (f"cvt.{ANY_INTEGER}.{ANY_INTEGER} cvt.{ROUND}.{{f16,bf16,f32,f64}}.{ANY_INTEGER}", "T S"),
    ("cvt.sat.{u8,u16,u32,u64}.{s8,s16,s32,s64} cvt.sat.{u8,s8}.{u16,u32,u64} cvt.sat.s8.{u8,s16,s32,s64}", "T S"),
    ("cvt.sat.{u16,s16}.{u32,u64} cvt.sat.s16.{u16,s32,s64} cvt.sat.s32.{u32,u64,s64} cvt.sat.{u32,s64}.u64", "T S"),
    (f"cvt.{WHOLE}.{ANY_INTEGER}.{{f16,bf16,f32,f64}} cvt.{WHOLE}.ftz.{ANY_INTEGER}.f32", "T S"),
    ("cvt.rn.sat.{f16,f32,f64}.{s32,u64} cvt.rzi.sat.{u8,s32}.{f16,f32,f64} cvt.rn.ftz.f32.s32", "T S"),
    ("cvt.{,rni,rzi,rmi,rpi}.{,sat}.{f16.f16,f32.f32,ftz.f32.f32,f64.f64} cvt.{rni,rzi,rmi,rpi}.bf16.bf16", "T S"),
    ("cvt.{,sat}.{f32.f16,ftz.f32.f16,f64.f16,f64.f32,ftz.f64.f32} cvt.{f32,ftz.f32,f64,f16}.bf16 cvt.bf16.f16", "T S"),
    (f"cvt.{ROUND}.{{,sat}}.{{f16.f32,ftz.f16.f32,f16.f64,f32.f64,ftz.f32.f64}}", "T S"),
    (f"cvt.{ROUND}.{{bf16.f32,ftz.bf16.f32,bf16.f64,bf16.f16,f16.bf16}}", "T S"),
    ("cvt.{rn,rz}.{relu,satfinite,relu.satfinite}.{f16,bf16}.f32", "T S"),
    ("cvt.{rna,rna.satfinite,rn,rz,rn.relu,rz.relu}.tf32.f32", "f32 S"),
    ("cvt.{rn,rz}.{,relu}.{,satfinite}.{f16x2,bf16x2}.f32", "T S S"),
]


def expand(patterns: str) -> Iterator[str]:
    for pattern in patterns.split():
        choices = [part.split(",") for part in re.split("[{}]", pattern)]
        for parts in itertools.product(*choices):
            yield ".".join(word for word in "".join(parts).split(".") if word)


def types_of(mnemonic: str) -> list[str]:
    return [word for word in mnemonic.split(".") if re.fullmatch(r"pred|(b|u|s|f|bf|tf)\d+(x2)?", word)]


def value_forms() -> Iterator[Form]:
    for patterns, signature in VALUE_FORMS:
        for name in expand(patterns):
            types = types_of(name)
            meaning = {"T": types[0], "S": types[-1]}
            if types[0] != "pred":
                meaning |= {"W": f"b{2 * width_of(types[0])}", "B": f"b{width_of(types[0])}"}
            result, *sources = [meaning.get(letter, letter) for letter in signature.split()]
            yield Form(name, f"{name} x, {', '.join('abcd'[:len(sources)])};", [result], sources)


def carry_forms() -> Iterator[Form]:
    """A first instruction sets the carry from the last source, and a last one reads it into y."""
    adding = ("add.cc.u32 y, y, -1;", "addc.u32 y, 0, 0;")
    subtracting = ("sub.cc.u32 y, 0, y;", "subc.u32 y, 0, 0;")
    rows = [("{add.cc,addc,addc.cc}", "ab", adding), ("{sub.cc,subc,subc.cc}", "ab", subtracting)]
    rows += [("mad.{lo,hi}.cc", "abc", adding), ("madc.{lo,hi}.{,cc}", "abc", adding)]
    for pattern, operands, (first, last) in rows:
        for name in expand(f"{pattern}.{WORDS}"):
            code = f"selp.u32 y, 1, 0, {'abcd'[len(operands)]}; {first} {name} x, {', '.join(operands)}; {last}"
            yield Form(name, code, [name[-3:], "u32"], [name[-3:]] * len(operands) + ["pred"])
    yield Form("sub.cc.u32/addc", "sub.cc.u32 x, a, b; addc.u32 y, 0, 0;", ["u32"] * 2, ["u32"] * 2)
    yield Form("add.cc.u32/subc", "add.cc.u32 x, a, b; subc.u32 y, 0, 0;", ["u32"] * 2, ["u32"] * 2)


def operand_forms() -> Iterator[Form]:
    """Operands of other shapes than a plain register of the instruction's size."""
    for table in (0x01, 0x1E, 0x80, 0x96, 0xCA, 0xE8):
        yield Form(f"lop3.b32/{table:#x}", f"lop3.b32 x, a, b, c, {table};", ["b32"], ["b32"] * 3)
    for name in expand("setp.{eq,ltu}.{,and,or,xor}.{f32,f16x2,bf16x2} setp.le.ftz.f16x2 setp.gt.{,xor}.s64"):
        sources = types_of(name) * 2 + ["pred"] * bool(re.search("and|or", name))
        yield Form(f"{name}/pair", f"{name} x|y, a, b{', !c' * (len(sources) - 2)};", ["pred"] * 2, sources)
    for name in expand("cvt.{u8,s8,u16,s16,u32,s32}.{u8,s8,u16,s16,u32,s32}"):
        yield Form(f"{name}/wider", f"{name} x, a;", ["b64"], ["b64"])
    for name in expand("cvt.rzi.{u8,s8,u16,s16,s32}.f32"):
        yield Form(f"{name}/wider", f"{name} x, a;", ["b64"], ["f32"])
    for name in expand("cvt.f32.f16 cvt.rzi.s32.f16"):
        yield Form(f"{name}/wider", f"{name} x, a;", [types_of(name)[0]], ["f16x2"])
    for name in expand("cvt.f64.f32 cvt.rzi.s32.f32"):
        yield Form(f"{name}/wider_source", f"{name} x, a;", [types_of(name)[0]], ["b64"])
    for name in expand("cvt.rn.{f16,f32}.s32"):
        yield Form(f"{name}/wider", f"{name} x, a;", ["b64"], ["b32"])
    yield Form("ld.global.f32/wider", "st.global.b64 [record], a; ld.global.f32 x, [record];", ["b64"], ["b64"])
    for name in expand(f"fma.{ROUND}.ftz.f32 fma.rn.ftz.{HALF}"):  # so that products at the edge of .ftz show
        code = f".reg .b{width_of(types_of(name)[0])} zero; selp.b{width_of(types_of(name)[0])} zero, 0, 1, c;"
        yield Form(f"{name}/tiny", f"{code} {name} x, a, b, zero;", types_of(name), types_of(name) * 2 + ["pred"])
    constants = [("add.f32", "0.1"), ("add.f32", "0d3FB999999999999A"), ("mul.f64", "0f3DCCCCCD"), ("mul.f64", "-1e-3")]
    constants += [("add.u16", "100000"), ("and.b32", "0f7F800000"), ("add.s64", "(-7/2<<3)+017+0b11")]
    constants += [("div.s32", "-7")]
    for name, constant in constants:
        yield Form(f"{name}/{constant}", f"{name} x, a, {constant};", [name[-3:]], [name[-3:]])
    yield Form("add.s32/guarded", "mov.b32 x, a; @!c add.s32 x, a, b;", ["s32"], ["s32", "s32", "pred"])
    for whole, part in [("b16", "b8"), ("b32", "b8"), ("b32", "b16"), ("b64", "b16"), ("b64", "b32")]:
        parts = [f"t{i}" for i in range(width_of(whole) // width_of(part))]
        code = f"mov.{whole} {{{', '.join(parts)}}}, a; mov.{whole} x, {{{', '.join(reversed(parts))}}};"
        yield Form(f"mov.{whole}/{part}", f".reg .{part} t<4>; {code}", [whole], [whole])
    yield Form("mov.v2.b32", "mov.v2.b32 {x, y}, {b, a};", ["b32"] * 2, ["b32"] * 2)


def cell(space: str) -> str:
    """Points `at` to 16 bytes of the thread's own in that space; a generic pointer is named for where it points."""
    home = space.removeprefix("generic/")
    code = {
        "global": "mov.u64 at, record;",
        "shared": ".shared .align 16 .b8 cells[4096]; mov.u64 at, cells; mad.wide.u32 at, thread, 16, at;",
        "local": ".local .align 16 .b8 cells[16]; mov.u64 at, cells;",
    }[home]
    return ".reg .b64 at; " + code + (f" cvta.{home}.u64 at, at;" if home != space else "")


def in_space(pattern: str, space: str) -> tuple[str, str]:
    """The suffix that reaches the space, and `pattern` with that in place of its `.*`."""
    suffix = "" if space.startswith("generic") else f".{space}"
    return suffix, pattern.replace(".*", suffix)


def tagged(mnemonic: str, space: str) -> str:
    return mnemonic + space.removeprefix("generic") if space.startswith("generic") else mnemonic


def memory_forms() -> Iterator[Form]:
    shapes = "{,v2,v4}.{b8,u8,s8,b16,u16,s16,b32,u32,s32,f32} {,v2}.{b64,u64,s64,f64}"
    plain = [(f"{op}.*.{shape}", space) for op in ("ld", "st") for shape in expand(shapes)
             for space in ("global", "shared", "local", "generic/shared")]
    hinted = "ld.{volatile,relaxed.gpu,acquire.sys}.*.u32 ld.*.{ca,cg,cs,lu,cv,L1::evict_last,L2::128B}.s16"
    hinted += " st.{volatile,relaxed.cta,release.gpu}.*.u32 st.*.{wb,cg,cs,wt}.u16"
    others = [(pattern, "global") for pattern in expand(hinted)]
    others += [(pattern, f"generic/{home}") for pattern in ("ld.*.s8", "st.*.v2.u32") for home in ("global", "local")]
    for pattern, space in plain + others:
        suffix, name = in_space(pattern, space)
        count = 4 if ".v4" in name else 2 if ".v2" in name else 1
        registers = "{" + ", ".join(f"t{i}" for i in range(count)) + "}"
        code = f"{cell(space)} .reg .b64 t<4>; st{suffix}.v2.b64 [at], {{a, b}}; "
        if name.startswith("st"):
            code += "".join(f"shr.u64 t{i}, b, {5 * i + 3}; " for i in range(count))
            if name.endswith("f32"):
                code += ".reg .b32 f<4>; " + "".join(f"cvt.u32.u64 f{i}, t{i}; " for i in range(count))
                registers = registers.replace("t", "f")
            code += f"{name} [at], {registers}; ld{suffix}.v2.b64 {{x, y}}, [at];"
        else:
            # Loading into wider registers shows the extension, but that of a float is not defined.
            code += f"{name} {registers}, [at]; mov.b64 x, 0; "
            keep = "and.b64 t{0}, t{0}, 0xffffffff; " if name.endswith("f32") else ""
            code += "".join(keep.format(i) + f"mad.lo.u64 x, x, 1000003, t{i}; " for i in range(count))
            code += "mov.b64 y, 0;"
        yield Form(tagged(name, space), code, ["b64"] * 2, ["b64"] * 2)


def atomic_forms() -> Iterator[Form]:
    """x is the old value and y the new."""
    shared = "{and,or,xor}.{b32,b64} add.{u32,s32,u64,f32,f64} add.noftz.{f16,f16x2} {inc,dec}.u32 {min,max}." + WORDS
    patterns = [f"{op}.*.{rest}" for op in ("atom", "red") for rest in expand(shared)]
    patterns += expand("atom.*.exch.{b32,b64} atom.*.cas.{b16,b32,b64} atom.{relaxed.cta,acq_rel.gpu,sys}.*.add.u32")
    for pattern, space in itertools.product(patterns, ("global", "shared", "generic/global", "generic/shared")):
        suffix, name = in_space(pattern, space)
        type_name = types_of(name)[0]
        bits, sources = f"b{width_of(type_name)}", "b, c" if ".cas" in name else "b"
        update = f"{name} x, [at], {sources};" if name.startswith("atom") else f"mov.{bits} x, a; {name} [at], b;"
        code = f"{cell(space)} st{suffix}.{bits} [at], a; {update} ld{suffix}.{bits} y, [at];"
        yield Form(tagged(name, space), code, [bits, type_name], [type_name] * (3 if ".cas" in name else 2))
    for name in expand("red.shared.{add.u32,add.u64,min.s32,max.u64,xor.b32}"):
        bits = "b" + name[-2:]
        code = f"{cell('shared')} st.shared.{bits} [at], a; bar.sync 0; .reg .b64 to; and.b64 to, at, ~0x1d0;"
        code += f" {name} [to], b; bar.sync 0; ld.shared.{bits} x, [at];"
        yield Form(f"{name}/contended", code.replace(".align 16", ".align 512"), [bits], [bits] * 2)


def warp_forms() -> Iterator[Form]:
    """Each with the whole warp, and with the two sides of a branch as members."""
    rows = [(name, "x|y, a, b, c", ["b32", "pred"], ["b32", "count", "segments"])
            for name in expand("shfl.sync.{up,down,bfly,idx}.b32")]
    rows += [(name, "x, a", ["pred"], ["pred"]) for name in expand("vote.sync.{all,any,uni}.pred")]
    rows += [("vote.sync.ballot.b32", "x, !a", ["b32"], ["pred"])]
    rows += [("match.any.sync.b64", "x, a", ["b32"], ["few"]), ("match.any.sync.b32", "x, low", ["b32"], ["few"])]
    rows += [("match.all.sync.b64", "x|y, a", ["b32", "pred"], ["few"])]
    rows += [("match.all.sync.b32", "x|y, low", ["b32", "pred"], ["few"])]
    rows += [(name, "x, a", ["b32"], ["b32"])
             for name in expand("redux.sync.{add,min,max}.{u32,s32} redux.sync.{and,or,xor}.b32")]
    for name, operands, results, sources in rows:
        setup = ".reg .b32 low; cvt.u32.u64 low, a; " if "low" in operands else ""
        yield Form(name, f"{setup}{name} {operands}, -1;", results, sources)
        if not name.startswith("shfl"):  # it would read lanes that are not members
            code = f"{setup}.reg .pred odd; .reg .b32 t; and.b32 t, thread, 1; setp.ne.b32 odd, t, 0; @odd bra ODD;"
            code += f" {name} {operands}, 0x55555555; bra DONE; ODD: {name} {operands}, 0xaaaaaaaa; DONE:"
            yield Form(f"{name}/divergent", code, results, sources)
    for name in expand("{bar,barrier}.red.{popc.u32,and.pred,or.pred}"):
        yield Form(name, f"{name} x, 1, !a;", types_of(name), ["pred"])
    for register in expand("%{laneid,lanemask_eq,lanemask_le,lanemask_lt,lanemask_ge,lanemask_gt,nctaid.x,ntid.y}"):
        yield Form(f"mov.u32/{register}", f"mov.u32 x, {register};", ["u32"], [])
    for space, home in itertools.product(("global", "shared", "local", "const"), ("global", "shared", "local")):
        yield Form(f"isspacep.{space}/{home}", f"{cell('generic/' + home)} isspacep.{space} x, at;", ["pred"], [])


class Texture(NamedTuple):
    """As runner.c reads it. Its texels are the first column of the inputs, or if `rough` its second half."""

    type: str
    channels: int
    width: int
    height: int
    options: str = "clamp"


TEXTURES = [Texture(t, n, 13, 0) for t, n in [("f32", 1), ("f32", 2), ("f32", 4), ("s32", 1), ("u8", 4), ("s16", 2)]]
TEXTURES += [Texture(t, 4, 13, 0, "clamp,unit") for t in ("u8", "s8", "u16", "s16")]
TEXTURES += [Texture("f32", 1, 13, 7, edge + linear) for edge in ("clamp", "border") for linear in ("", ",linear")]
TEXTURES += [Texture("f32", 2, 16, 8, f"{edge},normalized{linear}")
             for edge in ("clamp", "border", "wrap", "mirror") for linear in ("", ",linear")]
TEXTURES += [Texture("u8", 4, 13, 7), Texture("u8", 4, 13, 7, "clamp,unit"), Texture("f16", 2, 13, 7)]
TEXTURES += [Texture(t, 1, 13, 7, "clamp,unit,linear") for t in ("u8", "u16")]
TEXTURES += [Texture("f16", 1, 13, 7, "clamp,linear"), Texture("f32", 1, 13, 7, "clamp,linear,rough")]
TEXTURES += [Texture("f32", 1, 13, 7, f"{edge},normalized{linear},13x7")
             for edge in ("clamp", "wrap", "mirror") for linear in ("", ",linear")]


def texture_forms() -> Iterator[Form]:
    for index, t in enumerate(TEXTURES):
        result = "f32" if t.type[0] == "f" or "unit" in t.options else t.type[0] + "32"
        kind = "index" if t.height == 0 else "fraction" if "normalized" in t.options else "coordinate"
        name = f"tex.2d.v4.{result}.f32" if t.height else f"tex.1d.v4.{result}.s32"
        sources = [kind] * (2 if t.height else 1)
        code = f".reg .b32 t<4>; {name} {{t0, t1, t2, t3}}, [texture, {{{', '.join('ab'[:len(sources)])}}}]; "
        code += "".join(f"mov.b32 t{i}, 0; " for i in range(t.channels, 4))
        code += "mov.b64 x, {t0, t1}; mov.b64 y, {t2, t3};"
        yield Form(f"{name}/{t.type}x{t.channels},{t.options}", code, ["b64"] * 2, sources, index)


def all_forms() -> list[Form]:
    families = (value_forms, carry_forms, operand_forms, memory_forms, atomic_forms, warp_forms, texture_forms)
    forms = [form for family in families for form in family()]
    assert len({form.name for form in forms}) == len(forms), "two forms have one name"
    return forms
