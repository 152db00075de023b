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
__global__ void keep(float *f, double *d, int *i, unsigned char *u, __half *h, float2 *v, Mixed *m, uchar4 *pixels) {}
"""


def npy(kind: str, shape: tuple[int, ...], data: bytes, version: int = 1, fortran: bool = False) -> bytes:
    header = f"{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': {shape}, }}\n".encode()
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

    def saved(self, argument: str, name: str, *words: str) -> bytes:
        self.launch("keep", "--arg", argument, "--save", f"{argument.partition('=')[0]}={name}", *words)
        return (self.folder / name).read_bytes()

    def test_saved_text(self) -> None:
        self.assertEqual(self.saved("f=iota:2x3", "o.csv"), b"0,1,2\n3,4,5\n")
        self.assertEqual(self.saved("f=0.1,1e30,-inf,nan", "o.txt"), b"0.1\n1e+30\n-inf\nnan\n")
        self.assertEqual(self.saved("v=iota:2", "o.csv"), b"0,1\n2,3\n")
        self.assertEqual(self.saved("i=1,-2", "o.BIN"), struct.pack("<ii", 1, -2))

    def test_saved_npy(self) -> None:
        for argument, kind, shape, data in (
            ("i=iota:2x3", "<i4", (2, 3), struct.pack("<6i", *range(6))),
            ("h=1,0.1,65504,6e-8", "<f2", (4,), struct.pack("<4e", 1, 0.1, 65504, 6e-8)),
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
        self.launch("keep", "--arg", "f=@" + self.write("t.csv", "about 1\n2\n"), says="after line 1")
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
