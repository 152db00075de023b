"""The course's tests belong to their levels, and there are enough of them."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TESTS = ROOT / "course/tests"
MINICUC = Path(os.environ.get("MINICU_BIN", ROOT / "build/bin")) / "minicuc"


def check(level, files):
    return subprocess.run([MINICUC, "-fsyntax-only", "--level", str(level), *files], capture_output=True, text=True)


def valid(level):
    return [path for path in sorted((TESTS / f"level{level}").rglob("*.mcu")) if path.parent.name != "invalid"]


class Levels(unittest.TestCase):
    def test_there_are_enough(self):
        for level in range(1, 7):
            self.assertGreaterEqual(len(valid(level)), 25)
            self.assertGreaterEqual(len(list((TESTS / f"level{level}/invalid").glob("*.mcu"))), 15)

    def test_a_level_accepts_its_tests_and_all_before_them(self):
        for level in range(1, 8):
            result = check(level, [path for earlier in range(1, level + 1) for path in valid(earlier)])
            self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_each_test_needs_its_level(self):
        for level in range(2, 7):
            errors = check(level - 1, valid(level)).stderr
            for path in valid(level):
                self.assertRegex(errors, rf"/{path.name}:\d+:\d+: error: .* needs level {level},")

    def test_the_example_of_each_page_is_of_its_level(self):
        for level in range(1, 7):
            example = (ROOT / f"course/level{level}.md").read_text().split("```c\n")[1].split("```")[0]
            for given, code in [(level, 0), (level - 1, 1)][:min(level, 2)]:
                command = [MINICUC, "-fsyntax-only", "--level", str(given), "/dev/stdin"]
                result = subprocess.run(command, input=example, capture_output=True, text=True)
                self.assertEqual(result.returncode, code, result.stderr)

    def test_the_code_that_level_1_shows_runs(self):
        page = (ROOT / "course/level1.md").read_text()
        for language, name in [("llvm", "half.ll"), ("ptx", "half.ptx")]:
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, name).write_text(page.split(f"```{language}\n")[1].split("```")[0])
                launch = "--grid 1 --block 2 --arg 0=i32:zeros:3 --arg 1=i32:-7 --expect 0=-3,-3,0 --check --quiet"
                subprocess.run([MINICUC.with_name("minicurun"), name, *launch.split()], cwd=folder, check=True)


if __name__ == "__main__":
    unittest.main()
