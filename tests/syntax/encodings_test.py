"""A source file means the same however it was saved, and its messages have the same lines and columns."""

from __future__ import annotations

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

MINICUC = Path(os.environ["MINICU_BIN"]) / "minicuc"

# COMMENT stands for four characters. The last of the Chinese ones ends in a backslash's byte in GBK.
KERNEL = """// COMMENT
#define TWICE(x) \\
\t(2 * (x))
__global__ void k(int *out) { // COMMENT
\t/* COMMENT */ out[threadIdx.x] = TWICE(VALUE);
}
"""
ASCII, CHINESE, FRENCH = "abcd", "向量加運", "déjà"


def variants(value: str) -> dict[str, bytes]:
    def text(comment: str) -> str:
        return KERNEL.replace("COMMENT", comment).replace("VALUE", value)

    return {
        "plain": text(ASCII).encode(),
        "CRLF": text(ASCII).replace("\n", "\r\n").encode(),
        "CR": text(ASCII).replace("\n", "\r").encode(),
        "no last newline": text(ASCII).rstrip().encode(),
        "DOS end of file": text(ASCII).encode() + b"\x1a",
        "blanks after a backslash": text(ASCII).replace("\\\n", "\\ \n").encode(),
        "UTF-8": text(CHINESE).encode(),
        "UTF-8 with a BOM": text(CHINESE).encode("utf-8-sig"),
        "UTF-16 with a BOM and CRLF": text(CHINESE).replace("\n", "\r\n").encode("utf-16"),
        "UTF-16 big-endian": ("\ufeff" + text("😀bcd")).encode("utf-16-be"),
        "UTF-16 with no BOM": text(FRENCH).encode("utf-16-le"),
        "UTF-16 with half of a pair": text("\ud83dbc\ude00").encode("utf-16", "surrogatepass"),
        "UTF-16 that is cut short": (text(ASCII) + "// \ud83d").encode("utf-16", "surrogatepass") + b"x",
        "GBK": text(CHINESE).encode("gbk"),
        "Latin-1": text(FRENCH).encode("latin-1"),
    }


def compile_bytes(source: bytes) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "k.mcu").write_bytes(source)
        command = [str(MINICUC), "k.mcu", "-o", "-"]
        return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)


class Encodings(unittest.TestCase):
    def test_the_ptx_is_the_same(self) -> None:
        self.assertTrue(CHINESE.encode("gbk").endswith(b"\\"))
        sources = variants("21")
        want = compile_bytes(sources["plain"]).stdout
        self.assertIn("42", want)
        for name, source in sources.items():
            with self.subTest(name):
                self.assertEqual(compile_bytes(source).stdout, want)

    def test_a_mistake_has_the_same_place(self) -> None:
        for name, source in variants("1 @").items():
            with self.subTest(name):
                self.assertIn("k.mcu:5:40: error: stray '@'", compile_bytes(source).stderr)

    def test_lookalikes_are_named_in_older_encodings(self) -> None:
        for encoding, line, name in [
            ("gbk", "int a； // 向量", "full-width ';'"),
            ("cp1252", "int\u00a0a;", "no-break space"),
            ("cp1252", "printf(“a”);", "curly quote"),
        ]:
            with self.subTest(name):
                result = compile_bytes(f"__global__ void k() {{\n{line}\n}}\n".encode(encoding))
                self.assertIn(f"error: {name}", result.stderr)
                self.assertEqual(result.stderr.count("error:"), 1)

    def test_names_may_be_in_other_scripts(self) -> None:
        result = compile_bytes("__global__ void k(int *résultat) { int 和 = 42; *résultat = 和; }".encode())
        self.assertIn("42", result.stdout)

    def test_a_binary_file_gets_one_message(self) -> None:
        result = compile_bytes(b"\x7fELF\x02\x01\x01\0\0\0" + bytes(range(256)))
        self.assertEqual((result.returncode, result.stderr.count("error:")), (1, 1))
        self.assertIn("not a text file", result.stderr)


if __name__ == "__main__":
    unittest.main()
