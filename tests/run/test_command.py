"""minicurun from outside: flags, exit codes, the JSON report, limits, signals and paths."""

from __future__ import annotations

import json
import os
import pty
import resource
import signal
import subprocess
import unittest

from support import BIN, ONE_THREAD, Case

SOURCE = """\
__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}
__global__ void spin(volatile int *flag) {
    printf("started\\n");
    while (*flag == 0) {}
}
__global__ void chatter() {
    for (;;)
        printf("and on ");
}
__global__ void racy(int *out) {
    __shared__ int cell;
    cell = threadIdx.x;
    out[threadIdx.x] = cell;
}
"""


class Flags(Case):
    SOURCE = SOURCE

    def test_help_and_version(self) -> None:
        self.assertIn("--max-steps", self.minicurun("--help").stdout)
        self.assertRegex(self.minicurun("--version").stdout, r"^minicurun \d+\.\d+\.\d+\n$")

    def test_value_after_equals_sign(self) -> None:
        words = "k.ptx --kernel=add --grid=2 --block=2,1,1 --arg=a=fill:1:4 --print=c --quiet".split()
        outcome = self.minicurun(*words)
        self.assertEqual((outcome.stdout, outcome.stderr), ("c = 1, 2, 3, 4\n", ""))

    def test_bad_flags(self) -> None:
        for words in (
            "--grid 0", "--grid 1,2,3,4", "--grid 1,", "--block -1", "--block 4294967296", "--shared x", "--arg a",
            "--device tpu", "--device gpu:", "--threads 0", "--threads 1025", "--timeout -1", "--max-steps 1.5",
            "--max-memory 1X", "--repeat 0", "--repeat 1000001", "--rtol x", "--quiet=1", "--kernel", "--gpu-model G81",
            "--registers 256", "--cpu-devices 17", "second.ptx", "--gird 1",
        ):  # fmt: skip
            with self.subTest(words):
                self.assertEqual(self.launch("add", *words.split(), code=2, says="minicurun: error: ").stdout, "")
        self.minicurun(code=2, says="usage:")
        self.minicurun("k.ptx", "--grid", "1", code=2, says="--block is missing")
        self.minicurun("./not-built", "--check", code=2, says="there is no file or program './not-built'")

    def test_variables_and_flags_over_them(self) -> None:
        self.launch("spin", code=1, MINICU_MAX_STEPS="100")
        self.launch("add", "--max-steps", "1e6", MINICU_MAX_STEPS="1")
        self.launch("add", "--threads", "1", MINICU_THREADS="many")
        self.launch("add", code=2, says="MINICU_THREADS takes", MINICU_THREADS="many")
        self.launch("racy", "--block", "64", "--check=0", MINICU_CHECK="1")

    def test_devices(self) -> None:
        absent = {"MINICU_LIBCUDA": "./absent.so"}
        self.assertRegex(self.minicurun("--list-devices", **absent).stdout, r"^cpu .*\n$")
        self.launch("add", "--device", "auto", says="device: cpu", **absent)
        self.launch("add", "--device", "gpu", code=2, says="no GPU", **absent)
        self.launch("add", "--compare", code=2, says="no GPU", **absent)
        self.launch("add", "--device", "gpu", "--check", code=2, says="needs the CPU device")
        self.launch("add", "--device", "gpu", "--profile", code=2, says="needs the CPU device")

    def test_source_as_file(self) -> None:
        (self.folder / "include").mkdir()
        self.write("include/two.h", "#define TWO 2\n")
        source = '#include "two.h"\n__global__ void k(int *out) { *out = TWO * N; }\n'
        for name in ("s.mcu", "s.cu"):
            self.minicurun(self.write(name, source), *ONE_THREAD, *"-DN=21 -I include -O0 --expect out=42".split())

    def test_check_compiles_source_as_written(self) -> None:
        words = ("--kernel", "racy", "--grid", "1", "--block", "64", "--check")
        self.assertNotIn("-G", self.minicurun("k.mcu", *words, code=1, says="[race]").stderr)
        self.launch("add", "--check", says="not built with -G")
        self.launch("add", "--check", says="checked: 0 errors, 0 warnings")


