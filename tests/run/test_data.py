"""Data files: what --save writes, and what @FILE reads as people and programs save it."""

from __future__ import annotations

import ast
import math
import random
import struct
import unittest
import zlib
from collections.abc import Sequence

from support import Case

SOURCE = """\
struct Mixed { char tag; double value; };
struct Flags { short tamaño; int low : 3; unsigned high : 9; };
struct Nested { float2 place[2]; int id; };
union Either { char small; int large; };
__global__ void keep(float *f, double *d, int *i, unsigned char *u, __half *h, float2 *v, Mixed *m, uchar4 *pixels,
                     unsigned short *s, Flags *flags, Nested *nested, Either *either, __nv_bfloat16 *b) {}
"""


def npy(kind: object, shape: tuple[int, ...], data: bytes, version: int = 1, fortran: bool = False) -> bytes:
    header = f"{{'descr': {kind!r}, 'fortran_order': {fortran}, 'shape': {shape}, }}\n"
    header = header.encode("utf-8" if version == 3 else "latin-1")
    return b"\x93NUMPY" + bytes([version, 0]) + struct.pack("<H" if version == 1 else "<I", len(header)) + header + data


def png(width: int, depth: int, colour: int, rows: Sequence[bytes], more: Sequence[tuple[bytes, bytes]] = ()) -> bytes:
    chunks = [
        (b"IHDR", struct.pack(">IIBBBBB", width, len(rows), depth, colour, 0, 0, 0)),
        *more,
        (b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows))),
        (b"IEND", b""),
    ]
    file = b"\x89PNG\r\n\x1a\n"
    for name, data in chunks:
        file += struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
    return file


