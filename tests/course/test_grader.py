"""minicugrade, on compilers that go wrong in each way that a student's may."""
import json
import os
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BIN = Path(os.environ.get("MINICU_BIN", Path(__file__).resolve().parents[2] / "build/bin"))
VALID = "level1/valid/unsigned_division"
INVALID = "level1/invalid/undeclared_name"  # at line 3
OWN_TEST = """// run: --block 2 --arg 0=i32:zeros:2 --arg 1=i32:@in.txt
// expect-values: 0 = 10,
//+ 20
__global__ void kernel(int *out, const int *in) { out[threadIdx.x] = 10 * in[threadIdx.x]; }
"""


def script(text):
    """A compiler in the shell's language, in which $1 is the source and $3 the output."""
    return ["--", "bash", "-c", text, "compiler"]


class Grader(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="a grader's ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "tmp").mkdir()
        self.environment = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "TMPDIR": str(self.folder / "tmp")}

    def tearDown(self):
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])

    def run_here(self, *words):
        return subprocess.run(words, cwd=self.folder, env=self.environment, capture_output=True, text=True)

    def grade(self, *words):
        result = self.run_here("minicugrade", "--timeout=300", "--json=-", *words)
        report = json.loads(result.stdout)
        self.assertEqual(result.returncode, int(report["passed"] < report["total"]), result.stderr)
        return report, result.stderr

    def expect(self, name, words, status, text=""):
        report, printed = self.grade("--only", name, *words)
        [test] = report["tests"]
        self.assertEqual(test["status"], status, printed)
        self.assertIn(text, test.get("message", ""))
        return test

    def refusal(self, *words):
        result = self.run_here("minicugrade", *words)
        self.assertEqual(result.returncode, 2)
        return result.stderr

    def test_a_wrong_value_says_what_was_wanted_and_can_be_repeated(self):
        compiler = script('minicuc "$1" --emit=llvm | sed s/udiv/sdiv/ >"$3"')
        test = self.expect(VALID, compiler, "wrong-result", "out[0] is 4252829111, expected 571428571")
        again = self.run_here("bash", "-c", test["repeat"])
        self.assertEqual(again.returncode, 1)
        self.assertIn("out[0] is 4252829111, expected 571428571", again.stderr)

    def test_a_lost_barrier_is_a_race(self):
        compiler = script('minicuc "$1" -G -o - | grep -v "bar.*sync" >"$3"')
        self.expect("level5/valid/shared_scalar", compiler, "finding", "[race]")

    def test_an_endless_kernel_meets_the_limit_on_steps(self):
        compiler = script('minicuc "$1" -o - | sed "s/ret;/again: bra again;/" >"$3"')
        self.expect(VALID, ["--max-steps=1000", *compiler], "finding", "[timeout]")

    def test_outputs_that_are_no_kernel(self):
        self.expect(VALID, script("true"), "bad-output", "wrote nothing")
        self.expect(VALID, script('mkfifo "$3"'), "bad-output", "wrote nothing")
        self.expect(VALID, script('echo hello >"$3"'), "bad-output", "wanted PTX or LLVM IR")
        self.expect(VALID, script('echo ".version 6.4 nonsense" >"$3"'), "bad-output", "out.ptx:1:")
        self.expect(VALID, script('echo "define void @f() { ret void }" >"$3"'), "bad-output", "has no kernel")
        self.expect(VALID, script('echo "define ptx_kernel void @k() { ret void }" >"$3"'), "bad-output", "parameter")

    def test_a_compiler_that_breaks(self):
        self.expect(VALID, script("kill -SEGV $$"), "broke", "crashed")
        self.expect(VALID, script("echo sorry; exit 1"), "refused", "sorry")
        self.expect(VALID, script("yes"), "broke", "printed more than 1 MiB")
        self.expect(VALID, script('yes >"$3"'), "broke", "wrote more than 16 MiB")
        self.expect(VALID, ["--timeout=0.05", *script("tail -f /dev/null")], "broke", "did not end within 0.05")

    @unittest.skipUnless(sys.platform == "linux", "memory is watched through /proc")
    def test_memory_counts_what_the_compiler_starts(self):
        hog = f"{sys.executable} -c 'import signal; kept = b\"x\" * (64 << 20); signal.pause()'; true"
        self.expect(VALID, ["--max-memory=32M", *script(hog)], "broke", "used more than 32 MiB")

    def test_one_bad_compile_costs_one_test(self):
        compiler = script('[[ $1 != *unsigned_division* ]] || yes; exec minicuc "$@"')
        report, _ = self.grade("--only=level1/valid/unsigned_", "--jobs=3", *compiler)
        self.assertEqual([test["name"] for test in report["tests"] if test["status"] != "ok"], [VALID])
        self.assertEqual(report["levels"], [{"level": 1, "passed": 3, "total": 4}])

    def test_an_interruption_ends_the_compiler_and_cleans_up(self):
        words = ["minicugrade", "--only", VALID, *script("kill -TERM $PPID; tail -f /dev/null")]
        self.assertEqual(self.run_here(*words).returncode, -signal.SIGTERM)

    def test_an_invalid_program_needs_exit_1_and_its_line(self):
        for message in ["$1:3:9: bad", "$1(3): bad", "Error on Line 3", "3: bad", r"$1:1: warning: hm\n$1:3: bad"]:
            self.expect(INVALID, script(f'echo -e "{message}" >&2; exit 1'), "ok")
        self.expect(INVALID, script('echo "$1:30: bad"; exit 1'), "wrong-line", "the first is at line 30")
        self.expect(INVALID, script('echo "$1:2: bad"; echo "$1:3: bad"; exit 1'), "wrong-line")
        self.expect(INVALID, script("echo bad; exit 1"), "wrong-line", "no message has FILE:LINE")
        self.expect(INVALID, script('echo "$1:3: bad"; exit 2'), "broke", "exit 2")
        self.expect(INVALID, script("true"), "accepted", "undeclared name 'm'")

    def test_a_compilers_output_cannot_steer_the_terminal(self):
        _, printed = self.grade("--only", VALID, *script(r"printf '\033[2Jgone\0here'; exit 1"))
        self.assertIn("[2Jgone?here", printed)
        self.assertNotIn("\033", printed)

    def test_stages(self):
        for stage in ("tokens", "ast"):
            self.expect(VALID, ["--stage", stage, "--", "minicuc", f"--emit={stage}-json"], "ok")
            self.expect(VALID, ["--stage", stage, "--", "minicuc"], "bad-output", f"--emit={stage}-json")
            self.expect(INVALID, ["--stage", stage, "--", "false"], "skipped")
        self.expect("stray_character", ["--stage=tokens", "--", "true"], "accepted")
        self.expect(VALID, ["--stage=check", "--", "true"], "ok")

        changed = 'minicuc --emit={}-json "$1" | sed \'{}\' >"$3"'.format
        self.expect(VALID, ["--stage=ast", *script(changed("ast", r's/"line":[0-9]*/"mine":1/g'))], "ok")
        self.expect(VALID, ["--stage=ast", *script(changed("ast", 's|"/"|"*"|'))], "wrong-result",
                    '.body.statements[0].value.right.operator, from line 5, wanted "/", but got "*"')
        self.expect(VALID, ["--stage=tokens", *script(changed("tokens", '/"text":"void"/d'))], "wrong-result",
                    '.tokens[1].kind, from line 4, wanted "keyword", but got "name"')

    def test_level_7_is_scored_between_the_two_references(self):
        self.assertEqual(self.expect("level7/inlining", ["--", "minicuc", "-O0"], "ok")["score"], 0)
        self.expect("level7/inlining", ["--min-score=1", "--", "minicuc", "-O0"], "slow", "wanted a score of 1")
        test = self.expect("level7/inlining", ["--", "minicuc", "--emit=llvm"], "ok")
        costs = [sum(test[key].values()) for key in ("work_O0", "work", "work_O2")]
        self.assertEqual(costs, sorted(set(costs), reverse=True))
        self.assertEqual(test["score"], round(100 * (costs[0] - costs[1]) / (costs[0] - costs[2])))

    def write_own_test(self, text):
        level = self.folder / "mine/level1"
        level.mkdir(parents=True, exist_ok=True)
        (level / "in.txt").write_text("1\n2\n")
        (level / "tenfold.mcu").write_bytes(text)

    def test_a_teachers_test_as_it_may_be_saved(self):
        for saved in [OWN_TEST.encode(), OWN_TEST.replace("\n", "\r\n").encode("utf-8-sig"), OWN_TEST.encode("utf-16")]:
            self.write_own_test(saved)
            self.expect("tenfold", ["--tests=mine", "--", "minicuc"], "ok")
        self.write_own_test(OWN_TEST.replace("20", "21").encode())
        self.expect("tenfold", ["--tests=mine", "--", "minicuc"], "wrong-result")

    def test_a_test_that_would_check_nothing_is_refused(self):
        for old, new, message in [("expect-values", "expected-values", "tenfold.mcu:2: unknown directive"),
                                  ("// expect-values:", "//", "needs an 'expect-values:'"),
                                  ("// run:", "//", "needs a 'run:'")]:
            self.write_own_test(OWN_TEST.replace(old, new).encode())
            self.assertIn(message, self.refusal("--tests=mine", "--", "minicuc"))

    def test_bad_calls(self):
        self.assertIn("no compiler to grade", self.refusal())
        self.assertIn("'./missing' could not be started", self.refusal("--", "./missing"))
        self.assertIn("from 1 to 7", self.refusal("--level=8", "--", "true"))
        self.assertIn("unknown flag '--levle'", self.refusal("--levle", "2", "--", "true"))
        self.assertIn("no test of levels 1 to 1", self.refusal("--level=1", "--only=level2", "--", "true"))
        self.assertIn("level1 to level7", self.refusal("--tests=tmp", "--", "true"))

    def test_the_shells_settings_change_no_grade(self):
        self.environment |= {"MINICU_DEVICE": "gpu:99", "MINICU_HTML": "page.html"}
        self.expect(VALID, ["--", "minicuc"], "ok")
        self.assertFalse((self.folder / "page.html").exists())


if __name__ == "__main__":
    unittest.main()