class Reports(Case):
    SOURCE = SOURCE

    def test_success(self) -> None:
        report = self.launch("add", "--grid", "2,3", "--block", "4", "--arg", "n=2", "--repeat", "3").report
        (launch,) = report["launches"]
        self.assertEqual((report["version"], report["status"], report["device"]), (1, "ok", "cpu"))
        self.assertEqual((launch["kernel"], launch["grid"], launch["block"]), ("add", [2, 3, 1], [4, 1, 1]))
        self.assertTrue(0 <= report["time_ms"] == launch["time_ms"])
        self.assertEqual((report["expect"], report["findings"], report["profile"]), ([], [], []))

    def test_wrong_result(self) -> None:
        report = self.launch("add", "--block", "4", "--expect", "c=0,2,5,7", "--expect", "a=iota:4", code=1).report
        rows = [(row["name"], row["ok"], row["mismatches"], row["first"]) for row in report["expect"]]
        self.assertEqual((report["status"], rows), ("wrong-result", [("c", False, 2, 2), ("a", True, 0, None)]))

    def test_write_past_a_buffer(self) -> None:
        outcome = self.launch("add", "--block", "8", "--arg", "c=zeros:5", "--save", "c=c.txt", code=1)
        self.assertRegex(outcome.stderr, r"k\.mcu:4:\d+: error: .* c\[5\].* \[out-of-bounds\]\n.*c\[i\] = a\[i\]")
        (finding,) = outcome.report["findings"]
        found = [finding[key] for key in ("kind", "severity", "kernel", "file", "line", "count")]
        self.assertEqual(found, ["out-of-bounds", "error", "add", "k.mcu", 4, 3])
        self.assertEqual(outcome.report["status"], "finding")
        self.assertFalse((self.folder / "c.txt").exists())

    def test_related_places(self) -> None:
        findings = self.launch("racy", "--block", "64", "--check", code=1).report["findings"]
        self.assertIn(("k.mcu", 16), [(place["file"], place["line"]) for f in findings for place in f["related"]])

    def test_profile_counts_one_launch_however_often_it_is_timed(self) -> None:
        rows = self.launch("add", *"--block 32 --profile --repeat 5 --html page.html".split()).report["profile"]
        (row,) = [row for row in rows if row["line"] == 4]
        self.assertEqual((row["global_requests"], row["global_sectors"]), (3, 12))
        self.assertIn("c[i] = a[i]", (self.folder / "page.html").read_text())

    def test_each_failure_has_its_status(self) -> None:
        self.write("syntax.mcu", "__global__ void k() {\n  int x = ;\n}\n")
        self.write("undeclared.mcu", "__global__ void k() {\n  y = 1;\n}\n")
        self.write("bad.ptx", ".version 6.4\n.target sm_60\n.address_size 64\n.entry k() {\nfrob;\n}\n")
        self.write("refused.mcu", "__global__ void k() { throw 1; }\n")
        self.write("huge.mcu", "__device__ char big[1 << 30];\n__global__ void k() { big[threadIdx.x] = 1; }\n")
        for words, code, status, says in (
            ("absent.ptx", 2, "environment", "cannot read 'absent.ptx'"),
            ("absent.mcu", 2, "environment", "cannot read 'absent.mcu'"),
            (".", 2, "environment", "cannot read '.'"),
            ("syntax.mcu", 1, "compile-error", "syntax.mcu:2:11: error: "),
            ("undeclared.mcu", 1, "compile-error", "undeclared.mcu:2:3: error: "),
            ("bad.ptx", 1, "compile-error", "bad.ptx:5:1: error: "),
            ("refused.mcu", 1, "compile-error", "not supported"),
            ("huge.mcu --max-memory 1M", 1, "finding", "[limit]"),
            ("k.ptx --kernel none", 2, "mismatch", "no kernel named 'none'"),
            ("k.ptx --kernel add --arg z=1", 2, "mismatch", "no parameter or variable 'z'"),
            ("k.ptx --kernel add --block 2048", 2, "environment", "limit of 1024"),
            ("k.ptx --kernel add --grid 1,65536", 2, "environment", "limit of 65535"),
            ("k.ptx --kernel add --shared 1M", 2, "environment", "shared memory"),
            ("k.ptx --kernel add --arg a=zeros:25000000000", 2, "environment", "limit is 4 GiB"),
            ("k.ptx --kernel add --arg a=zeros:300 --max-memory 1K", 2, "environment", "limit is 1 KiB"),
            ("k.ptx --kernel spin --timeout 0.05", 1, "timeout", "[timeout]"),
            ("k.ptx --kernel spin --max-steps 500", 1, "timeout", "k.mcu:8:"),
            ("k.ptx --kernel add --arg a=random:1000000000 --timeout 1e-9", 1, "timeout", "timeout of 1e-09 s"),
            ("k.ptx --kernel chatter --max-output 100", 1, "finding", "[limit]"),
        ):
            with self.subTest(words):
                outcome = self.minicurun(*ONE_THREAD, *words.split(), code=code, says=says)
                self.assertEqual(outcome.report["status"], status)
                self.assertEqual(len(outcome.report["findings"]), int(code == 1))
                self.assertLessEqual(len(outcome.stdout), 100)

    def test_signatures_that_make_no_sense(self) -> None:
        deep: dict[str, object] = {"kind": "f32"}
        for _ in range(65):
            deep = {"kind": "pointer", "to": deep}
        itself = {"kind": "struct", "id": 0}
        struct = {"id": 0, "size": 8, "fields": [{"name": "self", "offset": 0, "type": itself}]}
        for kind in (deep, itself, {"kind": "i32"}, {"kind": "array", "of": {"kind": "i64"}, "length": 1 << 62}, None):
            kernel = {"name": "k", "params": [{"name": "p", "type": kind}]}
            ptx = f"// minicu struct {json.dumps(struct)}\n// minicu kernel {json.dumps(kernel)}\n"
            ptx += ".version 6.4\n.target sm_60\n.address_size 64\n.entry k(.param .u64 p) { ret; }\n"
            outcome = self.minicurun(self.write("odd.ptx", ptx), "--list-kernels", says="odd.ptx:2: warning: ")
            self.assertEqual(outcome.stdout, "k(0: .u64 p)\n")

    def test_compiler_diagnostics_keep_their_kind_and_place(self) -> None:
        for line, code, wanted in (("*p = *p / 0;", 0, "compile warning"), ("throw 4;", 1, "unsupported error")):
            source = self.write("odd.mcu", f"__global__ void k(int *p) {{\n  {line}\n}}\n")
            (finding,) = self.minicurun(source, "--list-kernels", code=code).report["findings"]
            self.assertEqual((f"{finding['kind']} {finding['severity']}", finding["line"]), (wanted, 2))

    def test_ptx_past_the_size_limit(self) -> None:
        with open(self.folder / "large.ptx", "wb") as file:
            file.truncate((256 << 20) + 1)
        self.minicurun("large.ptx", "--list-kernels", code=1, says="limit of 256 MiB")


