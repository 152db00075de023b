"""Random kernels with no undefined behaviour and no race, each made from a seed alone."""
from __future__ import annotations

import random
from typing import Callable, Iterator

from edges import edge_loop
from values import (BOOL, FLOAT, INT, INTEGERS, LONG, SCALARS, UINT, ULONG, Array, BitField, Expressions, Function,
                    Place, Scalar, Struct, Type, promoted)

THREADS, SHARED_RESULTS = 64, 4 * 2 * 64  # as in launch.h

# What all the kernels of a file share. A NaN's sign and payload differ between machines, so they are kept out.
PREAMBLE = """\
__device__ int truncated(double x) { return x > -1e9 && x < 1e9 ? (int)x : 7; }
__device__ unsigned long long mix(unsigned long long h, unsigned long long x) { return (h ^ x) * 0x100000001b3ull + (h >> 31); }
__device__ unsigned long long bits(double x) { unsigned long long b = 1; if (x == x) memcpy(&b, &x, 8); return b; }
"""


def communicates(seed: int) -> bool:
    """Whether the kernel's threads exchange values, so that the host cannot run them one after another."""
    return seed % 3 == 0


def declaration(name: str, kind: Type) -> str:
    if isinstance(kind, Array):
        return declaration(f"{name}[{kind.length}]", kind.element)
    return f"{kind.base.name} {name} : {kind.width}" if isinstance(kind, BitField) else f"{kind.name} {name}"


def leaves(place: Place) -> Iterator[Place]:
    if isinstance(place.type, Array):
        for i in range(place.type.length):
            yield from leaves(Place(f"{place.text}[{i}]", place.type.element))
    elif isinstance(place.type, Struct):
        for i, member in enumerate(place.type.fields):
            yield from leaves(Place(f"{place.text}.f{i}", member))
    else:
        yield place


def stored_as(place: Place) -> Scalar:
    return place.type.base if isinstance(place.type, BitField) else place.type