class Data(Case):
    SOURCE = SOURCE

    def reads(self, name: str, contents: str | bytes, values: str, buffer: str = "f", prefix: str = "") -> None:
        with self.subTest(contents):
            self.write(name, contents)
            self.launch("keep", "--arg", f"{buffer}={prefix}@{name}", "--expect", f"{buffer}={values}")

    def refuses(self, name: str, contents: str | bytes, says: str, buffer: str = "f") -> None:
        with self.subTest(contents):
            self.launch("keep", "--arg", f"{buffer}=@{self.write(name, contents)}", code=2, says=says)

    def notes(self, name: str, contents: str | bytes, values: str, says: str, buffer: str = "f") -> None:
        with self.subTest(contents):
            self.write(name, contents)
            self.launch("keep", "--arg", f"{buffer}=@{name}", "--expect", f"{buffer}={values}", says=says)

    def saved(self, argument: str, name: str, *words: str) -> bytes:
        self.launch("keep", "--arg", argument, "--save", f"{argument.partition('=')[0]}={name}", *words)
        return (self.folder / name).read_bytes()

    def test_saved_text(self) -> None:
        self.assertEqual(self.saved("f=iota:2x3", "o.csv"), b"0,1,2\n3,4,5\n")
        self.assertEqual(self.saved("f=0.1,1e30,-inf,nan", "o.txt"), b"0.1\n1e+30\n-inf\nnan\n")
        self.assertEqual(self.saved("f=iota:2x3", "o.tsv"), b"0\t1\t2\n3\t4\t5\n")
        self.assertEqual(self.saved("v=iota:2", "o.csv"), b"0,1\n2,3\n")
        self.assertEqual(self.saved("i=1,-2", "o.BIN"), struct.pack("<ii", 1, -2))

    def test_saved_npy(self) -> None:
        for argument, kind, shape, data in (
            ("i=iota:2x3", "<i4", (2, 3), struct.pack("<6i", *range(6))),
            ("h=1,0.1,65504,6e-8", "<f2", (4,), struct.pack("<4e", 1, 0.1, 65504, 6e-8)),
            ("b=1,0.1,-3e38", "<f4", (3,), struct.pack("<3I", 0x3F800000, 0x3DCD0000, 0xFF620000)),
            ("v=iota:2", "<f4", (2, 2), struct.pack("<4f", *range(4))),
            ("m={1,2.5},", [("tag", "|i1"), ("value", "<f8")], (1,), struct.pack("<bd", 1, 2.5)),
        ):
            saved = self.saved(argument, "o.npy")
            end = 10 + struct.unpack("<H", saved[8:10])[0]
            self.assertEqual((saved[:8], end % 64, saved[end:]), (b"\x93NUMPY\1\0", 0, data))
            header = ast.literal_eval(saved[10:end].decode())
            self.assertEqual(header, {"descr": kind, "fortran_order": False, "shape": shape})
            self.launch("keep", "--arg", argument, "--expect", f"{argument[0]}=@o.npy")

    def test_floats_read_back_bit_for_bit(self) -> None:
        generator = random.Random(1)
        for buffer, code in (("h", "<e"), ("f", "<f"), ("d", "<d")):
            size = struct.calcsize(code)
            patterns = [generator.randbytes(size) for _ in range(3000)]
            patterns += [struct.pack(code, -0.0), b"\1".ljust(size, b"\0")]
            bits = b"".join(pattern for pattern in patterns if not math.isnan(struct.unpack(code, pattern)[0]))
            for name in ("o.txt", "o.csv", "o.npy"):
                self.saved(f"{buffer}=@{self.write('in.bin', bits)}", name)
                self.assertEqual(self.saved(f"{buffer}=@{name}", "o.bin"), bits)

    def test_floats_have_the_fewest_digits(self) -> None:
        generator = random.Random(2)
        values = [generator.uniform(-1, 1) * 10 ** generator.uniform(-14, 4) for _ in range(3000)]
        values += [round(value, generator.randint(1, 7)) for value in values] + [2.0**-n for n in range(1, 60)]
        for buffer, code, fewest in (("h", "<e", 3), ("f", "<f", 6), ("d", "<d", 15)):
            patterns = [struct.pack(code, value) for value in values]
            lines = self.saved(f"{buffer}=@{self.write('in.bin', b''.join(patterns))}", "o.txt").decode().split()
            self.assertEqual(len(lines), len(patterns))
            for pattern, line in zip(patterns, lines):
                (value,) = struct.unpack(code, pattern)
                spellings = (f"{value:.{digits}g}" for digits in range(fewest, 18))
                wanted = next(text for text in spellings if struct.pack(code, float(text)) == pattern)
                self.assertEqual(line, f"{value:.0f}" if value.is_integer() else wanted)

    def test_a_large_buffer_is_saved_in_pieces(self) -> None:
        rows = self.saved("i=iota:30000x7", "o.csv").decode().splitlines()
        self.assertEqual(rows, [",".join(map(str, range(7 * row, 7 * row + 7))) for row in range(30000)])
        self.assertEqual(self.saved("i=iota:30000x7", "o.npy")[128:], struct.pack("<210000i", *range(210000)))

    def test_rows_with_names(self) -> None:
        for contents in (
            '"","V1","V2"\n"1",5,6\n"2",7,8\n',
            '"";"V1";"V2"\n"Mazda RX4";5;6\n"Fiat 128";7;8\n',
            '"V1" "V2"\n"1" 5 6\n"2" 7 8\n',
            ",0,1\n3,5,6\n9,7,8\n",
            "\tx\ty\na\t5\t6\nb\t7\t8\n",
            "Unnamed: 0,x,y\n0,5,6\n1,7,8\n",
        ):
            self.notes("t.csv", contents, "5,6,7,8", "names of the rows")
        self.reads("t.csv", '"Results"\n"1","5"\n"2","6"\n', "1,5,2,6", "i")
        self.refuses("t.csv", ",2\n3,4\n", "t.csv:1: cell 1 is empty")
        self.refuses("t.csv", ",x,y\n0,5,6\n1,7,\n", "t.csv:3: this row has 2 values")

    def test_doubts_get_a_note(self) -> None:
        for contents, values, says in (
            ("0,1,2\n10.0,11.5,13.0\n", "0,1,2,10,11.5,13", "t.csv:1: this row is read as values"),
            ("0\n1.5\n", "0,1.5", "may be a header"),
            ("2 3\n1 2 3\n4 5 6\n", "2,3,1,2,3,4,5,6", "t.csv:1: this row has 2 values, but the others have 3"),
            ("2,2\n1,2\n3,4\n", "2,2,1,2,3,4", "may be the size of the rest"),
            ("2\n7\n8\n", "2,7,8", "may be the size of the rest"),
            ("1 2 3\n4 5 6\n7\n", "1,2,3,4,5,6,7", "t.csv:3: this row has 1 value, but the first has 3"),
            ("a,b\n1,2\n,\n3,4\n", "1,2,3,4", "t.csv:3: this row is empty"),
            ("a,b\n1,\n3,\n", "1,3", "the heading has 2 cells, but a row only 1"),
        ):
            self.notes("t.csv", contents, values, says)
        self.launch("keep", "--arg", "f=@t.csv", "--quiet", says="the heading has 2 cells")
        self.write("t.csv", "\n7,2\n# 3\n4,5\n\n")
        self.assertNotIn("note", self.launch("keep", "--arg", "f=@t.csv").stderr)

    def test_columns_are_matched_by_name(self) -> None:
        two = struct.pack("<2f", 1, 2)
        self.notes("t.npy", npy([("y", "<f4"), ("x", "<f4")], (1,), two), "{2,1},", "by name", "v")
        self.notes("t.npy", npy([("y", "<f4"), ("z", "<f4")], (1,), two), "{1,2},", "'y' does not go", "v")
        self.reads("t.npy", npy([("a", "<f4"), ("b", "<f4")], (1,), two), "{1,2},", "v")
        self.notes("t.csv", "name,Y,X\n7,1,2\n8,3,4\n", "{2,1},{4,3}", "such as 'name', are passed over", "v")
        nested = [("id", "<i4"), ("place", [("y", "<f4"), ("x", "<f4")], (2,))]
        self.reads("t.npy", npy(nested, (1,), struct.pack("<i4f", 9, 1, 2, 3, 4)), "{2,1,4,3,9},", "nested")

    def test_bit_fields_and_unions(self) -> None:
        memory = struct.pack("<hH", 7, 0b101 | 300 << 3)
        saved = self.saved(f"flags=@{self.write('in.bin', memory)}", "o.npy")
        fields = [("tamaño", "<i2"), ("low", "<i4"), ("high", "<u4")]
        self.assertEqual((saved[6], saved[128:]), (3, struct.pack("<hiI", 7, -3, 300)))
        self.assertEqual(ast.literal_eval(saved[12:128].decode())["descr"], fields)
        self.assertEqual(self.saved("flags=@o.npy", "o.bin"), memory)
        self.assertEqual(self.saved(f"flags=@{self.write('t.npy', npy(fields, (1,), saved[128:]))}", "o.bin"), memory)
        self.refuses("t.csv", "tamaño,low,high\n1,4,0\n", "'4' has more bits than its bit-field", "flags")
        self.notes("t.npy", npy([("tama__o", "<i2")], (1,), b"\7\0"), "7,", "that it does not name are 0", "flags")
        self.launch("keep", "--save", "flags=o.csv", says="o.csv lacks the bit-fields of 'Flags'")
        self.launch("keep", "--save", "either=o.npy", says="only the first member of a union")

    def test_netpbm(self) -> None:
        for contents in (
            b"P5\n3 1\n255\n\n #",
            b"P5\r\n# by hand\r\n3 1\r\n255\r\n\n #",
            b"P2 3 1 255 10 32 # a comment\n35",
            "P2\r\n3 1\r\n255\r\n10 32 35\r\n".encode("utf-16"),
        ):
            self.reads("t.pgm", contents, "10,32,35", "u")
        self.reads("t.pgm", "P2 2 1 4 1 4", "0.25,1")
        self.notes("t.pgm", b"P5 2 1 65535 \1\2\xff\xff", "258,65535", "from 0 to 65535", "s")
        self.reads("t.ppm", b"P6 1 1 255 \1\2\3", "1,2,3,255", "pixels")
        self.reads("t.ppm", "P3 2 1 255 255 0 0 0 51 255", "76,59", "i", prefix="gray:")
        self.refuses("t.pgm", b"P5 1 1 65535 \1\2", "258 does not fit u8", "u")
        for contents, says in (
            ("P1 1 1 0", "does not start with P2"),
            ("P2 2 x", "needs a width and a height"),
            ("P2 1 1 0 0", "needs a largest value"),
            ("P2 2 2 255 1 2 3", "truncated"),
            ("P2 1 1 255 1 2", "too long"),
            ("P2 1 1 255 256", "value 0 is no whole number from 0 to 255"),
            ("P5 999999 999999 255 ab", "truncated"),
            ("P5 1 1 9 a", "past the header's largest"),
        ):
            self.refuses("t.pgm", contents, says)

    def test_saved_netpbm(self) -> None:
        self.assertEqual(self.saved("f=-1,0.5,2,nan", "o.pgm", "--block", "2,2"), b"P5\n2 2\n255\n\0\x80\xff\0")
        self.assertEqual(self.saved("s=fill:258:1x1", "o.pgm"), b"P5\n1 1\n65535\n\1\2")
        self.assertEqual(self.saved("pixels=iota:1x2", "o.ppm"), b"P6\n2 1\n255\n\0\1\2\4\5\6")
        self.assertEqual(self.saved("u=fill:7:1x1", "o.ppm"), b"P6\n1 1\n255\n\7\7\7")
        self.launch("keep", "--arg", "pixels=iota:1x2", "--save", "pixels=o.pgm", code=2, says="has no colour")

    def test_tables(self) -> None:
        plain = "1.5,-2\n3000,4\n"
        for contents in (
            plain,
            "1.5;-2\r\n3000;4",
            "1.5\t-2\r3e3\t+4\r",
            "  1.5   -2 \n 3.0E+03 4.\n",
            "1.5,\t-2,\n3000,\t4,\n",
            "x,y\n" + plain,
            'Inflow; 2024\n"the ""x"", first",y\n' + plain,
            "Results for run 7; final\n\nx;y\n1.5;-2\n;\n\n3000;4\n\n",
            "Results of 2024\n1.5 -2\t\n3000 4\n",
            '"a, b","c\nd"\n"1.5"," -2"\n"3000","4"\n',
            "sep=;\n1,5;-2\n3.000;4\n",
            '"1,5",-2\n3000,4\n',
            '1.5,-2\n"3,000",4\n',
            "# made by numpy\n1.500000e+00 -2.000000e+00\n3000 4 # last\n",
            ",0,1\n0,1.5,-2\n1,3000,4\n",
            ",1.5,-2\n,3000,4\n",
            "1.5,\u22122\n3000,\u00a04\n",
            "```csv\nx,y\nm,-\n\uff11\uff0e\uff15,-2\n3000,4\n```\n",
            plain.encode("utf-8-sig"),
            plain.encode("utf-16"),
            "größe,y\n".encode("latin-1") + plain.encode(),
        ):
            self.reads("t.csv", contents, "1.5,-2,3000,4")
            self.assertEqual(self.saved("f=@t.csv", "o.csv"), plain.encode())
        self.reads("t.csv", "1.125;2.000\n", "1.125,2")
        self.launch("keep", "--arg", "f=@" + self.write("t.csv", "about 1\n2\n"), says="t.csv:1: this row is taken for a")
        self.reads("t.csv", 'Title\n""\nvalue\n1.5\n2\n', "1.5,2")
        self.reads("t.csv", "sep=,\n10,20\n30,40\n", "10,20,30,40")
        self.reads("t.txt", "1 2 3\n4 5\n", "1,2,3,4,5")
        self.reads("t.txt", "value\nNaN\n-Infinity\n", "nan,-inf")
        self.reads("t.csv", "-inf,0\n-inf,-inf\n", "-inf,0,-inf,-inf")
        self.reads("t.csv", ' "nan","1"\n', "nan,1")
        self.reads("t.csv", "-Infinity,0\n", "-inf,0")
        for title in ("Inflation, monthly", "(inflation, monthly)"):
            self.reads("t.txt", f"{title}\n1 2\n3 4\n", "1,2,3,4")
        self.reads("t.txt", "1.000000000000000000e+00\n007\n", "1,7", "i")

    def test_tables_that_are_refused(self) -> None:
        for contents, says in (
            ("", "holds no numbers"),
            ("x,y\n", "holds no numbers"),
            ("1,2\n3,x\n", "t.csv:2: 'x' is not a number"),
            ("1,two\n3,4\n", "t.csv:1: 'two' is not a number"),
            ("one,2\n3,4\n", "t.csv:1: 'one' is not a number"),
            ("1.5x\n2\n", "t.csv:1: '1.5x'"),
            ("N/A\n2\n", "t.csv:1: 'N/A'"),
            ("1,,3\n4,5,6\n", "t.csv:1: cell 2 is empty"),
            ('a\n1.0\n""\n3.0\n', "t.csv:3: cell 1 is empty"),
            ("1,2,3\n4,5\n", "t.csv:2: this row has 2 values"),
            ("1,234;5\n", "'1,234' is ambiguous"),
            ("1,5;2.5\n", "ambiguous"),
            ("1,5\n2\n3,25\n", "ambiguous"),
            ("4.000;5\n", "ambiguous"),
            ("value\n1,5\n2,25\n", "ambiguous"),
            ("#DIV/0!,2\n3,4\n", "t.csv:1: '#DIV/0!' is not a number"),
            ("x\n#N/A\n3\n", "t.csv:2: '#N/A' is not a number"),
            ("1e40\n", "out of range"),
        ):
            self.refuses("t.csv", contents, says)
        self.refuses("t.tsv", "1\t2\n3\t\n", "t.tsv:2: this row has 1 value,")
        self.refuses("t.txt", "1,5\n2,25\n", "ambiguous")
        self.refuses("t.csv", "1\n2.5\n", "t.csv:2: '2.5' is not a whole number", "i")
        self.refuses("t.csv", "255\n256\n", "'256' is out of range, so it does not fit u8", "u")
        self.refuses("t.bin", b"12345", "5 bytes do not make whole elements")
        self.launch("keep", "--arg", "f=@absent.csv", code=2, says="absent.csv: cannot read it")

    def test_npy(self) -> None:
        for version in (1, 2, 3):
            self.reads("t.npy", npy("<f4", (2, 3), struct.pack("<6f", *range(6)), version), "iota:6")
        self.reads("t.npy", npy(">f8", (6,), struct.pack(">6d", *range(6))), "iota:6")
        self.reads("t.npy", npy(">i2", (2, 3), struct.pack(">6h", 0, 3, 1, 4, 2, 5), fortran=True), "iota:6")
        by_columns = bytes([0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11])
        self.reads("t.npy", npy("|u1", (2, 3, 2), by_columns, fortran=True), "iota:12", "i")
        self.reads("t.npy", npy("<i8", (), struct.pack("<q", -7)), "-7,", "i")
        self.reads("t.npy", npy("|b1", (2,), b"\1\0"), "1,0", "i")
        self.refuses("t.npy", npy("<i8", (1,), struct.pack("<q", 1 << 40)), "out of range", "i")
        self.refuses("t.npy", npy("<f8", (1,), struct.pack("<d", 0.5)), "not a whole number", "i")
        self.refuses("t.npy", npy("<c8", (1,), bytes(8)), "'<c8' is not supported")
        self.refuses("t.npy", npy("<f4", (1 << 40, 1 << 40), bytes(8)), "truncated")
        self.refuses("t.npy", npy("<f4", (0,), b""), "holds no values")
        self.refuses("t.npy", npy("<f4", (1,) * 9, bytes(4)), "limit of 8 dimensions")
        self.refuses("t.npy", "1,2,3,4,5,6,7,8", "not a .npy file")

    def test_png(self) -> None:
        rgb = png(2, 8, 2, [bytes([255, 0, 0, 0, 51, 255])], [(b"gAMA", struct.pack(">I", 100000))])
        self.reads("t.png", rgb, "255,0,0,0,51,255", "u")
        self.reads("t.png", rgb, "1,0,0,0,0.2,1")
        self.reads("t.png", rgb, "76,59", "i", prefix="gray:")
        self.reads("t.png", rgb, "255,0,0,255,0,51,255,255", "pixels")
        self.reads("t.png", png(2, 16, 0, [struct.pack(">2H", 65535, 1)]), f"1,{1 / 65535}")
        self.notes("t.png", png(2, 16, 0, [struct.pack(">2H", 65535, 514)]), "255,2", "16 bits are cut to 8", "s")
        self.reads("t.png", png(2, 1, 3, [b"\x40"], [(b"PLTE", bytes(range(6)))]), "iota:6", "u")
        self.refuses("t.png", rgb[:50], "cannot read it as a PNG")
        self.refuses("t.png", png(1000000, 8, 6, [b""] * 100000), "past the limit")

    def test_saved_png(self) -> None:
        for channels, colour in ((1, 0), (2, 4), (3, 2), (4, 6)):
            saved = self.saved(f"u=iota:2x3x{channels}", "o.png")
            self.assertEqual(struct.unpack(">IIBB", saved[16:26]), (3, 2, 8, colour))
            self.launch("keep", "--arg", "u=@o.png", "--expect", f"u=iota:{6 * channels}")
        self.saved("f=-1,0.5,2,nan", "o.png", "--block", "2,2")
        self.launch("keep", "--arg", "i=@o.png", "--expect", "i=0,128,255,0")
        self.launch("keep", "--arg", "f=zeros:4", "--save", "f=o.png", code=2, says="needs a shape")

    def test_limits(self) -> None:
        with open(self.folder / "large.bin", "wb") as file:
            file.truncate((4 << 30) + 4)
        self.launch("keep", "--arg", "f=@large.bin", code=2, says="limit of 4096 MiB")
        self.launch("keep", "--arg", f"v={'{' * 40}1{'}' * 40}", code=2, says="limit of 32 levels")


if __name__ == "__main__":
    unittest.main()