class Process(Case):
    SOURCE = SOURCE

    def on_terminal(self, until: bytes, *words: str, **variables: str) -> tuple[int, bytes]:
        """Runs with stderr on a terminal, and presses Ctrl-C once `until` has shown."""
        ours, theirs = pty.openpty()
        command = [str(BIN / "minicurun"), "k.ptx", *ONE_THREAD, *words]
        environment = self.environment(TERM="xterm", **variables)
        with subprocess.Popen(
            command, cwd=self.folder, env=environment, stdout=subprocess.DEVNULL, stderr=theirs
        ) as child:
            os.close(theirs)
            shown = b""
            while True:
                try:
                    piece = os.read(ours, 4096)
                except OSError:  # how Linux says that the other end has closed
                    piece = b""
                if not piece:
                    break
                if until not in shown and until in shown + piece:
                    child.send_signal(signal.SIGINT)
                shown += piece
        os.close(ours)
        return child.returncode, shown

    def test_progress_and_interrupt(self) -> None:
        code, shown = self.on_terminal(b"0 of 1 blocks", "--kernel", "spin", "--json", "r.json")
        self.assertEqual(code, 1)
        self.assertRegex(shown, rb"(?s)k\.mcu:8:.*interrupted; thread \(0,0,0\) is here")
        self.assertEqual(json.loads((self.folder / "r.json").read_text())["status"], "timeout")

    def test_time_left_is_shown_and_wiped(self) -> None:
        years = ("--kernel", "racy", "--grid", "2000000000,60000", "--arg", "out=zeros:1", "--threads", "1")
        code, shown = self.on_terminal(b" left", *years)
        self.assertEqual(code, 1)
        self.assertRegex(shown, rb"\r\d+ of \d+ blocks done \(0%\), about \d+ hours left *\r {50,79}\r[^ ]")

    def test_colour_only_on_a_terminal(self) -> None:
        words = ("--kernel", "spin", "--max-steps", "99")
        self.assertIn(b"\x1b[", self.on_terminal(b"never", *words)[1])
        self.assertNotIn(b"\x1b[", self.on_terminal(b"never", *words, NO_COLOR="1")[1])
        self.assertNotIn("\x1b", self.launch("spin", *words, code=1).stderr)

    def test_compiler_has_colour_only_on_a_terminal(self) -> None:
        def complaint(**variables: str) -> bytes:
            ours, theirs = pty.openpty()
            environment = self.environment(TERM="xterm", **variables)
            subprocess.run([BIN / "minicuc", "typo.mcu"], cwd=self.folder, env=environment, stderr=theirs, check=False)
            shown = os.read(ours, 4096)
            os.close(ours)
            os.close(theirs)
            return shown

        self.write("typo.mcu", "__global__ void k() { y = 1; }\n")
        self.assertIn(b"\x1b[", complaint())
        self.assertNotIn(b"\x1b[", complaint(NO_COLOR="1"))

    def test_odd_paths_stay_text(self) -> None:
        (self.folder / "my 'work' $HOME é").mkdir()
        source = self.write("my 'work' $HOME é/a \"b\" <i>%41.mcu", SOURCE)
        words = (source, "--kernel", "add", "--grid", "1", "--block", "2")
        self.minicurun(*words, "--save", "c=my 'work' $HOME é/c, d=e.csv")
        self.minicurun(*words, "--expect", "c=@my 'work' $HOME é/c, d=e.csv")
        outcome = self.minicurun(*words, "--arg", "c=0,", code=1, says="c[i] = a[i]")
        self.assertEqual(outcome.report["findings"][0]["file"], source)

    def test_ptx_as_editors_save_it(self) -> None:
        text = "// déjà vu\n" + (self.folder / "k.ptx").read_text()
        for line_end, encoding in (("\r\n", "utf-16"), ("\r", "utf-8-sig"), ("\n", "latin-1")):
            path = self.write("saved.ptx", text.replace("\n", line_end).encode(encoding))
            self.minicurun(path, *"--kernel add --grid 1 --block 2 --expect c=0,2".split())

    def test_outputs_never_replace_the_input(self) -> None:
        before = (self.folder / "k.ptx").read_bytes()
        self.launch("add", "--json", "./k.ptx", code=2, says="would overwrite")
        self.assertEqual((self.folder / "k.ptx").read_bytes(), before)

    def test_unwritable_outputs(self) -> None:
        self.launch("add", "--save", "c=absent/c.txt", code=2, says="cannot save")
        self.launch("add", "--save", "c=c.xlsx", code=2, says=".npy, .csv")
        self.launch("add", "--json", "absent/r.json", code=2, says="cannot write")

    def test_full_disk_leaves_the_old_file(self) -> None:
        (self.folder / "full").mkdir()
        self.write("full/c.bin", "old")
        done = subprocess.run(
            [BIN / "minicurun", *"k.ptx --kernel add --grid 32 --block 32 --save c=full/c.bin".split()],
            cwd=self.folder,
            env=self.environment(),
            capture_output=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
            check=False,
        )
        self.assertEqual(done.returncode, 2)
        left = [(path.name, path.read_text()) for path in (self.folder / "full").iterdir()]
        self.assertEqual(left, [("c.bin", "old")])


if __name__ == "__main__":
    unittest.main()