class Kernel:
    def __init__(self, seed: int) -> None:
        self.seed, self.rng = seed, random.Random(seed)
        self.e = Expressions(self.rng)
        self.lines: list[str] = []
        self.structs: list[Struct] = []
        self.procedures: list[tuple[str, Struct, Scalar]] = []  # Struct name(Struct, Scalar *, Scalar &)
        self.jumps: list[str] = []  # the statements that may leave the current place
        self.names = 0
        self.is_in_kernel = False

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def emit(self, *lines: str) -> None:
        self.lines += lines

    # ---- Declarations ----

    def some_type(self) -> Type:
        kind = self.rng.choice(self.structs) if self.structs and self.rng.random() < 0.25 else self.rng.choice(SCALARS)
        while len(list(leaves(Place("", kind)))) <= 4 and self.rng.random() < 0.25:
            kind = Array(kind, self.rng.choice([2, 3, 4]))
        return kind

    def define_struct(self) -> None:
        fields = [BitField(self.rng.choice([INT, UINT]), self.rng.randint(2, 20)) if self.rng.random() < 0.15
                  else self.some_type() for _ in range(self.rng.randint(1, 3))]
        self.structs.append(Struct(self.fresh("S"), tuple(fields)))
        members = " ".join(declaration(f"f{i}", kind) + ";" for i, kind in enumerate(fields))
        self.emit(f"struct {self.structs[-1].name} {{ {members} }};")

    def initializer(self, kind: Type, depth: int) -> str:
        if isinstance(kind, (Array, Struct)):
            parts = [kind.element] * kind.length if isinstance(kind, Array) else kind.fields
            given = parts[:self.rng.randint(1, len(parts))]  # the rest are zero
            return "{" + ", ".join(self.initializer(part, 0) for part in given) + "}"
        scalar = kind.base if isinstance(kind, BitField) else kind
        return f"({scalar.name}){self.e.convertible(scalar, depth)}"

    def declare(self, kind: Type | None = None) -> None:
        kind, name = kind or self.some_type(), self.fresh("v")
        self.emit(f"{declaration(name, kind)} = {self.initializer(kind, 2)};")
        self.e.places.append(Place(name, kind))

    def pointer(self) -> None:
        """To one of two places, which may be in different memories, and which others may point to as well."""
        kind = stored_as(self.e.leaf(0, writable=True))
        first, second, name = self.e.find(kind, True), self.e.find(kind, True), self.fresh("p")
        if first and second:
            self.emit(f"{kind.name} *{name} = {self.e.condition(1).text} ? &{first.text} : &{second.text};")
            self.e.places.append(Place(f"(*{name})", kind))

    # ---- Statements ----

    def assign(self) -> None:
        place = self.e.leaf(2, writable=True)
        self.emit(f"{place.text} = {self.e.convertible(stored_as(place), 3)};")

    def update(self) -> None:
        place = self.e.leaf(2, writable=True)
        scalar, rng = stored_as(place), self.rng
        wraps = isinstance(place.type, Scalar) and (scalar.bits < 32 or not scalar.signed)
        if scalar.floating:
            self.emit(f"{place.text} {rng.choice('+-*')}= {self.e.any(2).text};")
        elif wraps and scalar != BOOL and rng.random() < 0.2:
            self.emit(rng.choice(["{}++;", "--{};"]).format(place.text))
        elif wraps and rng.random() < 0.6:
            self.emit(f"{place.text} {rng.choice('++-*')}= {self.e.shrink(self.e.integer(2))};")
        elif isinstance(place.type, Scalar) and rng.random() < 0.2:
            self.emit(f"{place.text} >>= {self.e.shift_count(promoted(scalar), 1)};")
        else:
            self.emit(f"{place.text} {rng.choice('^^|&')}= {self.e.integer(2).text};")

    def copy_struct(self) -> None:
        name, kind, scalar = self.rng.choice(self.procedures or [("", self.rng.choice(self.structs), INT)])
        to, source = self.e.find(kind, True), self.e.find(kind, False)
        a, b = self.e.find(scalar, True), self.e.find(scalar, True)
        if to and source and name and a and b:
            self.emit(f"{to.text} = {name}({source.text}, &{a.text}, {b.text});")
        elif to and source:
            self.emit(f"{to.text} = {source.text};")

    def jump(self) -> None:
        if self.jumps:
            self.emit(f"if {self.e.condition(1).text} {self.rng.choice(self.jumps)}")

    def block(self, depth: int, jumps: tuple[str, ...] = (), counter: str | None = None, is_uniform: bool = False) -> None:
        places, outer = len(self.e.places), self.jumps
        self.jumps = outer + list(jumps)
        if counter:
            self.e.places += [Place(counter, INT, writable=False)] * 2
        self.emit("{")
        for _ in range(self.rng.randint(1, 3)):
            self.statement(depth - 1, is_uniform)
        self.emit("}")
        del self.e.places[places:]
        self.jumps = outer

    def branch(self, depth: int) -> None:
        self.emit(f"if {self.e.condition(2).text}")
        self.block(depth)
        if self.rng.random() < 0.5:
            self.emit("else")
            self.block(depth)

    def loop(self, depth: int) -> None:
        i, n, form = self.fresh("i"), self.fresh("n"), self.rng.randrange(4)
        count = self.rng.choice([str(self.rng.randint(1, 5)), f"{self.e.integer(1).text} & {self.rng.choice([3, 7, 15])}"])
        self.emit(f"{{ int {n} = {count}, {i} = 0;")
        self.emit([f"for (; {i} < {n}; {i}++)", f"for ({i} = {n}; {i} > 0; {i} -= 2)", f"while ({i}++ < {n})", "do"][form])
        self.block(depth, ("break;", "continue;"), i)
        self.emit(f"while (++{i} < {n}); }}" if form == 3 else "}")

    def sweep(self, depth: int) -> None:
        """A plain loop along arrays in global memory, which is what the unroller and the vectorizer look for."""
        rng, e, i, n, at = self.rng, self.e, self.fresh("i"), self.fresh("n"), self.fresh("at")
        counter, step = rng.choice([INT, INT, INT, UINT, LONG, ULONG]), rng.choice([1, 1, 1, 2, 3])
        start = rng.choice(["0", "0", "1", f"{at} % 4"])
        head = rng.choice([f"{i} = {start}; {i} < {n}; {i} += {step}"] * 3 + [f"{i} = {start}; {i} <= {n}; {i} += {step}",
                          f"{i} = 0; {i} != {n}; ++{i}", f"{i} = {n}; {i} > 0; {i}--"])
        read = lambda: rng.choice([f"in[{at} + {i}]", f"in[{at} * 4 + {i} + {rng.randrange(4)}]", f"in[{i} * 2 + 1]",
                                   f"in[100 + {at} - {i}]", f"row[{i} + {rng.randrange(3)}]", f"in[{i}]", f"row[{at} % 8]"])
        target = rng.choice([f"row[{i}]", f"row[{i} + 1]", f"row[{i} + {at} % 8]", f"row[{at} % 8]", "second", "second"])
        body = [f"{target} {rng.choice(['=', '+=', '^=', '+='])} {read()} {rng.choice('+*^')} {read()};",
                f"second = second * 33 + {read()};", f"third += (float)({read()} & 255) * 0.25f;",
                f"if ({read()} & 1) first ^= {i};"]
        bound = f"(int)({e.integer(1).text} & 31) - {rng.choice([0, 0, 3]) if counter.signed and '!=' not in head else 0}"
        self.emit(f"{{ {counter.name} {n} = {bound}; int {at} = {e.integer(1).text} & 31;",
                  f"for ({counter.name} {head}) {{ {' '.join(body[:1] + rng.sample(body[1:], rng.choice([0, 0, 1, 2])))} }} }}")

    def switch(self, depth: int) -> None:
        self.emit(f"switch ({self.e.integer(2).text} & 7) {{")
        for label in self.rng.sample([f"case {n}:" for n in range(8)] + ["default:"], self.rng.randint(2, 4)):
            self.emit(label)
            self.block(depth - 1, ("break;",))
            if self.rng.random() < 0.7:
                self.emit("break;")
        self.emit("}")

    def goto(self, depth: int) -> None:
        """Forwards out of a block; or a loop with two entries, which no structured statement gives."""
        label, inner, i = self.fresh("L"), self.fresh("L"), self.fresh("i")
        if self.rng.random() < 0.5:
            self.block(depth, (f"goto {label};",) * 2)
            self.emit(f"{label}:;")
            return
        self.emit(f"{{ int {i} = 0; if {self.e.condition(1).text} goto {inner};", f"{label}:")
        self.block(depth - 1, counter=i)
        self.emit(f"{inner}:")
        self.block(depth - 1, counter=i)
        self.emit(f"if (++{i} < 3 && {self.e.condition(1).text}) goto {label}; }}")

    def communicate(self) -> None:
        """Only where all threads of the block are together."""
        rng, e, name = self.rng, self.e, self.fresh("c")
        value, full = f"(unsigned){e.integer(2).text}", "0xffffffffu"
        width = rng.choice([32, 32, 16, 4])
        atomic = rng.randrange(6)
        operation = ["atomicAdd", "atomicMin", "atomicMax", "atomicOr", "atomicAnd", "atomicXor"][atomic]
        self.emit(f"unsigned {name} = {value};", rng.choice([
            f"board[threadIdx.x] = {name}; __syncthreads(); {name} = board[{e.index(THREADS, 2)}]; __syncthreads();",
            f"board[threadIdx.x] = {name}; __syncwarp(); {name} = board[threadIdx.x ^ {rng.randrange(32)}]; __syncthreads();",
            f"{name} = __shfl_sync({full}, {name}, (int){e.integer(1).text} & 31, {width});",
            f"{name} = __shfl_{rng.choice(['up', 'down', 'xor'])}_sync({full}, {name}, {rng.randrange(1, width)}, {width});",
            f"{name} ^= __{rng.choice(['ballot', 'any', 'all'])}_sync({full}, {e.condition(1).text}) + 0u;",
            f"{name} += __syncthreads_count({e.condition(1).text});",
            f"{{ bool on = {e.condition(1).text}; unsigned mask = __ballot_sync({full}, on);"
            f" if (on) {name} = __shfl_sync(mask, {name}, __ffs(mask) - 1); }}",
            f"if {e.condition(1).text} {operation}(&out[{SHARED_RESULTS + atomic}], (unsigned long long){name});",
            f"if (threadIdx.x < 4) board[threadIdx.x] = {rng.getrandbits(32)}u; __syncthreads();"
            f" if {e.condition(1).text} {operation}(&board[{e.index(4, 2)}], {name}); __syncthreads();"
            f" {name} = board[threadIdx.x & 3]; __syncthreads();",
        ]), f"out[4 * thread + 1] = mix(out[4 * thread + 1], {name});")
        e.places += [Place(name, UINT)] * 2

    def uniform_region(self, depth: int) -> None:
        i = self.fresh("i")
        self.emit(self.rng.choice([f"for (int {i} = 0; {i} < (in[{self.rng.randrange(256)}] & 3); {i}++)", "if (blockIdx.x)"]))
        self.block(depth, is_uniform=True)

    def statement(self, depth: int, is_uniform: bool = False) -> None:
        simple: list[Callable[[], None]] = [self.assign] * 3 + [self.update] * 4 + [self.declare, self.pointer, self.copy_struct]
        nested: list[Callable[[int], None]] = [self.branch] * 2 + [self.loop] * 3 + [self.switch, self.goto]
        nested += [self.sweep, self.sweep, lambda _: self.emit(edge_loop(self.rng))] if self.is_in_kernel else []
        if is_uniform and self.rng.random() < 0.4:
            self.uniform_region(depth) if depth > 0 and self.rng.random() < 0.3 else self.communicate()
        elif depth > 0 and self.rng.random() < 0.4:
            self.rng.choice(nested)(depth)
        else:
            self.rng.choice(simple + [self.jump] * 2)()

    # ---- Functions ----

    def define_function(self, head: str, parameters: list[Place], result: Callable[[], str]) -> None:
        outside = self.e.places
        self.e.places = outside + parameters
        self.emit(f"{self.rng.choice(['', '', '__noinline__ ', '__forceinline__ '])}__device__ {head} {{")
        self.declare(self.rng.choice(INTEGERS))
        self.jumps = [f"return {result()};"]
        for _ in range(self.rng.randint(1, 2)):
            self.statement(1)
        self.emit(f"return {result()};", "}")
        self.e.places, self.jumps = outside, []

    def define_pure_function(self) -> None:
        function = Function(self.fresh("pure"), self.rng.choice(SCALARS), tuple(self.rng.choices(SCALARS, k=self.rng.randint(1, 3))))
        parameters = [Place(f"a{i}", kind) for i, kind in enumerate(function.parameters)]
        head = f"{function.result.name} {function.name}({', '.join(declaration(p.text, p.type) for p in parameters)})"
        self.define_function(head, parameters, lambda: self.e.convertible(function.result, 2))
        self.e.functions.append(function)

    def define_procedure(self) -> None:
        name, kind, scalar = self.fresh("change"), self.rng.choice(self.structs), self.rng.choice([INT, UINT, FLOAT])
        head = f"{kind.name} {name}({kind.name} s, {scalar.name} *p, {scalar.name} &r)"
        self.define_function(head, [Place("s", kind), Place("(*p)", scalar), Place("r", scalar)], lambda: "s")
        self.procedures.append((name, kind, scalar))

    def define_kernel(self) -> None:
        slot, self.is_in_kernel = self.rng.choice([INT, UINT, FLOAT]), True
        self.emit(f'extern "C" __global__ void k{self.seed}(const unsigned *in, unsigned long long *out) {{',
                  f"__shared__ {slot.name} slots[{THREADS}];",
                  f"__shared__ unsigned board[{THREADS}];" if communicates(self.seed) else "",
                  "unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;",
                  "int first = in[thread]; unsigned second = in[255 - thread]; float third = (int)in[thread ^ 9] % 999 / 8.0f;",
                  f"unsigned *row = (unsigned *)(out + {SHARED_RESULTS + 8}) + 64 * thread;", "slots[threadIdx.x] = thread;")
        self.e.places += [Place("in", Array(UINT, 256), writable=False), Place("thread", UINT, writable=False)]
        first = len(self.e.places)
        self.e.places += [Place("first", INT), Place("second", UINT), Place("third", FLOAT), Place("slots[threadIdx.x]", slot),
                          Place("(out + 4 * thread + 2)", Array(ULONG, 2))]
        for kind in [self.rng.choice(self.structs), None, None] + [kind for _, kind, _ in self.procedures]:
            self.declare(kind)
        for _ in range(self.rng.randint(4, 9)):
            self.statement(2, communicates(self.seed))
        self.emit(*(edge_loop(self.rng) for _ in range(self.rng.randint(1, 3))))
        self.emit("unsigned long long h = 0;")
        for place in self.e.places[first:]:
            self.emit(" ".join(f"h = mix(h, {f'bits({leaf.text})' if stored_as(leaf).floating else leaf.text});" for leaf in leaves(place)))
        self.emit("out[4 * thread] = h;", "}")

    def source(self) -> str:
        table = Place("table", Array(INT, 8), writable=False)
        numbers = ", ".join(str(self.rng.randint(-999, 999)) for _ in range(8))
        self.emit(f"namespace of_seed{self.seed} {{", f"{self.rng.choice(['__constant__', '__device__'])} int table[8] = {{{numbers}}};")
        self.e.places.append(table)
        for _ in range(self.rng.randint(1, 2)):
            self.define_struct()
        for define in self.rng.choices([self.define_pure_function, self.define_procedure], k=self.rng.randint(0, 3)):
            define()
        self.define_kernel()
        self.emit("}")
        return "\n".join(self.lines) + "\n"


def source(seeds: range | list[int]) -> str:
    return PREAMBLE + "".join(Kernel(seed).source() for seed in seeds)
