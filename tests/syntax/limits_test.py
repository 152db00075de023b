"""Each limit of the front end refuses by name, and what is large but within it compiles."""

from __future__ import annotations

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

MINICUC = Path(os.environ["MINICU_BIN"]) / "minicuc"
MIB = 1 << 20


def kernel(body: str) -> str:
    return f"__global__ void k(int *out, int x) {{\n{body}\n}}\n"


def doubling_macros(count: int) -> str:
    return "#define M0 x\n" + "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(count))


def macro_chain(count: int) -> str:
    return "#define M0 1\n" + "".join(f"#define M{i + 1} M{i}\n" for i in range(count)) + kernel(f"x = M{count};")


def check(source: str, header: str = "") -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "k.mcu").write_text(source)
        (Path(folder) / "h.h").write_text(header)
        command = [str(MINICUC), "-fsyntax-only", "k.mcu"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120, check=False)


class Limits(unittest.TestCase):
    def accepts(self, source: str, header: str = "") -> None:
        result = check(source, header)
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def refuses(self, words: str, source: str, header: str = "") -> None:
        result = check(source, header)
        self.assertIn(words, result.stderr)
        self.assertEqual((result.returncode, result.stderr.count("error:")), (1, 1))

    def test_file_size(self) -> None:
        self.refuses("limit", " " * (32 * MIB + 1))
        self.refuses("the header has too many bytes", '#include "h.h"\n', " " * (32 * MIB + 1))

    def test_size_of_all_files(self) -> None:
        self.refuses("the included files have too many bytes", '#include "h.h"\n' * 70, "/*" + " " * MIB + "*/")

    def test_tokens(self) -> None:
        self.refuses("the program has too many tokens", '#include "h.h"\n' * 5, ";" * MIB)

    def test_includes(self) -> None:
        self.refuses("perhaps in a circle", '#include "h.h"\n', '#include "h.h"\n')
        self.refuses("too many files are included", '#include "h.h"\n' * 20001)

    def test_macro_expansion(self) -> None:
        self.refuses("this macro expands to too many tokens", doubling_macros(60) + "M60")
        self.refuses("the program's macros expand to too many tokens", doubling_macros(15) + "M15\n" * 100)

    def test_long_tokens_count_as_many(self) -> None:
        pasted = "#define J(x) x##x\n#define D(x) J(x)\n" + "D(" * 60 + "a" + ")" * 60
        copied = '#define x "' + "a" * MIB + '"\n' + doubling_macros(15) + "M15"
        for source in (pasted, copied):
            self.refuses("this macro expands to too many tokens", source)

    def test_macro_depth(self) -> None:
        self.accepts(macro_chain(200))
        self.refuses("macros are nested too deeply", macro_chain(300))
        self.refuses("the condition is nested too deeply", "#if " + "(" * 5000 + "1" + ")" * 5000 + "\n#endif\n")

    def test_macro_parameters(self) -> None:
        self.refuses("too many parameters", "#define M(" + ", ".join(f"a{i}" for i in range(1025)) + ")\n")

    def test_nesting(self) -> None:
        self.accepts(kernel("x = " + "(" * 250 + "1" + ")" * 250 + ";" + "{" * 250 + "}" * 250))
        self.refuses("brackets are nested too deeply", kernel("x = " + "(" * 100000 + "1" + ")" * 100000 + ";"))
        self.refuses("brackets are nested too deeply", kernel("{" * 100000 + "}" * 100000))
        self.refuses("namespaces are nested too deeply", "namespace n {" * 300 + "}" * 300)
        self.refuses("classes are nested too deeply", "struct {" * 300 + "} s;" * 300)
        self.refuses("the declarator has too many parts", kernel("int a" + "[1]" * 300 + ";"))

    def test_expression_height(self) -> None:
        self.accepts(kernel("out[0] = x" + " + x" * 2000 + ";"))
        self.refuses("too many operators", kernel("out[0] = x" + " + x" * 100000 + ";"))

    def test_parser_stack(self) -> None:
        self.accepts(kernel("if (x) x++; else " * 1000 + "x--;"))
        self.refuses("nested too deeply", kernel("if (x) x++; else " * 5000 + "x--;"))
        self.refuses("nested too deeply", kernel("x = " + "!" * 100000 + "x;"))

    def test_errors(self) -> None:
        result = check(kernel("x = ;\n" * 5000))
        self.assertEqual((result.returncode, result.stderr.count("error:")), (1, 101))
        self.assertIn("too many errors", result.stderr)

    def test_lists_have_no_limit_of_their_own(self) -> None:
        self.accepts("__device__ int table[] = {" + "1 + 1, " * 20000 + "};\n" + kernel("x++;\n" * 20000))


if __name__ == "__main__":
    unittest.main()
