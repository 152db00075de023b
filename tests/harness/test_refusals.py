"""The harness refuses a test file that has a check which it would ignore."""

import tempfile
import unittest
from pathlib import Path

import modes
import testfile

REFUSED = [
    ("a.mcu", "// command: true\n// expect-values: out = 1", "after a 'command:'"),
    ("a.test", "// run: --block 2", "in a .test file"),
    ("a.test", "// command: true\n// expect-error: oops", "in a .test file"),
    ("a.test", "// Only words.", "checks nothing"),
    ("a.cuh", "int a; // expect-error: oops", "in a .cuh file"),
    ("a.ptx", "// expect-warning: odd\n// run:", "only checked for its diagnostics"),
    ("a.ptx", "// compile: -O3\n// run:", "in a .ptx file"),
    ("a.mcu", "// expect-error: oops\n// ptx-lacks: add", "only checked for its diagnostics"),
    ("a.mcu", "// expect-finding: race\n// command: true", "no 'run:'"),
    ("a.cu", "// compile: -O3\n// command: true", "only has commands"),
    ("a.mcu", "// requires: gpu", "checks nothing"),
    ("a.mcu", "// run:\n// skip: nvc (a typo)", "no mode 'nvc'"),
    ("a.mcu", "// run:\n// expect-exit: 1\n// expect-exit: 0", "a second"),
    ("a.mcu", "// run:\n// expect-values: a = 1\n// expect-values: a = 2", "a second"),
    ("a.mcu", "// run:\n// expect-stdout:", "cannot fail"),
    ("a.mcu", "// run:\n// expect-stdout@+1: text", "speaks of no line"),
    ("a.mcu", "// run:\nint a;\n//+ --block 2", "straight after"),
    ("a.test", "// command: ! minicuc a.mcu; true", "write 'not'"),
    ("a.test", "// command: true && ! false && true", "write 'not'"),
]
NEAR_MISSES = [
    "// expected-error: oops",
    "// expected-error {{oops}}",
    "// expect_error: oops",
    "// expect error: oops",
    "// expect-error oops",
    "// expect-error : oops",
    "// expect-error@next: oops",
    "// Expect-error: oops",
    "// exepct-values: out = 1",
    "/* expect-error: oops */",
    "// RUN: --block 2",
    "// runs: --block 2",
    "// comand: true",
]
ACCEPTED = [
    "// run with two threads, as the command says\n// run:",
    "// command: if ! false; then not false; fi; test ! -e a; echo '; ! '",
]


class Refusals(unittest.TestCase):
    def load(self, name, source):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            path.write_text(source)
            self.assertTrue(testfile.is_test(path))
            return testfile.load(path)

    def test_what_would_be_ignored(self):
        for name, source, reason in REFUSED:
            with self.subTest(source), self.assertRaisesRegex(testfile.Failure, reason):
                self.load(name, source)

    def test_near_misses(self):
        for source in NEAR_MISSES:
            with self.subTest(source), self.assertRaisesRegex(testfile.Failure, "nearly a directive"):
                self.load("a.mcu", f"int a; {source}")

    def test_prose_and_conditions_are_left_alone(self):
        for source in ACCEPTED:
            self.assertEqual(len(self.load("a.mcu", source).steps), 1)

    def test_every_mode_can_be_skipped(self):
        self.assertEqual(tuple(modes.MODES), testfile.MODE_NAMES)


if __name__ == "__main__":
    unittest.main()
